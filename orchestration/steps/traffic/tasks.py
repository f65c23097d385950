"""The two tasks that fill the store of AIS, each of which can run on any machine: split a delivery, work out days."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path

import pyarrow as pa
from pyarrow import parquet

from modeling.traffic.grid import Grid
from orchestration.home.files import digest, file_hash, staged
from orchestration.home.product import code_hash
from orchestration.home.raw import Delivery
from orchestration.home.settings.traffic import Traffic
from orchestration.readers.ais.by_day import write_by_day
from orchestration.readers.ais.legs import Rules, read_legs
from orchestration.steps.traffic import day_models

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


def split_delivery(task: tuple[Delivery, Path]) -> None:
    delivery, folder = task
    with _once(folder) as draft:
        write_by_day(delivery.path, delivery.options, draft)


def work_out(days: list[Day], settings: Traffic) -> None:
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
    with day_models.scratch_database(days[0].folder.parent) as (database, scratch):
        day_models.run_models(database, tables, settings)
        for output, rows in (day_models.OUTPUTS | ACCOUNTS).items():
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
def work_hash() -> str:
    seeds = [file_hash(path) for path in day_models.seed_files()]
    return digest([day_models.statements(), ACCOUNTS, seeds, code_hash("orchestration/readers/ais")])
