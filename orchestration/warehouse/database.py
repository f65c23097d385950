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
from orchestration.home.files import digest, remove, staged, write_json
from orchestration.warehouse import dbt

if TYPE_CHECKING:
    import pandas as pd

SUMMARY_TABLES = ("fct_deliveries", "fct_coverage", "fct_unknown_values")


class Warehouse:
    """The build file, as steps read and write it."""

    def __init__(self, home: Home) -> None:
        self._home = home

    @contextmanager
    def connect(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """Connections are cheap while another is open, so a run holds one. Each would else load and save the file."""
        self._home.made(self._home.build)
        try:
            with duckdb.connect(self._home.build_file) as connection:
                yield connection
        except (duckdb.IOException, duckdb.FatalException, duckdb.TransactionException) as error:
            raise CheckFailed(f"The warehouse cannot be built: {error}") from None

    def query(self, sql: str, params: Sequence[Any] = ()) -> "pd.DataFrame":
        with self.connect() as connection:
            return connection.execute(sql, params).df()

    def write(self, name: str, *frames: Any) -> None:
        """Replace a table declared as a dbt source. Columns that a frame lacks stay NULL; no frame leaves it empty."""
        columns = dbt.sources(self._home)[name]["columns"].values()
        declaration = ", ".join(f'"{column["name"]}" {column["data_type"]}' for column in columns)
        with self.connect() as connection:
            connection.execute(f"begin; create schema if not exists {name.partition('.')[0]}")
            connection.execute(f"create or replace table {name} ({declaration})")
            for frame in filter(len, frames):
                connection.register("incoming", frame)
                connection.execute(f"insert into {name} by name select * from incoming")
            connection.execute("commit")

    def describe(self, name: str) -> tuple[int, dict[str, str], str]:
        """A table's number of rows, the type of each column, and a hash of its content in any order."""
        with self.connect() as connection:
            types = {row[0]: row[1] for row in connection.execute(f"describe {name}").fetchall()}
            [(rows, total)] = connection.execute(f"select count(*), sum(hash(_row)) from {name} as _row").fetchall()
        return rows, types, digest([rows, types, total])

    def start_over(self) -> None:
        """Begin a new build file, with an empty table for each source."""
        for path in self._home.build.glob(f"{self._home.build_file.name}*"):
            remove(path)
        with self.connect():
            for name in dbt.sources(self._home):
                self.write(name)

    def publish(self) -> None:
        """Copy the build file and point the link at the copy. Whoever has an older copy open keeps it."""
        home = self._home
        with self.connect() as connection:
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
