"""Runs the dbt models of a day's AIS on an in-memory DuckDB.

dbt itself would cost seconds a day and need the warehouse file, which a day's work must not share with any other.
These models use only `ref`, `source` and the macros of `traffic.sql`, so Jinja alone compiles them.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import jinja2
import pyarrow as pa
import pyarrow.dataset  # DuckDB scans Arrow tables with it, and would import it in several threads at once
from pyarrow import csv

from modeling.traffic.grid import SNAPSHOT_MINUTES, UNDER_WAY_KNOTS
from orchestration.home.product import DBT_PROJECT
from orchestration.home.settings.traffic import Traffic
from orchestration.readers.ais.by_day import THREADS

MODELS = {path.stem: path for path in sorted(DBT_PROJECT.glob("models/*/traffic/*_ais_*.sql"))}
MACROS = DBT_PROJECT / "macros" / "traffic.sql"
SEEDS = {
    name: DBT_PROJECT / "seeds" / f"{name}.csv"
    for name in ("ais_type_words", "maritime_identification_digits", "open_registers")
}
MEMORY_LIMIT = "1GB"
SIDE_BY_SIDE_ROWS = 500_000
"""On fewer rows a query cannot keep two cores busy, so several run at once. On more, each needs all the memory."""


class Query(NamedTuple):
    sql: str
    reads: tuple[str, ...]
    """Sources, seeds and models."""


def scratch_database(folder: Path) -> duckdb.DuckDBPyConnection:
    """A database of bounded memory, which spills to the folder."""
    config: dict[str, Any] = {
        "memory_limit": MEMORY_LIMIT,
        "temp_directory": str(folder),
        "preserve_insertion_order": False,
        "threads": 1,
    }
    return duckdb.connect(config=config)


def variables(settings: Traffic) -> dict[str, float]:
    """What the models read with `getvariable`."""
    return settings.model_dump(include={"cell_degrees", "period_hours", "max_knots", "encounter_miles"}) | {
        "snapshot_minutes": SNAPSHOT_MINUTES,
        "under_way_knots": UNDER_WAY_KNOTS,
    }


@cache
def model(name: str) -> Query:
    """A model's SQL. Staging models become part of those that read them."""
    reads: list[str] = []

    def ref(parent: str) -> str:
        query = model(parent) if parent.startswith("stg_") else None
        reads.extend(query.reads if query else [parent])
        return f"({query.sql})" if query else parent

    context = _macros() | {"ref": ref, "source": lambda _, table: ref(table), "config": lambda **_: ""}
    sql = jinja2.Template(MODELS[name].read_text(), undefined=jinja2.StrictUndefined).render(context)
    return Query(sql, tuple(dict.fromkeys(reads)))


def run_queries(
    database: duckdb.DuckDBPyConnection,
    sources: dict[str, pa.Table],
    settings: Traffic,
    outputs: dict[str, Query],
    keep: Callable[[str, pa.Table], None],
) -> None:
    """Hand each output to `keep`. Queries start in order, each after the models that it reads."""
    tables = sources | {name: csv.read_csv(path) for name, path in SEEDS.items()}
    is_large = max(map(len, sources.values())) > SIDE_BY_SIDE_ROWS
    database.execute(f"set threads = {THREADS if is_large else 1}")
    results: dict[Query, Future[pa.Table]] = {}

    def run(query: Query, cursor: duckdb.DuckDBPyConnection) -> pa.Table:
        for name, value in variables(settings).items():
            if name in query.sql:
                cursor.execute(f"set variable {name} = ?", [value])
        for name in query.reads:
            cursor.register(name, results[model(name)].result() if name in MODELS else tables[name])
        with cursor:
            return cursor.sql(query.sql).to_arrow_table()

    # One more than the cores, as a query may have to wait for its parent.
    with ThreadPoolExecutor(1 if is_large else THREADS + 1) as running, ThreadPoolExecutor(len(outputs)) as keeping:
        for query in dict.fromkeys(_parents_first(outputs.values())):
            results[query] = running.submit(run, query, database.cursor())
        list(keeping.map(lambda name: keep(name, results[outputs[name]].result()), outputs))


def _parents_first(queries: Iterable[Query]) -> Iterator[Query]:
    for query in queries:
        yield from _parents_first(model(name) for name in query.reads if name in MODELS)
        yield query


@cache
def _macros() -> dict[str, Any]:
    return vars(jinja2.Template(MACROS.read_text()).module)
