"""Greedy search over acyclic graphs, for any score that is a sum over families.

Variables go by their positions, and a graph is a matrix indexed [parent, child].
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Literal

import numpy as np

from modeling.errors import ModelError
from modeling.inference.compiling import inlined, kernel
from modeling.network.graph import Arc, parents_first, parents_from_arcs

# The score of a child with these parents; minus infinity rules the family out.
Score = Callable[[str, tuple[str, ...]], float]
# The same for a child, its parents and some others: the family's score, and its score with each of the others in turn
# added or, if it is a parent, removed. Many families are quicker to score together.
Toggles = Callable[[int, list[int], np.ndarray], tuple[float, np.ndarray]]
Method = Literal["greedy", "thorough", "thick_thinning"]

_TIE = 1e-6  # Gains this close are equal, and the order of the variables decides: rounding must not.
_MOST_ANCESTORS = 5  # Turning the arcs among more of them costs much and seldom helps.


def one_by_one(variables: Sequence[str], score: Score) -> Toggles:
    known: dict[tuple[int, ...], float] = {}

    def scored(child: int, parents: Collection[int]) -> float:
        if (family := (child, *sorted(parents))) not in known:
            known[family] = score(variables[child], tuple(variables[parent] for parent in family[1:]))
        return known[family]

    def toggles(child: int, parents: list[int], others: np.ndarray) -> tuple[float, np.ndarray]:
        return scored(child, parents), np.array([scored(child, {*parents} ^ {other}) for other in others.tolist()])

    return toggles


def arc_matrix(variables: Sequence[str], arcs: Collection[Arc]) -> np.ndarray:
    positions = {name: position for position, name in enumerate(variables)}
    matrix = np.zeros((len(variables), len(variables)), bool)
    for child, parents in parents_from_arcs(positions, arcs).items() if arcs else ():
        for parent in parents:
            matrix[positions[parent], positions[child]] = True
    return matrix


def climb(
    variables: Sequence[str],
    toggles: Toggles,
    allowed: Collection[Arc] | None = None,
    required: Collection[Arc] = (),
    start: Collection[Arc] = (),
    *,
    log_prior: Mapping[Arc, float] | None = None,
    feasible: Callable[[np.ndarray], bool] | None = None,
    method: Method = "greedy",
) -> list[Arc]:
    """The arcs of a graph that no single change improves. Required arcs need not be among the allowed.

    "greedy" adds, removes or reverses the best arc each time. "thorough" then tries to escape that optimum by turning
    several arcs at once. "thick_thinning" only adds, and then only removes.
    `feasible` sees the graph after a move that is about to be made, and may veto it.
    """
    parents_first(parents_from_arcs(variables, [*required, *start]))
    search = _Search(variables, toggles, allowed, required, log_prior or {}, feasible)
    search.set_graph(arc_matrix(variables, [*required, *start]))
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
    return [(variables[parent], variables[child]) for child, parent in np.argwhere(search.arcs.T).tolist()]


class _Search:
    def __init__(
        self,
        variables: Sequence[str],
        toggles: Toggles,
        allowed: Collection[Arc] | None,
        required: Collection[Arc],
        log_prior: Mapping[Arc, float],
        feasible: Callable[[np.ndarray], bool] | None,
    ) -> None:
        count = len(variables)
        self.toggles, self.feasible, self.required = toggles, feasible, arc_matrix(variables, required)
        self.open = ~np.eye(count, dtype=bool) & ~self.required
        if allowed is not None:
            self.open &= arc_matrix(variables, allowed)
        self.candidates = [column.nonzero()[0] for column in self.open.T]
        self.prior = arc_matrix(variables, log_prior).astype(float)
        positions = {name: position for position, name in enumerate(variables)}
        for (parent, child), weight in log_prior.items():
            if not -np.inf < weight < np.inf:
                raise ModelError(
                    f"The log prior of {parent} -> {child} is {weight}. Require or forbid the arc instead."
                )
            self.prior[positions[parent], positions[child]] = weight
        self.arcs = np.ones((count, count), bool)  # Unlike any real graph in every column.
        self.scores = np.zeros(count)
        self.gains = np.zeros((count, count))  # From adding the arc if it is absent, or removing it if present.
        self.known: dict[tuple[int, bytes, bool], tuple[float, np.ndarray]] = {}
        # Moves that were not feasible. A graph that only gains arcs makes no room for them.
        self.vetoed = np.zeros((2, count, count), bool)
        self.moves, self.move_gains = np.empty(self.vetoed.size, int), np.empty(self.vetoed.size)
        self.reaches = np.empty((count, count // 64 + 1), np.int64)  # A bit for each variable that a path leads to.

    def set_graph(self, arcs: np.ndarray) -> None:
        if self.feasible and (self.arcs & ~arcs).any():
            self.vetoed[:] = False
        changed, self.arcs = (arcs != self.arcs).any(axis=0), arcs.copy()
        for child in changed.nonzero()[0].tolist():
            self._rescore(child)

    def ascend(self, add: bool = True, remove: bool = True) -> None:
        while move := self._make_best_move(add, remove):
            reverse, parent, child = move
            if self.feasible and not self.arcs[parent, child]:
                self.vetoed[:] = False
            self._rescore(child)
            if reverse:
                self._rescore(parent)

    def escape(self) -> None:
        """Turn the arcs around a variable and climb again; where that helps, retry the variables that it touched."""
        waiting = dict.fromkeys(range(len(self.arcs)))
        while waiting:
            variable = next(iter(waiting))
            del waiting[variable]
            for turned in self._turns(variable):
                before, best = self.arcs.copy(), self.scores.sum()
                if not self._trim(turned) or (self.feasible and not self.feasible(turned)):
                    continue
                self.set_graph(turned)
                self.ascend()
                if (score := self.scores.sum()) > best + _TIE:
                    changed = self.arcs != before
                    waiting |= dict.fromkeys((changed | changed.T).any(axis=0).nonzero()[0].tolist())
                elif score < best - _TIE:
                    self.set_graph(before)

    def _turns(self, variable: int) -> Iterator[np.ndarray]:
        """The graph with the variable as a root; as a leaf; with its ancestry reversed. None of these has a cycle."""
        for kind in ("root", "leaf", "ancestry"):
            chosen = np.zeros_like(self.arcs)
            if kind == "root":
                chosen[:, variable] = self.arcs[:, variable]
            elif kind == "leaf":
                chosen[variable] = self.arcs[variable]
            else:
                _find_reach(np.flatnonzero(self.arcs), self.reaches)
                ancestors = (self.reaches[:, variable // 64] >> variable % 64 & 1).nonzero()[0]
                if len(ancestors) <= _MOST_ANCESTORS:
                    members = [variable, *ancestors]
                    chosen[:, members] = self.arcs[:, members]
            if (turned := chosen.T & self.open).any() and not (chosen & self.required).any():
                yield self.arcs & ~chosen | turned

    def _trim(self, arcs: np.ndarray) -> bool:
        """Drop the parents that grown families do better without. False if one is ruled out.

        A climb would do so too, but would first weigh every further parent for each large family on the way.
        """
        for child in np.flatnonzero((arcs & ~self.arcs).any(axis=0)).tolist():
            while True:
                score, gains = self._column(child, arcs[:, child], add=False)
                if score == -np.inf:
                    return False
                if (best := gains.max()) <= _TIE:
                    break
                arcs[(gains >= max(best - _TIE, _TIE)).argmax(), child] = False
        return True

    def _make_best_move(self, add: bool, remove: bool) -> tuple[int, int, int] | None:
        """Whether the move reverses its arc, and the arc. None if no feasible move gains."""
        arcs, size = self.arcs, len(self.arcs)
        places, scratch = arcs.ravel().nonzero()[0], (self.reaches, self.moves, self.move_gains)
        count = _gaining_moves(arcs, places, self.gains, add, remove, self.vetoed, *scratch)
        while (choice := _take_first_best(self.move_gains, count)) >= 0:
            reverse, arc = divmod(self.moves.item(choice), size**2)
            parent, child = divmod(arc, size)
            was_present = arcs[parent, child]
            arcs[parent, child], arcs[child, parent] = not was_present, reverse
            if self.feasible is None or self.feasible(arcs):
                return reverse, parent, child
            arcs[parent, child], arcs[child, parent] = was_present, False
            self.vetoed[reverse, parent, child] = True
        return None

    def _rescore(self, child: int) -> None:
        self.scores[child], self.gains[:, child] = self._column(child, self.arcs[:, child], add=True)

    def _column(self, child: int, is_parent: np.ndarray, add: bool) -> tuple[float, np.ndarray]:
        """The family's score, and what removing each arc into it would gain, or perhaps adding one."""
        key = (child, is_parent.tobytes(), add)
        if key not in self.known:
            others = self.candidates[child]
            others = others if add else others[is_parent[others]]
            own, toggled = self.toggles(child, is_parent.nonzero()[0].tolist(), others)
            gains = np.empty(len(is_parent))
            self.known[key] = _with_prior(own, toggled, others, is_parent, self.prior, child, gains), gains
        return self.known[key]


