import threading
import time

import numpy as np
import pandas as pd
import psutil
import pytest

from benchmarks import traffic_pandas
from benchmarks.traffic import assert_same
from benchmarks.traffic_day import LAYOUTS, generate
from orchestration.errors import InputError
from orchestration.readers.ais import delimited, legs
from orchestration.steps.traffic import days
from orchestration.steps.traffic.cluster import dask_client

A, B = 211000001, 636000002


def crowd(seed, days=1, longitude=11):
    """Ships on straight courses in a patch of sea, with unknown speeds, repeats and wild positions."""
    random, reports = np.random.default_rng(seed), []
    for day in range(days):
        for ship in range(60):
            speed, course = random.choice([0, 8, 25.5]), random.integers(360)
            minutes = 1440 * day + 100 + np.sort(random.integers(0, 3600, 25)) / 60
            sailed = speed * (minutes % 1440 - 125) / 3600
            north = 55 + random.uniform(0.07, 0.13) + sailed * np.cos(np.radians(course))
            east = (
                longitude + random.uniform(-0.04, 0.04) + sailed * np.sin(np.radians(course)) / np.cos(np.radians(55))
            )
            north[random.integers(25)] += 2 * (ship % 3 == 0)
            sent = (102.3, 360) if ship % 7 == 0 else (speed, course)
            mmsi = (A, B)[ship % 2] + 10 * ship
            rows = zip(minutes, north.round(5), ((east + 180) % 360 - 180).round(5), strict=True)
            reports += [(mmsi, *row, *sent, "", "", [0, 30, 70, 83][ship % 4], "") for row in rows]
    reports += reports[::9]
    return [reports[at] for at in random.permutation(len(reports))]


@pytest.mark.parametrize(("seed", "longitude", "cell", "hours"), [(0, 11, 0.1, 2), (1, 180, 0.05, 1), (2, -60, 1, 24)])
def test_features_equal_those_of_plain_pandas(seed, longitude, cell, hours, noaa, store):
    path = noaa(crowd(seed, longitude=longitude))
    made = store(path, cell_degrees=cell, period_hours=hours)
    assert made.table("features")["encounters"].sum() > 20 and made.outcomes()["impossible jump"] >= 15
    assert_same(made.table("features"), traffic_pandas.features(path, cell, hours))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_day_read_in_several_blocks_and_passes_gives_the_same(layout, tmp_path, store, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 3_800_000)  # files with a row group for each shard, and a small one
    monkeypatch.setattr(legs, "ROWS_A_PASS", 7000)
    generate(path := tmp_path / "day.csv", 50_000, layout)
    assert_same(store(path).table("features"), traffic_pandas.features(path, layout=layout))


def test_an_encounter_has_the_cpa_and_tcpa_worked_out_by_hand(noaa, store):
    # Head on at 12 knots each, 2 miles apart and 0.3 aside at the snapshot. A third ship has already passed.
    late = 10 - 1 / 60
    back = 12 / 3600 / 60
    reports = [
        (A, late, 0.01 - back, 1, 12, 0),
        (B, late, 0.01 + 2 / 60 + back, 1.005, 12, 180),
        (A + 5, late, 0.009, 1, 12, 180),
    ]
    (met,) = store(noaa(reports)).table("encounters").itertuples()
    assert (met.mmsi, met.other_mmsi, met.cpa_miles, met.tcpa_minutes) == (A, B, pytest.approx(0.3), pytest.approx(5))


def test_ships_are_counted_once_however_often_they_report(noaa, store):
    chatty = [(A, minute, 55.01, 11.01, 10, 0, "", "", 70) for minute in range(100)]
    (cell,) = store(noaa([*chatty, (B, 0, 55.02, 11.02, 0, 0, "", "", 30)])).table("features").itertuples()
    assert (cell.positions, cell.ships, cell.ships_under_way, cell.ships_stopped) == (101, 2, 1, 1)
    assert (cell.mean_speed, cell.tanker_cargo_share, cell.open_flags) == (5, 0.5, 1)


