"""Laplace's approximation for one child, for many candidate parents at a time.

All variables' states are numbered in one run: those of variable `v` from `starts[v]` up to `starts[v + 1]`.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from modeling.inference.compiling import inlined, kernel

RIDGES = np.array([0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0])


class Rows:
    def __init__(self, states: pd.DataFrame, weights: np.ndarray) -> None:
        self.weights = np.array(weights, float)
        self.sizes = np.array([len(states[name].cat.categories) for name in states])
        self.starts, self.most_states = np.cumsum([0, *self.sizes]), int(self.sizes.max())
        self.codes = [(states[name].array.codes.astype(np.int32) + 1).view(np.uint32) for name in states]  # 0: a gap
        self.states = np.empty((len(states), len(self.sizes)), np.uint32)
        for variable, codes in enumerate(self.codes):
            # A gap is counted as a last state, which nothing reads.
            self.states[:, variable] = np.where(codes > 0, self.starts[variable] + codes - 1, self.starts[-1])


class Child:
    """What the rows that have the child say of its parents. Counts are made when they are first needed."""

    def __init__(self, rows: Rows, child: int, base: Sequence[int]) -> None:
        self._rows, self._cells, size = rows, rows.codes[child], rows.sizes[child]
        # A stratum is a combination of the base's states, and has the child's shares that are to be improved on.
        cells = size + 1
        for parent in base:
            self._cells = self._cells + np.uint32(cells) * rows.codes[parent]
            cells *= rows.sizes[parent] + 1
        counts = np.bincount(self._cells, rows.weights, cells).reshape(-1, size + 1)[:, 1:]
        shares = counts / counts.sum(axis=1, keepdims=True).clip(1e-9)
        joint = counts / (counts.sum() or 1)
        # Along these axes the states' log-odds are independent, so the evidence is a sum over them.
        variances, axes = np.linalg.eigh(np.diag(joint.sum(axis=0)) - joint.T @ shares)
        self._variances = np.maximum(variances, 0)
        # A row tells the more, the more its stratum leaves open.
        spread = (shares * (1 - shares)).sum(axis=1) / max(variances.sum(), 1e-9)
        telling, residuals = np.zeros((len(shares), size + 1)), np.zeros((len(shares), size + 1, size))
        telling[:, 1:] = np.round(spread[:, None] * 1024) / 1024 if base else 1
        residuals[:, 1:] = (np.eye(size) - shares[:, None]) @ axes
        self._telling, self._residuals = telling.ravel(), residuals.reshape(cells, size)

        variables, states = len(rows.sizes), rows.starts[-1]
        self._totals, self._slopes = np.zeros(states), np.zeros((size, states))
        self._ridges, self._alone = np.zeros((2, variables))
        self._counted: set[int] = set()
        self._grams: dict[int, tuple[np.ndarray, set[int]]] = {}

    def ridges(self, parents: Sequence[int]) -> np.ndarray:
        """By variable: for these parents at least, the ridge that gives it most evidence as the only one."""
        if not self._counted.issuperset(parents):
            new, rows = np.array([parent for parent in parents if parent not in self._counted]), self._rows
            self._counted.update(parents)
            counts, sums = np.zeros((len(self._telling), rows.starts[-1] + 1)), (self._totals, self._slopes)
            _count(self._cells, self._cells, np.ones(len(counts)), rows.weights, rows.states, new, counts)
            _sum_up(counts, self._telling, self._residuals, rows.starts, new, *sums)
            _judge_alone(*sums, self._variances, rows.starts, new, RIDGES, self._ridges, self._alone)
        return self._ridges

    def evidence(
        self, parents: Sequence[int], candidates: Sequence[int], ridges: np.ndarray | None = None
    ) -> np.ndarray:
        """Of the parents with each candidate in turn. `ridges` has one for each variable."""
        members = [*parents, *candidates]
        own_ridges = self.ridges(members)
        if not parents:
            return self._alone[members]
        gram = np.concatenate([self._gram(parent, members[at + 1 :]) for at, parent in enumerate(parents)])
        evidence, size = np.zeros(len(candidates)), len(gram) + self._rows.most_states
        terms = self._totals, self._slopes, self._variances, self._rows.starts, np.array(members)
        ridges = own_ridges if ridges is None else ridges
        _judge(gram, *terms, ridges, np.empty(size, np.uint32), np.empty((size + 1, size)), evidence)
        return evidence

    def _gram(self, parent: int, others: Sequence[int]) -> np.ndarray:
        """The centred counts of the parent's states by those of the others."""
        rows = self._rows
        if parent not in self._grams:
            self._grams[parent] = np.zeros((rows.sizes[parent] + 1, rows.starts[-1] + 1)), set()
        gram, counted = self._grams[parent]
        if not counted.issuperset(others):
            new = np.array([other for other in others if other not in counted])
            counted.update(others)
            _count(rows.codes[parent], self._cells, self._telling, rows.weights, rows.states, new, gram)
            _centre_gram(gram[1:], self._totals, rows.starts, parent, new)
        return gram[1:]


