"""The back-test of a home's forecasts, and the CPU time of its risk commands: python -m benchmarks.risk HOME."""

import resource
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import pandas as pd

from benchmarks.measuring import HIGHSEA, print_frame, print_table
from modeling.bundles import read_bundle, write_bundle
from orchestration.home import Home
from orchestration.readers.measures import EXAMPLE

COMMANDS = ["rates", "rates --outcome deaths", "forecast --by sea_area", "risk", f"appraise {EXAMPLE}"]


def tenfold(bundle):
    tables = dict(bundle.tables)
    for name in ("accidents", "ships"):
        rows = tables[name]
        tables[name] = pd.concat(rows.assign(accident_id=rows["accident_id"] + f"-{copy}") for copy in range(10))
    return replace(bundle, tables=tables)


def cpu_seconds(*arguments):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([*HIGHSEA, *map(str, arguments)], check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


if __name__ == "__main__":
    real = Home(Path(sys.argv[1])).registry("risk").find("champion")
    print_frame("Back-test", pd.DataFrame(read_bundle(real).documents["metrics"]["backtest"]), ".2f")
    with tempfile.TemporaryDirectory() as folder:
        write_bundle(Path(folder), tenfold(read_bundle(real)))
        rows = [
            [
                command.split(" /")[0],
                *(min(cpu_seconds(*command.split(), "--model", at) for _ in range(2)) for at in (real, folder)),
            ]
            for command in COMMANDS
        ]
    print_table(["Command", "CPU seconds", "With ten times the accidents"], rows, ".2f")
