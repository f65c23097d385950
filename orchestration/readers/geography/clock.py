"""From a local clock to UTC, and from UTC to the height of the sun."""

from datetime import UTC
from functools import cache
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import tzfpy

SUNRISE = -0.833  # degrees: the sun's upper edge on the horizon, with refraction
NAUTICAL_TWILIGHT = -12  # below this the horizon cannot be seen at sea

_zone = cache(ZoneInfo)  # its own cache keeps only eight


def to_utc(local: np.ndarray, latitude: np.ndarray, longitude: np.ndarray) -> np.ndarray:
    """Local times as UTC, by the zone of the position: a country's, or beyond its waters the nautical zone.

    An hour that a clock change repeats or skips is read by the clock before the change.
    """
    known = ~np.isnat(local)
    zones = map(tzfpy.get_tz, longitude[known].tolist(), latitude[known].tolist())
    times = local[known].astype("datetime64[s]").tolist()
    offsets = [_zone(zone).utcoffset(time) for zone, time in zip(zones, times, strict=True)]
    utc = local.astype("datetime64[s]")
    utc[known] -= np.array(offsets, "timedelta64[s]")
    return utc


def to_local(utc: np.ndarray, latitude: np.ndarray, longitude: np.ndarray) -> np.ndarray:
    """The reverse of `to_utc`, for times that are all known."""
    zones = map(tzfpy.get_tz, longitude.tolist(), latitude.tolist())
    times = (time.replace(tzinfo=UTC) for time in utc.astype("datetime64[s]").tolist())
    local = [time.astimezone(_zone(zone)).replace(tzinfo=None) for zone, time in zip(zones, times, strict=True)]
    return np.array(local, "datetime64[s]")


def sun_elevation(utc: np.ndarray, latitude: np.ndarray, longitude: np.ndarray) -> np.ndarray:
    """Degrees above the horizon, by the Astronomical Almanac's low-precision formulas."""
    days = (utc - np.datetime64("2000-01-01T12:00")) / np.timedelta64(1, "D")
    anomaly = np.radians(357.529 + 0.98560028 * days)
    ecliptic = np.radians(280.459 + 0.98564736 * days + 1.915 * np.sin(anomaly) + 0.020 * np.sin(2 * anomaly))
    tilt = np.radians(23.439 - 0.00000036 * days)
    declination = np.arcsin(np.sin(tilt) * np.sin(ecliptic))
    right_ascension = np.arctan2(np.cos(tilt) * np.sin(ecliptic), np.cos(ecliptic))
    hour_angle = np.radians(280.46061837 + 360.98564736629 * days + longitude) - right_ascension
    north = np.radians(latitude)
    height = np.sin(north) * np.sin(declination) + np.cos(north) * np.cos(declination) * np.cos(hour_angle)
    return np.degrees(np.arcsin(np.clip(height, -1, 1)))


def time_of_day(utc: np.ndarray, latitude: np.ndarray, longitude: np.ndarray) -> np.ndarray:
    """`day`, `twilight` or `night`; missing where the time is."""
    edges = [-np.inf, NAUTICAL_TWILIGHT, SUNRISE, np.inf]
    return np.asarray(pd.cut(sun_elevation(utc, latitude, longitude), edges, labels=["night", "twilight", "day"]))
