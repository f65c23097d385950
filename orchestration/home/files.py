"""Writes that a crash or a full disk cannot leave half done, and the hashes that identify content."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from modeling.plain import plain

PARTIAL_PREFIX = ".partial-"


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a free path to fill, as a file, folder or link; it becomes `target` in one step, or not at all."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f"{PARTIAL_PREFIX}{uuid.uuid4().hex}")
    try:
        yield draft
        for path in [draft, *draft.rglob("*")]:
            if path.is_file():
                with path.open("rb") as written:
                    os.fsync(written.fileno())
        draft.replace(target)
    finally:
        remove(draft)


def write_atomically(path: Path, data: bytes | str) -> None:
    with staged(path) as draft:
        draft.write_bytes(data.encode() if isinstance(data, str) else data)


def write_json(path: Path, value: Any) -> None:
    write_atomically(path, json.dumps(plain(value), indent=1))


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def visible(folder: Path) -> list[Path]:
    """What a folder holds, sorted, without drafts and other hidden files."""
    return sorted(folder.glob("[!.]*"))


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(value: Any) -> str:
    """A short, stable name for any JSON-like value."""
    return hashlib.sha256(json.dumps(plain(value), sort_keys=True).encode()).hexdigest()[:12]
