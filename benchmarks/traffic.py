"""A day of generated AIS, from CSV to features, beside plain pandas. Each is timed in a process of its own."""

import argparse
import os
import resource
import tempfile
import time
from datetime import date
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import traffic_pandas
from benchmarks.measuring import apart, megabytes, print_table
from benchmarks.traffic_day import LAYOUTS, generate
from orchestration.home.raw import Delivery
from orchestration.home.settings.traffic import Traffic
from orchestration.steps.traffic.days import DayStore


def highsea_features(path):
    root = Path(tempfile.mkdtemp(dir=path.parent))  # a new one, or a second run would find its work done
    store = DayStore(root, [Delivery("day", "ais", path, "", date.min, "noaa", "ais")], Traffic())
    store.build()
    return pd.read_parquet(store.files("features"), partitioning=None)


def assert_same(ours, theirs):
    ours, theirs = (table.set_index(traffic_pandas.KEY).sort_index() for table in (ours, theirs))
    pd.testing.assert_frame_equal(ours[theirs.columns], theirs, check_dtype=False, check_index_type=False, atol=1e-5)


def _timed(function, path):
    """The features, and the wall seconds, CPU seconds and peak gigabytes that they took."""
    wall, cpu = time.perf_counter(), time.process_time()
    table = function(path)
    gigabytes = megabytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss) / 1024
    return table, [time.perf_counter() - wall, time.process_time() - cpu, gigabytes]


def _quickest(functions, path, runs):
    """Each function's features and lowest costs. They take turns, so that a busy spell of the machine falls on all."""
    rounds = [[apart(_timed, function, path) for function in functions] for _ in range(runs)]
    return [(each[0][0], np.min([costs for _, costs in each], axis=0).tolist()) for each in zip(*rounds, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000_000, 10_000_000])
    parser.add_argument("--layouts", nargs="+", choices=list(LAYOUTS), default=["noaa"])
    parser.add_argument("--engine", choices=["c", "pyarrow"], default="c", help="that of pandas' read_csv")
    arguments = parser.parse_args()
    lines = []
    for layout, rows in product(arguments.layouts, arguments.rows):
        peer = partial(traffic_pandas.features, layout=layout, engine=arguments.engine)
        with tempfile.TemporaryDirectory() as folder:
            apart(generate, path := Path(folder) / "day.csv", rows, layout)
            os.sync()  # or the disk is still busy with it
            (ours, cost), (theirs, peer_cost) = _quickest([highsea_features, peer], path, 5 if rows <= 1e6 else 1)
        assert_same(ours, theirs)
        lines.append([layout, rows, *cost, *peer_cost, peer_cost[0] / cost[0]])
    costs = [f"{program}, {cost}" for program in ("Highsea", "pandas") for cost in ("wall s", "CPU s", "GB")]
    print_table(["Layout", "Rows", *costs, "Ratio of wall time"], lines, ".2f")


if __name__ == "__main__":
    main()
