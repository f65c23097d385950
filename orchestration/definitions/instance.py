"""Dagster's own state, kept in the home, so that the UI shows the runs of the command line too."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import dagster as dg
from sqlalchemy import Engine, event

from orchestration.home import Home
from orchestration.home.files import write_atomically, write_json

LOCATION = "highsea"
_WAL = ("wal",)
_CONFIGURATION = """\
telemetry:
  enabled: false
nux:
  enabled: false
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
concurrency:
  runs:
    max_concurrent_runs: 2
retention:
  sensor:
    purge_after_days:
      skipped: 7
"""


def open_instance(home: Home) -> dg.DagsterInstance:
    """Also points the processes that this one starts at the home."""
    if not (home.dagster / "dagster.yaml").exists():
        write_atomically(home.made(home.dagster) / "dagster.yaml", _CONFIGURATION)
    os.environ.update(DAGSTER_HOME=str(home.dagster), DAGSTER_DISABLE_TELEMETRY="1")
    return dg.DagsterInstance.get()


@contextmanager
def quick_history() -> Iterator[None]:
    """Dagster opens and closes its SQLite files for each event, and waits for the disk twice: a seventh of a run.

    While another connection is open, closing writes nothing. And a run that a power cut ends is done again anyway.
    """
    held: set[str] = set()

    def on_connect(connection: Any, _: Any) -> None:
        if isinstance(connection, sqlite3.Connection) and connection.execute("pragma journal_mode").fetchone() == _WAL:
            connection.execute("pragma synchronous = normal")
            if (path := connection.execute("pragma database_list").fetchone()[2]) not in held:
                held.add(path)
                idle = stack.enter_context(closing(sqlite3.connect(path, check_same_thread=False)))
                idle.execute("pragma schema_version").fetchall()  # SQLite opens a file at its first use

    with ExitStack() as stack:
        event.listen(Engine, "connect", on_connect)
        stack.callback(event.remove, Engine, "connect", on_connect)
        yield


def workspace_file(home: Home) -> Path:
    module = {"module_name": "orchestration.definitions.location", "location_name": LOCATION}
    write_json(home.dagster / "workspace.yaml", {"load_from": [{"python_module": module}]})
    return home.dagster / "workspace.yaml"
