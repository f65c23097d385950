"""Directed graphs, given as each variable's parents."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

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
