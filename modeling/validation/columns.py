"""Raw columns as the matrices that the baselines take. Each has the training rows first, and then the test rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

LEAST_NAME_ROWS = 10
MOST_NAMES = 200
BINS = 255  # As many as the trees use.


class Column(NamedTuple):
    """Numbers as they are, and names numbered, the rare and the new ones as 0. A gap is NaN."""

    values: np.ndarray
    is_number: bool


def read_column(values: pd.Series, rows: int) -> Column | None:
    """None if it never varies in the first `rows`, which are those to learn from."""
    if pd.api.types.is_numeric_dtype(values):
        return Column(values.to_numpy(float, na_value=np.nan), True) if values.iloc[:rows].nunique() > 1 else None
    codes, names = pd.factorize(values, sort=True)
    sizes = np.bincount(codes[:rows] + 1, minlength=len(names) + 1)[1:]
    common = np.argsort(-sizes, kind="stable")[: min(MOST_NAMES, (sizes >= LEAST_NAME_ROWS).sum())]
    numbers = np.append(np.zeros(len(names)), np.nan)  # The code of a gap, -1, is the last place.
    numbers[common] = np.arange(len(common)) + 1
    return Column(numbers[codes], False) if np.count_nonzero(sizes) > 1 else None


def centred(column: Column, rows: int) -> np.ndarray:
    """A name's indicators, or a number's rank and quintile, less their means in the first `rows`. A gap is zero."""
    values, known = column.values, ~np.isnan(column.values)
    seen = np.sort(values[:rows][known[:rows]])
    if column.is_number:
        ranks = np.searchsorted(seen, values) / (len(seen) + 1)
        block = np.column_stack([4 * ranks, (5 * ranks).astype(int)[:, None] == np.arange(5)]).astype(np.float32)
    else:
        block = (values[:, None] == np.unique(seen)).astype(np.float32)
    block -= block[:rows][known[:rows]].mean(axis=0)
    block[~known] = 0
    return block


def binned(columns: Sequence[Column], weights: np.ndarray) -> np.ndarray:
    """Cut at the weighted quantiles of the training rows.

    The trees would make these cuts themselves, but one at a time, which takes them longer than growing does.
    """
    matrix = np.column_stack([column.values for column in columns])
    for values in matrix.T:
        known = ~np.isnan(values)
        seen = np.flatnonzero(known[: len(weights)] & (weights > 0))
        if len(np.unique(values[seen])) > BINS:
            edges = np.quantile(values[seen], np.arange(1, BINS) / BINS, weights=weights[seen], method="inverted_cdf")
            values[known] = np.searchsorted(np.unique(edges), values[known])
    return matrix