@kernel
def _with_prior(
    own: float,
    toggled: np.ndarray,
    others: np.ndarray,
    is_parent: np.ndarray,
    prior: np.ndarray,
    child: int,
    gains: np.ndarray,
) -> float:
    """Fill `gains`, and return the family's score."""
    score = own
    for parent in range(len(gains)):
        gains[parent] = -np.inf
        score += is_parent[parent] * prior[parent, child]
    for place in range(len(others) if own > -np.inf else 0):
        other = others[place]
        gains[other] = toggled[place] - own + (-1 if is_parent[other] else 1) * prior[other, child]
    return score


@kernel
def _find_reach(places: np.ndarray, reaches: np.ndarray) -> None:
    """`places` are the arcs' in the flat matrix."""
    for source in range(len(reaches)):
        for word in range(reaches.shape[1]):
            reaches[source, word] = 0
    for place in places:
        parent, child = divmod(place, len(reaches))
        reaches[parent, child >> 6] |= 1 << (child & 63)
    grown = True
    while grown:
        grown = False
        for place in places:
            parent, child = divmod(place, len(reaches))
            for word in range(reaches.shape[1]):
                grown |= reaches[child, word] & ~reaches[parent, word] != 0
                reaches[parent, word] |= reaches[child, word]


@inlined
def _leads(reaches: np.ndarray, source: int, target: int) -> bool:
    return reaches[source, target >> 6] >> (target & 63) & 1 == 1


