"""What a position's surroundings say about it."""

import numpy as np
import pandas as pd

from orchestration.readers.geography.coast import miles_to_port, on_land
from orchestration.readers.geography.sphere import on_globe

NEAR_PORT_MILES = 25
# Shelf seas and their oil fields lie within this, and the mirror image of the North Sea is the coast of Britain.
OCEAN_MILES = 200
AFLOAT = "at sea or near it"
SQUARE_DEGREES, FEW_SQUARES = 10, 4


def surroundings(positions: pd.DataFrame) -> pd.DataFrame:
    """Where each lies, and for one inland or far out, how near a port it would be if a common mistake were undone."""
    north, east = positions["latitude"].to_numpy(), positions["longitude"].to_numpy()
    possible = on_globe(north, east)
    inland = np.zeros(len(north), bool)
    inland[possible] = on_land(north[possible], east[possible])
    at_zero = (north == 0) & (east == 0)
    lies = np.select([~possible, at_zero, inland], ["off the globe", "at 0° 0°", "far inland"], AFLOAT)
    astray = (lies != AFLOAT) | (miles_to_port(north, east) > OCEAN_MILES)
    columns = {"lies": lies}
    for mistake, (latitude, longitude) in {"swapped": (east, north), "mirrored": (north, -east)}.items():
        miles = columns[f"miles_to_port_if_{mistake}"] = np.full(len(north), np.nan)
        miles[astray] = miles_to_port(latitude[astray], longitude[astray]).round()
    return pd.DataFrame(columns, positions.index)


def is_one_region(positions: pd.DataFrame) -> bool:
    """Many accidents in one stretch of sea are one coincidence, not many, if its mirror image is a coast."""
    return len((positions[["latitude", "longitude"]] // SQUARE_DEGREES).drop_duplicates()) <= FEW_SQUARES