@kernel
def _count(
    firsts: np.ndarray,
    cells: np.ndarray,
    factors: np.ndarray,
    weights: np.ndarray,
    states: np.ndarray,
    variables: np.ndarray,
    counts: np.ndarray,
) -> None:
    for row in range(len(weights)):
        weight, tally, own = weights[row] * factors[cells[row]], counts[firsts[row]], states[row]
        if weight > 0:
            for variable in variables:
                tally[own[np.uint64(variable)]] += weight


@kernel
def _sum_up(
    counts: np.ndarray,
    telling: np.ndarray,
    residuals: np.ndarray,
    starts: np.ndarray,
    variables: np.ndarray,
    totals: np.ndarray,
    slopes: np.ndarray,
) -> None:
    """Each state's weight, and the log-likelihood's slope along each axis for an effect of that state."""
    for variable in variables:
        start, stop = starts[variable], starts[variable + 1]
        for cell in range(len(counts)):
            for state in range(start, stop):
                if counts[cell, state] > 0:
                    totals[state] += counts[cell, state] * telling[cell]
                    for axis in range(len(slopes)):
                        slopes[axis, state] += counts[cell, state] * residuals[cell, axis]
        for axis in range(len(slopes)):
            _centre(slopes[axis, start:stop], totals[start:stop])


@kernel
def _centre_gram(gram: np.ndarray, totals: np.ndarray, starts: np.ndarray, parent: int, others: np.ndarray) -> None:
    for other in others:
        start, stop = starts[other], starts[other + 1]
        for row in range(len(gram)):
            _centre(gram[row, start:stop], totals[start:stop])
        for state in range(start, stop):
            _centre(gram[:, state], totals[starts[parent] : starts[parent + 1]])


@inlined
def _centre(values: np.ndarray, totals: np.ndarray) -> None:
    """Take their sum out of the values, in proportion to the totals. A gap thus stands for the average state."""
    mean = _sum(values) / (_sum(totals) or 1.0)
    for state in range(len(values)):
        values[state] -= mean * totals[state]


@inlined
def _sum(values: np.ndarray) -> float:
    total = 0.0
    for value in values:
        total += value
    return total


@kernel
def _judge_alone(
    totals: np.ndarray,
    slopes: np.ndarray,
    variances: np.ndarray,
    starts: np.ndarray,
    variables: np.ndarray,
    choices: np.ndarray,
    ridges: np.ndarray,
    evidence: np.ndarray,
) -> None:
    """One parent's curvature is a diagonal less an outer product, so Sherman and Morrison's formula inverts it."""
    for variable in variables:
        start, stop = starts[variable], starts[variable + 1]
        total = _sum(totals[start:stop])
        ridges[variable], evidence[variable] = choices[0], -np.inf if total > 0 else 0.0
        for ridge in choices[: len(choices) if total > 0 else 0]:
            twice = 0.0
            for axis, variance in enumerate(variances):
                cross, rest, determinant = 0.0, 0.0, 1.0
                for state in range(start, stop):
                    slope, inverse = slopes[axis, state], 1 / (variance * totals[state] + ridge)
                    twice += slope * slope * inverse
                    cross += totals[state] * slope * inverse
                    rest += ridge * totals[state] * inverse
                    determinant /= ridge * inverse
                    if determinant > 1e100:
                        twice, determinant = twice - np.log(determinant), 1.0
                twice += variance * cross * cross / rest - np.log(determinant * rest / total)
            if twice / 2 > evidence[variable] + 1e-6:
                ridges[variable], evidence[variable] = ridge, twice / 2


@kernel
def _judge(
    gram: np.ndarray,
    totals: np.ndarray,
    slopes: np.ndarray,
    variances: np.ndarray,
    starts: np.ndarray,
    members: np.ndarray,
    ridges: np.ndarray,
    states: np.ndarray,
    lower: np.ndarray,
    evidence: np.ndarray,
) -> None:
    """By Cholesky's factor of the curvature, built row by row, so that the parents' rows serve every candidate."""
    parents, solved = len(members) - len(evidence), lower[-1]
    for axis, variance in enumerate(variances):
        shared, row = 0.0, 0
        for place, member in enumerate(members):
            start, stop, ridge = starts[member], starts[member + 1], ridges[member]
            first = row = min(row, len(gram))
            total, gain = _sum(totals[start:stop]) or 1.0, 0.0
            for state in range(start, stop):
                states[row] = state
                for column in range(row):
                    overlap = gram[column, state] if column < first else -totals[state] * totals[states[column]] / total
                    lower[row, column] = (variance * overlap - _dot(lower[row], lower[column], column)) / lower[
                        column, column
                    ]
                pivot = variance * totals[state] * (1 - totals[state] / total) - _dot(lower[row], lower[row], row)
                pivot = max(pivot, 0.0) + ridge  # Rounding must not take it below the ridge.
                lower[row, row] = np.sqrt(pivot)
                solved[row] = (slopes[axis, state] - _dot(lower[row], solved, row)) / lower[row, row]
                gain += 0.5 * (solved[row] ** 2 - np.log(pivot / ridge))
                row += 1
            if place < parents:
                shared += gain
            else:
                evidence[place - parents] += shared + gain


@inlined
def _dot(first: np.ndarray, second: np.ndarray, length: int) -> float:
    total = 0.0
    for place in range(length):
        total += first[place] * second[place]
    return total
