"""Takes in the files dropped into `inbox/KIND/`, but none that is still being copied."""

import errno
import shlex
import time
from contextlib import suppress
from datetime import date
from pathlib import Path

import psutil

from orchestration.checks.finding import Finding
from orchestration.home import Home
from orchestration.home.files import digest
from orchestration.home.raw import KINDS
from orchestration.operations import alerts

QUIET_SECONDS = 60
"""A file that changed more recently may be a copy from another machine that has only paused."""

PATIENCE_SECONDS = 900
"""How long an unattended retrain waits for files that are still arriving."""

_WATCH_SECONDS = 2
_UNFINISHED = (".part", ".partial", ".crdownload", ".download", ".filepart", ".tmp")


def waiting(home: Home) -> list[tuple[str, Path]]:
    """The kind and path of each file in the inbox, in the order of their coming, since a later one revises."""
    found = [(kind, path) for kind in KINDS for path in _files(home.inbox(kind))]
    return sorted(found, key=lambda each: (each[1].stat().st_ctime_ns, each[1].stat().st_mtime_ns))


def arriving(home: Home) -> list[Path]:
    """The files whose names say that they are still being uploaded."""
    files = [path for kind in KINDS for path in sorted(home.inbox(kind).rglob("[!.]*"))]
    return [path for path in files if path.name.lower().endswith(_UNFINISHED)]


def wait_for_arrivals(home: Home) -> None:
    """Return when no file has changed for a while, or when patience ends."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(FileNotFoundError):  # an upload was renamed just now
            if all(_age(path) >= QUIET_SECONDS for path in _not_taken(home)):
                return
        time.sleep(_WATCH_SECONDS)


def left_out(home: Home) -> list[alerts.Alert]:
    """An alert for each file that a retrain goes on without."""
    body = "It was still arriving, so this retrain does not use it. Call `highsea run` when it is whole."
    return [
        alerts.Alert(digest([path.relative_to(home.root), date.today()]), "warning", f"Left out: {path.name}", body)
        for path in _not_taken(home)
    ]


def refusals(home: Home) -> list[Finding]:
    """Each refused file, with its cause and the command that settles it."""
    causes = [(path, alerts.body_of(home, path.parent.name)) for path in refused(home)]
    return [
        Finding(path.name, False, "error", "a readable file", cause, advice=f"Then: rm {shlex.quote(str(path))}")
        for path, cause in causes
    ]


def refused(home: Home) -> list[Path]:
    return _files(home.inbox("refused"))


def misplaced(home: Home) -> list[Path]:
    """Files and folders of files at the top of the inbox, where nothing tells their kind."""
    top = home.inbox("")
    return sorted(
        {top / path.relative_to(top).parts[0] for path in _files(top)} - set(map(home.inbox, (*KINDS, "refused")))
    )


def alert_on_misplaced(home: Home) -> list[alerts.Alert]:
    advice = f"Move it into the folder of {home.inbox('')} for its kind: {', '.join(KINDS)}."
    found = [
        alerts.Alert(digest([path.name, path.stat().st_ino]), "warning", f"Not taken in: {path.name}", advice)
        for path in misplaced(home)
    ]
    return alerts.record(home, found)


def finished(home: Home, quiet_seconds: float) -> list[tuple[str, Path]]:
    """The waiting files that have not changed for a while and that no program here is writing."""
    quiet = [(kind, path) for kind, path in waiting(home) if _age(path) >= quiet_seconds]
    being_written = _open_for_writing() if quiet else set()
    return [(kind, path) for kind, path in quiet if str(path.resolve()) not in being_written]


def take(home: Home, *, unattended: bool = False) -> list[alerts.Alert]:
    """Move finished files into `raw/`. A refused one goes to `inbox/refused/`, with an alert that says why.

    Someone who drops a file and starts a run expects it to be used, so the file is then watched only briefly.
    """
    if not unattended and (ages := [_age(path) for _, path in waiting(home)]):
        time.sleep(min(_WATCH_SECONDS, max(0, _WATCH_SECONDS - min(ages))))
    refusals = alert_on_misplaced(home)
    for kind, path in finished(home, QUIET_SECONDS if unattended else _WATCH_SECONDS):
        from orchestration.operations import intake

        changed = path.stat().st_ctime_ns
        try:
            intake.add(home, kind, [path])
        except Exception as error:  # one file must not stop the others, month after month
            if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
                raise
            if path.stat().st_ctime_ns == changed:
                refusals += _set_aside(home, kind, path, error)
        else:
            if path.stat().st_ctime_ns == changed:
                path.unlink()
    return refusals


def _set_aside(home: Home, kind: str, path: Path, error: Exception) -> list[alerts.Alert]:
    key = digest([kind, path.name, path.stat().st_ctime_ns])
    kept = home.inbox("refused") / key / path.name
    body = f"{error}\nThe file is now at {kept}. Mend it, then drop it in again or use `highsea add {kind}`."
    raised = alerts.record(home, [alerts.Alert(key, "error", f"Refused: {path.name} in the {kind} inbox", body)])
    kept.parent.mkdir(parents=True, exist_ok=True)
    path.replace(kept)
    return raised


def _not_taken(home: Home) -> list[Path]:
    return [*(path for _, path in waiting(home)), *arriving(home)]


def _files(folder: Path) -> list[Path]:
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        and not path.name.lower().endswith(_UNFINISHED)
    ]


def _age(path: Path) -> float:
    # ctime, because copying tools set mtime back to the original's.
    return time.time() - path.stat().st_ctime


def _open_for_writing() -> set[str]:
    paths: set[str] = set()
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            paths.update(file.path for file in process.open_files() if getattr(file, "mode", "w") != "r")
    return paths
