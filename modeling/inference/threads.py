"""Running kernels on several cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def map_on_cores(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """The results in order. The threads end with the call, so a later fork inherits none."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if min(cores, len(items)) <= 1:
        return [function(item) for item in items]
    pool = ThreadPoolExecutor(min(cores, len(items)))
    try:
        results = list(pool.map(function, items))
    except BaseException:  # Ctrl-C, above all, must not wait for the rest.
        pool.shutdown(wait=False, cancel_futures=True)
        raise
    pool.shutdown()
    return results
