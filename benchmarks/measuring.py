"""What the benchmarks share: the real files, clocks and tables."""

import argparse
import multiprocessing
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import date
from pathlib import Path

HIGHSEA = [sys.executable, "-m", "orchestration.cli"]
EXPORT = "gisis/export_2026-01_years_2011-2023.csv"
RELEASES = {
    "gisis_legacy": date(2021, 7, 24),
    "gisis/export_2025-05_years_2020-2023.csv": date(2025, 5, 8),
    EXPORT: date(2026, 1, 15),
}
# A fresh small parent, because a child's peak memory starts at its parent's.
_MEASURED = (
    "import resource, subprocess, sys, time; start = time.perf_counter();"
    "done = subprocess.run(sys.argv[1:], capture_output=True, text=True);"
    "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss);"
    "sys.exit(done.returncode and done.stdout + done.stderr)"
)


def data_parser(description, required=True):
    """A parser with --data, the folder of real files."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    folder = os.environ.get("HIGHSEA_REAL_DATA")
    hint = "the folder of real files (default: HIGHSEA_REAL_DATA)"
    parser.add_argument("--data", type=Path, default=folder, required=required and not folder, help=hint)
    return parser


def timed(work, *arguments, **options):
    """The result of a call, and its CPU seconds."""
    start = time.process_time()
    return work(*arguments, **options), time.process_time() - start


def cpu_seconds(work, *arguments, **options):
    return timed(work, *arguments, **options)[1]


def measured(*command, repeats=3):
    """The wall seconds and peak megabytes of a command in a new process, at its quickest."""
    runs = (subprocess.check_output([sys.executable, "-c", _MEASURED, *map(str, command)]) for _ in range(repeats))
    seconds, peak = min(tuple(map(float, output.split())) for output in runs)
    return seconds, megabytes(peak)


def megabytes(max_rss):
    return max_rss / (2**20 if sys.platform == "darwin" else 2**10)


def apart(function, *arguments):
    """The result of a call in a new process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def print_table(header, rows, floats=".3f"):
    def text(cell):
        return format(cell, floats if isinstance(cell, float) else "," if type(cell) is int else "")

    print()
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(map(text, row)), "|")


def print_frame(title, frame, floats=",g"):
    print(f"\n{title}")
    print_table(frame.columns, frame.itertuples(index=False), floats)
