"""Directed graphs, given as each variable's parents."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from heapq import heappop, heappush
from math import prod

from modeling.errors import ModelError
from modeling.network.labels import unknown_variable

Arc = tuple[str, str]


def parents_from_arcs(variables: Collection[str], arcs: Iterable[Arc]) -> dict[str, list[str]]:
    """Parents come in the order of `variables`, so that the order of the arcs does not matter."""
    positions = {name: position for position, name in enumerate(variables)}
    parents: dict[str, set[str]] = {name: set() for name in variables}
    for parent, child in arcs:
        for name in (parent, child):
            if name not in positions:
                raise unknown_variable(name, variables)
        parents[child].add(parent)
    return {name: sorted(others, key=positions.__getitem__) for name, others in parents.items()}


def parents_first(parents: Mapping[str, Sequence[str]]) -> list[str]:
    try:
        return list(TopologicalSorter(parents).static_order())
    except CycleError as error:
        raise ModelError(f"The arcs form a cycle: {' -> '.join(error.args[1])}. Remove or reverse one.") from None


def clique_cells(sizes: Mapping[str, int], parents: Mapping[str, Sequence[str]]) -> int:
    """The cells of all the cliques that a row without findings needs, eliminating the smallest clique first."""
    cliques = {name: {name} for name in sizes}
    for child, others in parents.items():
        for member in (child, *others):
            cliques[member].update(others, [child])
    cells = {name: prod(sizes[member] for member in clique) for name, clique in cliques.items()}
    places = {name: place for place, name in enumerate(sizes)}
    queue = sorted((count, places[name], name) for name, count in cells.items())
    total = 0
    while cells:
        count, _, name = heappop(queue)
        if cells.get(name) != count:  # outdated by a later entry
            continue
        total += cells.pop(name)
        for neighbour in cliques[name] - {name}:
            joining = cliques[name] - cliques[neighbour]
            cliques[neighbour] |= joining
            cliques[neighbour].remove(name)
            cells[neighbour] = cells[neighbour] // sizes[name] * prod(map(sizes.__getitem__, joining))
            heappush(queue, (cells[neighbour], places[neighbour], neighbour))
    return total
