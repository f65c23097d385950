"""How kernels are compiled, and where the machine code is kept between runs."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from platformdirs import user_cache_path

# Kernels allocate nothing, so they do without reference counts (`_nrt`), which would cost more than a small clique.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls, at its first use, and cache it in the user's cache folder."""
    folder = _cache_folder()
    setting, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)  # type: ignore[attr-defined]
    try:
        # Given a folder that it cannot write to, Numba would write inside the package instead.
        compiled = numba.njit(cache=os.access(folder, os.W_OK), **_OPTIONS)(function)  # type: ignore[call-overload]
    finally:
        numba.config.CACHE_DIR = setting  # type: ignore[attr-defined]
    # Before it reads the cache, Numba imports its whole compiler and SciPy: half the time of a cold query, and of no
    # use to finished code that needs no runtime. Go straight to the reading.
    if hasattr(getattr(compiled, "_cache", None), "_load_overload"):
        compiled._cache.load_overload = compiled._cache._load_overload
    return compiled


def with_fixed_types(compiled: Any) -> Callable[..., Any]:
    """For a caller who always passes the same types. Working them out anew takes longer than a small query."""
    entry = None

    def call(*arguments: Any) -> Any:
        nonlocal entry
        entry = entry or compiled.compile(tuple(map(numba.typeof, arguments)))
        return entry(*arguments)

    return call


def inlined(function: Callable[..., Any]) -> Any:
    """Compile a function into the kernels that call it."""
    return numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)  # type: ignore[call-overload]


@cache
def _cache_folder() -> Path:
    """Named after all the sources here, since Numba notices a change only in the file of the outermost function."""
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("highsea") / "numba")
    folder = root / hashlib.sha256(sources).hexdigest()[:16]
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder
