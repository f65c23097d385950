"""Where a ship can be: in open water, or where ships have been, since no world shoreline has every river and canal."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from modeling.traffic.grid import on_earth

IsOpenWater = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""Whether latitudes and longitudes are clear of the shore."""
NEAR_MILES = 1
STEPS = 20


@dataclass(frozen=True)
class Waters:
    """All places are points of `in_space`."""

    is_open: IsOpenWater
    sailed: KDTree

    def is_sailed(self, places: np.ndarray) -> np.ndarray:
        return np.isfinite(self.sailed.query(places, distance_upper_bound=NEAR_MILES)[0])

    def is_open_but_unsailed(self, places: np.ndarray) -> np.ndarray:
        return self.is_open(*on_earth(places)) & ~self.is_sailed(places)

    def as_far_as_they_reach(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The last place on each straight line before it leaves the water."""
        reached, going = starts.copy(), np.arange(len(starts))
        for step in range(1, STEPS + 1):
            ahead = starts[going] + (ends[going] - starts[going]) * step / STEPS
            is_water = self.is_open(*on_earth(ahead)) | (np.linalg.norm(ahead - starts[going], axis=1) < NEAR_MILES)
            is_water[~is_water] = self.is_sailed(ahead[~is_water])
            going = going[is_water]
            reached[going] = ahead[is_water]
        return reached

    def nearest(self, places: np.ndarray, starts: np.ndarray) -> np.ndarray:
        """Each place if it is open water; else the nearest where a ship has been, which may be its own start."""
        ashore, moved = ~self.is_open(*on_earth(places)), places.copy()
        miles, at = self.sailed.query(places[ashore])
        is_nearer = miles < np.linalg.norm(places - starts, axis=1)[ashore]
        moved[ashore] = np.where(is_nearer[:, None], self.sailed.data[at], starts[ashore])
        return moved
