"""A planted harbour: one cell is crowded each night, and on the fourth morning the ships of another stop."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from modeling.traffic.grid import Grid
from modeling.traffic.study import TrafficData, study_traffic
from orchestration.readers.geography.shoreline import is_open_water
from orchestration.report.render import render

PERIODS = pd.date_range("2024-03-01", periods=72, freq="2h")
PORTS = pd.DataFrame({"name": ["Quay & <Dock>"], "latitude": [55.05], "longitude": [11.05]})


def harbour(crowded_row):
    random = np.random.default_rng(0)
    cells = pd.MultiIndex.from_product([PERIODS, range(550, 554), [110]], names=["period_start", "cell_y", "cell_x"])
    cells = cells.to_frame(index=False)
    is_crowded = (cells["cell_y"] == crowded_row) & cells["period_start"].dt.hour.isin([20, 22, 0, 2])
    ships = random.integers(6, 9, len(cells)) + 40 * is_crowded
    stopped = ships * (cells["period_start"] == "2024-03-04 10:00")
    cells = cells.assign(
        ships=ships, ships_stopped=stopped, ships_under_way=ships - stopped, encounters=30 * is_crowded
    )
    cells = cells.assign(**dict.fromkeys(["hazard_a", "hazard_b", "hazard_c", "hazard_d", "open_flags"], 0))
    unknown = ["mean_speed", "median_distance", "tanker_cargo_share", "wind_speed", "wave_height", "accidents"]
    box = {"south": 55.0, "north": 55.39, "west": 11.0, "east": 11.09}
    track = {"mmsi": 1, "latitude": 55.0, "longitude": 11.0, "speed": 0.0, "course": 0.0, "cell_y": 550, "cell_x": 110}
    totals = {"ships": 9, "positions": 99, "records": 99, "first_day": "2024-03-01", "last_day": "2024-03-06"}
    data = TrafficData(
        features=cells.assign(**dict.fromkeys(unknown, np.nan)),
        coverage=pd.DataFrame(
            {"delivery": "a", "half_hour": pd.date_range(PERIODS[0], periods=288, freq="30min"), **box}
        ),
        tracks=pd.DataFrame({"reported_at": PERIODS, **track}),
        names=pd.Series(dtype="str"),
        ports=PORTS,
        totals=totals | {"set_aside": {}},
        description="",
        is_open_water=is_open_water,
    )
    return replace(study_traffic(data, Grid(), levels=2), version=f"v{crowded_row:04}")


@pytest.fixture(scope="module")
def first():
    return harbour(552)


def test_the_findings_say_where_when_and_why(first):
    findings = " ".join(first.documents["report"]["findings"])
    assert "most dangerous water is 12 miles north of Quay & <Dock> (55.25° N, 11.05° E): level 1.3 of 2" in findings
    assert "at the highest level 33% of the time" in findings and "10 close encounters" in findings
    assert "Danger is greatest from 20:00 to 04:00 UTC" in findings
    assert "stood still on 4 March 2024, 10:00–12:00 UTC: 100%, against 0%" in findings
    assert first.tables["forecast"].filter(like="level").stack().dropna().between(1, 2).all()


def test_a_second_report_has_a_map_and_says_what_moved(first):
    report = render(harbour(550), first)
    assert "The most dangerous water is now off Quay &amp; &lt;Dock&gt;, not 12 miles north of" in report
    assert report.count("<rect") == 4 and 'class="land" d="M' in report and "<Dock>" not in report
    assert "is still 12 miles north" in render(first, first)


def test_open_water_is_sea_or_lake_clear_of_the_shore():
    places = {(40.2, -73.5): True, (40.8, -73.2): False, (43.5, -87): True, (0, 179.999): True, (-90, 0): False}
    assert is_open_water(*np.array(list(places)).T).tolist() == list(places.values())
