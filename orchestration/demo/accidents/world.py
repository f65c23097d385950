"""Accidents drawn from the true network, each given a ship, a place and a time that fit its states."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from stdnum import imo

from orchestration.demo.accidents.truth import RANGES, true_network

FIRST_DAY, LAST_DAY = pd.Timestamp("2011-01-01"), pd.Timestamp("2023-12-31")
WORDS = ["ALDER", "BRINE", "COMET", "DUNE", "EMBER", "FERN", "GULL", "HERON", "ISLE", "KELP", "LARK", "MIST", "OPAL"]
BAND_STEMS = {
    "from_8000000": (800_000, 900_000),
    "from_9000000": (900_000, 925_000),
    "from_9250000": (925_000, 950_000),
    "from_9500000": (950_000, 990_000),
}


class Coast(NamedTuple):
    """A harbour, and a course on which there is open water for `reach` nautical miles."""

    latitude: float
    longitude: float
    course: float
    reach: float
    zone: str


COASTS = {
    "western_europe": Coast(57.14, -2.05, 90, 120, "Europe/London"),
    "mediterranean": Coast(35.90, 14.53, 100, 200, "Europe/Malta"),
    "north_atlantic": Coast(37.73, -25.66, 215, 450, "Atlantic/Azores"),
    "south_atlantic": Coast(-22.93, 14.49, 320, 450, "Africa/Windhoek"),
    "indian_ocean": Coast(15.41, 73.79, 255, 450, "Asia/Kolkata"),
    "southeast_asia": Coast(13.76, 109.25, 105, 250, "Asia/Ho_Chi_Minh"),
    "east_asia": Coast(34.75, 119.46, 75, 150, "Asia/Shanghai"),
    "north_pacific": Coast(19.06, -104.32, 240, 450, "America/Mexico_City"),
    "south_pacific": Coast(-33.03, -71.62, 310, 300, "America/Santiago"),
}


def draw_accidents(count: int, seed: int) -> pd.DataFrame:
    """One row an accident, by date: every variable as in `fct_accidents`, and the ship's name and number."""
    random = np.random.default_rng(seed)
    accidents = true_network().sample(count, seed + 1).astype("str")
    coasts = pd.DataFrame([COASTS[area] for area in accidents["sea_area"]])
    for name, ranges in RANGES.items():
        low, high = np.array([ranges[state] for state in accidents[name]]).T
        accidents[name] = random.uniform(low, np.minimum(high, coasts["reach"]) if name == "port_distance" else high)
    accidents = accidents.astype({"ship_age": int, "gross_tonnage": int})

    days = pd.Series(
        FIRST_DAY + pd.to_timedelta(np.sort(random.integers((LAST_DAY - FIRST_DAY).days, size=count)), "D")
    )
    course = np.radians(coasts["course"] + random.uniform(-12, 12, count))
    degrees = accidents["port_distance"] / 60
    accidents["latitude"] = coasts["latitude"] + degrees * np.cos(course)
    accidents["longitude"] = coasts["longitude"] + degrees * np.sin(course) / np.cos(np.radians(coasts["latitude"]))
    accidents["occurred_at"] = _local_times(accidents, days, coasts["zone"], random)
    accidents["reference"] = [f"C9{number:06d}" for number in range(count)]
    accidents["name"] = [f"SYNTHETIC {word} {number}" for number, word in enumerate(random.choice(WORDS, count), 1)]
    accidents["year_built"] = accidents["occurred_at"].dt.year - accidents["ship_age"]
    accidents["imo"] = _imo_numbers(accidents, random).where(accidents["has_imo_number"] == "yes")
    return accidents


def registered(accidents: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The accidents whose ships the synthetic register knows."""
    return accidents.dropna(subset="imo").sample(frac=0.85, random_state=seed).sort_values("imo")


def imo_number(stem: int) -> int:
    """Six digits and their check digit."""
    return int(f"{stem}{imo.calc_check_digit(str(stem))}")


def _imo_numbers(accidents: pd.DataFrame, random: np.random.Generator) -> pd.Series:
    """Within a band, numbers rise with the year built."""
    numbers = pd.Series(pd.NA, accidents.index, dtype="Int64")
    for band, (low, high) in BAND_STEMS.items():
        ships = accidents[accidents["imo_band"] == band].sort_values("year_built", kind="stable").index
        numbers[ships] = [imo_number(low + stem) for stem in np.sort(random.choice(high - low, len(ships), False))]
    return numbers


def _local_times(accidents: pd.DataFrame, days: pd.Series, zones: pd.Series, random: np.random.Generator) -> pd.Series:
    """A clock time at which the sun stands about where `time_of_day` says."""
    declination = np.radians(-23.44 * np.cos(2 * np.pi * (days.dt.day_of_year + 10) / 365))
    half_day = np.degrees(np.arccos(-np.tan(np.radians(accidents["latitude"])) * np.tan(declination))) / 15
    light, spread = accidents["time_of_day"], random.uniform(size=len(days))
    from_noon = np.select(
        [light == "day", light == "twilight"],
        [spread * (half_day - 0.5), half_day + 0.3],
        12 - spread * np.maximum(10.3 - half_day, 0.1),
    )
    hours = 12 + random.choice([-1, 1], len(days)) * from_noon - accidents["longitude"] / 15
    utc = (days + pd.to_timedelta(hours, "h")).dt.floor("min").dt.tz_localize("UTC")
    local = pd.concat(times.dt.tz_convert(zone).dt.tz_localize(None) for zone, times in utc.groupby(zones))
    return local.sort_index().clip(FIRST_DAY, LAST_DAY)
