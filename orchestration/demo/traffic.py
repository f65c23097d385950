"""Twelve weeks of synthetic AIS in the Gulf of Finland, with its weather and its accidents.

Planted in it: ferries on a daily timetable that cross a tanker lane, accidents whose odds follow `EFFECTS`, a ship
that leaves the lane and one that stops in it, a receiver that is down for half a day, and the dirt of real feeds.
It is set in 2010, before the accident model's training years, so that these accidents leave that model alone.
"""

from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from modeling.traffic.grid import Grid
from orchestration.demo.files import DemoFile

START, DAYS, RELEASED = pd.Timestamp("2010-01-02"), 84, date(2010, 4, 1)
EFFECTS = {"intercept": -7.6, "ships_under_way": 0.5, "wind_speed": 0.15}
"""On the log odds of an accident in a cell and period."""
STRAY, STOPPED = 636_000_004, 538_000_006
OUTAGE = slice(20 * 24, 20 * 24 + 12)
"""In hours from the start."""

# Waypoints as latitude and longitude, knots, and hours for a round trip with its stays.
FERRY = ([(60.15, 24.96), (60.05, 24.98), (59.62, 24.68), (59.45, 24.77)], 19, 8)
FREIGHT = ([(59.62, 23.4), (59.80, 24.5), (59.90, 25.3), (59.98, 26.3)], 12, None)
FEEDER = ([(60.21, 25.20), (60.08, 25.18), (59.88, 24.9), (59.75, 24.1), (59.62, 23.4)], 14, None)
# The lane, the MID and the AIS code of each ship's type and cargo.
FLEET = [
    *[(FERRY, mid, 60) for mid in (230, 276, 230, 276)],
    *[(FREIGHT, mid, code) for mid, code in [(636, 81), (273, 80), (538, 82), (248, 70), (244, 70), (351, 84)]],
    *[(FEEDER, mid, code) for mid, code in [(211, 70), (304, 71), (230, 52)]],
]


def write(folder: Path, seed: int) -> list[DemoFile]:
    from pyarrow import Table, csv

    folder.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(seed)
    reports, wind = sail(random), _wind(random)
    ais, weather, accidents = (folder / f"synthetic-gulf-{name}" for name in ("ais.csv", "era5.nc", "accidents.csv"))
    csv.write_csv(Table.from_pandas(_as_noaa(reports, random), preserve_index=False), ais)
    _write_era5(wind, random, weather)
    _accidents(reports, wind, random).to_csv(accidents, index=False)
    return [
        DemoFile(kind, path, RELEASED) for kind, path in [("ais", ais), ("weather", weather), ("accidents", accidents)]
    ]


def sail(random: np.random.Generator) -> pd.DataFrame:
    """Every ship's reports, one each ten minutes."""
    ships = []
    for number, ((waypoints, knots, round_trip), mid, code) in enumerate(FLEET):
        mmsi = mid * 1_000_000 + number
        hours = np.arange(DAYS * 144) / 6 + random.integers(600) / 3600
        lane = np.array(waypoints) * [60, 30]  # miles, near enough at 60 degrees north
        marks = np.append(0, np.cumsum(np.linalg.norm(np.diff(lane, axis=0), axis=1)))
        passage, voyages = marks[-1] / knots, np.arange(DAYS * 6 + 4)
        if round_trip:
            departures = (voyages - 2) * round_trip / 2 + 1.3 * number + random.exponential(0.1, len(voyages))
        else:
            departures = np.cumsum(passage + 0.5 + random.exponential(4, len(voyages))) - 24
        times = np.column_stack([departures, departures + passage]).ravel()
        sailed = np.interp(hours, times, np.resize([0, marks[-1], marks[-1], 0], len(times)))
        voyage = np.searchsorted(departures, hours) - 1
        middle = np.sin(np.pi * sailed / marks[-1]).clip(0)
        # Each voyage keeps to its own side of the lane.
        aside = (np.where(voyages % 2, 0.35, -0.35) + random.normal(0, 0.2, len(voyages)))[voyage] * middle**0.5
        north, east = (np.interp(sailed, marks, axis) for axis in lane.T)
        chord = (lane[-1] - lane[0]) / np.linalg.norm(lane[-1] - lane[0])
        north, east = north + aside * chord[1], east - aside * chord[0]
        late = voyage == voyage[-3 * 144] + 1
        if mmsi == STRAY:
            north = north - 7 * middle**4 * late
        if mmsi == STOPPED:
            halt = np.argmax(late & (middle > 0.99))
            north, east = (np.insert(axis, halt, np.full(18, axis[halt]))[: len(hours)] for axis in (north, east))
        step_north, step_east = np.gradient(north), np.gradient(east)
        motion = {
            "speed": np.hypot(step_north, step_east) * 6,
            "course": np.degrees(np.arctan2(step_east, step_north)) % 360,
        }
        ships.append(
            pd.DataFrame(
                {"hours": hours, "mmsi": mmsi, "latitude": north / 60, "longitude": east / 30, "code": code} | motion
            )
        )
    reports = pd.concat(ships).round({"latitude": 5, "longitude": 5, "speed": 1, "course": 1})
    return reports[~reports["hours"].between(OUTAGE.start, OUTAGE.stop, "left")].sort_values("hours", ignore_index=True)


