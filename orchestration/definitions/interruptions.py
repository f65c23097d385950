"""Runs that were killed or stopped from outside. Left alone, a killed one would block the queue for ever."""

import signal
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import dagster as dg
from filelock import FileLock, Timeout

from orchestration.home import Home
from orchestration.operations import alerts
from orchestration.operations.run import interruption_alert

START_SECONDS = 600
"""How long a run may take from its launch until it shows that it is alive."""

_IN_PROGRESS = [dg.DagsterRunStatus.STARTING, dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING]
_EXPLAINED = "highsea/explained"
_RECENT_RUNS = 20
_held: list[FileLock] = []


def show_alive(home: Home, run_id: str) -> None:
    """Lock a file of this run until the process ends. The system frees it however that happens."""
    lock = FileLock(_sign(home, run_id), thread_local=False, is_singleton=True)
    lock.acquire()
    _held.append(lock)


def mark_as_explained(instance: dg.DagsterInstance, run_id: str) -> None:
    """This run's end needs no alert, and no second try."""
    instance.add_run_tags(run_id, {_EXPLAINED: "true"})


@contextmanager
def noting_signals() -> Iterator[set[int]]:
    """Afterwards the set holds the signals that came, since Dagster makes SIGTERM look like Ctrl+C."""
    received: set[int] = set()
    if threading.current_thread() is not threading.main_thread():  # no signal reaches another thread
        yield received
        return
    reader, writer = socket.socketpair()
    with reader, writer:
        reader.setblocking(False)
        writer.setblocking(False)
        handler, before = signal.getsignal(signal.SIGTERM), signal.set_wakeup_fd(writer.fileno())
        try:
            yield received
        finally:
            signal.set_wakeup_fd(before)
            signal.signal(signal.SIGTERM, handler)
        with suppress(BlockingIOError):
            received.update(reader.recv(1024))


def reraise_from(error: BaseException) -> None:
    """DuckDB turns an interruption into an error of its own."""
    cause = error.__cause__ or error.__context__
    if isinstance(cause, KeyboardInterrupt | dg.DagsterExecutionInterruptedError):
        raise cause
    if cause:
        reraise_from(cause)


def settle(instance: dg.DagsterInstance, home: Home, start_seconds: float = START_SECONDS) -> list[dg.DagsterRun]:
    """Mark dead runs as failed, raise an alert for each interrupted run, and return those not yet made up for."""
    for record in instance.get_run_records(dg.RunsFilter(statuses=_IN_PROGRESS)):
        run, sign = record.dagster_run, _sign(home, record.dagster_run.run_id)
        is_overdue = time.time() - record.update_timestamp.timestamp() >= start_seconds
        if _is_ours(instance, home, run) and (not _is_locked(sign) if sign.exists() else is_overdue):
            instance.report_run_failed(run, "Its process ended before the run did.")
    recent = [record.dagster_run for record in instance.get_run_records(limit=_RECENT_RUNS)]
    found: list[dg.DagsterRun] = []
    for position, run in enumerate(recent):
        is_explained = _EXPLAINED in run.tags or run.tags.get("dagster/failure_reason") == "STEP_FAILURE"
        if run.status == dg.DagsterRunStatus.FAILURE and not is_explained and _is_ours(instance, home, run):
            alerts.record(home, [interruption_alert(run.run_id, f"The job {run.job_name}")])
            if not any(_work(later) == _work(run) and later.is_success for later in recent[:position]):
                found.append(run)
    return found


def partition_tags(run: dg.DagsterRun) -> dict[str, str]:
    names = ("dagster/partition", "dagster/asset_partition_range_start", "dagster/asset_partition_range_end")
    return {name: run.tags[name] for name in names if name in run.tags}


def _work(run: dg.DagsterRun) -> object:
    return partition_tags(run) or run.job_name


def _is_ours(instance: dg.DagsterInstance, home: Home, run: dg.DagsterRun) -> bool:
    """A team's own instance has other runs too, and its own watch on those that never start."""
    return Path(instance.root_directory) == home.dagster or _sign(home, run.run_id).exists()


def _sign(home: Home, run_id: str) -> Path:
    return home.made(home.dagster / "alive") / run_id


def _is_locked(path: Path) -> bool:
    try:
        with FileLock(path, blocking=False):
            return False
    except Timeout:
        return True
