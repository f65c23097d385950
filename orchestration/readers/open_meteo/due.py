"""When there is next something to fetch, noted so that a run can tell without opening the warehouse."""

from datetime import date
from pathlib import Path

from orchestration.home import Home
from orchestration.home.files import write_atomically


def is_due(home: Home) -> bool:
    """Whether a run would ask Open-Meteo for more, even with no new delivery."""
    if not home.settings.weather.fetch:
        return False
    return not _note(home).exists() or date.fromisoformat(_note(home).read_text()) <= date.today()


def note_next_fetch(home: Home, day: date) -> None:
    write_atomically(_note(home), day.isoformat())


def _note(home: Home) -> Path:
    return home.cache("weather") / "next-fetch"
