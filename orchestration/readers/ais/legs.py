"""From a day's reports to legs: each ship's positions are put in order, cleaned, and summed up by cell and ten minutes.

This is the only work that every one of a day's millions of reports needs in the order of its ship, and in SQL its
window functions took four times as long. What follows, in SQL, sees a tenth of the rows.
"""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from modeling.traffic.grid import Grid
from orchestration.readers.ais import tracks
from orchestration.readers.ais.by_day import in_threads
from orchestration.readers.ais.reports import SHARDS, as_table, read_shards
from orchestration.readers.ais.values import NOTES, POSITION, STATIC, Columns
from orchestration.readers.dates import DAY_SECONDS

REASONS = (*NOTES, "outside the region", "impossible jump", "repeat")
OUTSIDE, JUMP, REPEAT = range(len(NOTES), len(REASONS))
OUTCOMES = ("loaded", "loaded", *REASONS[STATIC + 1 : REPEAT], "merged")
"""By reason."""
ROWS_A_PASS = 130_000


@dataclass(frozen=True)
class Rules:
    grid: Grid
    region: tuple[float, float, float, float]
    max_knots: float


def read_legs(files: list[tuple[str, Path]], rules: Rules) -> dict[str, pa.Table]:
    """`legs`, `set_aside` and `file_outcomes`, from report files and the delivery of each. A day is cleaned alone."""
    deliveries, paths = zip(*sorted(files), strict=True)
    opened = [(path, parquet.read_metadata(path)) for path in paths]

    def clean(shards: np.ndarray) -> dict[str, pa.Table]:
        reports = read_shards(opened, shards.tolist())
        reports["delivery"] = reports.pop("file")  # whose word, below, is its delivery
        words = {"delivery": deliveries, "reason": REASONS, "outcome": OUTCOMES}
        return {name: as_table(columns, **words) for name, columns in _clean(reports, rules).items()}

    passes = min(sum(metadata.num_rows for _, metadata in opened) // ROWS_A_PASS + 1, SHARDS)
    parts = list(in_threads(partial(clean, shards) for shards in np.array_split(range(SHARDS), passes)))
    return {name: pa.concat_tables(part[name] for part in parts) for name in parts[0]}


def _clean(reports: Columns, rules: Rules) -> dict[str, Columns]:
    reason = reports.pop("note")
    west, south, east, north = rules.region
    if (west, south, east, north) != (-180, -90, 180, 90):
        # Measured eastwards from the western edge, so that a region may span the date line.
        outside = (reports["longitude"] - west) % 360 > ((east - west) % 360 or 360)
        reason[(reason == POSITION) & (outside | (reports["latitude"] < south) | (reports["latitude"] > north))] = (
            OUTSIDE
        )
    day = reports["second"] // DAY_SECONDS
    clock = reports["second"] - day * DAY_SECONDS
    ship, ships = pd.factorize(day << 30 | reports["mmsi"], sort=True)
    # Stable, so of two repeats the first in the file stays.
    order = tracks.sort_by(tracks.sort_by(np.flatnonzero(reason == POSITION), clock, DAY_SECONDS), ship, len(ships))
    is_repeat = np.diff((ship * DAY_SECONDS + clock)[order], prepend=-1) == 0
    reason[order[is_repeat]] = REPEAT
    order = order[~is_repeat]

    track = tracks.Track(ship.take(order), *(reports[name].take(order) for name in tracks.Track._fields[1:]))
    is_jump = tracks.follow(track, rules.max_knots)
    reason[order[is_jump]] = JUMP
    last, legs = tracks.legs(track, is_jump, rules.grid)
    legs |= {"delivery": reports["delivery"][order[last]], "mmsi": reports["mmsi"][order[last]].astype("int64")}
    reports |= {"day": day.view("M8[D]"), "reported_at": reports.pop("second").view("M8[s]"), "reason": reason}
    aside = np.flatnonzero((reason > STATIC) & (reason != REPEAT))
    return {
        "legs": legs,
        "set_aside": {name: values[aside] for name, values in reports.items()},
        "file_outcomes": _outcomes(reports),
    }


def _outcomes(reports: Columns) -> Columns:
    files = reports["delivery"]
    counts = np.bincount(files * len(REASONS) + reports["reason"])
    file, reason = np.divmod(np.flatnonzero(counts), len(REASONS))
    day = reports["day"][np.searchsorted(files, file)]  # a file holds one day
    return {"day": day, "delivery": file, "outcome": reason, "records": counts[counts > 0]}
