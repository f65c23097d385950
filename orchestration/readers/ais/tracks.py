"""Compiled walks along ships' tracks: putting positions in order, finding impossible jumps, and summing up legs."""

import math
from typing import NamedTuple

import numpy as np

from modeling.inference.compiling import kernel
from modeling.traffic.grid import SNAPSHOT_MINUTES, Grid

LONGEST_STEP_HOURS = 2
SLOT_SECONDS = SNAPSHOT_MINUTES * 60
FIRST, NEAR, FAR = range(3)
"""A position is a ship's first, or else within or out of reach of the one before."""
LEG = np.dtype([("last", "int64"), ("positions", "int64"), ("speeds", "int64"), ("speed_tenths", "int64")])


class Track(NamedTuple):
    """Positions in order of ship and time, no two alike in both."""

    ship: np.ndarray
    second: np.ndarray
    latitude: np.ndarray
    longitude: np.ndarray
    speed: np.ndarray
    course: np.ndarray


def sort_by(rows: np.ndarray, keys: np.ndarray, limit: int) -> np.ndarray:
    """The rows in the order of their keys, which are whole numbers below the limit. Stable, and in linear time."""
    counts, ordered = np.bincount(keys[rows], minlength=limit), np.empty_like(rows)
    _deal(rows, keys, counts.cumsum() - counts, ordered)
    return ordered


def follow(track: Track, max_knots: float) -> np.ndarray:
    """Mark the impossible jumps, and fill in unknown speeds and courses from the step to each position."""
    steps = np.full(len(track.ship) + 3, FIRST, "int8")  # with one before the first position, and two after the last
    _take_steps(*track, float(max_knots), steps[1:])
    before, this, after, later = steps[:-3], steps[1:-2], steps[2:-1], steps[3:]
    # The end of a track has one neighbour only, and is at fault if that neighbour agrees with the next.
    is_wrong_start = (this == FIRST) & (after == FAR) & (later == NEAR)
    is_wrong_end = (before == NEAR) & (this == FAR) & (after == FIRST)
    return (this == FAR) & (after == FAR) | is_wrong_start | is_wrong_end


def legs(track: Track, is_jump: np.ndarray, grid: Grid) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Each run of a ship's positions in one cell and ten minutes: the place of its last position, and its columns."""
    slot = track.second // SLOT_SECONDS * SLOT_SECONDS
    cell_y, cell_x = grid.index(track.latitude), grid.index(track.longitude)
    sums = np.zeros(len(slot), LEG)
    sums = sums[: _sum_legs(track.ship, slot, cell_y, cell_x, track.speed, is_jump, sums)]
    last = sums["last"].copy()
    return last, {
        "slot_start": (slot[last] * 1_000_000).view("M8[us]"),
        "cell_y": cell_y[last].astype("int32"),
        "cell_x": cell_x[last].astype("int32"),
        **{name: sums[name] for name in ("positions", "speeds", "speed_tenths")},
        "ends_slot": (np.diff(slot[last], append=-1) != 0) | (np.diff(track.ship[last], append=-1) != 0),
        "reported_at": (track.second[last] * 1_000_000).view("M8[us]"),
        "latitude": track.latitude[last],
        "longitude": track.longitude[last],
        "speed": track.speed[last].astype(float).round(1),
        "course": track.course[last].astype(float).round(1),
    }


@kernel
def _deal(rows: np.ndarray, keys: np.ndarray, next_place: np.ndarray, ordered: np.ndarray) -> None:
    for row in rows:
        ordered[next_place[keys[row]]] = row
        next_place[keys[row]] += 1


@kernel
def _take_steps(
    ship: np.ndarray,
    second: np.ndarray,
    latitude: np.ndarray,
    longitude: np.ndarray,
    speed: np.ndarray,
    course: np.ndarray,
    max_knots: float,
    steps: np.ndarray,
) -> None:
    for at in range(1, len(ship)):
        if ship[at] != ship[at - 1]:
            continue
        hours = (second[at] - second[at - 1]) / 3600
        rise, run = latitude[at] - latitude[at - 1], longitude[at] - longitude[at - 1]
        reach = max_knots * (hours + 1 / 60)  # a minute's grace: some feeds cut times to the minute
        if (abs(rise) + abs(run)) * 60 < reach and not math.isnan(speed[at] + course[at]):
            steps[at] = NEAR  # as most are, which spares the cosine
            continue
        north = rise * 60
        east = (run - 360 * np.rint(run / 360)) * 60 * math.cos(math.radians(latitude[at] - rise / 2))
        miles = math.sqrt(north * north + east * east)
        steps[at] = FAR if miles > reach else NEAR
        if steps[at] == NEAR and hours <= LONGEST_STEP_HOURS:
            if math.isnan(speed[at]):
                speed[at] = np.rint(miles / hours * 10) / 10
            if math.isnan(course[at]) and miles > 0:
                course[at] = np.rint(math.degrees(math.atan2(east, north)) % 360 * 10) / 10


@kernel
def _sum_legs(
    ship: np.ndarray,
    slot: np.ndarray,
    cell_y: np.ndarray,
    cell_x: np.ndarray,
    speed: np.ndarray,
    is_jump: np.ndarray,
    sums: np.ndarray,
) -> int:
    count, last_place = 0, (-1, 0, 0, 0)
    for at in range(len(ship)):
        if is_jump[at]:
            continue
        place = ship[at], slot[at], cell_y[at], cell_x[at]
        count, last_place = count + (place != last_place), place
        leg = sums[count - 1]
        leg.last = at
        leg.positions += 1
        if not math.isnan(speed[at]):
            leg.speeds += 1
            leg.speed_tenths += round(speed[at] * np.float32(10))
    return count
