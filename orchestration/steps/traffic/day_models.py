"""Runs the dbt models of a day's AIS on an in-memory DuckDB.

dbt itself would cost seconds a day and need the warehouse file, which a day's work must not share with any other.
These models use only `ref`, `source` and the macros of `traffic.sql`, so Jinja alone compiles them.
"""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

import duckdb
import jinja2
from pyarrow import csv

from modeling.traffic.grid import SNAPSHOT_MINUTES, UNDER_WAY_KNOTS
from orchestration.home.product import DBT_PROJECT
from orchestration.home.settings.traffic import Traffic
from orchestration.readers.ais.by_day import THREADS

OUTPUTS = {name: f"int_ais_{name}" for name in ("features", "tracks", "encounters", "ships", "coverage")}
"""The models that are kept for each day, by the name of their folder."""
STORED = ("int_ais_ships", "int_ais_encounters")
"""Costly and read twice. The other models are views."""
SEEDS = ("ais_type_words", "maritime_identification_digits", "open_registers")
MEMORY_LIMIT = "1GB"


@contextmanager
def scratch_database(folder: Path) -> Iterator[tuple[duckdb.DuckDBPyConnection, Path]]:
    """A database of bounded memory, and the temporary folder under `folder` to which it spills."""
    with tempfile.TemporaryDirectory(dir=folder, prefix=".scratch-") as scratch:
        config: dict[str, Any] = {
            "memory_limit": MEMORY_LIMIT,
            "temp_directory": str(Path(scratch) / "spill"),
            "preserve_insertion_order": False,
            "threads": THREADS,
        }
        with duckdb.connect(config=config) as database:
            database.execute("set enable_progress_bar = false")
            yield database, Path(scratch)


def variables(settings: Traffic) -> dict[str, float]:
    """What the models read with `getvariable`."""
    return settings.model_dump(include={"cell_degrees", "period_hours", "max_knots", "encounter_miles"}) | {
        "snapshot_minutes": SNAPSHOT_MINUTES,
        "under_way_knots": UNDER_WAY_KNOTS,
    }


@cache
def statements() -> tuple[str, ...]:
    """The SQL that builds every model, in order."""
    macros = vars(jinja2.Template((DBT_PROJECT / "macros" / "traffic.sql").read_text()).module)
    compiled, parents = {}, {}
    for path in sorted(DBT_PROJECT.glob("models/*/traffic/*_ais_*.sql")):
        compiled[path.stem], parents[path.stem] = _compile(path.read_text(), macros)
    return tuple(
        f"create {'table' if name in STORED else 'view'} {name} as {compiled[name]}"
        for name in TopologicalSorter(parents).static_order()
        if name in compiled
    )


def seed_files() -> list[Path]:
    return [DBT_PROJECT / "seeds" / f"{name}.csv" for name in SEEDS]


def run_models(database: duckdb.DuckDBPyConnection, sources: dict[str, Any], settings: Traffic) -> None:
    """Build the models from Arrow tables of the dbt source `ais`."""
    for name, value in variables(settings).items():
        database.execute(f"set variable {name} = ?", [value])
    for seed in seed_files():
        database.register(seed.stem, csv.read_csv(seed))
    for name, table in sources.items():
        database.register(name, table)
    for statement in statements():
        database.execute(statement)


def _compile(template: str, macros: dict[str, Any]) -> tuple[str, list[str]]:
    parents: list[str] = []

    def ref(name: str) -> str:
        parents.append(name)
        return name

    context = macros | {"ref": ref, "source": lambda _, table: table, "config": lambda **_: ""}
    return jinja2.Template(template, undefined=jinja2.StrictUndefined).render(context), parents
