"""The day-by-day store of AIS: deliveries split into reports by day, and each day's results.

Every folder is named after all that went into it and appears in one step. So work that is done is never redone,
and any number of processes or machines can fill the store at once.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

from orchestration.errors import InputError
from orchestration.home.files import digest, file_hash, remove, staged, visible
from orchestration.home.product import code_hash
from orchestration.home.raw import Delivery
from orchestration.home.settings.traffic import Traffic
from orchestration.readers.ais.by_day import UNREADABLE, write_by_day
from orchestration.steps import traffic_models

BATCH_BYTES = 16 << 20
"""Days this small together are worked out in one go, which gives the same results as one by one."""

Mapper = Callable[[Callable[[Any], None], Sequence[Any]], None]
"""Calls a function on each item, here or on a cluster."""


@dataclass(frozen=True)
class Day:
    name: str
    reports: dict[str, list[Path]]
    """The day's Parquet files, by delivery."""
    folder: Path


class DayStore:
    def __init__(self, root: Path, deliveries: Iterable[Delivery], settings: Traffic) -> None:
        self.root, self.settings = root, settings
        reader = code_hash("orchestration/readers/ais")
        self.reports = {delivery: root / "reports" / f"{delivery.id}-{reader}" for delivery in deliveries}

    def split(self, mapper: Mapper) -> None:
        """Write the reports of each new delivery by day."""
        mapper(_split, [(delivery, folder) for delivery, folder in self.reports.items() if not folder.exists()])

    @cached_property
    def days(self) -> list[Day]:
        """Every day with reports, oldest first. Call `split` before."""
        reports: dict[str, dict[str, list[Path]]] = defaultdict(dict)
        for delivery, folder in self.reports.items():
            for part in visible(folder):
                reports[part.name.removeprefix("day=")][delivery.id] = visible(part)
        reports.pop(UNREADABLE, None)
        recipe = [_models_hash(), traffic_models.variables(self.settings)]
        return [
            Day(name, files, self.root / "days" / f"{name}-{digest([recipe, sorted(files)])}")
            for name, files in sorted(reports.items())
        ]

    def build(self, mapper: Mapper, only: Sequence[str] | None = None) -> list[Day]:
        """Bring the days up to date, and return those that were not."""
        self.split(mapper)
        pending = [day for day in self.days if not day.folder.exists() and (only is None or day.name in only)]
        mapper(partial(_build, settings=self.settings), list(_batches(pending)))
        return pending

    def files(self, output: str, days: Iterable[Day] | None = None) -> list[str]:
        return [str(path) for day in (self.days if days is None else days) for path in visible(day.folder / output)]

    def unreadable_files(self, delivery: Delivery) -> list[str]:
        return [str(path) for path in visible(self.reports[delivery] / f"day={UNREADABLE}")]

    def prune(self) -> None:
        """Remove what withdrawn deliveries and earlier settings left, and the drafts of processes long dead."""
        current = {*self.reports.values(), *(day.folder for day in self.days)}
        for path in self.root.glob("*/*"):
            if path not in current and (not path.name.startswith(".") or time.time() - path.stat().st_mtime > 86_400):
                remove(path)


@contextmanager
def workers(scheduler: str | None) -> Iterator[Mapper]:
    """This process, or the Dask cluster at that address."""
    if scheduler is None:
        yield _map_here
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
        yield partial(_map_on_dask, client)


def _map_here(function: Callable[[Any], None], items: Sequence[Any]) -> None:
    for item in items:
        function(item)


def _map_on_dask(client: Any, function: Callable[[Any], None], items: Sequence[Any]) -> None:
    if not items:
        return
    try:
        client.wait_for_workers(1, timeout=60)
    except TimeoutError:
        raise InputError("The Dask scheduler has had no worker for a minute. Start one, and run again.") from None
    client.gather([client.submit(partial(function, item), pure=False) for item in items])


def _batches(days: Sequence[Day]) -> Iterator[list[Day]]:
    batch: list[Day] = []
    filled = 0
    for day in days:
        size = sum(path.stat().st_size for files in day.reports.values() for path in files)
        if batch and filled + size > BATCH_BYTES:
            yield batch
            batch, filled = [], 0
        batch.append(day)
        filled += size
    if batch:
        yield batch


def _split(task: tuple[Delivery, Path]) -> None:
    delivery, folder = task
    with _once(folder) as draft, traffic_models.scratch_database(folder.parent) as (database, _):
        write_by_day(delivery.path, delivery.options, draft, database)


def _build(days: list[Day], settings: Traffic) -> None:
    reports = defaultdict(list)
    for day in days:
        for delivery, files in day.reports.items():
            reports[delivery] += files
    days[0].folder.parent.mkdir(exist_ok=True)
    with traffic_models.scratch_database(days[0].folder.parent) as (database, scratch):
        traffic_models.run_models(database, reports, settings)
        for output in traffic_models.OUTPUTS:
            database.execute(
                f"copy int_ais_{output} to ? (format parquet, partition_by day, write_partition_columns)",
                [str(scratch / output)],
            )
        for day in days:
            with _once(day.folder) as draft:
                draft.mkdir()
                for written in scratch.glob(f"*/day={day.name}"):
                    written.rename(draft / written.parent.name)


@contextmanager
def _once(folder: Path) -> Iterator[Path]:
    """Stage a folder that another process may be writing too. Both write the same, so the first one stands."""
    try:
        with staged(folder) as draft:
            yield draft
    except OSError:
        if not folder.exists():
            raise


@cache
def _models_hash() -> str:
    seeds = [file_hash(path) for path in traffic_models.seed_files()]
    return digest([traffic_models.statements(), seeds, code_hash("orchestration/readers/ais")])
