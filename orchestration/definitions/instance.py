"""Dagster's own state, kept in the home, so that the UI shows the runs of the command line too."""

import os
from contextlib import suppress
from pathlib import Path

import dagster as dg
import psutil
from dagster._core.instance.ref import InstanceRef

from orchestration.home import Home
from orchestration.home.files import write_atomically, write_json
from orchestration.operations import alerts

LOCATION = "highsea"
_PROCESS_TAG = ".dagster/highsea_process"  # the prefix hides it in the UI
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


def prepare(home: Home) -> None:
    """Point Dagster, in this process and those it starts, at the home."""
    if not (home.dagster / "dagster.yaml").exists():
        write_atomically(home.dagster / "dagster.yaml", _CONFIGURATION)
    os.environ.update(DAGSTER_HOME=str(home.dagster), DAGSTER_DISABLE_TELEMETRY="1")


def open_instance(home: Home) -> dg.DagsterInstance:
    prepare(home)
    folder = {"base_dir": str(home.dagster / "history" / "runs")}
    event_log = {"module": "orchestration.definitions.event_log", "class": "OpenEventLog", "config": folder}
    return dg.DagsterInstance.from_ref(
        InstanceRef.from_dir(str(home.dagster), overrides={"event_log_storage": event_log})
    )


def workspace_file(home: Home) -> Path:
    module = {"module_name": "orchestration.definitions.location", "attribute": "for_ui", "location_name": LOCATION}
    write_json(home.dagster / "workspace.yaml", {"load_from": [{"python_module": module}]})
    return home.dagster / "workspace.yaml"


def process_tag() -> dict[str, str]:
    """The tag that says which process carries out a run."""
    return {_PROCESS_TAG: _identity(os.getpid())}


def fail_dead_runs(instance: dg.DagsterInstance, home: Home) -> None:
    """A killed run would stay started, and hold its place in the queue for ever."""
    for run in instance.get_runs(dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED])):
        process = run.tags.get(_PROCESS_TAG)
        if process and process != _identity(int(process.partition("@")[0])):
            reason = f"The process of {run.job_name} ended before the run did. `highsea run` finishes its work."
            alerts.record(home, [alerts.Alert(run.run_id, "warning", "A run was killed", reason)])
            instance.report_run_failed(run, reason)


def _identity(pid: int) -> str:
    with suppress(psutil.Error):
        return f"{pid}@{psutil.Process(pid).create_time():.0f}"  # numbers are reused; with the start time they are not
    return ""
