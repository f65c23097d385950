"""Dagster's own state, kept in the home, so that the UI shows the runs of the command line too."""

import os
from pathlib import Path

import dagster as dg

from orchestration.home import Home
from orchestration.home.files import write_atomically, write_json

LOCATION = "highsea"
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


def workspace_file(home: Home) -> Path:
    module = {"module_name": "orchestration.definitions.location", "location_name": LOCATION}
    write_json(home.dagster / "workspace.yaml", {"load_from": [{"python_module": module}]})
    return home.dagster / "workspace.yaml"