@kernel
def _gaining_moves(
    arcs: np.ndarray,
    places: np.ndarray,
    gains: np.ndarray,
    add: bool,
    remove: bool,
    vetoed: np.ndarray,
    reaches: np.ndarray,
    moves: np.ndarray,
    move_gains: np.ndarray,
) -> int:
    """List the moves that gain and make no cycle, by their flat places in `vetoed`. Returns their number."""
    _find_reach(places, reaches)
    size, count = len(arcs), 0
    for parent in range(size):
        for child in range(size):
            if gains[parent, child] > _TIE and not vetoed[0, parent, child]:
                moves[count], move_gains[count] = parent * size + child, gains[parent, child]
                count += remove if arcs[parent, child] else add and not _leads(reaches, child, parent)
    for place in places:
        parent, child = divmod(place, size)
        if add and remove and gains[parent, child] + gains[child, parent] > _TIE:
            legal = not vetoed[1, parent, child]
            for other in range(size):
                legal &= not (arcs[parent, other] and _leads(reaches, other, child))
            moves[count], move_gains[count] = size**2 + place, gains[parent, child] + gains[child, parent]
            count += legal
    return count


@kernel
def _take_first_best(gains: np.ndarray, count: int) -> int:
    """Strike out the first gain that is as large as any, and return its place; -1 if none is left."""
    best = _TIE
    for place in range(count):
        best = max(best, gains[place])
    for place in range(count):
        if gains[place] > _TIE and gains[place] >= best - _TIE:
            gains[place] = -np.inf
            return place
    return -1
