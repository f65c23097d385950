"""A log that is only added to: one small JSON file an entry, so that no crash can tear it."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from orchestration.errors import CheckFailed
from orchestration.home.files import read_json, visible, write_json


class Journal:
    """Callers hold the home's lock while they add."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def entries(self) -> list[dict[str, Any]]:
        return [read_record(path) for path in visible(self.folder)]

    def add(self, **entry: Any) -> None:
        number = max((int(path.stem) for path in visible(self.folder)), default=0) + 1
        write_json(self.folder / f"{number:06}.json", {"at": now(), **entry})


def read_record(path: Path, remedy: str = "delete it, which undoes that entry") -> dict[str, Any]:
    try:
        return read_json(path)
    except (FileNotFoundError, ValueError) as error:
        raise CheckFailed(f"{path} is damaged ({error}). Restore it from a backup, or {remedy}.") from error


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
