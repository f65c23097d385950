"""The one folder that holds all state. Every path in it, and its lock, is named here."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from orchestration.errors import CheckFailed, InputError
from orchestration.home.migrations import spell_out_rollback
from orchestration.home.raw import Delivery, RawStore
from orchestration.home.registry import Registry
from orchestration.home.studies import STUDIES
from orchestration.home.variables import Declaration, read_variables

if TYPE_CHECKING:
    from orchestration.home.settings import Settings

SETTINGS_FILE = "highsea.toml"
USER_FILES = (
    "variables.toml",
    "expert.toml",
    "corrections.csv",
    "vocabularies",
    "lexicon.toml",
    "scenarios.toml",
    "human_error.xlsx",
    "expectations",
    "measures.toml",
    "measures.xlsx",
)


class Home:
    """Settings and deliveries are read once, so a run sees one state of the home from start to end."""

    def __init__(self, path: Path | str | None = None, *, thorough: bool = False, offline: bool = False) -> None:
        self.root = Path(path or os.environ.get("HIGHSEA_HOME") or "highsea-home").expanduser().resolve()
        if self.root.is_file():
            raise InputError(f"The home {self.root} is a file. Name a folder.")
        self.thorough = thorough
        self.offline = offline  # set while a version is reproduced: nothing may be fetched or sent
        self.raw = RawStore(self.root / "raw")
        self.warehouse = self.root / "warehouse.duckdb"
        self.warehouse_versions = self.root / "warehouses"
        self.build = self.root / "cache" / "build"
        self.build_file = self.build / "warehouse.duckdb"
        self.alerts = self.root / "alerts"
        self.dagster = self.root / "dagster"

    def refreshed(self) -> "Home":
        return Home(self.root, thorough=self.thorough, offline=self.offline)

    @cached_property
    def settings(self) -> "Settings":
        from orchestration.home.settings import read_settings

        return read_settings(self.root / SETTINGS_FILE)

    @cached_property
    def variables(self) -> dict[str, Declaration]:
        return read_variables(self.user_file("variables.toml"))

    @cached_property
    def deliveries(self) -> list[Delivery]:
        return self.raw.deliveries()

    @cached_property
    def user_files(self) -> dict[str, bytes]:
        """The user's own files that shape a model, by their path in the home."""
        paths = [path for name in USER_FILES for path in [self.root / name, *(self.root / name).glob("[!.]*")]]
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in sorted(paths) if path.is_file()}

    def user_file(self, name: str) -> Path:
        assert name in USER_FILES, f"{name} must be listed in USER_FILES, or a change to it would go unnoticed"
        return self.root / name

    def inbox(self, kind: str) -> Path:
        return self.root / "inbox" / kind

    def cache(self, name: str) -> Path:
        """A folder for what can be derived again."""
        return self.made(self.root / "cache" / name)

    def cache_lock(self, name: str) -> AbstractContextManager[object]:
        """Held while that cache is filled, so that a second process waits for the result instead of repeating it."""
        from filelock import FileLock

        return FileLock(self.cache(name) / ".lock")

    def fetched(self, name: str = "") -> Path:
        """A folder for replies of outside services, kept for good."""
        return self.made(self.raw.folder / "fetched" / name)

    def registry(self, study: str) -> Registry:
        if study not in STUDIES:
            raise InputError(f"There is no study '{study}'. Choose from {', '.join(STUDIES)}.")
        return Registry(self.root / "models" / study)

    @contextmanager
    def locked(self, *, wait: bool = False) -> Iterator[None]:
        """Be the only one who builds or publishes here. The system frees the lock when its process dies."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.made(self.root) / ".lock", is_singleton=True)
        try:
            lock.acquire(timeout=-1 if wait else 2)  # a sensor holds it for a moment
        except Timeout:
            raise CheckFailed(f"Another run is working in {self.root}. Try again when it has ended.") from None
        try:
            for study in STUDIES.values():
                spell_out_rollback(self.registry(study.name), study)
            yield
        finally:
            lock.release()

    def made(self, folder: Path) -> Path:
        """A folder of the home, made if need be. A new home is private: it holds reports, and perhaps passwords."""
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(parents=True, exist_ok=True)
        return folder
