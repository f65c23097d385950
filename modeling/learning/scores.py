"""How well parents explain a child. A family score takes the counts, with the parents' axes and then the child's."""

from collections.abc import Callable, Collection, Mapping
from math import log, prod

import numpy as np

from modeling.inference.compiling import inlined, kernel
from modeling.inference.layout import MAX_AXES
from modeling.learning.cases import Cases
from modeling.learning.estimators import Softmax
from modeling.network.graph import Arc, parents_from_arcs

FamilyScore = Callable[[np.ndarray], float]


def bic(counts: np.ndarray) -> float:
    """For a counted table."""
    totals = counts.sum(axis=-1)
    cells, rows = counts[counts > 0], totals[totals > 0]
    log_likelihood = (cells * np.log(cells)).sum() - (rows * np.log(rows)).sum()
    return log_likelihood - _price(rows.sum()) * (counts.size - totals.size)


def softmax_bic(counts: np.ndarray) -> float:
    """For a softmax table, whose parameters add up over the parents where a counted table's multiply."""
    *sizes, states = counts.shape
    table = Softmax()("", [""] * len(sizes), counts).table
    return (counts * np.log(table)).sum() - _price(counts.sum()) * (1 + sum(sizes) - len(sizes)) * (states - 1)


def _price(cases: float) -> float:
    """Of one parameter."""
    return 0.5 * log(max(cases, 1))


class Scorer:
    """Scores named families on cases, for the search."""

    def __init__(self, cases: Cases, sizes: Mapping[str, int], score: FamilyScore, max_cells: int) -> None:
        self.cases = Cases(np.asfortranarray(cases.codes), cases.weights)
        self.sizes, self.score, self.max_cells = sizes, score, max_cells
        self.positions = {name: position for position, name in enumerate(sizes)}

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


class BicScorer(Scorer):
    """BIC on complete cases, which scores every possible new parent in one pass over the rows.

    States are renumbered so that each variable's commonest is 0. Only the other cells are visited, and only in rows
    whose family is not all zeros; the rest follows by subtraction.
    """

    def __init__(self, cases: Cases, sizes: Mapping[str, int], max_cells: int) -> None:
        self.shape = np.array(list(sizes.values()))
        self.starts = np.cumsum([0, *self.shape])
        codes, margins = np.array(cases.codes, order="F"), []
        for column, size in zip(codes.T, self.shape, strict=True):
            margin = np.bincount(column, cases.weights, size)
            order = np.argsort(-margin, kind="stable")
            column[:] = np.argsort(order).take(column)
            margins.append(margin[order])
        super().__init__(Cases(codes, cases.weights), sizes, bic, max_cells)
        self.margins = np.concatenate(margins)
        self.columns = np.ascontiguousarray(codes.T)
        by_row = np.ascontiguousarray(codes)
        slots = by_row.astype(np.uint32) + self.starts[:-1].astype(np.uint32)
        places = np.flatnonzero(by_row > 0)
        self.uncommon = slots.take(places)
        self.row_ends = places.searchsorted(np.arange(len(codes) + 1) * len(sizes)).astype(np.uint64)
        self.price = _price(cases.weights.sum())

    def toggles(self, child: str, parents: tuple[str, ...]) -> tuple[float, np.ndarray]:
        scores = np.zeros(len(self.shape))
        if not self.fits(child, parents):
            return -np.inf, scores
        family = np.array([self.positions[name] for name in (*parents, child)])
        shape = self.shape[family].tolist()
        cells, states = prod(shape), shape[-1]
        counts = np.zeros((cells + 1, len(self.margins) + 1))
        rows = (self.columns, self.uncommon, self.row_ends, self.cases.weights)
        _count(*rows, self.shape, family, np.zeros(len(self.cases.weights), np.uint32), counts)
        _likelihoods(counts, self.margins, self.starts, states, scores)

        scores -= self.price * (cells - cells // states) * self.shape
        scores[cells * self.shape > self.max_cells] = -np.inf
        totals = counts[:-1, -1].reshape(shape)
        for axis, parent in enumerate(family[:-1]):
            scores[parent] = bic(totals.sum(axis=axis))
        return bic(totals), scores


@kernel
def _count(
    columns: np.ndarray,
    uncommon: np.ndarray,
    row_ends: np.ndarray,
    weights: np.ndarray,
    shape: np.ndarray,
    family: np.ndarray,
    cells: np.ndarray,
    counts: np.ndarray,
) -> None:
    """`counts[family's cell, any variable's state]`, with each cell's total in the last column."""
    for member in family:
        size, column = shape[member], columns[member]
        for row in range(len(cells)):
            cells[row] = cells[row] * size + column[row]
    for row in range(len(cells)):
        if cells[row]:
            tally, weight = counts[cells[row]], weights[row]
            tally[-1] += weight
            for place in range(row_ends[row], row_ends[row + 1]):
                tally[uncommon[place]] += weight


@kernel
def _likelihoods(counts: np.ndarray, margins: np.ndarray, starts: np.ndarray, states: int, results: np.ndarray) -> None:
    """Fill in what `_count` skipped, and add up each candidate's log-likelihood. The last row is for sums."""
    cells, sums = len(counts) - 1, counts[-1]
    for slot in range(len(margins)):
        counts[0, slot] = margins[slot]
    for slot in range(starts[1]):
        counts[0, -1] += margins[slot]
    for cell in range(1, cells):
        for slot in range(counts.shape[1]):
            counts[0, slot] -= counts[cell, slot]
    for cell in range(cells):
        tally = counts[cell]
        if tally[-1] > 0:
            for variable in range(len(results)):
                commonest = tally[-1]
                for slot in range(starts[variable] + 1, starts[variable + 1]):
                    commonest -= tally[slot]
                tally[starts[variable]] = commonest
            for slot in range(len(sums)):
                sums[slot] += tally[slot]
            _add_entropies(tally, starts, 1.0, results)
        if (cell + 1) % states == 0 and sums[-1] > 0:
            _add_entropies(sums, starts, -1.0, results)
            for slot in range(len(sums)):
                sums[slot] = 0.0


@inlined
def _add_entropies(tally: np.ndarray, starts: np.ndarray, sign: float, results: np.ndarray) -> None:
    for variable in range(len(results)):
        for slot in range(starts[variable], starts[variable + 1]):
            if tally[slot] > 0:
                results[variable] += sign * tally[slot] * np.log(tally[slot])
