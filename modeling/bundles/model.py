"""A network that takes findings as people have them: numbers, flags and state names."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from modeling.bundles.variable import Variable
from modeling.errors import Unsupported
from modeling.network import Network
from modeling.network.labels import unknown_variable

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

    @classmethod
    def of(cls, network: Network) -> "Model":
        """A bare network as a model."""
        return cls(network, {name: Variable(tuple(states)) for name, states in network.states.items()})

    def variable(self, name: str) -> Variable:
        if name in self.absent:
            raise Unsupported(f"{name} is unsupported: the training data has too few values of it.")
        if name not in self.variables:
            raise unknown_variable(name, self.variables)
        return self.variables[name]

    def evidence(self, findings: Mapping[str, Any]) -> dict[str, Any]:
        """Findings in the network's states. Each is a value, a list of values, or a likelihood by value."""
        evidence: dict[str, Any] = {}
        for name, finding in findings.items():
            variable = self.variable(name)
            if isinstance(finding, Mapping):
                evidence[name] = {variable.state(name, value): weight for value, weight in finding.items()}
            elif isinstance(finding, list | tuple | set | frozenset):
                evidence[name] = sorted({variable.state(name, value) for value in finding})
            elif finding is not None and finding == finding:  # None and NaN say nothing
                evidence[name] = variable.state(name, finding)
        return evidence

    def encode(self, frame: "pd.DataFrame") -> "pd.DataFrame":
        """The columns of `frame` that are variables, as states."""
        import pandas as pd

        columns = {
            name: variable.encode(name, frame[name]) for name, variable in self.variables.items() if name in frame
        }
        return pd.DataFrame(columns, index=frame.index)

    def query(self, target: str, findings: Mapping[str, Any] | None = None) -> "pd.Series":
        self.variable(target)
        return self.network.query(target, self.evidence(findings or {}))

    def predict_proba(self, frame: "pd.DataFrame", target: str) -> "pd.DataFrame":
        self.variable(target)
        return self.network.predict_proba(self.encode(frame.drop(columns=target, errors="ignore")), target)

    def to_pgmpy(self) -> Any:
        return self.network.to_pgmpy()
