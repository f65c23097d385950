"""`models/STUDY/`: numbered bundles that never change, and the alias `champion`."""

import re
from pathlib import Path
from typing import Any

from orchestration.errors import InputError
from orchestration.home.files import visible, write_atomically
from orchestration.home.journal import Journal


class Registry:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # A one-line file, not a link: it survives every way of copying or zipping a home.
        self.alias = folder / "champion"
        self.history = Journal(folder / "history")

    def versions(self) -> list[str]:
        return [path.name for path in visible(self.folder) if re.fullmatch(r"v\d+", path.name)]

    def latest(self) -> str | None:
        return max(self.versions(), default=None)

    def next_version(self) -> str:
        """Never a number that a champion had, even if its folder was deleted."""
        used = [*self.versions(), *(entry["version"] for entry in self.history.entries())]
        return _version_name(max((int(version[1:]) for version in used), default=0) + 1)

    def champion(self) -> str | None:
        if self.alias.exists():
            return self.alias.read_text().strip()
        return next((entry["version"] for entry in reversed(self.history.entries())), None)

    def find(self, name: str) -> Path:
        """The folder of `champion`, `v0003`, `v3` or `3`."""
        number = re.fullmatch(r"[vV]?(\d{1,9})", name)
        version = _version_name(int(number[1])) if number else self.champion() if name == "champion" else None
        versions = self.versions()
        if version is not None and version in versions:
            return self.folder / version
        if not versions:
            raise InputError(
                f"There is no {self.folder.name} model in {self.folder.parent.parent} yet. `highsea run` makes one "
                "or says what data it lacks. For another home, give --home; the demo's is highsea-demo."
            )
        raise InputError(
            f"The {self.folder.name} study has no model '{name}'. It has {', '.join(versions)}; see `highsea models`."
        )

    def promote(self, version: str, action: str, **details: Any) -> None:
        previous = self.champion()
        write_atomically(self.alias, f"{version}\n")
        self.history.add(action=action, version=version, previous=previous, **details)


def _version_name(number: int) -> str:
    return f"v{number:04}"
