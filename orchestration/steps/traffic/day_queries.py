"""The queries of a day's AIS, in `sql/`, on an in-memory DuckDB.

They are not dbt models because days are worked out side by side, on any machine, and the warehouse has one writer.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
from pyarrow import csv

from modeling.traffic.grid import SNAPSHOT_MINUTES, UNDER_WAY_KNOTS
from orchestration.home.product import DBT_PROJECT
from orchestration.home.settings.traffic import Traffic
from orchestration.readers.ais.by_day import THREADS

SQL = Path(__file__).with_name("sql")
QUERIES = (
    *("tracks", "particulars", "ships", "snapshots", "encounters", "counts", "distances", "features"),
    *("coverage", "rejects", "outcomes"),
)
"""In order: each reads those before it by name."""
SEEDS = {
    name: DBT_PROJECT / "seeds" / f"{name}.csv"
    for name in ("ais_type_words", "maritime_identification_digits", "open_registers")
}
MEMORY_LIMIT = "1GB"
LISTED_REJECTS = 1000
"""For each day, delivery and reason. A Danish day has a million reports of base stations; `set_aside` has them all."""


def variables(settings: Traffic) -> dict[str, float]:
    """What the queries read with `getvariable`."""
    return settings.model_dump(include={"cell_degrees", "period_hours", "max_knots", "encounter_miles"}) | {
        "snapshot_minutes": SNAPSHOT_MINUTES,
        "under_way_knots": UNDER_WAY_KNOTS,
        "listed_rejects": LISTED_REJECTS,
    }


def run_queries(sources: dict[str, pa.Table], settings: Traffic, spill: Path) -> Iterator[tuple[str, pa.Table]]:
    config: dict[str, Any] = {
        "memory_limit": MEMORY_LIMIT,
        "temp_directory": str(spill),
        "preserve_insertion_order": False,
        "threads": THREADS,
    }
    with duckdb.connect(config=config) as database:
        database.execute("set enable_progress_bar = false")
        for name, value in variables(settings).items():
            database.execute(f"set variable {name} = ?", [value])
        database.execute((SQL / "macros.sql").read_text())
        for name, table in (sources | {name: csv.read_csv(path) for name, path in SEEDS.items()}).items():
            database.register(name, table)
        for name in QUERIES:
            table = database.sql((SQL / f"{name}.sql").read_text()).to_arrow_table()
            database.register(name, table)
            yield name, table
