"""What exact inference on a graph would cost."""

import numpy as np

from modeling.inference.compiling import inlined, kernel


def clique_cells(sizes: np.ndarray, arcs: np.ndarray) -> float:
    """The cells of all the cliques that a row without findings needs, eliminating the smallest clique first.

    `sizes` has each variable's number of states, and `arcs` is indexed [parent, child].
    """
    count = len(sizes)
    links, neighbours = np.zeros((count, count), bool), np.empty((count, count), np.uint32)
    places = np.flatnonzero(arcs)
    return _eliminate(sizes, places, links, neighbours, np.zeros(count, np.int64), np.empty(count))


@kernel
def _eliminate(
    sizes: np.ndarray,
    arcs: np.ndarray,
    links: np.ndarray,
    neighbours: np.ndarray,
    degrees: np.ndarray,
    cells: np.ndarray,
) -> float:
    """`arcs` are places in the flat matrix. Each variable's row of `neighbours` is filled up to its degree."""
    count = len(sizes)
    for arc in arcs:
        neighbours[arc % count, degrees[arc % count]] = arc // count
        degrees[arc % count] += 1
        links[arc % count, arc // count] = True
    for child in range(count):
        cells[child] = degrees[child]  # For now, how many of its neighbours are parents.
    for child in range(count):
        parents = neighbours[child, : np.int64(cells[child])]
        for parent in parents:
            _link(parent, child, links, neighbours, degrees)
            for other in parents:
                _link(parent, other, links, neighbours, degrees)
    for variable in range(count):
        cells[variable] = _cells(variable, sizes, neighbours, degrees)

    total = 0.0
    for _ in range(count):
        smallest, least = 0, np.inf
        for variable in range(count):
            if cells[variable] < least:
                smallest, least = variable, cells[variable]
        if least == np.inf:
            return least
        total, cells[smallest] = total + least, np.inf
        clique = neighbours[smallest, : degrees[smallest]]
        for member in clique:
            degrees[member] -= 1
            for place in range(degrees[member]):
                if neighbours[member, place] == smallest:
                    neighbours[member, place] = neighbours[member, degrees[member]]
            for other in clique:
                _link(member, other, links, neighbours, degrees)
            cells[member] = _cells(member, sizes, neighbours, degrees)
    return total


@inlined
def _link(variable: int, other: int, links: np.ndarray, neighbours: np.ndarray, degrees: np.ndarray) -> None:
    if variable != other and not links[variable, other]:
        links[variable, other] = True
        neighbours[variable, degrees[variable]] = other
        degrees[variable] += 1


@inlined
def _cells(variable: int, sizes: np.ndarray, neighbours: np.ndarray, degrees: np.ndarray) -> float:
    cells = float(sizes[variable])
    for other in neighbours[variable, : degrees[variable]]:
        cells *= sizes[other]
    return cells
