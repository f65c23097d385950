import tracemalloc

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from orchestration.errors import InputError
from orchestration.readers import weather
from orchestration.readers.reading import ReadOptions
from tests.orchestration.readers.weather.era5_files import START, grid, write_new, write_old, write_zip


def sample(paths, *points):
    frame = pd.DataFrame(points, columns=["latitude", "longitude", "hour"])
    return weather.sample_weather(paths, frame.assign(utc_time=START + pd.to_timedelta(frame["hour"], "h")))


@pytest.mark.parametrize("write", [write_new, write_old])
@pytest.mark.parametrize("longitudes", [range(0, 360, 10), range(-180, 180, 10)])
def test_random_points_get_the_nearest_cell_and_hour(tmp_path, write, longitudes):
    random = np.random.default_rng(1)
    latitudes, longitudes = np.arange(90, -91, -10), np.array(longitudes)
    u, v = random.uniform(-20, 20, (2, 4, 19, 36))
    path = write(tmp_path / "world.nc", grid(latitudes, longitudes, u10=u, v10=v))
    points = random.uniform([-90, -180, 0], [90, 180, 3], (300, 3))
    expected = [
        np.hypot(u, v)[round(hour), abs(latitudes - north).argmin(), np.cos(np.radians(longitudes - east)).argmax()]
        for north, east, hour in points
    ]
    np.testing.assert_allclose(sample([path], *points)["wind_speed"], expected, atol=0.002)


@pytest.mark.parametrize("longitudes", [(179.75, -180, -179.75), (179.75, 180, 180.25)])
def test_a_box_across_the_date_line_covers_only_itself(tmp_path, longitudes):
    path = write_new(tmp_path / "box.nc", grid(longitudes=longitudes, swh=[1, 2, 3]))
    found = sample([path], (55, 179.8, 0), (55, 180, 0), (55, -179.7, 0), (55, 0, 0), (55, -179.5, 0))
    np.testing.assert_equal(found["wave_height"].to_numpy(), [1, 2, 3, np.nan, np.nan])


@pytest.mark.parametrize("write", [write_new, write_old])
def test_what_is_not_covered_is_unknown_not_calm(tmp_path, write):
    path = write(tmp_path / "a.nc", grid(hours=[0, 24], u10=3, v10=4, swh=[np.nan, 0, 2]))
    found = sample(
        [path], (56, 0.25, 0), (55, 1, 0), (55, 0.25, 12), (55, 0.25, -2), (55, 0.25, np.nan), (np.nan, 0, 0)
    )
    assert found.isna().all(axis=None)
    land_ice_sea = sample([path], (55, -0.25, 0), (55, 0, 0), (55, 0.25, 25))
    np.testing.assert_allclose(land_ice_sea["wave_height"], [np.nan, np.nan, 2], atol=0.001)
    assert land_ice_sea["wave_source"].notna().tolist() == [False, False, True]


def test_zip_named_nc_with_waves_on_their_own_grid(tmp_path):
    path = write_zip(tmp_path / "a.nc", oper=grid(u10=3, v10=-4), wave=grid((55, 54.5), (0, 0.5), swh=[1, 2]))
    assert sample([path], (54.75, 0.3, 1)).iloc[0].tolist() == [5, "era5", 2, "era5"]
    reading = weather.read(path, ReadOptions())
    assert (reading.records, reading.columns) == (4, ("swh", "u10", "v10"))


def test_wind_components_may_come_in_two_files_of_one_point(tmp_path):
    point = {"latitude": 0, "longitude": 1}
    paths = [write_new(tmp_path / f"{name}.nc", grid(**{name: 6}).isel(point)) for name in ("u10", "v10")]
    assert sample(paths, (55.1, 0, 0))["wind_speed"].item() == pytest.approx(6 * 2**0.5)
    assert sample(paths[:1], (55.1, 0, 0)).isna().all(axis=None)


@pytest.mark.parametrize("order", [1, -1])
def test_final_beats_preliminary_in_any_order(tmp_path, order):
    final = write_new(tmp_path / "final.nc", grid(hours=[0, 1], swh=1))
    preliminary = write_new(tmp_path / "early.nc", grid(swh=2), version="0005")
    found = sample([final, preliminary][::order], (55, 0, 1), (55, 0, 2))
    assert found[["wave_height", "wave_source"]].to_numpy().tolist() == [[1, "era5"], [2, "era5_preliminary"]]


def test_old_files_hold_final_and_preliminary_side_by_side(tmp_path):
    final = grid(swh=np.array([1, 1, np.nan, np.nan])[:, None, None])
    mixed = xr.concat([final, grid(swh=2)], pd.Index([1, 5], name="expver")).transpose("time", "expver", ...)
    found = sample([write_old(tmp_path / "mixed.nc", mixed)], (55, 0, 1), (55, 0, 2))
    assert found["wave_height"].tolist() == pytest.approx([1, 2], abs=0.001)
    assert found["wave_source"].tolist() == ["era5", "era5_preliminary"]


