"""Where the work on AIS runs: in this process, or on the workers of a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from orchestration.errors import InputError

if TYPE_CHECKING:
    from distributed import Client


@contextmanager
def dask_client(scheduler: str | None) -> Iterator["Client | None"]:
    """A client of the cluster at that address. With none, the work is done in this process."""
    if scheduler is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "traffic.dask_scheduler is set, but Dask is not installed. Install Highsea's 'dask' extra."
        ) from None
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler} ({error}). Check traffic.dask_scheduler.") from None
    with client:
        yield client


def run_each(client: "Client | None", function: Callable[[Any], None], items: Sequence[Any]) -> None:
    if client is None or not items:
        for item in items:
            function(item)
        return
    try:
        client.wait_for_workers(1, timeout=60)
    except TimeoutError:
        raise InputError("The Dask scheduler has had no worker for a minute. Start one, and run again.") from None
    client.gather([client.submit(partial(function, item), pure=False) for item in items])
