"""A network that takes findings as people have them: numbers, flags and state names."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from modeling.bundles.variable import Variable
from modeling.errors import ModelError, Unsupported
from modeling.network import Network
from modeling.network.labels import is_empty, unknown_variable

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Model:
    network: Network
    variables: Mapping[str, Variable]
    targets: tuple[str, ...] = ()
    """The outcomes, the main one first."""
    absent: tuple[str, ...] = ()
    """Variables of the study for which there was no data."""
    filled_by: Mapping[str, str] = field(default_factory=dict)
    """What would give data to each of those."""

    @classmethod
    def of(cls, network: Network) -> "Model":
        """A bare network as a model."""
        return cls(network, {name: Variable(tuple(states)) for name, states in network.states.items()})

    def variable(self, name: str) -> Variable:
        if name in self.absent:
            remedy = f" It would be filled by {self.filled_by[name]}." if self.filled_by.get(name) else ""
            raise Unsupported(f"{name} is unknown: the training data has too few values of it.{remedy}")
        if name not in self.variables:
            raise unknown_variable(name, self.variables)
        return self.variables[name]

    def evidence(self, findings: Mapping[str, Any]) -> dict[str, Any]:
        """Findings in the network's states. Each is a value, a list of values, or a likelihood by value."""
        evidence: dict[str, Any] = {}
        for name, finding in findings.items():
            variable = self.variable(name)
            if hasattr(finding, "items"):
                weights = evidence[name] = {}
                for value, weight in finding.items():
                    if (state := variable.state(name, value)) in weights and weights[state] != weight:
                        raise ModelError(f"{name} is given two likelihoods for its state {state}, which holds {value}.")
                    weights[state] = weight
            elif np.iterable(finding) and not isinstance(finding, str):
                evidence[name] = sorted({variable.state(name, value) for value in finding})
            elif not is_empty(finding):
                evidence[name] = variable.state(name, finding)
        return evidence

    def implied(self, given: Collection[str], asked: Collection[str] = ()) -> dict[str, Any]:
        """The evidence that goes without saying, when variables are `given` and others are `asked` about.

        The network counts each accident once; a question about a ship counts every ship involved. A value that
        is given was recorded, and the shares of a variable are those among the cases in which it was.
        """
        evidence: dict[str, Any] = {
            name: list(self.variables[name].recorded)
            for name in asked
            if self.variables[name].has_unrecorded and name not in given
        }
        return evidence | {leaf: "yes" for name in (*given, *asked) if (leaf := self.variables[name].implies)}

    def encode(self, frame: "pd.DataFrame") -> "pd.DataFrame":
        """The columns of `frame` that are variables, as states."""
        import pandas as pd

        columns = {
            name: variable.encode(name, frame[name]) for name, variable in self.variables.items() if name in frame
        }
        return pd.DataFrame(columns, index=frame.index)

    def query(self, target: str, findings: Mapping[str, Any] | None = None) -> "pd.Series":
        variable, evidence = self.variable(target), self.evidence(findings or {})
        posterior = self.network.query(target, evidence | self.implied(evidence, [target]))
        return posterior.iloc[:-1] if variable.has_unrecorded else posterior

    def predict_proba(self, frame: "pd.DataFrame", target: str) -> "pd.DataFrame":
        """What `query` gives for each row's filled cells."""
        variable, states = self.variable(target), self.encode(frame.drop(columns=target, errors="ignore"))
        for leaf in {each.implies for each in self.variables.values() if each.implies}:
            is_given = states[[name for name in states if self.variables[name].implies == leaf]].notna().any(axis=1)
            states[leaf] = (is_given | (variable.implies == leaf)).map({True: "yes", False: None})
        chances = self.network.predict_proba(states, target)
        if variable.has_unrecorded:
            chances = chances.iloc[:, :-1].div(chances.iloc[:, :-1].sum(axis=1), axis=0)
        return chances

    def to_pgmpy(self) -> Any:
        return self.network.to_pgmpy()
