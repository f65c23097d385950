"""Which Highsea this is. Whatever other code derived is stale."""

from functools import cache
from pathlib import Path

from orchestration.home.files import digest, file_hash

INSTALLED_IN = Path(__file__).parents[2]
DBT_PROJECT = INSTALLED_IN / "dbt_project"
_PACKAGES = ("orchestration", "modeling", "nlp", "dbt_project")
# An editor's backups, and what Python and a hand-run dbt leave in a checkout, are no code.
_CODE = {".py", ".sql", ".yml", ".toml", ".csv", ".json", ".txt", ".md", ".html", ".svg", ".css", ".js"}
_LEFT_BY_TOOLS = {"__pycache__", "logs", "target", "dbt_packages"}


@cache
def version() -> str:
    from importlib import metadata

    return metadata.version("highsea")


@cache
def code_hash(*paths: str, without: tuple[str, ...] = ()) -> str:
    """A hash of installed files and folders, or of all, since a checkout changes without a change of version."""
    hashes = {name: sha256 for path in paths or _PACKAGES for name, sha256 in _hashes(path).items()}
    return digest({name: sha256 for name, sha256 in hashes.items() if not name.startswith(without)})


@cache
def _hashes(name: str) -> dict[str, str]:
    path = INSTALLED_IN / name
    if not path.is_dir():
        return {name: file_hash(path)}
    inside = [each for each in path.glob("[!.]*") if each.name not in _LEFT_BY_TOOLS]
    names = [f"{name}/{each.name}" for each in inside if each.suffix in _CODE or each.is_dir()]
    return {file: sha256 for each in names for file, sha256 in _hashes(each).items()}
