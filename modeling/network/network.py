"""The network. pandas, Numba and pgmpy are imported by the methods that use them, since each is slow to load."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from math import exp, inf, prod
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from modeling.errors import ModelError
from modeling.inference.layout import CODE, MISSING
from modeling.network.checking import checked_states, table_shape
from modeling.network.definition import Definition
from modeling.network.evidence import Evidence, encode_evidence, likelihood
from modeling.network.graph import Arc, parents_from_arcs
from modeling.network.labels import state_code

if TYPE_CHECKING:
    import pandas as pd

    from modeling.inference.engine import Engine
    from modeling.inference.layout import Task

MAX_JOINT_CELLS = 1_000_000


class Network(Definition):
    """A discrete Bayesian network. It never changes: methods that alter it return a new one.

    A table has an axis for each parent, in order, and then one for the variable's own states.
    """

    def __init__(
        self, states: Mapping[str, Iterable[Any]], parents: Mapping[str, Iterable[str]], tables: Mapping[str, Any]
    ) -> None:
        super().__init__(states, parents, tables)
        self._tasks: dict[tuple[int, ...], Task] = {}
        self._indexes: dict[str, pd.Index] = {}

    def _repr_svg_(self) -> str:
        from modeling.network.sketch import sketch

        return sketch(self.parents, self.parents_first)

    @classmethod
    def uniform(cls, states: Mapping[str, Iterable[Any]], arcs: Iterable[Arc] = ()) -> Network:
        """A structure whose tables are still to be learnt."""
        labels = checked_states(states)
        parents = parents_from_arcs(labels, arcs)
        shapes = {name: table_shape(labels, name, parents[name]) for name in labels}
        return cls(labels, parents, {name: np.full(shape, 1 / shape[-1]) for name, shape in shapes.items()})

    @classmethod
    def read(cls, path: str | Path) -> Network:
        """Read BIF (.bif), GeNIe (.xdsl), Hugin (.net) or XMLBIF (.xml)."""
        from modeling.network.formats import read_network

        found = read_network(Path(path))
        return cls(found.states, found.parents, found.tables)

    def write(self, path: str | Path, remark: str = "") -> list[str]:
        """Write the format that the suffix names, with `remark` as a comment. Returns notes, such as changed names."""
        from modeling.network.formats import write_network

        return write_network(self, Path(path), remark)

    def to_pgmpy(self) -> Any:
        """The same network as a checked `DiscreteBayesianNetwork`."""
        from modeling.network.handover import to_pgmpy

        return to_pgmpy(self)

    @cached_property
    def engine(self) -> Engine:
        """The kernel for this graph; it takes `flat_tables`."""
        from modeling.inference.engine import Engine

        return Engine(
            [len(labels) for labels in self.states.values()],
            [[self._positions[parent] for parent in others] for others in self.parents.values()],
            [self._positions[name] for name in self.parents_first],
        )

    def query(self, target: str, evidence: Evidence | None = None) -> pd.Series:
        """The target's posterior, indexed by state."""
        import pandas as pd

        posterior = self._infer([evidence or {}], [target])[0]
        return pd.Series(posterior, index=self._state_index(target), name=target, copy=False)

    def posteriors(
        self, evidence: Evidence | None = None, targets: Iterable[str] | None = None
    ) -> dict[str, np.ndarray]:
        """The posterior of each target, by default of every variable, from one propagation."""
        return {name: rows[0] for name, rows in self.posteriors_each([evidence or {}], targets).items()}

    def posteriors_each(self, cases: Sequence[Evidence], targets: Iterable[str] | None = None) -> dict[str, np.ndarray]:
        """`posteriors` for many cases in one batch: for each target, a row a case."""
        names = self.variables if targets is None else list(dict.fromkeys(targets))
        marginals, start, posteriors = self._infer(cases, names), 0, {}
        for name in names:
            posteriors[name] = marginals[:, start : start + len(self.states[name])]
            start += len(self.states[name])
        return posteriors

    def joint(self, names: Sequence[str], evidence: Evidence | None = None) -> np.ndarray:
        """The joint posterior of distinct variables, with an axis for each."""
        evidence = evidence or {}
        positions = [self.position(name) for name in names]
        if not names or len(set(names)) < len(names):
            raise ModelError(f"A joint posterior needs distinct variables, not {list(names)}.")
        shape = [len(self.states[name]) for name in names]
        if prod(shape) > MAX_JOINT_CELLS:
            raise ModelError(f"The joint posterior has {prod(shape):,} cells; the limit is {MAX_JOINT_CELLS:,}.")

        # One row for each combination of all but the last, whose posterior the row gives.
        count = prod(shape[:-1])
        findings = encode_evidence(self, [evidence])
        codes, log_weights = findings.codes.repeat(count, axis=0), np.zeros(count)
        for name, position, column in zip(
            names, positions, np.indices(shape[:-1]).reshape(len(shape) - 1, count), strict=False
        ):
            codes[:, position] = column
            with np.errstate(divide="ignore"):
                log_weights += np.log(likelihood(name, self.states[name], evidence.get(name)))[column]
        task = self.engine.task(positions[-1:])
        log_likelihood, last = self.engine.posteriors(self.flat_tables, codes, task, findings.likelihoods)
        log_weights += log_likelihood
        if log_weights.max() == -np.inf:
            raise impossible(self, evidence)
        joint = last * np.exp(log_weights - log_weights.max())[:, None]
        return (joint / joint.sum()).reshape(shape)

    def probability(self, evidence: Evidence) -> float:
        """The probability of the evidence; zero if it is impossible."""
        return exp(self.log_probability(evidence))

    def log_probability(self, evidence: Evidence) -> float:
        codes, likelihoods, log_scales = encode_evidence(self, [evidence])
        return float(self.engine.log_likelihoods(self.flat_tables, codes, likelihoods)[0]) + log_scales[0]

    def predict_proba(self, frame: pd.DataFrame, target: str) -> pd.DataFrame:
        """The target's posterior for each row. Empty cells are unobserved, and the target's own column is not read."""
        import pandas as pd

        from modeling.network.frames import encode

        task = self._task([target])
        codes = encode(frame, self.states, ignore=target)
        possible, marginals = self.engine.posteriors(self.flat_tables, codes, task)
        if len(frame) and possible.min() == -np.inf:
            row = possible.argmin()
            raise impossible(self, self.findings_of(codes[row]), f"Row {frame.index[row]}")
        return pd.DataFrame(marginals, index=frame.index, columns=self._state_index(target), copy=False)

    def log_likelihood(self, frame: pd.DataFrame) -> np.ndarray:
        """The natural logarithm of the probability of each row's filled cells; minus infinity if impossible."""
        from modeling.network.frames import encode

        return self.engine.log_likelihoods(self.flat_tables, encode(frame, self.states))

    def findings_of(self, codes: np.ndarray) -> dict[str, str]:
        """One encoded row as evidence."""
        return {name: self.states[name][code] for name, code in zip(self.variables, codes, strict=True) if code >= 0}

    def do(self, interventions: Mapping[str, Any]) -> Network:
        """The network in which these variables are set from outside: cut from their parents, and certain."""
        parents, tables = dict(self.parents), dict(self.tables)
        for name, state in interventions.items():
            self.position(name)
            if state_code(name, self.states[name], state) == MISSING:
                raise ModelError(f"An intervention on {name} needs a state.")
            parents[name], tables[name] = [], likelihood(name, self.states[name], state)
        return Network(self.states, parents, tables)

    def with_table(self, name: str, parents: Iterable[str], table: Any) -> Network:
        return Network(self.states, {**self.parents, name: parents}, {**self.tables, name: table})

    def with_flat_tables(self, tables: np.ndarray) -> Network:
        """The same graph, and so the same engine, with other tables, whose rows must sum to 1."""
        if not tables.min() >= 0:
            raise ModelError(f"The tables hold {tables.min()}, which is no probability.")
        network = object.__new__(Network)  # Checking the graph again would take as long as a small EM step.
        vars(network).update(vars(self), engine=self.engine, _tasks={})
        network._keep(tables.copy(), self.engine.shapes)
        return network

    def sample(self, n: int, seed: int = 0) -> pd.DataFrame:
        """`n` independent complete rows of labels."""
        from modeling.network.frames import decode

        if n < 0:
            raise ModelError(f"Cannot draw {n} rows.")
        generator = np.random.default_rng(seed)
        codes = np.empty((len(self.variables), n), CODE)
        for name in self.parents_first:
            given = tuple(codes[self._positions[parent]] for parent in self.parents[name])
            bounds = self.tables[name].cumsum(axis=-1)
            bounds /= bounds[..., -1:]
            codes[self._positions[name]] = (generator.random((n, 1)) >= bounds[given]).sum(axis=1)
        return decode(codes.T, self.states)

    def _infer(self, cases: Sequence[Evidence], targets: Sequence[str]) -> np.ndarray:
        task = self._task(targets)
        codes, likelihoods, _ = encode_evidence(self, cases)
        possible, marginals = self.engine.posteriors(self.flat_tables, codes, task, likelihoods)
        if -np.inf in possible.tolist():
            raise impossible(self, cases[int(possible.argmin())])
        return marginals

    def _state_index(self, name: str) -> pd.Index:
        """Kept, since making one takes longer than a query."""
        if name not in self._indexes:
            import pandas as pd

            self._indexes[name] = pd.Index(self.states[name])
        return self._indexes[name].view()

    def _task(self, targets: Sequence[str]) -> Task:
        positions = tuple(map(self.position, targets))
        if (task := self._tasks.get(positions)) is None:
            task = self.engine.task(positions, self.has_zeros)
            if len(positions) == 1:
                self._tasks[positions] = task
        return task

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Network):
            return NotImplemented
        same_graph = self.states == other.states and self.parents == other.parents
        return same_graph and all(np.array_equal(table, other.tables[name]) for name, table in self.tables.items())

    def __hash__(self) -> int:
        return hash(frozenset(self.arcs))

    def __reduce__(self) -> tuple:
        return Network, (self.states, self.parents, self.tables)

    def __repr__(self) -> str:
        return f"<Network: {len(self.variables)} variables, {len(self.arcs)} arcs, {len(self.flat_tables):,} cells>"


def impossible(network: Network, evidence: Evidence, subject: str = "The evidence") -> ModelError:
    """An error that names findings which cannot hold together, none of which could be left out."""
    conflict = dict(evidence)
    for name in evidence:
        rest = {other: finding for other, finding in conflict.items() if other != name}
        if network.log_probability(rest) == -inf:
            conflict = rest
    findings = " with ".join(f"{name}={finding}" for name, finding in conflict.items())
    return ModelError(f"{subject} is impossible: the network gives {findings} a probability of zero.")
