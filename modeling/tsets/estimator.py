"""Softmax tables, with interactions between parents where an outcome is concerned."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import prod
from typing import Any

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
LEAST_GAIN = 0.01

# A term's level for each combination of the parents' states, in a shape that broadcasts to them, and its ridge.
Term = tuple[np.ndarray, float]


@dataclass(frozen=True)
class PairedSoftmax:
    """Each parent's state adds an effect to the log-odds. So does, under a stiffer ridge, each pair of parents that
    includes an outcome or belongs to one: a fire is not equally grave in port and on the open sea.

    Whether a value is recorded has effects of its own. They are often strong, and under one ridge with those of the
    values they would leave these too free.
    """

    ridges: Mapping[Arc, float]
    outcomes: Collection[str]
    least_gain: float = LEAST_GAIN
    """A fit ends when a sweep gains less log-likelihood than this."""
    possible: Mapping[str, np.ndarray] = field(default_factory=dict)
    """For some tables, a mask of the cells that can happen, which broadcasts to the table's shape."""
    with_gaps: Collection[str] = ()
    """The variables whose last state is `unrecorded`."""

    _last: dict[str, tuple[np.ndarray, Estimate]] = field(default_factory=dict)

    def __call__(self, name: str, parents: Sequence[str], counts: np.ndarray, previous: Estimate | None) -> Estimate:
        """Most families have no gap for EM to fill, so their counts come again unchanged."""
        if name not in self._last or not np.array_equal(self._last[name][0], counts):
            starts = self._last[name][1].memory if name in self._last else (None, None)
            self._last[name] = counts.copy(), self._estimate(name, parents, counts, starts)
        return self._last[name][1]

    def _estimate(self, name: str, parents: Sequence[str], counts: np.ndarray, starts: Sequence[Any]) -> Estimate:
        axes: Sequence[np.ndarray] = np.indices(counts.shape[:-1], sparse=True)
        ridges = [self.ridges[parent, name] for parent in parents]
        further = self._further_terms(name, parents, axes)
        terms = [*zip(axes, ridges, strict=True), *further]
        if name not in self.with_gaps:
            whole = self._fit(counts, terms, starts[0], self.possible.get(name))
            return whole._replace(memory=[whole.memory])
        values = self._fit(counts[..., :-1], terms, starts[0])
        either = np.stack([counts[..., :-1] @ np.ones(counts.shape[-1] - 1), counts[..., -1]], axis=-1)
        recording = self._fit(either, [*((axis, RECORDING_RIDGE) for axis in axes), *further], starts[1])
        table = np.concatenate([values.table * recording.table[..., :1], recording.table[..., 1:]], axis=-1)
        return Estimate(table, values.log_prior + recording.log_prior, [values.memory, recording.memory])

    def _further_terms(self, name: str, parents: Sequence[str], axes: Sequence[np.ndarray]) -> list[Term]:
        named = list(zip(parents, axes, strict=True))
        terms = [((axis == axis.size - 1).astype(int), GAP_RIDGE) for parent, axis in named if parent in self.with_gaps]
        for (first, rows), (second, columns) in combinations(named, 2):
            if first in self.outcomes or second in self.outcomes:
                terms.append((rows * columns.size + columns, WITH_OUTCOME_RIDGE))
            elif name in self.outcomes:
                terms.append((rows * columns.size + columns, INTO_OUTCOME_RIDGE))
        return terms

    def _fit(
        self, counts: np.ndarray, terms: Sequence[Term], start: np.ndarray | None, possible: np.ndarray | None = None
    ) -> Estimate:
        shape, states = counts.shape[:-1], counts.shape[-1]
        if possible is not None:  # Where only one state can happen, its counts say nothing of any effect.
            counts = counts * (possible.sum(axis=-1, keepdims=True) > 1)
        rows = counts.reshape(prod(shape), states)
        occupied = np.flatnonzero(rows @ np.ones(states))
        places = np.unravel_index(occupied, shape) if shape else ()
        levels = [np.broadcast_to(term, shape)[places] for term, _ in terms]
        sizes = [int(term.max()) + 1 for term, _ in terms]
        ridges = [ridge for _, ridge in terms]
        fit = fit_softmax(levels, sizes, rows[occupied], ridges, start, self.least_gain, INTERCEPT_RIDGE)
        odds, *factors = np.split(np.exp(fit.effects), np.cumsum([1, *sizes])[:-1])
        odds = odds[0]
        # In this order the product reaches the table's full size only with the last parent.
        for (term, _), factor in sorted(zip(terms, factors, strict=True), key=lambda each: each[0][0].shape[::-1]):
            odds = odds * factor[term]
        if possible is not None:
            odds = odds * possible
        return Estimate(odds / (odds @ np.ones(states))[..., None], -fit.penalty, fit.effects)