@pytest.mark.parametrize(
    ("latitudes", "jumps"),
    [
        ([55, 55, 58, 55, 55], [2]),
        ([58, 55, 55], [0]),
        ([55, 55, 58], [2]),
        ([55, 58, 55, 55], [1]),
        ([55, 55, 58, 58], []),
    ],
)
def test_only_the_position_out_of_reach_is_a_jump(latitudes, jumps, noaa, store):
    made = store(noaa([(A, 10 * step, latitude, 11) for step, latitude in enumerate(latitudes)]))
    kept = set(made.table("tracks")["reported_at"].dt.minute // 10)
    assert sorted(set(range(len(latitudes))) - kept) == jumps


def test_a_region_may_span_the_date_line(noaa, store):
    reports = [(A + ship, 0, 55, longitude) for ship, longitude in enumerate([179, -179, 0, 160])]
    assert store(noaa(reports), region=(170, 50, -170, 60)).outcomes() == {"loaded": 2, "outside the region": 2}


def test_a_day_without_a_ship_is_counted(noaa, store):
    assert store(noaa([(2190064, 0, 55, 11)])).outcomes() == {"base station": 1}


def test_only_new_and_changed_days_are_worked_out(noaa, store):
    first = noaa([(A, 0, 55, 11), (A, 1440, 55, 11), (A, 2880, 55, 11)])
    second = noaa([(A, 2880, 55, 11), (B, 4320, 55, 11)], "second.csv")
    store(first)
    both = store(first, second, build=False)
    assert [day.name for day in both.build()] == ["2024-01-17", "2024-01-18"]
    assert both.outcomes() == {"loaded": 4, "merged": 1}
    assert store(second, first, build=False).build() == []
    assert [day.name for day in both.latest("features", 2)] == ["2024-01-17", "2024-01-18"]
    coarser = store(first, cell_degrees=1, build=False)
    assert len(coarser.build()) == 3
    coarser.prune()
    assert len(list(coarser.root.glob("*/*"))) == 3 + 1


def assert_stores_agree(one, other):
    for output in ("features", "tracks", "encounters", "ships", "coverage", "set_aside", "outcomes"):
        pd.testing.assert_frame_equal(one.table(output), other.table(output), check_exact=True)


def test_days_in_one_batch_equal_days_alone(noaa, store, monkeypatch):
    path = noaa([*crowd(3, days=3), (A, 1439, 55, 11), (A, 1441, 55.01, 11)])
    together = store(path)
    monkeypatch.setattr(days, "BATCH_BYTES", 0)
    assert_stores_agree(together, store(path, root="alone"))


@pytest.mark.slow
@pytest.mark.parametrize("kill", [False, True])
def test_two_dask_workers_give_the_same_as_one_process(kill, noaa, store, monkeypatch):
    from distributed import LocalCluster

    path = noaa(crowd(4, days=12))
    here, there = store(path), store(path, root="dask", build=False)
    monkeypatch.setattr(days, "BATCH_BYTES", 0)
    local = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "worker_dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    }
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        dask_client(cluster.scheduler_address) as client,
    ):
        victim, interrupted = cluster.workers[0], []

        def kill_at_work():
            deadline = time.monotonic() + 120
            while not (
                list(there.root.glob("days/2*")) and cluster.scheduler.workers[victim.worker_address].processing
            ):
                assert time.monotonic() < deadline
                time.sleep(0.005)
            interrupted.append(len(list(there.root.glob("days/2*"))))
            psutil.Process(victim.pid).kill()

        killer = threading.Thread(target=kill_at_work if kill else None)
        killer.start()
        there.build(client)
        killer.join()
        worked = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert interrupted[0] < 12 if kill else min(worked.values()) > 0
    assert_stores_agree(here, there)


def test_a_scheduler_address_that_is_no_address_is_named():
    with pytest.raises(InputError, match=r"traffic\.dask_scheduler"), dask_client("nonsense://127.0.0.1"):
        pass
