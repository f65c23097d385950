"""`[traffic]`: the grid and the alerts of the traffic study."""

from typing import Literal

from pydantic import Field, field_validator

from orchestration.home.settings.section import Section


class Traffic(Section):
    cell_degrees: float = Field(default=0.1, ge=0.001, le=10)
    """The side of a cell, in degrees of latitude and of longitude."""
    period_hours: Literal[1, 2, 3, 4, 6, 8, 12, 24] = 2
    """The length of a period. It divides a day, so that each day is worked out alone."""
    region: tuple[float, float, float, float] = (-180, -90, 180, 90)
    """West, south, east and north. Positions outside are set aside."""
    max_knots: float = Field(default=60, gt=0, le=1000)
    """A position that a ship could reach only faster than this is an impossible jump."""
    encounter_miles: float = Field(default=0.5, gt=0, le=5)
    """Two ships on course to pass closer than this have a close encounter."""
    levels: int = Field(default=6, ge=2, le=10)
    """How many danger levels."""
    alert_percentile: float = Field(default=90, gt=0, lt=100)
    """A cell is on alert when its accident probability is above this percentile."""
    max_rows: int = Field(default=1_000_000, ge=1000)
    """The models learn from the latest days that hold no more cell-periods than this."""
    dask_scheduler: str | None = None
    """The address of a Dask scheduler whose workers see the home at the same path. They then do the days' work."""

    @field_validator("region")
    @classmethod
    def _is_a_box(cls, region: tuple[float, float, float, float]) -> tuple[float, float, float, float]:
        west, south, east, north = region
        if not (-90 <= south < north <= 90 and abs(west) <= 180 and abs(east) <= 180 and west != east):
            raise ValueError("give [west, south, east, north] in degrees, with south below north")
        return region
