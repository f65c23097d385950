"""Softmax tables, with interactions between parents where an outcome is concerned."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import prod

import numpy as np

from modeling.learning.estimators import Estimate
from modeling.learning.softmax import fit_softmax
from modeling.network.graph import Arc

# Chosen on the accidents up to 2020.
WITH_OUTCOME_RIDGE = 20.0
INTO_OUTCOME_RIDGE = 40.0
LEAST_GAIN = 0.01


@dataclass(frozen=True)
class PairedSoftmax:
    """Each parent's state adds an effect to the log-odds. So does, under a stiffer ridge, each pair of parents that
    includes an outcome or belongs to one: a fire is not equally grave in port and on the open sea."""

    ridges: Mapping[Arc, float]
    outcomes: Collection[str]
    least_gain: float = LEAST_GAIN
    """A fit ends when a sweep gains less log-likelihood than this."""
    possible: Mapping[str, np.ndarray] = field(default_factory=dict)
    """For some tables, a mask of the cells that can happen, which broadcasts to the table's shape."""

    def __call__(self, name: str, parents: Sequence[str], counts: np.ndarray, previous: Estimate | None) -> Estimate:
        terms, shape, states = self._terms(name, parents), counts.shape[:-1], counts.shape[-1]
        possible = self.possible.get(name)
        if possible is not None:  # Where only one state can happen, its counts say nothing of any effect.
            counts = counts * (possible.sum(axis=-1, keepdims=True) > 1)
        rows = counts.reshape(-1, states)
        occupied = np.flatnonzero(rows.any(axis=1))
        places = np.unravel_index(occupied, shape) if shape else ()
        levels = [
            np.ravel_multi_index([places[axis] for axis in term], [shape[axis] for axis in term]) for term in terms
        ]
        sizes = [prod(shape[axis] for axis in term) for term in terms]
        start = previous.memory if previous else None
        fit = fit_softmax(levels, sizes, rows[occupied], list(terms.values()), start, self.least_gain)
        odds, *factors = np.split(np.exp(fit.effects), np.cumsum([1, *sizes])[:-1])
        odds = odds[0]
        for term, factor in zip(terms, factors, strict=True):
            odds = odds * factor.reshape([*(size if axis in term else 1 for axis, size in enumerate(shape)), states])
        if possible is not None:
            odds = odds * possible
        return Estimate(odds / odds.sum(axis=-1, keepdims=True), -fit.penalty, fit.effects)

    def _terms(self, name: str, parents: Sequence[str]) -> dict[tuple[int, ...], float]:
        """The parents' axes in each term, and its ridge."""
        terms: dict[tuple[int, ...], float] = {
            (axis,): self.ridges[parent, name] for axis, parent in enumerate(parents)
        }
        for pair in combinations(range(len(parents)), 2):
            if any(parents[axis] in self.outcomes for axis in pair):
                terms[pair] = WITH_OUTCOME_RIDGE
            elif name in self.outcomes:
                terms[pair] = INTO_OUTCOME_RIDGE
        return terms
