"""Greedy search over acyclic graphs, for any score that is a sum over families.

Variables go by their positions, and a graph is a matrix indexed [parent, child].
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from modeling.errors import ModelError
from modeling.inference.compiling import inlined, kernel
from modeling.network.graph import Arc, parents_first, parents_from_arcs
from modeling.network.labels import unknown_variable

# The score of a child with these parents; minus infinity rules the family out.
Score = Callable[[str, tuple[str, ...]], float]
# The same for a child, its parents and some others: the family's score, and its score with each of the others in turn
# added or, if it is a parent, removed. Many families are quicker to score together.
Toggles = Callable[[int, list[int], np.ndarray], tuple[float, np.ndarray]]
Parents = frozenset[int]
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
    matrix = np.zeros((len(variables), len(variables)), bool)
    matrix.flat[_flat_places(variables, arcs)] = True
    return matrix


def _flat_places(variables: Sequence[str], arcs: Collection[Arc]) -> list[int]:
    positions = {name: position for position, name in enumerate(variables)}
    try:
        return [positions[parent] * len(variables) + positions[child] for parent, child in arcs]
    except KeyError as error:
        raise unknown_variable(error.args[0], variables) from None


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
    if arcs := [*required, *start]:
        parents_first(parents_from_arcs(variables, arcs))
    for (source, target), weight in (log_prior or {}).items():
        if not -np.inf < weight < np.inf:
            raise ModelError(f"The log prior of {source} -> {target} is {weight}. Require or forbid the arc instead.")
    search = _Search(variables, toggles, allowed, required, log_prior or {}, feasible)
    for child, is_parent in enumerate(arc_matrix(variables, arcs).T):
        search.set_parents(child, frozenset(is_parent.nonzero()[0].tolist()))
        if search.scores[child] == -np.inf:
            raise ModelError(f"The arcs that {variables[child]} must start with make its table too large. Remove some.")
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


class _Family(NamedTuple):
    score: float
    is_parent: np.ndarray
    gains: np.ndarray  # From removing each arc into the child, and perhaps from adding one.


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
        self.prior = np.zeros((count, count))
        self.prior.flat[_flat_places(variables, log_prior)] = list(log_prior.values())
        self.parents, self.scores = [Parents()] * count, [0.0] * count
        self.arcs = np.zeros((count, count), bool)
        self.gains = np.zeros((count, count))  # From adding the arc if it is absent, or removing it if present.
        self.known: dict[tuple[int, Parents, bool], _Family] = {}
        # Moves that were not feasible. A graph that only gains arcs makes no room for them.
        self.vetoed = np.zeros((2, count, count), bool)
        self.reaches = np.empty((count, count // 64 + 1), np.int64)  # A bit for each variable that a path leads to.

    def set_parents(self, child: int, parents: Parents) -> None:
        if self.feasible and not self.parents[child] <= parents:
            self.vetoed[:] = False
        self.parents[child] = parents
        self.scores[child], self.arcs[:, child], self.gains[:, child] = self._family(child, parents, add=True)

    def ascend(self, add: bool = True, remove: bool = True) -> None:
        size = len(self.arcs)
        while (move := _best_move(self.arcs, self._places(), self.gains, add, remove, self.vetoed, self.reaches)) >= 0:
            reverse, parent, child = move // size**2, move // size % size, move % size
            change = {child: self.parents[child] ^ {parent}}
            if reverse:
                change[parent] = self.parents[parent] | {child}
            if not self._make(change):
                self.vetoed[reverse, parent, child] = True

    def escape(self) -> None:
        """Turn the arcs around a variable and climb again; where that helps, retry the variables that it touched."""
        waiting = dict.fromkeys(range(len(self.arcs)))
        fruitless: set[frozenset[tuple[int, Parents]]] = set()  # For the present graph. Many turns come up twice.
        while waiting:
            variable = next(iter(waiting))
            del waiting[variable]
            for turned in self._turns(variable):
                if (turn := frozenset(turned.items())) in fruitless:
                    continue
                fruitless.add(turn)
                before, best = list(self.parents), sum(self.scores)
                if not (self._trim(turned) and self._make(turned)):
                    continue
                self.ascend()
                changed = [child for child, parents in enumerate(before) if parents != self.parents[child]]
                if (score := sum(self.scores)) < best - _TIE:
                    for child in changed:
                        self.set_parents(child, before[child])
                elif changed:
                    fruitless.clear()
                if score > best + _TIE:
                    touched = set(changed).union(*(before[child] ^ self.parents[child] for child in changed))
                    waiting |= dict.fromkeys(sorted(touched))

    def _turns(self, variable: int) -> Iterator[dict[int, Parents]]:
        """New parents that make the variable a root; a leaf; or reverse its ancestry. None of these makes a cycle."""
        for kind in ("root", "leaf", "ancestry"):
            if kind == "leaf":
                arcs = [(variable, child) for child in self.arcs[variable].nonzero()[0].tolist()]
            else:
                children = [variable] if kind == "root" else self._with_ancestors(variable)
                arcs = [(parent, child) for child in children for parent in self.parents[child]]
            if any(self.open[child, parent] for parent, child in arcs) and not any(self.required[arc] for arc in arcs):
                turned = {member: self.parents[member] for arc in arcs for member in arc}
                for parent, child in arcs:
                    turned[child] -= {parent}
                    if self.open[child, parent]:
                        turned[parent] |= {child}
                yield turned

    def _with_ancestors(self, variable: int) -> list[int]:
        """Nothing, if they are too many."""
        members = [variable]
        for member in members:
            members += self.parents[member].difference(members)
            if len(members) > _MOST_ANCESTORS + 1:
                return []
        return members

    def _trim(self, change: dict[int, Parents]) -> bool:
        """Drop the parents that grown families do better without. False if one is ruled out.

        A climb would do so too, but would first weigh every further parent for each large family on the way.
        """
        for child in [child for child, parents in change.items() if not parents <= self.parents[child]]:
            while True:
                score, _, gains = self._family(child, change[child], add=False)
                if score == -np.inf:
                    return False
                if (best := gains[gains.argmax()]) <= _TIE:
                    break
                change[child] -= {int((gains >= max(best - _TIE, _TIE)).argmax())}
        return True

    def _make(self, change: dict[int, Parents]) -> bool:
        """Give some children new parents, if that is feasible."""
        if self.feasible:
            arcs = self.arcs.copy()
            for child, parents in change.items():
                arcs[:, child] = False
                arcs[list(parents), child] = True
            if not self.feasible(arcs):
                return False
        for child, parents in change.items():
            self.set_parents(child, parents)
        return True

    def _places(self) -> np.ndarray:
        return self.arcs.ravel().nonzero()[0]

    def _family(self, child: int, parents: Parents, add: bool) -> _Family:
        if (child, parents, add) not in self.known:
            is_parent, gains, listed = np.zeros(len(self.arcs), bool), np.empty(len(self.arcs)), sorted(parents)
            for parent in listed:
                is_parent[parent] = True
            others = self.candidates[child]
            others = others if add else others[is_parent[others]]
            score = _with_prior(*self.toggles(child, listed, others), others, is_parent, self.prior, child, gains)
            self.known[child, parents, add] = _Family(score, is_parent, gains)
        return self.known[child, parents, add]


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


@inlined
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
def _best_move(
    arcs: np.ndarray,
    places: np.ndarray,
    gains: np.ndarray,
    add: bool,
    remove: bool,
    vetoed: np.ndarray,
    reaches: np.ndarray,
) -> int:
    """The first move that makes no cycle and gains as much as any, by its flat place in `vetoed`; -1 if none gains."""
    _find_reach(places, reaches)
    size, bar = len(arcs), _TIE
    for is_settled in (False, True):  # The first round raises the bar to the best gain.
        for parent in range(size):
            for child in range(size):
                if not gains[parent, child] > bar or vetoed[0, parent, child]:
                    continue
                if remove if arcs[parent, child] else add and not _leads(reaches, child, parent):
                    if is_settled:
                        return parent * size + child
                    bar = gains[parent, child]
        for place in places:
            parent, child = divmod(place, size)
            if add and remove and gains[parent, child] + gains[child, parent] > bar:
                legal = not vetoed[1, parent, child]
                for other in range(size):
                    legal &= not (arcs[parent, other] and _leads(reaches, other, child))
                if legal:
                    if is_settled:
                        return size**2 + place
                    bar = gains[parent, child] + gains[child, parent]
        if bar == _TIE:
            break
        bar = max(bar - _TIE, _TIE)
    return -1
