"""What a network is, apart from what can be asked of it. Files are read into this and written from it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from modeling.inference.layout import split
from modeling.network.checking import checked_parents, checked_states, checked_table
from modeling.network.graph import parents_first
from modeling.network.labels import unknown_variable


class Definition:
    """States, parents and tables that have been checked."""

    def __init__(
        self, states: Mapping[str, Iterable[Any]], parents: Mapping[str, Iterable[str]], tables: Mapping[str, Any]
    ) -> None:
        self.states = checked_states(states)
        self.parents = checked_parents(self.states, parents)
        self.variables = list(self.states)
        self.arcs = [(parent, child) for child, others in self.parents.items() for parent in others]
        self.parents_first = parents_first(self.parents)
        self._positions = {name: position for position, name in enumerate(self.variables)}
        for name in tables:
            self.position(name)
        checked = [checked_table(self.states, name, self.parents[name], tables.get(name)) for name in self.variables]
        self._keep(np.concatenate([table.ravel() for table in checked]), [table.shape for table in checked])

    def _keep(self, flat_tables: np.ndarray, shapes: Sequence[tuple[int, ...]]) -> None:
        self.flat_tables, self.has_zeros = flat_tables, not flat_tables.all()
        frozen = flat_tables.view()
        frozen.flags.writeable = False
        self.tables = dict(zip(self.variables, split(frozen, shapes), strict=True))

    def position(self, name: str) -> int:
        try:
            return self._positions[name]
        except (KeyError, TypeError):
            raise unknown_variable(name, self.variables) from None
