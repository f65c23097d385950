"""Fills the gaps that ERA5 files leave with Open-Meteo's replies, fetching first if the settings ask for it."""

from collections.abc import Hashable
from typing import NamedTuple

import pandas as pd

from orchestration.home import Home
from orchestration.readers.open_meteo.fetch import Fetcher, fetch_in_turn
from orchestration.readers.open_meteo.quota import Quota
from orchestration.readers.open_meteo.replies import ARCHIVE, MARINE, CellDay, Service, cell_days, kept
from orchestration.readers.weather import LOWEST_WAVE

FOLDER = "open_meteo"
FIRST_HOUR = pd.Timestamp("1940-01-01")
COLUMNS = {ARCHIVE: ("wind_speed", "wind_source", 0), MARINE: ("wave_height", "wave_source", LOWEST_WAVE)}


class Progress(NamedTuple):
    pending: int
    stopped: list[str]


def fill_gaps(home: Home, points: pd.DataFrame, weather: pd.DataFrame) -> tuple[pd.DataFrame, Progress | None]:
    """The weather with its gaps filled and, if fetching is on, how far it got. Kept replies count either way."""
    covered = points["utc_time"] >= FIRST_HOUR
    gaps = {service: cell_days(service, points[covered & weather[COLUMNS[service][0]].isna()]) for service in COLUMNS}
    progress = _fetch(home, gaps) if home.settings.weather.fetch and not home.offline else None
    weather = weather.copy()
    for service, (value, source, lowest) in COLUMNS.items():
        days = kept(home.fetched(FOLDER), service)
        hours = {key: days[cell][hour] for key, (cell, hour) in gaps[service].items() if cell in days}
        found = pd.Series(hours, dtype=float).reindex(weather.index)
        weather.loc[found >= lowest, value] = found
        weather.loc[found >= lowest, source] = "open_meteo"
    return weather, progress


def _fetch(home: Home, gaps: dict[Service, dict[Hashable, tuple[CellDay, int]]]) -> Progress:
    settings, folder = home.settings.weather, home.fetched(FOLDER)
    urls = {ARCHIVE: settings.archive_url, MARINE: settings.marine_url}
    quota = Quota(home.cache("weather") / "calls.json", settings.fetch_minutes * 60)

    def unanswered(service: Service) -> set[CellDay]:
        return {cell for cell, _ in gaps[service].values()}.difference(kept(folder, service))

    stopped = fetch_in_turn(
        {Fetcher(service, str(url), folder, quota): unanswered(service) for service, url in urls.items()}
    )
    return Progress(sum(len(unanswered(service)) for service in urls), stopped)
