"""Hard, set-valued and soft findings, as the kernel's codes and likelihoods."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from math import inf, log
from typing import Any, NamedTuple

import numpy as np

from modeling.errors import ModelError
from modeling.inference.layout import CODE, MISSING, SOFT
from modeling.network.definition import Definition
from modeling.network.labels import state_code

# For each variable: a state, a list of states of which one holds, or {state: likelihood}.
Evidence = Mapping[str, Any]


class Findings(NamedTuple):
    codes: np.ndarray
    likelihoods: np.ndarray | None  # Each variable's largest is 1 ...
    log_scales: list[float]  # ... and this is the logarithm of what each row was divided by.


def encode_evidence(network: Definition, cases: Sequence[Evidence]) -> Findings:
    codes = np.empty((len(cases), len(network.variables)), CODE)
    codes.fill(MISSING)
    likelihoods = None
    log_scales = [0.0] * len(cases)
    for row, evidence in enumerate(cases):
        for name, finding in evidence.items():
            position = network.position(name)
            if isinstance(finding, str) or not np.iterable(finding):
                codes[row, position] = state_code(name, network.states[name], finding)
                continue
            weights = likelihood(name, network.states[name], finding)
            if likelihoods is None:
                starts = [0, *accumulate(map(len, network.states.values()))]
                likelihoods = np.zeros((len(cases), starts[-1]))
            likelihoods[row, starts[position] : starts[position + 1]] = weights / weights.max()
            codes[row, position] = SOFT if np.count_nonzero(weights) > 1 else weights.argmax()
            log_scales[row] += log(weights.max())
    return Findings(codes, likelihoods, log_scales)


def likelihood(name: str, states: Sequence[str], finding: Any) -> np.ndarray:
    """Any kind of finding as a weight for each state. States that it does not mention are ruled out."""
    if isinstance(finding, str) or not np.iterable(finding):
        code = state_code(name, states, finding)
        return np.ones(len(states)) if code == MISSING else (np.arange(len(states)) == code).astype(float)
    weights = np.zeros(len(states))
    for label, weight in finding.items() if hasattr(finding, "items") else ((label, 1) for label in finding):
        code = state_code(name, states, label)
        if code == MISSING:
            raise ModelError(f"The finding on {name} has an empty state.")
        if not isinstance(weight, int | float | np.number) or not 0 <= weight < inf:
            raise ModelError(f"The likelihood of {name}={label} is {weight!r}; give a number that is not negative.")
        weights[code] = weight
    if not weights.any():
        raise ModelError(f"The evidence is impossible: it rules out every state of {name}.")
    return weights
