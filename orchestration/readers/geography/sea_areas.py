"""The sea area of a position, by the polygons in `sea_areas.toml`."""

import tomllib
from importlib.resources import files

import numpy as np


def sea_area_outlines() -> dict[str, list[list[float]]]:
    return tomllib.loads(files(__package__).joinpath("sea_areas.toml").read_text("utf-8"))


def sea_area(latitude: np.ndarray, longitude: np.ndarray) -> np.ndarray:
    """The name of the first area that holds each position."""
    outlines = sea_area_outlines()
    holds = np.array([_inside(corners, latitude, longitude) for corners in outlines.values()])
    return np.array(list(outlines), object)[holds.argmax(axis=0)]


def _inside(corners: list[list[float]], y: np.ndarray, x: np.ndarray) -> np.ndarray:
    """A ray going east from a point inside crosses the outline an odd number of times."""
    inside = np.zeros(len(x), bool)
    for (x0, y0), (x1, y1) in zip(corners, corners[1:] + corners[:1], strict=True):
        if y0 != y1:
            inside ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return inside
