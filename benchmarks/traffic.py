"""A day of generated AIS, from CSV to features, beside plain pandas. Each is timed in a process of its own."""

import argparse
import resource
import tempfile
import time
from datetime import date
from pathlib import Path

import duckdb
import pandas as pd

from benchmarks import traffic_pandas
from benchmarks.measuring import apart, megabytes, print_table
from orchestration.home.raw import Delivery
from orchestration.home.settings.traffic import Traffic
from orchestration.steps.traffic.days import DayStore


def generate(path, rows, reports_a_ship=1440):
    """NOAA's layout in order of time. There are 100 ships to a port: 60 lie in it, and 40 sail rings around it."""
    duckdb.execute("set enable_progress_bar = false").execute(
        f"""copy (
            with ships as (
                select ship, hash(ship) % 1000 / 1000 as a, hash(ship + 1e7) % 1000 / 1000 as b,
                    ship % 100 >= 60 as moves, 25 + ship // 100 % 12 * 2 as port_lat,
                    -125 + ship // 1200 * 3 as port_lon,
                    if(moves, 0.03 + 0.3 * a, 0.02 * a) as ring,
                    if(moves, (6 + 12 * b) * (ship % 2 * 2 - 1), 0) as knots,
                    [70, 80, 60, 31, 37, 30, 0][ship % 7 + 1] as kind
                from range({rows // reports_a_ship}) as ships(ship)
            ), reports as (
                select *, hash(ship * 10000 + step) % 10000 as luck,
                    (step - (luck < 200 and step > 0)::integer) * {86400 // reports_a_ship} + ship % 60 as second,
                    ship + knots * second / 3600 / (60 * greatest(ring, 0.01)) as angle
                from range({reports_a_ship}) as steps(step), ships
            )
            select
                [366, 367, 636, 538, 316][ship % 5 + 1] * 1000000 + ship as MMSI,
                strftime(timestamp '2024-01-15' + to_seconds(second), '%Y-%m-%dT%H:%M:%S') as BaseDateTime,
                round(port_lat + ring * cos(angle) + if(hash(ship * 100000 + second) % 5000 = 0, 3, 0), 5) as LAT,
                round(port_lon + ring * sin(angle) / cos(radians(port_lat)), 5) as LON,
                if(ship % 97 = 0, 102.3, round(abs(knots), 1)) as SOG,
                if(moves, floor((degrees(angle) + sign(knots) * 90 + 360000) % 360 * 10) / 10, 360) as COG,
                511.0 as Heading, 'SYNTHETIC ' || ship as VesselName, 'IMO' || 9000000 + ship as IMO,
                'WD' || ship as CallSign,
                kind as VesselType, 0 as Status, 120 as Length, 20 as Width, 6.5 as Draft,
                if(kind >= 70, kind + ship % 5, null) as Cargo, 'A' as TransceiverClass
            from reports order by step, ship
        ) to ? (header)""",
        [str(path)],
    )


def highsea_features(path):
    root = Path(tempfile.mkdtemp(dir=path.parent))  # a new one, or a second run would find its work done
    store = DayStore(root, [Delivery("day", "ais", path, "", date.min, "noaa", "ais")], Traffic())
    store.build()
    return pd.read_parquet(store.files("features"), partitioning=None)


def assert_same(ours, theirs):
    ours, theirs = (table.set_index(traffic_pandas.KEY).sort_index() for table in (ours, theirs))
    pd.testing.assert_frame_equal(ours[theirs.columns], theirs, check_dtype=False, check_index_type=False, atol=1e-5)


def _timed(function, path):
    wall, cpu = time.perf_counter(), time.process_time()
    table = function(path)
    gigabytes = megabytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss) / 1024
    return table, time.perf_counter() - wall, time.process_time() - cpu, gigabytes


def _quickest(function, path, runs):
    return min((apart(_timed, function, path) for _ in range(runs)), key=lambda run: run[1])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000_000, 10_000_000])
    arguments = parser.parse_args()
    lines = []
    for rows in arguments.rows:
        with tempfile.TemporaryDirectory() as folder:
            path, runs = Path(folder) / "day.csv", 3 if rows <= 1_000_000 else 1
            apart(generate, path, rows)
            ours, *cost = _quickest(highsea_features, path, runs)
            theirs, *peer = _quickest(traffic_pandas.features, path, runs)
        assert_same(ours, theirs)
        lines.append([rows, *cost, *peer, peer[0] / cost[0], peer[1] / cost[1]])
    costs = [f"{program}, {cost}" for program in ("Highsea", "pandas") for cost in ("wall s", "CPU s", "GB")]
    print_table(["Rows", *costs, "Ratio of wall time", "Ratio of CPU"], lines, ".2f")


if __name__ == "__main__":
    main()
