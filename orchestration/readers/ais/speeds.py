"""Whether a file's speeds are knots, judged by how far its ships move."""

import numpy as np

from modeling.traffic.grid import in_space
from orchestration.errors import InputError
from orchestration.readers.ais.layouts import Layout
from orchestration.readers.ais.values import POSITION, Columns

UNITS = {
    "tenths of a knot": 0.1,
    "km/h": 0.53996,
    "metres a second": 1.94384,
    "miles an hour": 0.86898,
    "centimetres a second": 0.0194384,
}
"""Knots in one of each."""
NOT_AVAILABLE = (102.3, 1023)
SHORTEST_STEP, LONGEST_STEP = 30, 3900
"""In seconds. Over less, the error of a position counts; over more, the turns in between."""
SLOWEST, FASTEST = 2, 60
FEWEST_STEPS = 5
TOLERANCE = 1.4


def compare(reports: Columns, stated: np.ndarray) -> np.ndarray:
    """Stated speed over that made good, for some of the steps on which ships were clearly under way."""
    usable = np.flatnonzero((reports["note"] == POSITION) & (stated >= 0) & ~np.isin(stated.round(1), NOT_AVAILABLE))
    ship_and_minute = reports["mmsi"].astype("int64") << 32 | reports["second"] // 60
    at = usable[np.unique(ship_and_minute[usable], return_index=True)[1]]
    seconds = np.diff(reports["second"][at])
    miles = np.linalg.norm(np.diff(in_space(reports["latitude"][at], reports["longitude"][at]), axis=0), axis=1)
    knots = miles * 3600 / np.maximum(seconds, 1)
    is_step = (np.diff(reports["mmsi"][at]) == 0) & (seconds >= SHORTEST_STEP) & (seconds <= LONGEST_STEP)
    is_step &= (knots >= SLOWEST) & (knots <= FASTEST)
    ratios = (stated[at][1:] + stated[at][:-1])[is_step] / 2 / knots[is_step]
    return ratios[:: len(ratios) // 1000 + 1]


def check(name: str, ratios: np.ndarray, layout: Layout) -> None:
    """Refuse speeds of which three in four are far off to one side, or that closely fit another unit."""
    if len(ratios) < FEWEST_STEPS:
        return
    low, middle, high = np.percentile(ratios, [25, 50, 75])
    fits_another = any(low * knots > 0.95 and high * knots < 1.05 for knots in UNITS.values())
    if low <= TOLERANCE and high >= 1 / TOLERANCE and not fits_another:
        return
    column, scale = layout.columns["speed"], layout.scales.get("speed", 1)
    unit = next((unit for unit, knots in UNITS.items() if abs(middle / scale * knots - 1) < 0.12), None)
    advice = (
        f'They look like {unit}. If so, add it with a --mapping that has speed = {{ column = "{column}", '
        f"scale = {UNITS[unit]} }}."
        if unit
        else "Add it with a --mapping whose scale makes them knots, or that leaves the speed out."
    )
    raise InputError(
        f"The speeds of {name} disagree with its positions: {column} is typically {middle:.3g} times the knots at "
        f"which the ships move. {advice}"
    )
