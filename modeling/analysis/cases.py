"""The training rows that stand behind an answer."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from modeling.bundles import Bundle, Model
from modeling.network.evidence import likelihood

# Keeps the design invertible, so that a finding which no row has comes out as worth no rows.
RIDGE = 1e-6
# In rows: about the ridge on a pair's own effect in an outcome's table, over the variance of one row.
PAIR_RIDGE = 100
SHIPS = "training_ships"


class Cases:
    def __init__(self, bundle: Bundle, model: Model, table: str = "training") -> None:
        self._bundle, self._model, self.table = bundle, model, table
        self._codes: dict[str, np.ndarray] = {}

    def __len__(self) -> int:
        return len(self.codes(next(iter(self._codes or self._model.variables))))

    @property
    def unit(self) -> str:
        return "ship" if self.table == SHIPS else self._bundle.documents.get("study", {}).get("unit", "row")

    def about(self, names: Iterable[str]) -> "Cases":
        """These rows, or a row for each ship involved if one of the variables is about a ship."""
        counts_ships = SHIPS in self._bundle.tables and any(self._model.variables[name].of_ship for name in names)
        return self._ships if counts_ships and self.table != SHIPS else self

    def codes(self, name: str) -> np.ndarray:
        """Each row's state, by its position; -1 where it is unknown."""
        if name not in self._codes:
            self._codes[name] = self._encode(name)
        return self._codes[name]

    def counts(self, name: str, rows: np.ndarray | None = None) -> np.ndarray:
        codes = self.codes(name) if rows is None else self.codes(name)[rows]
        return np.bincount(codes[codes >= 0], minlength=len(self._model.variables[name].recorded))

    def joint_counts(self, name: str, target: str, rows: np.ndarray, weighted: bool = False) -> np.ndarray:
        """The rows with each state of `name` and each of `target`, or with `weighted` the cases that they stand for."""
        shape = [len(self._model.variables[each].recorded) for each in (name, target)]
        rows = rows & (self.codes(name) >= 0) & (self.codes(target) >= 0)
        cells = self.codes(name)[rows].astype(int) * shape[1] + self.codes(target)[rows]
        weights = self._row_weights[rows] if weighted and self._row_weights is not None else None
        return np.bincount(cells, weights, minlength=shape[0] * shape[1]).reshape(shape)

    def informative(self, target: str) -> np.ndarray:
        """The rows that have the target. Of a hidden one, every row tells something."""
        known = self.codes(target) >= 0
        return known if known.any() else ~known

    def matching(self, conditions: Mapping[str, Any]) -> np.ndarray:
        """Which rows are known to meet every condition. Soft evidence that rules out no state excludes no row."""
        rows = np.ones(len(self), bool)
        for name, finding in conditions.items():
            allowed = self._weights(name, finding) > 0
            rows &= np.append(allowed, allowed.all())[self.codes(name)]
        return rows

    def resting_on(self, name: str, finding: Any, target: str) -> int:
        """How many rows have this one finding, and tell something of the target."""
        return int((self.matching({name: finding}) & self.informative(target)).sum())

    def naming(self, members: Mapping[str, list[str]]) -> np.ndarray:
        """Which rows have one of these very members of a group, such as a flag."""
        rows = np.ones(len(self), bool)
        for name, named in members.items():
            rows &= [value in named for value in self._column(name)]
        return rows

    def effective_rows(self, target: str, conditions: Mapping[str, Any], beliefs: Mapping[str, np.ndarray]) -> float:
        """How many rows the answer is worth: the inverse leverage of the question in a regression on its findings.

        With one finding it is the number of matching rows. With several it is held down by the rarest, and by each
        rare pair that meets in an outcome's table, since the two may act together.
        """
        informative = self.codes(target) >= 0
        terms, meets = [(np.ones(informative.sum()), 1.0, RIDGE)], {}  # a column, its value here, and its ridge
        for name, finding in conditions.items():
            weights, codes = self._weights(name, finding), self.codes(name)[informative]
            meets[name] = np.append(weights, 0)[codes], float(weights @ beliefs[name])
            terms += [(*meets[name], RIDGE), (codes < 0, 0.0, RIDGE)]
        families = [{outcome, *self._model.network.parents[outcome]} for outcome in self._model.targets]
        for a, b in combinations(conditions, 2):
            if any({a, b} <= family for family in families):
                terms.append((meets[a][0] * meets[b][0], meets[a][1] * meets[b][1], PAIR_RIDGE))
        columns, point, ridges = map(np.array, zip(*terms, strict=True))
        # Not a matrix product: waking the BLAS threads takes longer than this whole sum.
        information = np.einsum("ir,jr->ij", columns, columns)
        rows = 1 / (point @ np.linalg.solve(information + np.diag(ridges), point))
        return float(rows * self._worth(target, conditions))

    def _worth(self, target: str, conditions: Mapping[str, Any]) -> float:
        """Where all rows with a rare outcome are kept and the others sampled, each says more than one about it."""
        if self._row_weights is None or target not in self._bundle.documents["study"].get("aftermath", ()):
            return 1
        weights = self._row_weights[self.matching(conditions)]
        return max(weights.mean() * (weights > 1).mean(), 1) if len(weights) else 1

    @cached_property
    def _ships(self) -> "Cases":
        return Cases(self._bundle, self._model, SHIPS)

    @cached_property
    def _row_weights(self) -> np.ndarray | None:
        column = self._bundle.documents.get("study", {}).get("weights")
        return np.array(self._column(column), float) if column else None

    def _weights(self, name: str, finding: Any) -> np.ndarray:
        weights = likelihood(name, self._model.variables[name].recorded, finding)
        return weights / weights.max()

    def _encode(self, name: str) -> np.ndarray:
        variable, values = self._model.variables[name], self._column(name)
        if variable.edges is not None and str not in set(map(type, values)):
            numbers = np.array(values, float)
            return np.where(np.isnan(numbers), -1, np.searchsorted(variable.edges, numbers, side="right"))
        codes = {value: variable.code(name, value) for value in set(values) - {None}}
        return np.array([codes.get(value, -1) for value in values], np.int16)

    def _column(self, name: str) -> list[Any]:
        """None for a gap. Straight from the file, since importing pandas would double the time of a query."""
        if not self._bundle.folder:
            column = self._bundle.tables[self.table].reindex(columns=[name])[name]
            return column.astype(object).where(column.notna(), None).tolist()
        from pyarrow import parquet

        with parquet.ParquetFile(self._bundle.folder / f"{self.table}.parquet") as file:
            if name not in file.schema_arrow.names:
                return [None] * file.metadata.num_rows
            return file.read([name], use_threads=False)[name].to_pylist()
