"""The two tasks that fill the store of AIS, each of which can run on any machine: split a delivery, work out days."""

import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import chain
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
from orchestration.steps.traffic.day_queries import SEEDS, run_queries

READER = ("orchestration/readers/ais", "orchestration/readers/values.py")
KEPT = ("features", "tracks", "encounters", "ships", "coverage", "set_aside", "rejects", "outcomes")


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


def compute_days(days: list[Day], settings: Traffic) -> None:
    folders = {date.fromisoformat(day.name): day.folder for day in days}

    def keep(output: str, table: pa.Table) -> None:
        for day in pc.unique(table["day"]).to_pylist():
            rows = table if len(days) == 1 else table.filter(pc.equal(table["day"], day))
            write_atomically(scratch / folders[day].name / output / "rows.parquet", as_parquet(rows))

    with _drafts(list(folders.values())) as scratch, ThreadPoolExecutor(1) as writer:
        sources = _sources(days, settings)
        tables = chain(sources.items(), run_queries(sources, settings, scratch / "spill"))
        for written in [writer.submit(keep, name, table) for name, table in tables if name in KEPT]:
            written.result()


def _sources(days: list[Day], settings: Traffic) -> dict[str, pa.Table]:
    particulars = []
    for day in days:
        for delivery, path in day.files("particulars"):
            table = parquet.ParquetFile(path).read()
            particulars.append(table.append_column("delivery", pa.repeat(delivery, len(table))))
    rules = Rules(Grid(settings.cell_degrees, settings.period_hours), settings.region, settings.max_knots)
    reports = [file for day in days for file in day.files("reports")]
    return read_legs(reports, rules) | {"sent_particulars": pa.concat_tables(particulars)}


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
    code = code_hash(*READER, "orchestration/steps/traffic/sql")
    return digest([code, list(map(file_hash, SEEDS.values()))])