def _as_noaa(reports: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    def some(count: int) -> pd.DataFrame:
        return reports.sample(count, random_state=random)

    jumps = some(40).assign(hours=lambda rows: rows["hours"] + 0.05, latitude=45.0)
    stations = some(300).assign(mmsi=np.resize([2_300_047, 992_301_001], 300), latitude=60.1, longitude=24.97)
    rows = pd.concat([reports, some(2000), jumps, stations], ignore_index=True).sort_values("hours", kind="stable")
    return pd.DataFrame(
        {
            "MMSI": rows["mmsi"],
            "BaseDateTime": np.datetime_as_string(_times(rows["hours"]).to_numpy(), "s"),
            "LAT": rows["latitude"],
            "LON": rows["longitude"],
            "SOG": rows["speed"].mask(random.random(len(rows)) < 0.002, 102.3),
            "COG": rows["course"].where(rows["speed"] > 0, 360),
            "Heading": 511,
            "VesselName": "SYNTHETIC " + (rows["mmsi"] % 1000).astype("str"),
            "IMO": "IMO0000000",
            "VesselType": rows["code"],
            "Cargo": rows["code"],
        }
    )


def _times(hours: pd.Series) -> pd.Series:
    return START + pd.to_timedelta((hours * 3600).round(), "s")


def _wind(random: np.random.Generator) -> np.ndarray:
    """Metres a second for each hour, the same all over the gulf, with a gale now and then."""
    from scipy.ndimage import gaussian_filter1d

    east, north = gaussian_filter1d(random.normal(size=(2, DAYS * 24)), 10)
    return 6 * np.hypot(east / east.std(), north / north.std())


def _write_era5(wind: np.ndarray, random: np.random.Generator, path: Path) -> None:
    import xarray as xr

    axes = {
        "valid_time": pd.date_range(START, periods=len(wind), freq="h"),
        "latitude": np.arange(60.5, 59.2, -0.25),
        "longitude": np.arange(23, 26.6, 0.25),
    }

    def field(series: np.ndarray, unit: str) -> xr.DataArray:
        values = np.broadcast_to(series[:, None, None], [len(axis) for axis in axes.values()])
        return xr.DataArray(values.astype("float32"), axes, attrs={"units": unit})

    waves = 0.15 * np.roll(wind, 6) * random.lognormal(0, 0.3, len(wind))
    fields = {"u10": field(0.8 * wind, "m s**-1"), "v10": field(0.6 * wind, "m s**-1"), "swh": field(waves, "m")}
    xr.Dataset(fields, attrs={"comment": "Synthetic data"}).to_netcdf(path)


def _accidents(reports: pd.DataFrame, wind: np.ndarray, random: np.random.Generator) -> pd.DataFrame:
    """In HELCOM's layout, with local times."""
    grid = Grid()
    placed = reports.assign(
        period=(reports["hours"] // grid.period_hours).astype(int),
        y=grid.index(reports["latitude"]),
        x=grid.index(reports["longitude"]),
    )
    moving = placed.groupby(["period", "y", "x", "mmsi"])["speed"].mean() >= 0.5
    cells = moving.groupby(["period", "y", "x"]).sum().reset_index(name="ships_under_way")
    middle = cells["period"] * grid.period_hours + grid.period_hours // 2
    cells = cells.assign(intercept=1, wind_speed=wind[middle], hours=middle + 2)  # the gulf is two hours ahead of UTC
    hit = cells[random.logistic(size=len(cells)) < cells[list(EFFECTS)] @ pd.Series(EFFECTS)].reset_index(drop=True)
    local = _times(hit["hours"])
    return pd.DataFrame(
        {
            "Unique_ID": [f"SYNTHETIC_{number:04d}" for number in hit.index],
            "Year": local.dt.year,
            "Date": local.dt.strftime("%Y-%m-%d"),
            "Time": local.dt.strftime("%I:%M:%S %p"),
            "Location": "Open sea",
            "Acc_Type": random.choice(["Collision", "Grounding", "Contact"], len(hit)),
            "Ship1_Name": [f"SYNTHETIC GULF {number}" for number in hit.index],
            "Sh1_Categ": random.choice(["Cargo", "Tanker", "Passenger"], len(hit)),
            "Latitude": grid.centre(hit["y"]),
            "Longitude": grid.centre(hit["x"]),
        }
    )
