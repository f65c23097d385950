"""What a network is, apart from what can be asked of it. Files are read into this and written from it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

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
        self._keep([checked_table(self.states, name, self.parents[name], tables.get(name)) for name in self.variables])

    def _keep(self, tables: Sequence[np.ndarray]) -> None:
        self.flat_tables = np.concatenate([table.ravel() for table in tables])
        frozen, start = self.flat_tables.view(), 0
        frozen.flags.writeable = False
        self.tables: dict[str, np.ndarray] = {}
        for name, table in zip(self.variables, tables, strict=True):
            self.tables[name] = frozen[start : start + table.size].reshape(table.shape)
            start += table.size

    def position(self, name: str) -> int:
        try:
            return self._positions[name]
        except (KeyError, TypeError):
            raise unknown_variable(name, self.variables) from None
