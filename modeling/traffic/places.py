"""The cells as places: what to call each, how dangerous it is over the whole time, and why."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from modeling.traffic.grid import CELL, Grid, in_space
from modeling.traffic.levels import HAZARD_WEIGHTS, danger_criteria

COMPASS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
AT_MILES, FURTHEST_MILES = 1.5, 100
STANDS_OUT = 0.5
"""Standard deviations above the other cell-periods."""
REASONS = {
    "ships": "{ships} ships",
    "ships_under_way": "{ships_under_way} ships under way",
    "mean_speed": "speeds of {mean_speed} knots",
    "closeness": "ships {median_distance} miles apart",
    "encounters": "{encounters} close encounters",
    "hazardous_cargo": "{hazardous_cargo} ships with hazardous cargo",
    "open_flags": "{open_flags} ships under a flag of convenience",
    "wind_speed": "wind of {wind_speed} m/s",
    "wave_height": "waves of {wave_height} m",
}
"""By criterion of the danger levels."""


def rank_places(cells: pd.DataFrame, ports: pd.DataFrame, grid: Grid) -> pd.DataFrame:
    """One row a cell, the most dangerous first; without levels, the busiest. A period without a ship counts as 0."""
    periods = cells["period_start"].nunique()
    figures = cells.drop(columns="period_start").astype(float)
    figures["hazardous_cargo"] = figures[list(HAZARD_WEIGHTS)].sum(axis=1)
    keys = [cells[name] for name in CELL]
    means = figures.groupby(keys).mean()
    places = (figures.filter(["level", "ships"]).groupby(keys).sum() / periods).add_prefix("mean_")
    if "level" in cells:
        places["share_at_highest"] = (cells["level"] == cells["level"].max()).groupby(keys).sum() / periods
    criteria = danger_criteria(cells, np.ones(len(cells), bool)).groupby(keys).mean()
    places["why"] = list(map(_why, criteria.to_dict("index").values(), means.to_dict("records")))
    places = places.sort_values(list(places.filter(like="mean_")), ascending=False).reset_index()
    places = places.assign(latitude=grid.centre(places["cell_y"]), longitude=grid.centre(places["cell_x"]))
    return places.assign(place=name_places(places, ports))


def name_places(rows: pd.DataFrame, ports: pd.DataFrame) -> list[str]:
    """Each position by its distance and bearing from the nearest port, or in degrees if none is near.

    Where the list marks terminals, only those are landmarks.
    """
    ports = ports[ports["is_terminal"]] if "is_terminal" in ports else ports
    tree = KDTree(in_space(ports["latitude"], ports["longitude"]))
    nearest = tree.query(in_space(rows["latitude"], rows["longitude"]), distance_upper_bound=FURTHEST_MILES)
    harbours, names = ports.to_dict("records"), []
    for latitude, longitude, miles, at in zip(rows["latitude"], rows["longitude"], *nearest, strict=True):
        if np.isinf(miles):
            names.append(in_degrees(latitude, longitude))
            continue
        port = harbours[at]
        east = ((longitude - port["longitude"] + 180) % 360 - 180) * np.cos(np.radians(latitude))
        point = COMPASS[round(np.arctan2(east, latitude - port["latitude"]) / (np.pi / 4)) % 8]
        names.append(f"off {port['name']}" if miles < AT_MILES else f"{miles:.0f} miles {point} of {port['name']}")
    return names


def in_degrees(latitude: float, longitude: float) -> str:
    return f"{abs(latitude):.2f}° {'NS'[bool(latitude < 0)]}, {abs(longitude):.2f}° {'EW'[bool(longitude < 0)]}"


def _why(criteria: dict[str, float], means: dict[str, float]) -> str:
    """The criteria in which a cell stands out most, as its means over the periods with a ship in it."""
    highest = sorted(criteria, key=criteria.__getitem__, reverse=True)[:3]
    figures = {name: f"{mean:,.{0 if mean >= 10 else 1}f}" for name, mean in means.items()}
    reasons = [name for name in highest if criteria[name] > STANDS_OUT] or ["ships"]
    return ", ".join(REASONS[name].format(**figures) for name in reasons)
