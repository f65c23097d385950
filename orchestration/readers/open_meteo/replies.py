"""What is asked of Open-Meteo's two services, and what their replies say."""

import json
from collections.abc import Hashable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from orchestration.errors import InputError
from orchestration.home.files import write_atomically

FURTHEST_CELL = 1.0  # degrees between the point asked for and the cell that answers
# ERA5's first figures for a month are replaced by final ones two or three months later. A reply does not say which.
UNTIL_FINAL = timedelta(days=120)


@dataclass(frozen=True, eq=False)
class Service:
    name: str
    variable: str
    unit: str
    grid_step: float
    parameters: dict[str, str]


# Every default is overridden: Open-Meteo would answer in km/h, from other models, and move the point to land or sea.
ARCHIVE = Service("archive", "wind_speed_10m", "m/s", 0.25, {"models": "era5", "wind_speed_unit": "ms"})
MARINE = Service("marine", "wave_height", "m", 0.5, {"models": "era5_ocean", "length_unit": "metric"})


class CellDay(NamedTuple):
    """One call's worth of weather. Only this leaves the machine, not an accident's exact position or hour."""

    day: str
    latitude: float
    longitude: float


Hours = list[float | None]  # a value for each UTC hour of a day


class Answer(NamedTuple):
    hours: Hours
    final_from: date | None
    """If it is preliminary, the day from which to ask again."""


def cell_days(service: Service, points: pd.DataFrame) -> dict[Hashable, tuple[CellDay, int]]:
    """The grid cell, UTC day and hour nearest to each point, by the point's index."""
    hours = points["utc_time"].add(pd.Timedelta(minutes=30)).dt.floor("h")
    north, east = ((points[axis] / service.grid_step).round() * service.grid_step for axis in ("latitude", "longitude"))
    cells = map(CellDay, hours.dt.strftime("%Y-%m-%d"), north + 0.0, (east + 180) % 360 - 180)
    return dict(zip(points.index, zip(cells, hours.dt.hour, strict=True), strict=True))


def request_parameters(service: Service, asked: list[CellDay]) -> dict[str, str]:
    days, north, east = (",".join(map(str, values)) for values in zip(*asked, strict=True))
    where = {"latitude": north, "longitude": east, "start_date": days, "end_date": days}
    return where | {"hourly": service.variable, "timezone": "GMT", "cell_selection": "nearest"} | service.parameters


def hours_of(service: Service, asked: CellDay, reply: dict[str, Any]) -> Hours:
    """The day's values in one location's reply. Raises ValueError if it answers another question."""
    try:
        unit, hourly = reply["hourly_units"][service.variable], reply["hourly"]
        north, east = reply["latitude"] - asked.latitude, (reply["longitude"] - asked.longitude + 180) % 360 - 180
        midnight = datetime.fromisoformat(asked.day) + timedelta(seconds=reply["utc_offset_seconds"])
        first = hourly["time"].index(midnight.replace(minute=0).isoformat(timespec="minutes"))
        values = [None if value is None else float(value) for value in hourly[service.variable][first : first + 24]]
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise ValueError(f"the reply has no hourly {service.variable} for {asked.day}") from error
    if unit != service.unit or len(values) != 24 or not max(abs(north), abs(east)) <= FURTHEST_CELL:
        raise ValueError(f"the reply is not a day of {service.variable} in {service.unit} at the place asked for")
    return values


def keep(folder: Path, service: Service, replies: dict[CellDay, dict[str, Any] | None]) -> None:
    """Stores replies for good, each beside its question. None says that the service has nothing for that cell."""
    if replies:
        today = date.today().isoformat()
        data = json.dumps([{"asked": asked, "on": today, "reply": reply} for asked, reply in replies.items()]).encode()
        write_atomically(folder / _file_name(service, data), data)


def kept(folder: Path, service: Service) -> dict[CellDay, Answer]:
    """The latest answer to each question."""
    items = []
    for path in sorted(folder.glob(f"{service.name}-*.json")):
        data = path.read_bytes()
        if path.name != _file_name(service, data):
            raise InputError(f"{path} is damaged: it does not match its hash. Delete it to fetch that weather again.")
        written = date.fromtimestamp(path.stat().st_mtime).isoformat()
        items += [(item, item.get("on", written)) for item in json.loads(data)]  # `on` is optional in format 1
    answers = {}
    for item, fetched_on in sorted(items, key=lambda each: each[0].get("on", "")):
        asked = CellDay(*item["asked"])
        hours: Hours = hours_of(service, asked, item["reply"]) if item["reply"] else [None] * 24
        final_from = date.fromisoformat(asked.day) + UNTIL_FINAL
        answers[asked] = Answer(hours, final_from if item["reply"] and fetched_on < str(final_from) else None)
    return answers


def _file_name(service: Service, data: bytes) -> str:
    return f"{service.name}-{sha256(data).hexdigest()[:20]}.json"
