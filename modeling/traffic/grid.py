"""The one grid of cells and periods that the whole study shares, and the geometry of positions."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

SNAPSHOT_MINUTES = 10
"""Tracks keep one position a ship in each such span."""
UNDER_WAY_KNOTS = 0.5
TEST_SHARE = 0.3
EARTH_MILES = 60 * 180 / np.pi

CELL = ["cell_y", "cell_x"]
KEY = ["period_start", *CELL]


@dataclass(frozen=True)
class Grid:
    cell_degrees: float = 0.1
    period_hours: int = 2

    @property
    def period(self) -> pd.Timedelta:
        return pd.Timedelta(hours=self.period_hours)

    @property
    def season(self) -> int:
        """The periods after which traffic repeats: a day, or a week when the periods are days."""
        return 7 if self.period_hours == 24 else 24 // self.period_hours

    def index(self, degrees: ArrayLike) -> np.ndarray:
        """The row or column of a latitude or longitude, as the dbt macro `cell_of` has it."""
        return np.floor(np.asarray(degrees, float) / self.cell_degrees + 1e-9).astype(int)

    def centre(self, index: ArrayLike) -> np.ndarray:
        return ((np.asarray(index) + 0.5) * self.cell_degrees).round(6)

    def neighbours(self, cells: pd.MultiIndex) -> np.ndarray:
        """The positions in `cells` of each cell's eight neighbours, or -1."""
        y, x = (cells.get_level_values(name).to_numpy() for name in CELL)
        around = round(360 / self.cell_degrees)
        steps = [(north, east) for north in (-1, 0, 1) for east in (-1, 0, 1) if north or east]
        return np.column_stack(
            [
                cells.get_indexer(
                    pd.MultiIndex.from_arrays([y + north, (x + east + around // 2) % around - around // 2])
                )
                for north, east in steps
            ]
        )


def is_later(times: ArrayLike) -> np.ndarray:
    """Marks the last 30% of the rows by time. Rows of one time stay together, and the first time is never later."""
    moments = np.asarray(times)
    if not len(moments):
        return np.zeros(0, bool)
    return moments > np.sort(moments)[max(int(len(moments) * (1 - TEST_SHARE)) - 1, 0)]


def at_most(count: int, limit: int) -> np.ndarray:
    """The positions of a sample that is the same in every run."""
    return np.arange(count) if count <= limit else np.sort(np.random.default_rng(0).choice(count, limit, replace=False))


def in_space(latitude: ArrayLike, longitude: ArrayLike) -> np.ndarray:
    """Points in three dimensions, in nautical miles. Nearby, straight distances between them are those at sea."""
    north, east = np.radians(np.asarray(latitude, float)), np.radians(np.asarray(longitude, float))
    return EARTH_MILES * np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])


def on_earth(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    x, y, z = points.T
    return np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x))
