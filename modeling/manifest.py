"""A bundle's `bundle.json`, with the hash of each file. It needs no NumPy, so that versions are listed at once."""

import hashlib
import json
from pathlib import Path, PurePosixPath
from typing import Any

from modeling.errors import DamagedBundle, ModelError, NoBundle

FORMAT = 2
MANIFEST = "bundle.json"


def write_manifest(folder: Path, contents: dict[str, Any]) -> None:
    """Record `contents`, and the hash of every file that the folder holds now."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    hashes = {path.relative_to(folder).as_posix(): _sha256(path) for path in paths}
    manifest = {"format": FORMAT, **contents, "sha256": hashes}
    (folder / MANIFEST).write_text(json.dumps({**manifest, "seal": _seal(manifest)}, indent=1))


def checked_manifest(folder: Path) -> dict[str, Any]:
    if not (folder / MANIFEST).is_file():
        raise NoBundle(f"There is no bundle or network file at {folder}.")
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        stored_format = int(manifest["format"])
    except (ValueError, KeyError, TypeError):
        raise _damaged(folder / MANIFEST) from None
    if stored_format > FORMAT:
        raise ModelError(
            f"{folder} has bundle format {stored_format}, newer than this Highsea reads ({FORMAT}). Upgrade to open it."
        )
    if manifest.pop("seal", None) != _seal(manifest):
        raise _damaged(folder / MANIFEST)
    for name in [*manifest["sha256"], *manifest["files"]]:
        outside = PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts
        if outside or not (folder / name).is_file() or _sha256(folder / name) != manifest["sha256"].get(name):
            raise _damaged(folder / name)
    return manifest


def _seal(manifest: dict[str, Any]) -> str:
    """The manifest's own hash, so that damage to it is found too."""
    return hashlib.sha256(json.dumps(manifest, indent=1).encode()).hexdigest()


def _damaged(path: Path) -> DamagedBundle:
    return DamagedBundle(f"{path} is damaged: it is not what was published. Restore it, or use another version.")


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
