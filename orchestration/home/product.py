"""Which Highsea this is. Whatever another version derived is stale."""

from functools import cache
from pathlib import Path

from orchestration.home.files import digest, file_hash

INSTALLED_IN = Path(__file__).parents[2]
DBT_PROJECT = INSTALLED_IN / "dbt_project"


@cache
def version() -> str:
    from importlib import metadata

    return metadata.version("highsea")


@cache
def code_hash(*packages: str) -> str:
    """A hash of the installed files, since a checkout changes without a change of version."""
    files = [
        path
        for package in packages or ("orchestration", "modeling", "nlp", "dbt_project")
        for path in (INSTALLED_IN / package).rglob("[!.]*")
        if path.is_file() and "__pycache__" not in path.parts
    ]
    return digest({path.relative_to(INSTALLED_IN).as_posix(): file_hash(path) for path in files})
