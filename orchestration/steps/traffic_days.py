"""The day-by-day store of AIS: deliveries split into reports by day, and each day's results.

Every folder is named after all that went into it and appears in one step. So work that is done is never redone,
and any number of processes or machines can fill the store at once.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa
from pyarrow import parquet

from modeling.traffic.grid import Grid
from orchestration.errors import InputError
from orchestration.home.files import digest, file_hash, remove, staged, visible
from orchestration.home.product import code_hash
from orchestration.home.raw import Delivery
from orchestration.home.settings.traffic import Traffic
from orchestration.readers.ais.by_day import UNREADABLE, write_by_day
from orchestration.readers.ais.legs import Rules, read_legs
from orchestration.steps import traffic_models

if TYPE_CHECKING:
    from distributed import Client

BATCH_BYTES = 8 << 20
"""Days this small together are worked out in one go, which gives the same results as one by one."""

LISTED_REJECTS = 1000
"""For each day, delivery and reason. A Danish day has a million reports of base stations; `set_aside` has them all."""
ACCOUNTS = {
    "set_aside": "set_aside",
    "rejects": f"""(
        with listed as (
            select delivery, unnest(min(row, {LISTED_REJECTS})) as row from set_aside group by delivery, day, reason
        )
        select day, delivery, row, reason, concat_ws(',', reported_at, mmsi, latitude, longitude) as delivered
        from set_aside semi join listed using (delivery, row)
    )""",
    "outcomes": """(
        with unused as (
            select day, delivery, reason as outcome, count(*) as records from set_aside group by all
            union all select day, delivery, 'merged', count(*) from repeats group by all
        )
        select day, delivery, outcome, sum(records)::bigint as records
        from (
            select day, delivery, 'loaded' as outcome, records from counts
            union all select day, delivery, 'loaded', -records from unused
            union all from unused
        )
        group by all
        having sum(records) > 0
    )""",
}
"""What became of the reports: the queries that are kept for each day beside the models."""


@dataclass(frozen=True)
class Day:
    name: str
    sources: dict[str, Path]
    """The day's folder in each delivery that has one."""
    folder: Path

    def files(self, kind: str) -> list[tuple[str, Path]]:
        return [
            (delivery, path) for delivery, folder in self.sources.items() for path in sorted(folder.glob(f"{kind}-*"))
        ]


class DayStore:
    def __init__(self, root: Path, deliveries: Iterable[Delivery], settings: Traffic) -> None:
        self.root, self.settings = root, settings
        reader = code_hash("orchestration/readers/ais")
        self.reports = {delivery: root / "reports" / f"{delivery.id}-{reader}" for delivery in deliveries}

    def split(self, client: "Client | None" = None) -> None:
        """Write the reports of each new delivery by day."""
        _map(client, _split, [(delivery, folder) for delivery, folder in self.reports.items() if not folder.exists()])

    @cached_property
    def days(self) -> list[Day]:
        """Every day with reports, oldest first. Call `split` before."""
        reports: dict[str, dict[str, Path]] = defaultdict(dict)
        for delivery, folder in self.reports.items():
            for part in visible(folder):
                reports[part.name][delivery.id] = part
        reports.pop(UNREADABLE, None)
        recipe = [_models_hash(), traffic_models.variables(self.settings), self.settings.region]
        return [
            Day(name, files, self.root / "days" / f"{name}-{digest([recipe, sorted(files)])}")
            for name, files in sorted(reports.items())
        ]

    def build(self, client: "Client | None" = None, only: Sequence[str] | None = None) -> list[Day]:
        """Bring the days up to date, and return those that were not."""
        self.split(client)
        pending = [day for day in self.days if not day.folder.exists() and (only is None or day.name in only)]
        _map(client, partial(_build, settings=self.settings), list(_batches(pending)))
        if lost := [day.name for day in pending if not day.folder.exists()]:
            raise InputError(f"The workers' results for {lost[0]} are not in {self.root}. They must share that folder.")
        return pending

    def files(self, output: str, days: Iterable[Day] | None = None) -> list[str]:
        return [str(path) for day in (self.days if days is None else days) for path in visible(day.folder / output)]

    def latest(self, output: str, max_rows: int) -> list[Day]:
        """The last days whose output has no more rows than this in all, but at least one that has any."""
        rows = 0
        for taken, day in enumerate(reversed(self.days)):
            more = sum(parquet.read_metadata(path).num_rows for path in self.files(output, [day]))
            if rows and rows + more > max_rows:
                return self.days[-taken:]
            rows += more
        return self.days

    def unreadable_files(self, delivery: Delivery) -> list[str]:
        return [str(path) for path in visible(self.reports[delivery] / UNREADABLE)]

    def prune(self) -> None:
        """Remove what withdrawn deliveries and earlier settings left, and the drafts of processes long dead."""
        current = {*self.reports.values(), *(day.folder for day in self.days)}
        for path in self.root.glob("*/*"):
            if path not in current and (not path.name.startswith(".") or time.time() - path.stat().st_mtime > 86_400):
                remove(path)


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


def _map(client: "Client | None", function: Callable[[Any], None], items: Sequence[Any]) -> None:
    if client is None or not items:
        for item in items:
            function(item)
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
        size = sum(path.stat().st_size for _, path in day.files("reports"))
        if batch and filled + size > BATCH_BYTES:
            yield batch
            batch, filled = [], 0
        batch.append(day)
        filled += size
    if batch:
        yield batch


def _split(task: tuple[Delivery, Path]) -> None:
    delivery, folder = task
    with _once(folder) as draft:
        write_by_day(delivery.path, delivery.options, draft)


def _build(days: list[Day], settings: Traffic) -> None:
    reports, particulars, counts = defaultdict(list), [], []
    for day in days:
        for delivery, path in day.files("reports"):
            reports[delivery].append(path)
            counts.append(
                {
                    "day": date.fromisoformat(day.name),
                    "delivery": delivery,
                    "records": parquet.read_metadata(path).num_rows,
                }
            )
        for delivery, path in day.files("particulars"):
            table = parquet.ParquetFile(path).read()
            particulars.append(table.append_column("delivery", pa.repeat(delivery, len(table))))
    grid = Grid(settings.cell_degrees, settings.period_hours)
    tables = read_legs(reports, Rules(grid, settings.region, settings.max_knots))
    tables |= {"particulars": pa.concat_tables(particulars), "counts": pa.Table.from_pylist(counts)}
    days[0].folder.parent.mkdir(exist_ok=True)
    with traffic_models.scratch_database(days[0].folder.parent) as (database, scratch):
        traffic_models.run_models(database, tables, settings)
        for output, rows in (traffic_models.OUTPUTS | ACCOUNTS).items():
            options = "format parquet, partition_by day, write_partition_columns"
            database.execute(f"copy {rows} to ? ({options})", [str(scratch / output)])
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
    return digest([traffic_models.statements(), ACCOUNTS, seeds, code_hash("orchestration/readers/ais")])
