"""The hidden variable behind the findings of inspections: how many states it has, and their order."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from modeling.learning.cases import read_cases
from modeling.learning.estimators import Counted
from modeling.learning.parameters import run_em
from modeling.network import Network
from modeling.ship_risk.variables import ACCIDENT, RISK
from modeling.validation.metrics import paired_difference

LEVELS = {
    2: ("low", "high"),
    3: ("low", "medium", "high"),
    4: ("very_low", "low", "high", "very_high"),
    5: ("very_low", "low", "medium", "high", "very_high"),
}
SMOOTHED = Counted(0.5)
RESTARTS = 10  # On real detentions, as few as one start in six reaches the best optimum.


class Choice(NamedTuple):
    network: Network
    """`risk` and its children."""
    trials: list[dict[str, Any]]


def choose_hidden(
    rows: pd.DataFrame, states: Mapping[str, Sequence[str]], weights: np.ndarray, held_out: np.ndarray
) -> Choice:
    """Fit 2 to 5 states over `states`, and keep the fewest whose held-out likelihood is not clearly below the best.

    One state, which makes the variables independent, is scored beside them.
    """
    learnt_from = read_cases(rows[~held_out], {**states, RISK: LEVELS[2]}, weights[~held_out])
    networks, scores = {}, {}
    for count in (1, *LEVELS):
        arcs = [(RISK, name) for name in states if count > 1]
        start = Network.uniform({**states, RISK: LEVELS[max(count, 2)]}, arcs)
        options: dict[str, Any] = {"estimator": SMOOTHED, "start": "data", "accelerate": True, "restarts": RESTARTS}
        networks[count] = run_em(start, learnt_from, max_iter=200, tol=1e-5, **options).network
        scores[count] = networks[count].log_likelihood(rows[held_out])
    means = {count: float(np.average(score, weights=weights[held_out])) for count, score in scores.items()}
    best = max(LEVELS, key=lambda count: means[count])
    trials = [
        {"states": count, "log_likelihood": means[count], **paired_difference(score, scores[best], weights[held_out])}
        for count, score in scores.items()
    ]
    chosen = next(trial["states"] for trial in trials[1:] if trial["interval"][1] >= 0)
    return Choice(networks[chosen], [trial | {"chosen": trial["states"] == chosen} for trial in trials])


def accident_rates(network: Network) -> np.ndarray:
    """The share of each hidden state's ship-years that have an accident."""
    joint = network.joint([RISK, ACCIDENT])
    return joint[:, 1] / joint.sum(axis=1)


def in_order_of_rate(network: Network) -> Network:
    """The same distribution, with the hidden states renamed so that accidents rise from the first to the last."""
    order = np.argsort(accident_rates(network), kind="stable")
    tables = dict(network.tables)
    for name, table in network.tables.items():
        if RISK in (family := [*network.parents[name], name]):
            tables[name] = table.take(order, axis=family.index(RISK))
    return Network(network.states, network.parents, tables)
