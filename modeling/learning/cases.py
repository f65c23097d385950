"""Training rows as the learners want them: encoded, distinct and weighted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from modeling.errors import ModelError
from modeling.network.frames import encode


@dataclass(frozen=True)
class Cases:
    codes: np.ndarray
    weights: np.ndarray

    def count(self, columns: Sequence[int], shape: Sequence[int]) -> np.ndarray:
        """The weight of each combination of these variables' states, in the rows that have them all."""
        cells, whole = np.zeros(len(self.codes), np.intp), np.ones(len(self.codes), bool)
        for column, size in zip(columns, shape, strict=True):
            cells *= size
            cells += self.codes[:, column]
            whole &= self.codes[:, column] >= 0
        return np.bincount(cells * whole, self.weights * whole, prod(shape)).reshape(shape)


def read_cases(frame: pd.DataFrame, states: Mapping[str, Sequence[str]], weights: Any = None) -> Cases:
    """`weights` is the name of a column, or a number for each row: how many cases it stands for."""
    return weigh(encode(frame, states), frame, weights)


def weigh(codes: np.ndarray, frame: pd.DataFrame, weights: Any) -> Cases:
    if not len(codes):
        raise ModelError("The table has no rows to learn from.")
    return collapse(codes, _checked_weights(frame, weights))


def collapse(codes: np.ndarray, weights: np.ndarray) -> Cases:
    """Merge equal rows and sort them, so that not a bit of any sum depends on the order in which they came.

    Rows with the same gaps end up together, and the kernel plans once for them all.
    """
    width = (codes.shape[1] + 7) // 8
    states = codes.view(np.uint8) if codes.max() >= 255 else codes
    keys = np.empty((len(codes), width + states.shape[1]), np.uint8)
    keys[:, :width], keys[:, width:] = np.packbits(codes < 0, axis=1), states
    keys = keys.view(f"V{keys.shape[1]}").ravel()
    order = np.argsort(keys) if weights.min() == weights.max() else np.lexsort([weights, keys])
    order = order[weights[order] > 0]
    keys = keys[order]
    firsts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
    return Cases(codes[order[firsts]], np.add.reduceat(weights[order], firsts))


def _checked_weights(frame: pd.DataFrame, weights: Any) -> np.ndarray:
    if weights is None:
        return np.ones(len(frame))
    if isinstance(weights, str):
        if weights not in frame:
            raise ModelError(f"The table has no column {weights!r} to take weights from.")
        weights = frame[weights]
    if isinstance(weights, pd.Series) and not weights.index.equals(frame.index):
        raise ModelError("The weights have another index than the table. Align them, or pass a plain array.")
    try:
        numbers = np.asarray(weights, dtype=float)
    except (TypeError, ValueError) as error:
        raise ModelError(f"Weights must be numbers: {error}.") from None
    if numbers.shape != (len(frame),):
        raise ModelError(f"There are {numbers.size:,} weights for {len(frame):,} rows.")
    bad = np.flatnonzero(~np.isfinite(numbers) | (numbers < 0))
    if len(bad):
        raise ModelError(f"Row {frame.index[bad[0]]} has the weight {numbers[bad[0]]}; give a number from 0 up.")
    if not numbers.any():
        raise ModelError("All the weights are zero.")
    return numbers
