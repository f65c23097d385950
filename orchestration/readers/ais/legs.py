"""From a day's reports to legs: each ship's positions are put in order, cleaned, and summed up by cell and ten minutes.

This is the only work that every one of a day's millions of reports needs in the order of its ship, and in SQL its
window functions took four times as long. What follows, in dbt, sees a tenth of the rows.
"""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import dataset

from modeling.traffic.grid import SNAPSHOT_MINUTES, Grid
from orchestration.readers.ais.by_day import SHARDS, in_threads
from orchestration.readers.ais.values import DAY_SECONDS, NOTES, POSITION, STATIC

REASONS = (*NOTES, "outside the region", "impossible jump", "repeat")
OUTSIDE, JUMP, REPEAT = range(len(NOTES), len(REASONS))
ROWS_A_PASS = 130_000
LONGEST_STEP_HOURS = 2

Columns = dict[str, np.ndarray]


@dataclass(frozen=True)
class Rules:
    grid: Grid
    region: tuple[float, float, float, float]
    max_knots: float


def read_legs(reports: dict[str, list[Path]], rules: Rules) -> dict[str, pa.Table]:
    """`legs`, `repeats` and `set_aside`, from the report files of each delivery. Each day is cleaned alone."""
    deliveries = sorted(reports)
    datasets = [dataset.dataset(reports[delivery]) for delivery in deliveries]
    passes = min(sum(each.count_rows() for each in datasets) // ROWS_A_PASS + 1, SHARDS)
    results = in_threads(partial(_pass, datasets, shards, rules) for shards in np.array_split(range(SHARDS), passes))

    def table(columns: Columns) -> pa.Table:
        arrays = {name: pa.array(values, from_pandas=True) for name, values in columns.items()}
        for name, words in {"delivery": deliveries, "reason": REASONS}.items():
            if name in arrays:
                arrays[name] = pa.DictionaryArray.from_arrays(arrays[name], words)
        return pa.table(arrays)

    parts = [{name: table(columns) for name, columns in result.items()} for result in results]
    return {name: pa.concat_tables(part[name] for part in parts) for name in parts[0]}


def _pass(datasets: list[dataset.Dataset], shards: np.ndarray, rules: Rules) -> dict[str, Columns]:
    reports = _load(datasets, shards)
    reason = reports.pop("note")
    west, south, east, north = rules.region
    if (west, south, east, north) != (-180, -90, 180, 90):
        # Measured eastwards from the western edge, so that a region may span the date line.
        outside = (reports["longitude"] - west) % 360 > ((east - west) % 360 or 360)
        reason[(reason == POSITION) & (outside | (reports["latitude"] < south) | (reports["latitude"] > north))] = (
            OUTSIDE
        )
    day, clock = np.divmod(reports["second"], DAY_SECONDS)
    key = (day << 30 | reports["mmsi"]) << 17 | clock
    order = np.flatnonzero(reason == POSITION)
    order = order[np.argsort(key[order], kind="stable")]  # so of two repeats, the first in the file stays
    is_repeat = np.diff(key[order], prepend=-1) == 0
    reason[order[is_repeat]] = REPEAT
    order = order[~is_repeat]

    track = {name: values[order] for name, values in reports.items() if name != "row"} | {"ship": key[order] >> 17}
    is_jump = _follow(track, rules.max_knots)
    reason[order[is_jump]] = JUMP
    reports |= {"day": day.view("M8[D]"), "reported_at": reports.pop("second").view("M8[s]"), "reason": reason}
    repeats, aside = np.flatnonzero(reason == REPEAT), np.flatnonzero((reason > STATIC) & (reason != REPEAT))
    return {
        "legs": _legs({name: values[~is_jump] for name, values in track.items()}, rules.grid),
        "repeats": {name: reports[name][repeats] for name in ("day", "delivery")},
        "set_aside": {name: values[aside] for name, values in reports.items()},
    }


def _load(datasets: list[dataset.Dataset], shards: np.ndarray) -> Columns:
    wanted = (dataset.field("shard") >= int(shards[0])) & (dataset.field("shard") <= int(shards[-1]))
    tables = [each.to_table(filter=wanted, use_threads=False) for each in datasets]
    table = pa.concat_tables(tables)
    notes = table["note"].combine_chunks()
    return {name: table[name].to_numpy() for name in ("row", "mmsi", "latitude", "longitude", "speed", "course")} | {
        "second": table["reported_at"].cast(pa.timestamp("s")).to_numpy().view("int64"),
        "note": np.array([NOTES.index(note) for note in notes.dictionary.to_pylist()], "int8")[
            notes.indices.to_numpy()
        ],
        "delivery": np.repeat(np.arange(len(tables), dtype="int32"), [len(each) for each in tables]),
    }


def _follow(track: Columns, max_knots: float) -> np.ndarray:
    """Mark the impossible jumps, and fill in unknown speeds and courses from the step to each position."""

    def step(name: str) -> np.ndarray:
        return np.diff(track[name], prepend=track[name][:1])

    def ahead(flags: np.ndarray, rows: int) -> np.ndarray:
        return np.roll(flags, -rows)  # what wraps around is the first row, which follows none

    follows, hours = np.diff(track["ship"], prepend=-1) == 0, step("second") / 3600
    rise, run = step("latitude"), step("longitude")
    north, east = rise * 60, (run - 360 * np.rint(run / 360)) * 60 * np.cos(np.radians(track["latitude"] - rise / 2))
    miles = np.sqrt(north * north + east * east)
    far = follows & (miles > max_knots * (hours + 1 / 60))  # a minute's grace: some feeds cut times to the minute
    usable = follows & ~far & (hours <= LONGEST_STEP_HOURS)
    rows = np.flatnonzero(usable & np.isnan(track["speed"]))
    track["speed"][rows] = (miles[rows] / hours[rows]).round(1)
    rows = np.flatnonzero(usable & np.isnan(track["course"]) & (miles > 0))
    track["course"][rows] = (np.degrees(np.arctan2(east[rows], north[rows])) % 360).round(1)
    # The end of a track has one neighbour only, and is at fault if that neighbour agrees with the next.
    near = follows & ~far
    return far & ahead(far, 1) | ~follows & ahead(far, 1) & ahead(near, 2) | far & ~ahead(follows, 1) & ahead(near, -1)


def _legs(track: Columns, grid: Grid) -> Columns:
    slot = track["second"] // (SNAPSHOT_MINUTES * 60) * (SNAPSHOT_MINUTES * 60)
    cell_y, cell_x = grid.index(track["latitude"]), grid.index(track["longitude"])
    starts = np.ones(len(slot), bool)
    starts[1:] = np.any([values[1:] != values[:-1] for values in (track["ship"], slot, cell_y, cell_x)], axis=0)
    first, last = np.flatnonzero(starts), np.flatnonzero(np.roll(starts, -1))
    is_known = ~np.isnan(track["speed"])
    return {
        "delivery": track["delivery"][last],
        "mmsi": track["mmsi"][last].astype("int64"),
        "slot_start": slot[last].view("M8[s]"),
        "cell_y": cell_y[last].astype("int32"),
        "cell_x": cell_x[last].astype("int32"),
        "positions": last - first + 1,
        "speeds": np.add.reduceat(is_known, first, dtype="int64"),
        "speed_tenths": np.add.reduceat(np.rint(np.where(is_known, track["speed"], 0) * 10), first, dtype="int64"),
        "ends_slot": (np.roll(slot, -1)[last] != slot[last])
        | np.roll(np.diff(track["ship"], prepend=-1) != 0, -1)[last],
        "reported_at": track["second"][last].view("M8[s]"),
        **{name: track[name][last] for name in ("latitude", "longitude")},
        **{name: track[name][last].astype(float).round(1) for name in ("speed", "course")},
    }
