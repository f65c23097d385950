"""The M-step: from one family's counts to its table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple, Protocol

import numpy as np

from modeling.errors import ModelError
from modeling.inference.compiling import kernel
from modeling.learning.softmax import fit_softmax, softmax_table


class Estimate(NamedTuple):
    table: np.ndarray
    log_prior: float = 0.0  # What the table adds to EM's objective, beside the log-likelihood.
    memory: Any = None  # Handed back at the next iteration, for a warm start.


class Estimator(Protocol):
    """EM's objective cannot fall if `sum(counts * log(table)) + log_prior` is no lower than `previous` would give."""

    def __call__(
        self, name: str, parents: Sequence[str], counts: np.ndarray, previous: Estimate | None
    ) -> Estimate: ...


@dataclass(frozen=True)
class Counted:
    """Relative frequencies, after adding `pseudo_count` to every cell. A row without cases is uniform."""

    pseudo_count: float = 0.0

    def __post_init__(self) -> None:
        if not 0 <= self.pseudo_count < inf:
            raise ModelError(f"The pseudo-count is {self.pseudo_count}; give a number from 0 up.")

    def __call__(
        self, name: str, parents: Sequence[str], counts: np.ndarray, previous: Estimate | None = None
    ) -> Estimate:
        table = np.add(counts, self.pseudo_count, dtype=float, order="C")
        _normalise(table.ravel(), table.shape[-1])
        return Estimate(table, self.pseudo_count * np.log(table).sum() if self.pseudo_count else 0.0)


@kernel
def _normalise(cells: np.ndarray, states: int) -> None:
    """NumPy is slow to sum along a short axis."""
    for start in range(0, len(cells), states):
        row, total = cells[start : start + states], 0.0
        for count in row:
            total += count
        for state in range(states):
            row[state] = row[state] / total if total > 0 else 1 / states


@dataclass(frozen=True)
class Softmax:
    """Each parent's state adds an effect to the log-odds; the penalty is `ridge / 2` times their sum of squares.

    `ridge` is one number, or a mapping from arcs and from children's names; an arc that it leaves out gets 1.
    """

    ridge: float | Mapping[Any, float] = 1.0

    def __post_init__(self) -> None:
        for ridge in self.ridge.values() if isinstance(self.ridge, Mapping) else [self.ridge]:
            if not 0 < ridge < inf:
                raise ModelError(f"The ridge is {ridge}; give a number above 0.")

    def __call__(
        self, name: str, parents: Sequence[str], counts: np.ndarray, previous: Estimate | None = None
    ) -> Estimate:
        ridges = self.ridge if isinstance(self.ridge, Mapping) else {name: self.ridge}
        ridge = [ridges.get((parent, name), ridges.get(name, 1.0)) for parent in parents]
        sizes = counts.shape[:-1]
        rows = counts.reshape(-1, counts.shape[-1])
        occupied = np.flatnonzero(rows.any(axis=1))
        levels = np.unravel_index(occupied, sizes) if sizes else ()
        fit = fit_softmax(levels, sizes, rows[occupied], ridge, None if previous is None else previous.memory)
        return Estimate(softmax_table(fit.effects, sizes), -fit.penalty, fit.effects)
