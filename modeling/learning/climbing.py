"""Greedy search over acyclic graphs, for any score that is a sum over families."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Literal

import numpy as np

from modeling.errors import ModelError
from modeling.inference.compiling import kernel
from modeling.network.graph import Arc, parents_first, parents_from_arcs

# The score of a child with these parents; minus infinity rules the family out. A score that also has a method
# `toggles(child, parents)`, giving that and the score with each variable in turn added or removed, is asked that.
Score = Callable[[str, tuple[str, ...]], float]
Method = Literal["greedy", "thorough", "thick_thinning"]

_TIE = 1e-6  # Gains this close are equal, and the order of the variables decides: rounding must not.


def climb(
    variables: Sequence[str],
    score: Score,
    allowed: Collection[Arc] | None = None,
    required: Collection[Arc] = (),
    start: Collection[Arc] = (),
    *,
    log_prior: Mapping[Arc, float] | None = None,
    feasible: Callable[[dict[str, tuple[str, ...]]], bool] | None = None,
    method: Method = "greedy",
) -> list[Arc]:
    """The arcs of a graph that no single change improves. Required arcs need not be among the allowed.

    "greedy" adds, removes or reverses the best arc each time. "thorough" then tries to escape that optimum by making
    each variable a root or a leaf. "thick_thinning" only adds, and then only removes.
    `feasible` sees each variable's parents after a move that is about to be made, and may veto it.
    """
    search = _Search(variables, score, allowed, required, log_prior or {}, feasible)
    search.set_graph(search.matrix([*required, *start]))
    parents_first(search.families(search.arcs))
    if search.scores.min() == -np.inf:
        child = variables[int(search.scores.argmin())]
        raise ModelError(f"The arcs that {child} must start with make its table too large. Remove some.")
    if method == "thick_thinning":
        search.ascend(remove=False)
        search.ascend(add=False)
    elif method == "greedy":
        search.ascend()
    elif method == "thorough":
        search.ascend()
        search.escape()
    else:
        raise ModelError(f"There is no search {method!r}. Choose greedy, thorough or thick_thinning.")
    return [(parent, child) for child, parents in search.families(search.arcs).items() for parent in parents]


class _Search:
    """Matrices are indexed [parent, child]."""

    def __init__(
        self,
        variables: Sequence[str],
        score: Score,
        allowed: Collection[Arc] | None,
        required: Collection[Arc],
        log_prior: Mapping[Arc, float],
        feasible: Callable[[dict[str, tuple[str, ...]]], bool] | None,
    ) -> None:
        self.variables, self.score, self.feasible = list(variables), score, feasible
        self.positions = {name: position for position, name in enumerate(variables)}
        self.itself = np.eye(len(variables), dtype=bool)
        self.required = self.matrix(required)
        self.open = ~self.itself & ~self.required & (True if allowed is None else self.matrix(allowed))
        self.prior = self.matrix(log_prior).astype(float)
        for (parent, child), weight in log_prior.items():
            if not np.isfinite(weight):
                raise ModelError(
                    f"The log prior of {parent} -> {child} is {weight}. Require or forbid the arc instead."
                )
            self.prior[self.positions[parent], self.positions[child]] = weight
        self.arcs = np.ones_like(self.itself)  # Unlike any real graph in every column.
        self.scores = np.zeros(len(variables))
        self.gains = np.zeros(self.arcs.shape)  # From adding the arc if it is absent, or removing it if present.
        # Moves that were not feasible. A graph that only gains arcs makes no room for them.
        self.vetoed: list[tuple[int, int, int]] = []
        self.known_scores: dict[tuple[str, tuple[str, ...]], float] = {}
        self.known_columns: dict[tuple[int, bytes], tuple[float, np.ndarray]] = {}

    def matrix(self, arcs: Collection[Arc]) -> np.ndarray:
        matrix = np.zeros_like(self.itself)
        for child, parents in parents_from_arcs(self.variables, arcs).items():
            matrix[[self.positions[parent] for parent in parents], self.positions[child]] = True
        return matrix

    def families(self, arcs: np.ndarray) -> dict[str, tuple[str, ...]]:
        return {child: self._names(column) for child, column in zip(self.variables, arcs.T, strict=True)}

    def set_graph(self, arcs: np.ndarray) -> None:
        if self.vetoed and (self.arcs & ~arcs).any():
            self.vetoed = []
        for child in (arcs != self.arcs).any(axis=0).nonzero()[0].tolist():
            key = (child, arcs[:, child].tobytes())
            if key not in self.known_columns:
                self.known_columns[key] = self._column(child, arcs[:, child])
            self.scores[child], self.gains[:, child] = self.known_columns[key]
        self.arcs = arcs

    def ascend(self, add: bool = True, remove: bool = True) -> None:
        while (better := self._best_neighbour(add, remove)) is not None:
            self.set_graph(better)

    def escape(self) -> None:
        """Turn all of a variable's arcs one way and climb again; where that helps, retry the variables it touched."""
        waiting = dict.fromkeys(range(len(self.variables)))
        while waiting:
            variable = next(iter(waiting))
            del waiting[variable]
            for as_root in (True, False):
                before, best = self.arcs, self.scores.sum()
                turned = self._turned(variable, as_root)
                if turned is None:
                    continue
                self.set_graph(turned)
                if self.scores.min() > -np.inf:
                    self.ascend()
                if self.scores.sum() > best + _TIE:
                    changed = self.arcs != before
                    waiting |= dict.fromkeys((changed | changed.T).any(axis=0).nonzero()[0].tolist())
                elif self.scores.sum() < best - _TIE:
                    self.set_graph(before)

    def _turned(self, variable: int, as_root: bool) -> np.ndarray | None:
        """Neither a root nor a leaf can be on a cycle."""
        turned = self.arcs.copy()
        arcs, required, may = (matrix if as_root else matrix.T for matrix in (turned, self.required, self.open))
        if required[:, variable].any() or not (arcs[:, variable] & may[variable]).any():
            return None
        arcs[variable] |= arcs[:, variable] & may[variable]
        arcs[:, variable] = False
        return turned if self.feasible is None or self.feasible(self.families(turned)) else None

    def _best_neighbour(self, add: bool, remove: bool) -> np.ndarray | None:
        moves = np.empty((2, *self.arcs.shape))
        _legal_moves(self.arcs, self.gains, add, remove, self.arcs.copy(), moves)
        for move in self.vetoed:
            moves[move] = -np.inf
        while (best := moves.max()) > _TIE:
            choice = (moves >= max(best - _TIE, _TIE)).argmax()
            reverse, parent, child = np.unravel_index(choice, moves.shape)
            after = self.arcs.copy()
            after[parent, child] = not after[parent, child]
            after[child, parent] = reverse
            if self.feasible is None or self.feasible(self.families(after)):
                return after
            moves[reverse, parent, child] = -np.inf
            self.vetoed.append((int(reverse), int(parent), int(child)))
        return None

    def _column(self, child: int, parents: np.ndarray) -> tuple[float, np.ndarray]:
        """The family's score, and what toggling each arc into it would gain."""
        name, prior = self.variables[child], self.prior[:, child]
        if hasattr(self.score, "toggles"):
            own, toggled = self.score.toggles(name, self._names(parents))
        else:
            own, toggled = self._score(name, parents), np.full(len(parents), -np.inf)
            for other in self.open[:, child].nonzero()[0] if own > -np.inf else ():
                toggled[other] = self._score(name, parents ^ self.itself[other])
        if own == -np.inf:
            return own, np.full(len(parents), -np.inf)
        gains = np.where(self.open[:, child], toggled, -np.inf)
        return own + prior[parents].sum(), gains - own + np.where(parents, -prior, prior)

    def _score(self, child: str, parents: np.ndarray) -> float:
        family = (child, self._names(parents))
        if family not in self.known_scores:
            self.known_scores[family] = self.score(*family)
        return self.known_scores[family]

    def _names(self, chosen: np.ndarray) -> tuple[str, ...]:
        return tuple(self.variables[position] for position in chosen.nonzero()[0].tolist())


@kernel
def _legal_moves(
    arcs: np.ndarray, gains: np.ndarray, add: bool, remove: bool, reaches: np.ndarray, moves: np.ndarray
) -> None:
    """The gain of toggling (0) and of reversing (1) each arc, where that makes no cycle. `reaches` starts as `arcs`."""
    size = len(arcs)
    for middle in range(size):
        for source in range(size):
            if reaches[source, middle]:
                for target in range(size):
                    reaches[source, target] |= reaches[middle, target]
    for parent in range(size):
        for child in range(size):
            legal = remove if arcs[parent, child] else add and not reaches[child, parent]
            moves[0, parent, child] = gains[parent, child] if legal else -np.inf
            legal = add and remove and arcs[parent, child]
            for other in range(size if legal else 0):
                legal &= not (arcs[parent, other] and reaches[other, child])
            moves[1, parent, child] = gains[parent, child] + gains[child, parent] if legal else -np.inf
