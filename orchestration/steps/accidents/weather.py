"""Wind and waves at each accident, from delivered ERA5 files and then from Open-Meteo."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from orchestration.warehouse.database import Warehouse


def sample_at_accidents(
    warehouse: Warehouse, era5_files: Sequence[Path], fill_gaps: Callable[..., Any]
) -> dict[str, Any]:
    """Samples ERA5 wind and waves at each accident's position and UTC hour. What is not covered stays unknown."""
    from orchestration.readers.weather import sample_weather

    points = warehouse.query(
        """select accident_id, latitude, longitude, utc_time
           from int_accidents join derived.accident_places using (accident_id)
           where utc_time is not null order by accident_id""",
    ).set_index("accident_id")
    weather, progress = fill_gaps(points, sample_weather(era5_files, points))
    weather = weather.dropna(how="all")
    warehouse.write("derived.accident_weather", weather.reset_index())
    facts: dict[str, Any] = {
        "with wind": int(weather["wind_speed"].count()),
        "with waves": int(weather["wave_height"].count()),
    }
    if progress:
        facts |= {"calls still to fetch": progress.pending, "fetching stopped": "; ".join(progress.stopped) or "no"}
    return facts
