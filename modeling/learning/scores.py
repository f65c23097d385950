"""How well parents explain a child. A family score takes the counts, with the parents' axes and then the child's."""

from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from math import log, prod

import numpy as np

from modeling.inference.layout import MAX_AXES
from modeling.learning.cases import Cases
from modeling.learning.climbing import Toggles, one_by_one
from modeling.learning.estimators import Softmax
from modeling.network.graph import Arc, parents_from_arcs

FamilyScore = Callable[[np.ndarray], float]


def bic(counts: np.ndarray) -> float:
    """For a counted table."""
    totals = counts.sum(axis=-1)
    cells, rows = counts[counts > 0], totals[totals > 0]
    log_likelihood = (cells * np.log(cells)).sum() - (rows * np.log(rows)).sum()
    return log_likelihood - parameter_price(rows.sum()) * (counts.size - totals.size)


def softmax_bic(counts: np.ndarray) -> float:
    """For a softmax table, whose parameters add up over the parents where a counted table's multiply."""
    *sizes, states = counts.shape
    table = Softmax()("", [""] * len(sizes), counts).table
    return (counts * np.log(table)).sum() - parameter_price(counts.sum()) * (1 + sum(sizes) - len(sizes)) * (states - 1)


def parameter_price(cases: float) -> float:
    return 0.5 * log(max(cases, 1))


class Scorer:
    """Scores named families on cases, for the search."""

    def __init__(self, cases: Cases, sizes: Mapping[str, int], score: FamilyScore, max_cells: int) -> None:
        self.cases = Cases(np.asfortranarray(cases.codes), cases.weights)
        self.sizes, self.score, self.max_cells = sizes, score, max_cells
        self.positions = {name: position for position, name in enumerate(sizes)}

    def toggles(self, child: int, parents: list[int], others: np.ndarray) -> tuple[float, np.ndarray]:
        return self._one_by_one(child, parents, others)

    @cached_property
    def _one_by_one(self) -> Toggles:
        return one_by_one(list(self.sizes), self)

    def __call__(self, child: str, parents: tuple[str, ...]) -> float:
        return self.score(self.counts(child, parents)) if self.fits(child, parents) else -np.inf

    def fits(self, child: str, parents: tuple[str, ...]) -> bool:
        cells = prod(self.sizes[name] for name in (*parents, child))
        return not parents or (cells <= self.max_cells and len(parents) < MAX_AXES)

    def counts(self, child: str, parents: tuple[str, ...]) -> np.ndarray:
        family = (*parents, child)
        return self.cases.count([self.positions[name] for name in family], [self.sizes[name] for name in family])

    def gains(self, counts: np.ndarray) -> list[float]:
        """What each parent adds. Both sides are scored on the same rows: those that have the whole family."""
        score = self.score(counts)
        return [float(score - self.score(counts.sum(axis=axis))) for axis in range(counts.ndim - 1)]

    def appraise(self, arcs: Collection[Arc]) -> tuple[float, dict[Arc, float]]:
        """A graph's score, and each arc's gain."""
        total = 0.0
        gains: dict[Arc, float] = {}
        for child, parents in parents_from_arcs(self.sizes, arcs).items():
            counts = self.counts(child, tuple(parents))
            total += float(self.score(counts))
            gains |= {(parent, child): gain for parent, gain in zip(parents, self.gains(counts), strict=True)}
        return total, gains
