"""How much the data speaks for a family of arcs, when the child's table is an additive softmax of its parents."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from modeling.network.graph import Arc
from modeling.tsets.laplace import RIDGES, Child, Rows

BASE_RIDGE = 1.0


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
        self._bases, self._rows, self._names = bases or {}, Rows(states, weights), list(states)
        self._positions = {name: position for position, name in enumerate(states)}
        self._children: dict[int, Child] = {}
        self._scores: dict[tuple[int, ...], float] = {(position,): 0.0 for position in self._positions.values()}
        self._ridges: dict[tuple[str, ...], dict[Arc, float]] = {}

    def __call__(self, child: str, parents: Sequence[str]) -> float:
        return self.of_family(self._positions[child], [self._positions[parent] for parent in parents])

    def of_family(self, child: int, parents: Sequence[int]) -> float:
        """By the variables' positions among the columns."""
        family = (child, *parents)
        if family not in self._scores:
            self._scores[family] = self.with_each(child, parents[:-1], parents[-1:]).item()
        return self._scores[family]

    def with_each(self, child: int, parents: Sequence[int], candidates: Sequence[int]) -> np.ndarray:
        """Of the family with each candidate in turn as a further parent."""
        return self._child(child).evidence(parents, candidates)

    def ridges(self, child: str, parents: Sequence[str]) -> dict[Arc, float]:
        """For each arc, the ridge that has most evidence beside the other arcs."""
        family = (child, *parents)
        if family not in self._ridges:
            self._ridges[family] = self._best_ridges(child, parents)
        return self._ridges[family]

    def _best_ridges(self, child: str, parents: Sequence[str]) -> dict[Arc, float]:
        scored = self._child(self._positions[child])
        members = [self._positions[parent] for parent in parents]
        ridges = scored.ridges(members).copy()
        for at in members if len(parents) > 1 else ():
            trials = []
            for ridge in RIDGES:
                ridges[at] = ridge
                trials.append(scored.evidence(members[:-1], members[-1:], ridges).item())
            ridges[at] = RIDGES[np.argmax(np.round(trials, 6))]
        base = self._bases.get(child, ())
        chosen = zip(parents, ridges[members].tolist(), strict=True)
        return {(parent, child): BASE_RIDGE if parent in base else ridge for parent, ridge in chosen}

    def _child(self, position: int) -> Child:
        if position not in self._children:
            base = [self._positions[name] for name in self._bases.get(self._names[position], ())]
            self._children[position] = Child(self._rows, position, base)
        return self._children[position]
