import numpy as np
import pandas as pd
import pytest

from orchestration.home.variables import built_in
from orchestration.readers.geography.clock import sun_elevation, time_of_day, to_utc
from orchestration.readers.geography.coast import kind_of_waters, miles_to_port, on_land, on_open_sea
from orchestration.readers.geography.places import describe_places
from orchestration.readers.geography.sea_areas import sea_area, sea_area_outlines
from orchestration.readers.geography.sphere import Places
from orchestration.readers.ports import embedded_ports

LANDMARKS = {
    "western_europe": [(51.95, 4.1), (53.55, 9.95), (59.9, 10.7), (43.35, -3.05), (36.53, -6.3)],
    "baltic": [(54.33, 10.15), (59.9, 30.25), (65.55, 22.15), (57.7, 11.9)],
    "mediterranean": [(36.13, -5.35), (45.43, 12.3), (41.0, 29.0), (31.26, 32.3), (36.6, 36.17)],
    "black_sea": [(46.5, 30.75), (41.0, 39.75), (40.37, 49.9)],
    "north_atlantic": [(40.7, -74.0), (64.15, -21.9), (6.44, 3.4), (33.6, -7.6), (25.77, -80.17)],
    "caribbean": [(29.95, -90.06), (9.36, -79.9), (10.0, -83.03), (27.9, -82.45), (19.2, -96.13)],
    "great_lakes": [(46.78, -92.1), (43.63, -79.37)],
    "south_atlantic": [(-34.6, -58.37), (-33.9, 18.43), (-8.8, 13.24)],
    "middle_east": [(29.95, 32.56), (12.8, 45.0), (25.17, 56.37), (29.37, 47.97)],
    "indian_ocean": [(-29.87, 31.03), (18.95, 72.85), (-20.3, 118.57), (22.3, 91.8)],
    "southeast_asia": [(1.26, 103.84), (14.58, 120.96), (-6.1, 106.88), (20.86, 106.68)],
    "east_asia": [(22.3, 114.17), (35.1, 129.04), (35.45, 139.65), (30.6, 114.3)],
    "north_pacific": [(8.95, -79.57), (49.3, -123.1), (16.16, -95.2), (9.97, -84.83), (30, 180), (30, -180)],
    "south_pacific": [(-33.86, 151.2), (-33.03, -71.62), (-18.48, -70.32), (-36.84, 174.77)],
    "arctic": [(68.97, 33.05), (64.54, 40.52), (58.77, -94.19), (90, 0)],
    "antarctic": [(-64.8, -63.5), (-90, 0)],
}


def arrays(*positions):
    return np.array(positions, float).T


@pytest.mark.parametrize("area", LANDMARKS)
def test_harbours_lie_in_their_sea(area):
    assert list(sea_area(*arrays(*LANDMARKS[area]))) == [area] * len(LANDMARKS[area])


def test_sea_areas_are_the_declared_states():
    assert set(built_in()["sea_area"].states) == set(sea_area_outlines())


def test_nearest_equals_haversine_by_brute_force():
    random = np.random.default_rng(0)
    north, east = random.uniform(-90, 90, 500), random.uniform(-180, 180, 500)
    miles, index = Places(north[:200], east[:200]).nearest(north[200:], east[200:])
    a, b, turn = np.radians(north[200:, None]), np.radians(north[:200]), np.radians(east[200:, None] - east[:200])
    every = 2 * 3440.065 * np.arcsin(np.sqrt(np.sin((a - b) / 2) ** 2 + np.cos(a) * np.cos(b) * np.sin(turn / 2) ** 2))
    np.testing.assert_allclose(miles, every.min(axis=1))
    assert (index == every.argmin(axis=1)).all()


@pytest.mark.parametrize(
    ("position", "land", "open_sea"),
    [
        ((23, 10), True, False),  # Sahara
        ((-90, 0), True, False),
        ((-32.95, -60.63), False, False),  # Rosario, up the Paraná
        ((47.6, -87.5), False, False),  # Lake Superior
        ((51, 1.5), False, False),  # Dover Strait
        ((45, -30), False, True),
        ((30, 180), False, True),
    ],
)
def test_land_and_open_sea(position, land, open_sea):
    assert (on_land(*arrays(position))[0], on_open_sea(*arrays(position))[0]) == (land, open_sea)


def test_every_position_tells_a_kind_of_waters():
    known = {
        (35.10, 129.04): "port",  # Busan
        (51.0, 1.5): "coastal",  # Dover Strait
        (38.6, -9.5): "coastal",  # off Cascais
        (41.2, -9.25): "open_sea",  # 24 miles off Leixões
        (42.0, 50.5): "open_sea",  # the Caspian
        (47.6, -87.5): "inland",  # Lake Superior
        (-33.2, -60.3): "inland",  # the Paraná
    }
    positions = arrays(*known)
    assert list(kind_of_waters(*positions, miles_to_port(*positions))) == list(known.values())


@pytest.mark.parametrize(
    ("position", "local", "utc"),
    [
        ((51.95, 4.1), "2020-07-01T12:00", "2020-07-01T10:00"),
        ((51.95, 4.1), "2020-01-01T00:30", "2019-12-31T23:30"),
        ((51.95, 4.1), "2020-10-25T02:30", "2020-10-25T00:30"),  # the hour that came twice
        ((51.95, 4.1), "2020-03-29T02:30", "2020-03-29T01:30"),  # the hour that never came
        ((18.95, 72.85), "2020-07-01T12:00", "2020-07-01T06:30"),
        ((30, -45), "2020-07-01T12:00", "2020-07-01T15:00"),
        ((30, 179), "2020-07-01T06:00", "2020-06-30T18:00"),
        ((30, -179), "2020-07-01T18:00", "2020-07-02T06:00"),
    ],
)
def test_local_time_to_utc(position, local, utc):
    assert to_utc(np.array([local], "datetime64[s]"), *arrays(position))[0] == np.datetime64(utc)


def test_sun_stands_overhead_at_the_tropic_at_midsummer_and_sets_in_london_at_20_21_utc():
    times = np.array(["2020-06-21T12:02", "2020-06-21T20:21:30"], "datetime64[s]")
    np.testing.assert_allclose(sun_elevation(times, *arrays((23.44, 0), (51.507, -0.128))), [90, -0.833], atol=0.15)


def test_time_of_day_follows_the_sun_not_the_clock():
    times = np.array(["2020-06-21T23:00", "2020-12-21T11:00", "2020-12-21T23:00"], "datetime64[s]")
    assert list(time_of_day(times, *arrays(*[(69.65, 18.96)] * 3))) == ["day", "twilight", "night"]


def test_unknowns_stay_unknown_and_impossible_positions_are_left_out():
    points = pd.DataFrame(
        {
            "latitude": [45, 53.34, 23, 120, np.nan],
            "longitude": [-30, -6.2, 10, 0, 0],
            "local_time": pd.to_datetime(["2020-06-01 12:00", None, "2020-06-01 12:00", None, None]),
        },
        index=["ocean", "quay", "desert", "impossible", "unknown"],
    )
    places = describe_places(points, embedded_ports())
    assert list(places.index) == ["ocean", "quay"]
    assert places.loc["ocean", ["waters", "time_of_day"]].tolist() == ["open_sea", "day"]
    assert places.loc["quay", ["utc_time", "time_of_day"]].isna().all()
    assert "Dublin" in places.loc["quay", "nearest_port"]
    assert describe_places(points[:0], embedded_ports()).empty
