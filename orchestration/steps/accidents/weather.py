"""Wind and waves at each accident, from delivered ERA5 files and then from Open-Meteo."""

from pathlib import Path
from typing import TYPE_CHECKING

from orchestration.home import Home
from orchestration.steps.deliveries.verdicts import in_use
from orchestration.steps.step import Facts, step
from orchestration.warehouse.database import query, write_table

if TYPE_CHECKING:
    import pandas as pd


@step(
    group="places",
    reads=["int_accidents", "derived.accident_places", "deliveries.weather"],
    writes=["derived.accident_weather"],
)
def accident_weather(home: Home) -> Facts:
    """Samples ERA5 wind and waves at each accident's position and UTC hour. What is not covered stays unknown."""
    from orchestration.readers.open_meteo.fill import fill_gaps

    points = query(
        home,
        """select accident_id, latitude, longitude, utc_time
           from int_accidents join derived.accident_places using (accident_id)
           where utc_time is not null order by accident_id""",
    ).set_index("accident_id")
    _nothing_pending(home).unlink(missing_ok=True)
    weather, progress = fill_gaps(home, points, sample_delivered(home, points))
    weather = weather.dropna(how="all")
    write_table(home, "derived.accident_weather", weather.reset_index())
    facts: Facts = {"with wind": int(weather["wind_speed"].count()), "with waves": int(weather["wave_height"].count())}
    if progress:
        facts |= {"calls still to fetch": progress.pending, "fetching stopped": "; ".join(progress.stopped) or "no"}
        if not progress.pending:
            _nothing_pending(home).touch()
    return facts


def sample_delivered(home: Home, points: "pd.DataFrame") -> "pd.DataFrame":
    """The weather that the ERA5 files in use give at each `latitude`, `longitude` and `utc_time`."""
    from orchestration.readers.weather import sample_weather

    return sample_weather([delivery.path for delivery in in_use(home, "weather")], points)


def has_pending(home: Home) -> bool:
    """Whether a run would ask Open-Meteo for more, even with no new delivery."""
    return home.settings.weather.fetch and not _nothing_pending(home).exists()


def _nothing_pending(home: Home) -> Path:
    return home.cache("weather") / "nothing-pending"