@pytest.mark.parametrize("write", [write_new, write_old])
def test_files_are_not_loaded_whole(tmp_path, write):
    path = write(tmp_path / "big.nc", grid(np.arange(60, 35, -0.25), np.arange(0, 50, 0.25), range(400), swh=2))
    sample([path], (55, 0, 0))
    tracemalloc.start()
    weather.read(path, ReadOptions())
    found = sample([path], (60, 0, 0), (36, 49, 0), (50, 20, 399))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found["wave_height"].count() == 3
    assert peak < 400 * 100 * 200 * 4 / 10


@pytest.mark.parametrize("write", [write_new, write_old, lambda path, data: write_zip(path, oper=data)])
def test_a_file_cut_off_anywhere_is_refused(tmp_path, write):
    whole = write(tmp_path / "whole.nc", grid(u10=3, v10=4)).read_bytes()
    for size in [*range(0, len(whole), len(whole) // 25), len(whole) - 2]:
        (tmp_path / "cut.nc").write_bytes(whole[:size])
        with pytest.raises(InputError, match=r"cut\.nc"):
            weather.read(tmp_path / "cut.nc", ReadOptions())


@pytest.mark.parametrize(
    ("dataset", "message"),
    [
        (grid(u10=3).assign(u10=lambda data: data["u10"].assign_attrs(units="kn")), "u10 is in 'kn'"),
        (grid(u10=3).expand_dims(number=[0, 1]), "runs over number"),
        (grid(u10=3).rename(latitude="y"), "no latitude"),
    ],
)
def test_other_products_are_refused(tmp_path, dataset, message):
    dataset.to_netcdf(tmp_path / "other.nc")
    with pytest.raises(InputError, match=message):
        weather.read(tmp_path / "other.nc", ReadOptions())


@pytest.mark.real_data
@pytest.mark.parametrize(
    "name",
    [
        "newcds_wind_bengal_2025_05",
        "newcds_wind_jeju_2025_05",
        "oldcds_packed_wind_med_2022_01",
        "packed_waves_northsea_2017_10",
    ],
)
def test_real_files_agree_with_xarray(real_data, name):
    path = real_data / "weather" / f"era5_{name}.nc"
    assert weather.read(path, ReadOptions()).records > 0
    with xr.open_dataset(path) as data:
        cells = data.to_dataframe().reset_index().sample(300, random_state=0)
    found = weather.sample_weather([path], cells.rename(columns={"time": "utc_time", "valid_time": "utc_time"}))
    if "swh" in cells:
        np.testing.assert_allclose(found["wave_height"], cells["swh"], rtol=1e-6)
    else:
        np.testing.assert_allclose(found["wind_speed"], np.hypot(cells["u10"], cells["v10"]), rtol=1e-6)
        assert set(found["wind_source"]) == {"era5_preliminary" if "bengal" in name else "era5"}


@pytest.mark.real_data
def test_the_real_zip_is_read_though_it_has_no_wind(real_data):
    reading = weather.read(real_data / "weather" / "era5_newcds_zip_named_nc.nc", ReadOptions())
    assert reading.columns == ("slhf", "sshf", "ssr", "sst", "str")


@pytest.mark.parametrize("write", [write_new, write_old])
@pytest.mark.parametrize("offset", [0, 0.1])
def test_wind_and_waves_merged_into_one_file_give_what_they_give_apart(tmp_path, write, offset):
    random = np.random.default_rng(2)
    fine, coarse = np.arange(0, 3.1, 0.25), np.arange(0, 3.1, 0.5) + offset
    heights = random.uniform(1, 5, (3, 7, 7))
    heights[:, 2] = heights[:, :, 4] = np.nan  # land
    wind = grid(50 + fine, fine, range(7), u10=random.uniform(1, 9, (7, 13, 13)), v10=2)
    waves = grid(50 + coarse, coarse, [0, 3, 6], swh=heights)
    apart = [write(tmp_path / "wind.nc", wind), write(tmp_path / "waves.nc", waves)]
    merged = write(tmp_path / "merged.nc", xr.merge([wind, waves], join="outer"))
    points = random.uniform([49.5, -0.5, -2], [53.5, 3.5, 8], (400, 3))
    expected = sample(apart, *points)
    assert 100 < expected["wave_height"].count() < expected["wind_speed"].count() + 100
    pd.testing.assert_frame_equal(sample([merged], *points), expected)


def with_attributes(**attributes):
    return grid(swh=2).assign(swh=lambda data: data["swh"].assign_attrs(attributes))


@pytest.mark.parametrize(
    "means",
    [
        grid(swh=2, hours=[0, 24, 48]),
        grid(swh=2, hours=[11.5, 35.5]),
        grid(swh=2, hours=[0, 31 * 24]),
        grid(swh=2, hours=[0, 1, 31 * 24, 31 * 24 + 1]),
        with_attributes(GRIB_stepType="avgua").isel(time=[0]),
        with_attributes(cell_methods="time: mean"),
    ],
)
def test_daily_and_monthly_means_are_refused(tmp_path, means):
    with pytest.raises(InputError, match="not hourly"):
        weather.read(write_new(tmp_path / "means.nc", means), ReadOptions())


@pytest.mark.parametrize("hours", [[0], [12, 36, 60], [0, 6, 24, 30]])
def test_a_few_hours_are_no_means(tmp_path, hours):
    assert weather.read(write_new(tmp_path / "a.nc", grid(swh=2, hours=hours)), ReadOptions()).records == len(hours)
