"""Runs that were killed or stopped from outside. Left alone, a killed one would block the queue for ever."""

import signal
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import dagster as dg
from filelock import FileLock, Timeout

from orchestration.home import Home
from orchestration.home.files import visible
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
    lock = FileLock(_signs(home) / run_id, thread_local=False, is_singleton=True)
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


@contextmanager
def as_keyboard_interrupt() -> Iterator[None]:
    """dbt stops its threads only for this. After Dagster's own error they would build on, without the home's lock."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for stop in (signal.SIGINT, signal.SIGTERM):
                stack.callback(signal.signal, stop, signal.signal(stop, signal.default_int_handler))
        yield


def reraise_from(error: BaseException) -> None:
    """DuckDB turns an interruption into an error of its own."""
    cause = error.__cause__ or error.__context__
    if isinstance(cause, KeyboardInterrupt | dg.DagsterExecutionInterruptedError):
        raise cause
    if cause:
        reraise_from(cause)


def settle(instance: dg.DagsterInstance, home: Home, start_seconds: float = START_SECONDS) -> list[dg.DagsterRun]:
    """Mark dead runs as failed, raise an alert for each interrupted run, and return those not yet made up for."""
    # A team's own instance has other runs too, and its own watch on those that never start.
    ours = None if Path(instance.root_directory) == home.dagster else [sign.name for sign in visible(_signs(home))]
    if ours == []:
        return []
    for record in instance.get_run_records(dg.RunsFilter(run_ids=ours, statuses=_IN_PROGRESS)):
        run, sign = record.dagster_run, _signs(home) / record.dagster_run.run_id
        is_overdue = time.time() - record.update_timestamp.timestamp() >= start_seconds
        if not _is_locked(sign) if sign.exists() else is_overdue:
            instance.report_run_failed(run, "Its process ended before the run did.")
    recent = instance.get_runs(dg.RunsFilter(run_ids=ours), limit=_RECENT_RUNS)
    found: list[dg.DagsterRun] = []
    for position, run in enumerate(recent):
        is_explained = _EXPLAINED in run.tags or run.tags.get("dagster/failure_reason") == "STEP_FAILURE"
        if run.status == dg.DagsterRunStatus.FAILURE and not is_explained:
            alerts.record(home, [interruption_alert(run.run_id, f"The job {run.job_name}")])
            if not any(_work(later) == _work(run) and later.is_success for later in recent[:position]):
                found.append(run)
    return found


def partition_tags(run: dg.DagsterRun) -> dict[str, str]:
    names = ("dagster/partition", "dagster/asset_partition_range_start", "dagster/asset_partition_range_end")
    return {name: run.tags[name] for name in names if name in run.tags}


def _work(run: dg.DagsterRun) -> object:
    return partition_tags(run) or run.job_name


def _signs(home: Home) -> Path:
    return home.made(home.dagster / "alive")


def _is_locked(path: Path) -> bool:
    try:
        with FileLock(path, blocking=False):
            return False
    except Timeout:
        return True
