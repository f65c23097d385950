"""The two tasks that fill the store of AIS, each of which can run on any machine: split a delivery, work out days."""

import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from modeling.traffic.grid import Grid
from orchestration.home.files import digest, file_hash, write_atomically
from orchestration.home.product import code_hash
from orchestration.home.raw import Delivery
from orchestration.home.settings.traffic import Traffic
from orchestration.readers.ais.by_day import write_by_day
from orchestration.readers.ais.legs import Rules, read_legs
from orchestration.readers.ais.reports import as_parquet
from orchestration.steps.traffic import day_models
from orchestration.steps.traffic.day_models import Query

KEPT_MODELS = ("features", "tracks", "encounters", "ships", "coverage")
LISTED_REJECTS = 1000
"""For each day, delivery and reason. A Danish day has a million reports of base stations; `set_aside` has them all."""
ACCOUNTS = {
    "set_aside": Query("from set_aside", reads=("set_aside",)),
    "rejects": Query(
        f"""with listed as (
            select delivery, unnest(min(row, {LISTED_REJECTS})) as row from set_aside group by delivery, day, reason
        )
        select day, delivery, row, reason, concat_ws(',', reported_at, mmsi, latitude, longitude) as delivered
        from set_aside semi join listed using (delivery, row)""",
        reads=("set_aside",),
    ),
    "outcomes": Query(
        "select day, delivery, outcome, sum(records)::bigint as records from outcomes group by all", reads=("outcomes",)
    ),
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
    with _drafts([folder]) as scratch:
        write_by_day(delivery.path, delivery.options, scratch / folder.name)


def work_out(days: list[Day], settings: Traffic) -> None:
    folders = {date.fromisoformat(day.name): day.folder for day in days}

    def keep(output: str, table: pa.Table) -> None:
        for day in pc.unique(table["day"]).to_pylist():
            rows = table if len(days) == 1 else table.filter(pc.equal(table["day"], day))
            write_atomically(scratch / folders[day].name / output / "rows.parquet", as_parquet(rows))

    with _drafts(list(folders.values())) as scratch, ThreadPoolExecutor(1) as beside:
        connecting = beside.submit(day_models.scratch_database, scratch / "spill")
        outputs = {name: day_models.model(f"int_ais_{name}") for name in KEPT_MODELS} | ACCOUNTS
        sources = _sources(days, settings)
        with connecting.result() as database:
            day_models.run_queries(database, sources, settings, outputs, keep)


def _sources(days: list[Day], settings: Traffic) -> dict[str, pa.Table]:
    particulars = []
    for day in days:
        for delivery, path in day.files("particulars"):
            table = parquet.ParquetFile(path).read()
            particulars.append(table.append_column("delivery", pa.repeat(delivery, len(table))))
    rules = Rules(Grid(settings.cell_degrees, settings.period_hours), settings.region, settings.max_knots)
    reports = [file for day in days for file in day.files("reports")]
    return read_legs(reports, rules) | {"particulars": pa.concat_tables(particulars)}


@contextmanager
def _drafts(folders: list[Path]) -> Iterator[Path]:
    """Yield a place in which to fill folders of these names with `write_atomically`; each then appears in one step.

    Unlike `staged`, this does not wait for the disk once more for each file.
    """
    folders[0].parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folders[0].parent, prefix=".scratch-") as scratch:
        yield Path(scratch)
        for folder in folders:
            try:
                Path(scratch, folder.name).rename(folder)
            except OSError:
                if not folder.exists():  # else another process has written the same
                    raise


@cache
def work_hash() -> str:
    files = [*day_models.MODELS.values(), day_models.MACROS, *day_models.SEEDS.values()]
    return digest([list(map(file_hash, files)), ACCOUNTS, code_hash("orchestration/readers/ais")])
