"""Fills the gaps that ERA5 files leave with Open-Meteo's replies, fetching first if the settings ask for it."""

from collections.abc import Hashable
from datetime import date
from typing import NamedTuple

import httpx
import pandas as pd

from orchestration.home import Home
from orchestration.readers.open_meteo.due import note_next_fetch
from orchestration.readers.open_meteo.fetch import USED_UP, Fetcher, address, fetch_in_turn
from orchestration.readers.open_meteo.quota import Quota
from orchestration.readers.open_meteo.replies import ARCHIVE, MARINE, CellDay, Service, cell_days, kept
from orchestration.readers.weather import LOWEST_WAVE

FOLDER = "open_meteo"
FIRST_HOUR = pd.Timestamp("1940-01-01")
COLUMNS = {ARCHIVE: ("wind_speed", "wind_source", 0), MARINE: ("wave_height", "wave_source", LOWEST_WAVE)}


class Progress(NamedTuple):
    pending: int
    stopped: list[str]

    @property
    def faults(self) -> list[str]:
        """Why it stopped, where more time would not have helped: an outage, or a wrong key or address."""
        return [reason for reason in self.stopped if not reason.endswith(USED_UP)]


def fill_gaps(home: Home, points: pd.DataFrame, weather: pd.DataFrame) -> tuple[pd.DataFrame, Progress | None]:
    """The weather with its gaps filled and, if fetching is on, how far it got. Kept replies count either way."""
    covered = points["utc_time"] >= FIRST_HOUR
    gaps = {service: cell_days(service, points[covered & weather[COLUMNS[service][0]].isna()]) for service in COLUMNS}
    progress = _fetch(home, gaps) if home.settings.weather.fetch and not home.offline else None
    if progress is None:
        note_next_fetch(home, date.min)  # what is missing now is unknown
    weather = weather.copy()
    for service, (value, source, lowest) in COLUMNS.items():
        days = kept(home.fetched(FOLDER), service)
        hours = {key: days[cell].hours[hour] for key, (cell, hour) in gaps[service].items() if cell in days}
        early = [key for key in hours if days[gaps[service][key][0]].final_from]
        found = pd.Series(hours, dtype=float).reindex(weather.index)
        weather.loc[found >= lowest, value] = found
        weather.loc[found >= lowest, source] = "open_meteo"
        weather.loc[(found >= lowest) & weather.index.isin(early), source] = "open_meteo_preliminary"
    return weather, progress


def _fetch(home: Home, gaps: dict[Service, dict[Hashable, tuple[CellDay, int]]]) -> Progress:
    settings, folder = home.settings.weather, home.fetched(FOLDER)
    urls = {ARCHIVE: settings.archive_url, MARINE: settings.marine_url}
    quota = Quota(home.cache("weather") / "calls.json", settings.fetch_minutes * 60)

    key = settings.api_key.get_secret_value() if settings.api_key else None

    def due_from(service: Service) -> dict[CellDay, date]:
        """The day from which each cell is to be asked for: at once, when its final figures are out, or never."""
        answers = kept(folder, service)
        cells = {cell for cell, _ in gaps[service].values()}
        return {cell: (answers[cell].final_from or date.max) if cell in answers else date.min for cell in cells}

    with httpx.Client() as client:
        fetchers = [Fetcher(service, address(str(url), key), client, folder, quota) for service, url in urls.items()]
        stopped = fetch_in_turn(
            {each: {cell for cell, day in due_from(each.service).items() if day <= date.today()} for each in fetchers}
        )
    days = [day for service in urls for day in due_from(service).values()]
    note_next_fetch(home, min(days, default=date.max))
    return Progress(sum(day <= date.today() for day in days), stopped)
