"""Softmax tables, with interactions between parents where an outcome is concerned."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import combinations, groupby
from math import prod
from typing import Any, NamedTuple

import numpy as np

from modeling.learning.estimators import Estimate
from modeling.learning.softmax import fit_softmax
from modeling.network.graph import Arc

# Chosen on the accidents up to 2020.
WITH_OUTCOME_RIDGE = 20.0
INTO_OUTCOME_RIDGE = 40.0
RECORDING_RIDGE = 1.0
GAP_RIDGE = 3.0
INTERCEPT_RIDGE = 0.1  # A state that no row has, such as a type that is new next year, keeps about half a row.


class Term(NamedTuple):
    """An effect for each combination of the states of one or two parents, or for a parent's gap."""

    axes: tuple[int, ...]
    ridge: float
    is_gap: bool = False

    def levels(self, states: Sequence[np.ndarray], shape: Sequence[int]) -> np.ndarray:
        """`states` has those of each parent, and `shape` their numbers."""
        first, last = self.axes[0], self.axes[-1]
        if self.is_gap:
            return (states[first] == shape[first] - 1).astype(int)
        return states[first] if first == last else states[first] * shape[last] + states[last]

    def size(self, shape: Sequence[int]) -> int:
        return 2 if self.is_gap else prod(shape[axis] for axis in self.axes)


@dataclass(frozen=True)
class PairedSoftmax:
    """Each parent's state adds an effect to the log-odds. So does, under a stiffer ridge, each pair of parents that
    includes an outcome or belongs to one: a fire is not equally grave in port and on the open sea.

    Whether a value is recorded has effects of its own. They are often strong, and under one ridge with those of the
    values they would leave these too free.
    """

    ridges: Mapping[Arc, float]
    outcomes: Collection[str]
    least_gain: float
    """A fit ends when a sweep gains less log-likelihood than this."""
    possible: Mapping[str, np.ndarray]
    """For some tables, a mask of the cells that can happen, which broadcasts to the table's shape."""
    with_gaps: Collection[str]
    """The variables whose last state is `unrecorded`."""
    _last: dict[str, tuple[np.ndarray, Estimate]] = field(default_factory=dict)

    def __call__(self, name: str, parents: Sequence[str], counts: np.ndarray, previous: Estimate | None) -> Estimate:
        """Most families have no gap for EM to fill, so their counts come again unchanged."""
        if name not in self._last or not np.array_equal(self._last[name][0], counts):
            previous = previous or (self._last[name][1] if name in self._last else None)
            starts = previous.memory if previous else (None, None)
            self._last[name] = counts.copy(), self._estimate(name, parents, counts, starts)
        return self._last[name][1]

    def _estimate(self, name: str, parents: Sequence[str], counts: np.ndarray, starts: Sequence[Any]) -> Estimate:
        further = self._further_terms(name, parents)
        terms = [*(Term((axis,), self.ridges[parent, name]) for axis, parent in enumerate(parents)), *further]
        if name not in self.with_gaps:
            whole = self._fit(counts, terms, starts[0], self.possible.get(name))
            return whole._replace(memory=[whole.memory])
        values = self._fit(counts[..., :-1], terms, starts[0])
        either = np.stack([counts[..., :-1] @ np.ones(counts.shape[-1] - 1), counts[..., -1]], axis=-1)
        alone = [Term((axis,), RECORDING_RIDGE) for axis in range(len(parents))]
        recording = self._fit(either, [*alone, *further], starts[1])
        table = np.concatenate([values.table * recording.table[..., :1], recording.table[..., 1:]], axis=-1)
        return Estimate(table, values.log_prior + recording.log_prior, [values.memory, recording.memory])

    def _further_terms(self, name: str, parents: Sequence[str]) -> list[Term]:
        terms = [Term((axis,), GAP_RIDGE, True) for axis, parent in enumerate(parents) if parent in self.with_gaps]
        for pair in combinations(range(len(parents)), 2):
            if any(parents[axis] in self.outcomes for axis in pair):
                terms.append(Term(pair, WITH_OUTCOME_RIDGE))
            elif name in self.outcomes:
                terms.append(Term(pair, INTO_OUTCOME_RIDGE))
        return terms

    def _fit(
        self, counts: np.ndarray, terms: Sequence[Term], start: np.ndarray | None, possible: np.ndarray | None = None
    ) -> Estimate:
        shape, states = counts.shape[:-1], counts.shape[-1]
        rows = counts.reshape(prod(shape), states)
        totals = (rows @ np.ones(states)).reshape(shape)
        if possible is not None:  # Where only one state can happen, its counts say nothing of any effect.
            totals = totals * (possible.sum(axis=-1) > 1)
        occupied = np.flatnonzero(totals)
        places = np.unravel_index(occupied, shape) if shape else ()
        levels, sizes = [term.levels(places, shape) for term in terms], [term.size(shape) for term in terms]
        ridges = [term.ridge for term in terms]
        fit = fit_softmax(levels, sizes, rows[occupied], ridges, start, self.least_gain, INTERCEPT_RIDGE)
        odds = _odds(terms, np.split(np.exp(fit.effects), np.cumsum([1, *sizes])[:-1]), shape)
        if possible is not None:
            odds = odds * np.moveaxis(possible, -1, 0)
        return Estimate(np.moveaxis(odds / odds.sum(axis=0), 0, -1), -fit.penalty, fit.effects)


def _odds(terms: Sequence[Term], factors: Sequence[np.ndarray], shape: Sequence[int]) -> np.ndarray:
    """The product of the intercept's and the terms' factors, with the child's axis first.

    It is built from the last parent to the first, so only the last few products have the table's full size.
    """
    grid: Sequence[np.ndarray] = np.indices(shape, sparse=True)
    spread = [(term.axes, each.T[:, term.levels(grid, shape)]) for term, each in zip(terms, factors[1:], strict=True)]
    spread.sort(key=lambda each: (-each[0][0], len(each[0]), -each[0][-1]))
    odds = factors[0].reshape(-1, *[1] * len(shape))
    for _, of_parent in groupby(spread, key=lambda each: each[0][0]):
        odds = odds * reduce(np.multiply, (factor for _, factor in of_parent))
    return odds
