"""How much the data speaks for a family of arcs, when the child's table is an additive softmax of its parents."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from modeling.network.graph import Arc

RIDGES = np.array([0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0])
BASE_RIDGE = 1.0


class _Term(NamedTuple):
    """One parent, on the rows that have the child."""

    codes: np.ndarray
    centring: np.ndarray
    slope: np.ndarray
    ridge: float
    evidence: float


class SoftmaxEvidence:
    """The log marginal likelihood of a softmax table, less that of a table without parents.

    It is Laplace's approximation around the table without parents, which needs two-way counts and no fitting.
    A family is judged on the rows that have its child, and a parent's gap stands for that parent's average state.
    Each arc has a ridge of its own, so a weak parent is shrunk hard without blunting a strong one.

    The approximation fails beside a parent that nearly settles its child. Such parents are named in `bases`, and
    the others are then judged by what they add to the table of those.
    """

    def __init__(
        self, states: pd.DataFrame, weights: np.ndarray, bases: Mapping[str, Sequence[str]] | None = None
    ) -> None:
        self._bases = bases or {}
        self._codes = {name: states[name].cat.codes.to_numpy(np.intp) for name in states}
        self._sizes = {name: len(states[name].cat.categories) for name in states}
        self._weights = weights
        self._children: dict[str, _Child] = {}
        self._scores: dict[tuple[str, ...], float] = {(name,): 0.0 for name in states}
        self._ridges: dict[tuple[str, ...], dict[Arc, float]] = {}

    def __call__(self, child: str, parents: Sequence[str]) -> float:
        family = (child, *parents)
        if family not in self._scores:
            scored = self._child(child)
            self._scores[family] = scored.evidence(parents, [scored.term(parent).ridge for parent in parents])
        return self._scores[family]

    def ridges(self, child: str, parents: Sequence[str]) -> dict[Arc, float]:
        """For each arc, the ridge that has most evidence beside the other arcs."""
        family = (child, *parents)
        if family not in self._ridges:
            self._ridges[family] = self._best_ridges(child, parents)
        return self._ridges[family]

    def _best_ridges(self, child: str, parents: Sequence[str]) -> dict[Arc, float]:
        scored = self._child(child)
        ridges = [scored.term(parent).ridge for parent in parents]
        for at in range(len(parents)) if len(parents) > 1 else ():
            trials = [scored.evidence(parents, [*ridges[:at], ridge, *ridges[at + 1 :]]) for ridge in RIDGES]
            ridges[at] = float(RIDGES[np.argmax(np.round(trials, 6))])
        base = self._bases.get(child, ())
        return {
            (each, child): BASE_RIDGE if each in base else ridge for each, ridge in zip(parents, ridges, strict=True)
        }

    def _child(self, name: str) -> "_Child":
        if name not in self._children:
            self._children[name] = _Child(name, self._bases.get(name, ()), self._codes, self._sizes, self._weights)
        return self._children[name]


class _Child:
    def __init__(
        self, name: str, base: Sequence[str], codes: dict[str, np.ndarray], sizes: dict[str, int], weights: np.ndarray
    ) -> None:
        self._rows = np.flatnonzero((codes[name] >= 0) & (weights > 0))
        self._codes, self._sizes, self._weights = codes, sizes, weights[self._rows]
        self._own = codes[name][self._rows] + 1  # Code 0 is a gap, so that one count serves all rows.
        # A stratum is a combination of the base's states, and has the child's shares that are to be improved on.
        self._strata, strata = np.zeros(len(self._rows), np.intp), 1
        for parent in base:
            self._strata = self._strata * (sizes[parent] + 1) + codes[parent][self._rows] + 1
            strata *= sizes[parent] + 1
        counts = _count(self._strata, strata - 1, self._own, sizes[name], self._weights)[:, 1:]
        self._shares = counts / counts.sum(axis=1, keepdims=True).clip(1e-9)
        joint = counts / (counts.sum() or 1)
        # Along these axes the states' log-odds are independent, so the evidence is a sum over them.
        variances, self._axes = np.linalg.eigh(np.diag(joint.sum(axis=0)) - joint.T @ self._shares)
        # A row tells the more, the more its stratum leaves open.
        spread = (self._shares * (1 - self._shares)).sum(axis=1) / max(variances.sum(), 1e-9)
        self._telling = self._weights * (np.round(spread * 1024) / 1024)[self._strata] if base else self._weights
        self._variances = np.maximum(variances, 0)
        self._terms: dict[str, _Term] = {}
        self._blocks: dict[tuple[str, str], np.ndarray] = {}

    def term(self, parent: str) -> _Term:
        if parent not in self._terms:
            codes, size = self._codes[parent][self._rows] + 1, self._sizes[parent]
            counts = _count(codes, size, self._own, len(self._axes), self._weights)[1:, 1:]
            counts = counts - _count(codes, size, self._strata, len(self._shares) - 1, self._weights)[1:] @ self._shares
            totals = np.bincount(codes, self._telling, size + 1)[1:]
            centring = np.eye(size) - totals[:, None] / (totals.sum() or 1)
            gram, slope = centring * totals, centring @ counts @ self._axes
            trials = _laplace(gram, slope, self._variances, RIDGES[:, None, None])
            self._terms[parent] = _Term(
                codes, centring, slope, float(RIDGES[np.argmax(trials.round(6))]), float(trials.max())
            )
            self._blocks[parent, parent] = gram
        return self._terms[parent]

    def evidence(self, parents: Sequence[str], ridges: Sequence[float]) -> float:
        if len(parents) == 1 and ridges[0] == self.term(parents[0]).ridge:
            return self.term(parents[0]).evidence
        slope = np.concatenate([self.term(parent).slope for parent in parents])
        gram = np.concatenate([np.concatenate([self._block(a, b) for b in parents], axis=1) for a in parents])
        scale = np.repeat(np.array(ridges) ** -0.5, [self._sizes[parent] for parent in parents])[:, None]
        return float(_laplace(gram * scale * scale.T, slope * scale, self._variances, 1.0))

    def _block(self, first: str, second: str) -> np.ndarray:
        if (first, second) not in self._blocks:
            a, b = self._terms[first], self._terms[second]
            counts = _count(a.codes, len(a.centring), b.codes, len(b.centring), self._telling)[1:, 1:]
            block = self._blocks[first, second] = a.centring @ counts @ b.centring.T
            self._blocks[second, first] = block.T
        return self._blocks[first, second]


def _count(first: np.ndarray, rows: int, second: np.ndarray, columns: int, weights: np.ndarray) -> np.ndarray:
    cells = first * (columns + 1) + second
    return np.bincount(cells, weights, (rows + 1) * (columns + 1)).reshape(rows + 1, columns + 1)


def _laplace(gram: np.ndarray, slope: np.ndarray, variances: np.ndarray, ridge: float | np.ndarray) -> np.ndarray:
    spreads, axes = np.linalg.eigh(gram)
    curvature = np.maximum(spreads, 0)[:, None] * variances
    return 0.5 * ((axes.T @ slope) ** 2 / (curvature + ridge) - np.log1p(curvature / ridge)).sum(axis=(-2, -1))
