"""The training rows that stand behind an answer."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from modeling.bundles import Bundle, Model, Variable
from modeling.network.evidence import likelihood

# Keeps the design invertible, so that a finding which no row has comes out as worth no rows.
RIDGE = 1e-6


class Cases:
    def __init__(self, bundle: Bundle, model: Model) -> None:
        self._bundle, self._model = bundle, model
        self._codes: dict[str, np.ndarray] = {}

    def __len__(self) -> int:
        return len(self.codes(next(iter(self._codes or self._model.variables))))

    def codes(self, name: str) -> np.ndarray:
        """Each row's state, by its position; -1 where it is unknown."""
        if name not in self._codes:
            self._codes[name] = self._encode(name)
        return self._codes[name]

    def counts(self, name: str, rows: np.ndarray | None = None) -> np.ndarray:
        codes = self.codes(name) if rows is None else self.codes(name)[rows]
        return np.bincount(codes[codes >= 0], minlength=len(self._model.variables[name].states))

    def matching(self, conditions: Mapping[str, Any]) -> np.ndarray:
        """Which rows are known to meet every condition. Soft evidence that rules out no state excludes no row."""
        rows = np.ones(len(self), bool)
        for name, finding in conditions.items():
            allowed = self._weights(name, finding) > 0
            rows &= np.append(allowed, allowed.all())[self.codes(name)]
        return rows

    def effective_rows(self, target: str, conditions: Mapping[str, Any], beliefs: Mapping[str, np.ndarray]) -> float:
        """How many rows the answer is worth, given that the model adds up the findings' effects.

        This is the inverse leverage of the question in a regression on its findings. With one finding it is the number
        of matching rows. With several it is held down by the rarest, but not by the rarity of their combination.
        """
        informative = self.codes(target) >= 0
        columns, point = [np.ones(informative.sum())], [1.0]
        for name, finding in conditions.items():
            weights, codes = self._weights(name, finding), self.codes(name)[informative]
            columns += [np.append(weights, 0)[codes], codes < 0]
            point += [float(weights @ beliefs[name]), 0.0]
        # Not a matrix product: waking the BLAS threads takes longer than this whole sum.
        information = np.einsum("ir,jr->ij", columns, columns)
        return float(1 / (point @ np.linalg.solve(information + RIDGE * np.eye(len(point)), point)))

    def _weights(self, name: str, finding: Any) -> np.ndarray:
        weights = likelihood(name, self._model.variables[name].states, finding)
        return weights / weights.max()

    def _encode(self, name: str) -> np.ndarray:
        variable = self._model.variables[name]
        if self._bundle.folder and (codes := _stored_codes(self._bundle.folder, name, variable)) is not None:
            return codes
        rows = self._bundle.tables["training"]
        return variable.encode(name, rows[name]).cat.codes.to_numpy() if name in rows else np.full(len(rows), -1)


def _stored_codes(folder: Path, name: str, variable: Variable) -> np.ndarray | None:
    """A plain column's codes straight from its file, since importing pandas would double the time of a query."""
    from pyarrow import parquet, types

    with parquet.ParquetFile(folder / "training.parquet") as file:
        if name not in file.schema_arrow.names:
            return None
        column = file.read([name], use_threads=False)[name]
    values = column.to_pylist()
    if variable.edges is None:
        codes = {value: variable.states.index(variable.state(name, value)) for value in set(values) - {None}}
        return np.array([codes.get(value, -1) for value in values], np.int16)
    if types.is_floating(column.type) or types.is_integer(column.type):
        numbers = np.array(values, float)
        return np.where(np.isnan(numbers), -1, np.searchsorted(variable.edges, numbers, side="right"))
    return None
