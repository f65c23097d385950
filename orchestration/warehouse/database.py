"""The DuckDB file that a run builds, and the published copy that people open."""

import os
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from orchestration.errors import CheckFailed, InputError
from orchestration.home import Home
from orchestration.home.files import remove, staged, write_json
from orchestration.warehouse import dbt

if TYPE_CHECKING:
    import pandas as pd

SUMMARY_TABLES = ("fct_deliveries", "fct_coverage", "fct_unknown_values")


@contextmanager
def connect(home: Home) -> Iterator[duckdb.DuckDBPyConnection]:
    """Open the build file."""
    home.build.mkdir(parents=True, exist_ok=True)
    try:
        with duckdb.connect(home.build_file) as connection:
            yield connection
    except (duckdb.IOException, duckdb.FatalException, duckdb.TransactionException) as error:
        raise CheckFailed(f"The warehouse cannot be built: {error}") from None


def query(home: Home, sql: str, params: Sequence[Any] = ()) -> "pd.DataFrame":
    with connect(home) as connection:
        return connection.execute(sql, params).df()


def write_table(home: Home, name: str, *frames: Any) -> None:
    """Replace a table declared as a dbt source. Columns that a frame lacks stay NULL; no frame leaves it empty."""
    columns = dbt.sources(home)[name]["columns"].values()
    declaration = ", ".join(f'"{column["name"]}" {column["data_type"]}' for column in columns)
    with connect(home) as connection:
        connection.execute(f"begin; create schema if not exists {name.partition('.')[0]}")
        connection.execute(f"create or replace table {name} ({declaration})")
        for frame in filter(len, frames):
            connection.register("incoming", frame)
            connection.execute(f"insert into {name} by name select * from incoming")
        connection.execute("commit")


def row_counts(home: Home, names: Sequence[str]) -> dict[str, int]:
    with connect(home) as connection:
        return {name: connection.execute(f"select count(*) from {name}").fetchall()[0][0] for name in names}


def publish(home: Home) -> None:
    """Copy the build file and point the link at the copy. Whoever has an older copy open keeps it."""
    with connect(home) as connection:
        connection.execute("checkpoint")
        summary = {name: _rows(connection, name) for name in SUMMARY_TABLES}
    folder = home.warehouse_versions / str(time.time_ns())
    with staged(folder) as draft:
        draft.mkdir()
        shutil.copyfile(home.build_file, draft / home.warehouse.name)
        write_json(draft / "summary.json", summary)  # `status` reads this, so no open database can lock it out
    with staged(home.warehouse) as link:
        link.symlink_to(os.path.relpath(folder / home.warehouse.name, home.root))
    # A log that a writer left beside the link belongs to the older copy.
    Path(f"{home.warehouse}.wal").unlink(missing_ok=True)
    for older in home.warehouse_versions.iterdir():
        if older != folder:
            remove(older)


def published(home: Home) -> duckdb.DuckDBPyConnection:
    """Open the warehouse of the last run, for reading."""
    if not home.warehouse.exists():
        raise InputError(f"There is no warehouse in {home.root} yet. Add data and call `highsea run`.")
    try:
        return duckdb.connect(home.warehouse.resolve(), read_only=True)
    except (duckdb.IOException, duckdb.ConnectionException) as error:
        raise CheckFailed(
            f"{home.warehouse} cannot be opened. If a program has it open for writing, close it there. ({error})"
        ) from None


def _rows(connection: duckdb.DuckDBPyConnection, table: str) -> list[dict[str, Any]]:
    cursor = connection.execute(f"from {table}")
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]
