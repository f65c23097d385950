"""Positions and distances on a spherical earth, in nautical miles."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

EARTH_RADIUS = 3440.065


def on_globe(latitude: ArrayLike, longitude: ArrayLike) -> np.ndarray:
    """Which positions are known and possible."""
    return (np.abs(np.asarray(latitude, float)) <= 90) & (np.abs(np.asarray(longitude, float)) <= 180)


class Places:
    """Fixed positions, indexed to find the nearest."""

    def __init__(self, latitude: ArrayLike, longitude: ArrayLike) -> None:
        # Unbalanced trees are built in half the time, and search shorelines faster too.
        self._tree = KDTree(_unit_vectors(latitude, longitude), balanced_tree=False, compact_nodes=False)

    def nearest(self, latitude: ArrayLike, longitude: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """For each position, the great-circle distance to the nearest place, and that place's index."""
        chord, index = self._tree.query(_unit_vectors(latitude, longitude))
        return 2 * EARTH_RADIUS * np.arcsin(np.minimum(chord / 2, 1)), np.asarray(index)

    def any_within(self, miles: float, latitude: ArrayLike, longitude: ArrayLike) -> np.ndarray:
        """Far quicker than `nearest` for positions that are a long way from every place."""
        chord = 2 * np.sin(miles / EARTH_RADIUS / 2)
        return np.isfinite(self._tree.query(_unit_vectors(latitude, longitude), distance_upper_bound=chord)[0])


def _unit_vectors(latitude: ArrayLike, longitude: ArrayLike) -> np.ndarray:
    north, east = np.radians(np.asarray(latitude, float)), np.radians(np.asarray(longitude, float))
    return np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])
