"""Places and weather: the kind of waters against GISIS's own word, and speed beside searoute and xarray."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import searoute
import xarray as xr

from benchmarks.measuring import EXPORT, data_parser, timed
from orchestration.readers import accidents
from orchestration.readers.geography.places import describe_places
from orchestration.readers.geography.sphere import Places, on_globe
from orchestration.readers.ports import embedded_ports
from orchestration.readers.reading import ReadOptions
from orchestration.readers.weather import sample_weather


def real_positions(data):
    records = accidents.read(data / EXPORT, ReadOptions()).tables["accident_records"]
    records["local_time"] = records["occurred_on"] + pd.to_timedelta(records["local_time"] + ":00")
    return records[on_globe(records["latitude"], records["longitude"]) & (records["latitude"] != 0)]


def places_speed(records):
    ports, peer = embedded_ports(), searoute.setup_P().kdtree
    _, ours = timed(lambda: Places(ports.latitude, ports.longitude).nearest(records.latitude, records.longitude))
    _, theirs = timed(lambda: [peer.query(point) for point in zip(records.longitude, records.latitude, strict=True)])
    print(
        f"| Nearest port, {len(records):,} accidents | {ours:.3f} s | searoute {theirs:.3f} s | {theirs / ours:.0f}× |"
    )


def write_synthetic_wind(path):
    """Ten days over the North Atlantic, compressed in chunks as the Climate Data Store delivers them."""
    axes = {
        "valid_time": pd.date_range("2020-01-01", periods=240, freq="h"),
        "latitude": np.arange(70, 10, -0.25),
        "longitude": np.arange(-80, 20, 0.25),
    }
    values = np.random.default_rng(0).normal(0, 6, [len(axis) for axis in axes.values()]).round(1).astype("float32")
    wind = dict.fromkeys(["u10", "v10"], (list(axes), values, {"units": "m s**-1"}))
    chunked = {"zlib": True, "complevel": 1, "chunksizes": (80, 80, 134)}
    xr.Dataset(wind, axes).to_netcdf(path, encoding=dict.fromkeys(wind, chunked))


def weather_speed(path, size):
    north, east, hours = np.random.default_rng(0).uniform([11, -79, 0], [69, 19, 239], (size, 3)).T
    times = pd.Timestamp("2020-01-01") + pd.to_timedelta(hours, "h").round("s")
    points = pd.DataFrame({"latitude": north, "longitude": east, "utc_time": times})

    def with_xarray():
        with xr.open_dataset(path) as data:
            wanted = points.rename(columns={"utc_time": "valid_time"}).to_xarray()
            found = data.load().sel(dict(wanted.data_vars), method="nearest")
            return np.hypot(found["u10"], found["v10"]).to_numpy()

    def with_ours():
        return sample_weather([path], points)["wind_speed"].to_numpy()

    (found, ours), (expected, theirs) = timed(with_ours), timed(with_xarray)
    np.testing.assert_allclose(found, expected, rtol=1e-5)
    print(f"| Wind at {size:,} points | {ours:.2f} s | xarray {theirs:.2f} s | {theirs / ours:.1f}× |")


def waters_rule(records):
    places = describe_places(records, embedded_ports())
    words = records.loc[places.index, "location"].replace("Unknown", None)
    print(f"\n{len(records):,} positions, {len(records) - len(places)} of them far inland.")
    print(f"The position fills {words.isna().sum()} gaps. Where GISIS has a word of its own:")
    print(pd.crosstab(words, places["waters"], margins=True))


def main():
    records = real_positions(data_parser(__doc__).parse_args().data)
    print("| Work, CPU time | Highsea | Peer | Ratio |\n| --- | --- | --- | --- |")
    places_speed(records)
    with TemporaryDirectory() as folder:
        write_synthetic_wind(Path(folder) / "wind.nc")
        for size in (5, 1_000):
            weather_speed(Path(folder) / "wind.nc", size)
    waters_rule(records)


if __name__ == "__main__":
    main()
