"""Cells by periods as dense arrays, in which an empty sea is 0 and a period without data is NaN."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from modeling.traffic.grid import CELL, Grid

MAX_CELLS, MAX_CELL_PERIODS = 4_000, 1_000_000
OBSERVED_SHARE = 0.75
"""A cell's period is observed when deliveries that reach the cell have reports in more of its half hours."""


@dataclass(frozen=True)
class Panel:
    periods: pd.DatetimeIndex
    cells: pd.MultiIndex
    values: np.ndarray
    """By period, cell and variable."""


def build_panel(features: pd.DataFrame, coverage: pd.DataFrame, grid: Grid, variables: Sequence[str]) -> Panel:
    """The busiest cells that fit, over the periods from the first observed to the last."""
    periods = _time_axis(pd.DatetimeIndex(coverage["half_hour"].dt.floor(grid.period).unique()).sort_values(), grid)
    busiest = features.groupby(CELL)["ships"].sum().sort_values(ascending=False, kind="stable")
    cells = busiest.index[: np.clip(MAX_CELL_PERIODS // len(periods), 1, MAX_CELLS)].sort_values()
    values = np.zeros((len(periods), len(cells), len(variables)))
    at_cell = cells.get_indexer(pd.MultiIndex.from_frame(features[CELL]))
    kept = features[at_cell >= 0]
    values[periods.get_indexer(kept["period_start"]), at_cell[at_cell >= 0]] = kept[list(variables)].to_numpy(float)
    observed = _observed(coverage, periods, cells, grid)
    values[~observed] = np.nan
    end = max(np.flatnonzero(observed.any(axis=1)), default=-1) + 1
    return Panel(periods[:end], cells, values[:end])


def _time_axis(seen: pd.DatetimeIndex, grid: Grid) -> pd.DatetimeIndex:
    """All periods, but with whole seasons cut out of long gaps: lags still end in the gap, and seasons stay in step."""
    gaps = np.diff((seen - seen[0]) // grid.period)
    lengths = np.append(np.where(gaps > 2 * grid.season, grid.season + 1 + (gaps - 1) % grid.season, gaps), 1)
    steps = np.concatenate([np.arange(length) for length in lengths])
    return seen.repeat(lengths) + steps * grid.period


def _observed(coverage: pd.DataFrame, periods: pd.DatetimeIndex, cells: pd.MultiIndex, grid: Grid) -> np.ndarray:
    y, x = (cells.get_level_values(name).to_numpy() for name in CELL)
    heard = np.zeros((len(periods), 2 * grid.period_hours, len(cells)), bool)
    for _, spans in coverage.groupby("delivery"):
        south, west = grid.index(spans[["south", "west"]].min())
        north, east = grid.index(spans[["north", "east"]].max())
        starts = spans["half_hour"].dt.floor(grid.period)
        halves = ((spans["half_hour"] - starts) // pd.Timedelta(minutes=30)).to_numpy()
        heard[periods.get_indexer(starts), halves] |= (south <= y) & (y <= north) & (west <= x) & (x <= east)
    return heard.mean(axis=1) > OBSERVED_SHARE
