"""The network's arcs and tables, from encoded ship-years that each stand for `weights` of the fleet's."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from modeling.learning.estimators import Estimate, Softmax
from modeling.learning.parameters import run_em
from modeling.learning.structure import learn_structure
from modeling.network import Network
from modeling.network.graph import Arc
from modeling.ship_risk.hidden import SMOOTHED, choose_hidden, in_order_of_rate
from modeling.ship_risk.variables import (
    ACCIDENT,
    CAUSE,
    CONSEQUENCES,
    OUTCOMES,
    PROPERTIES,
    RISK,
    SEVERITY,
    findings_among,
)

# Accidents are few, so their table adds its parents' effects; counting each combination would find most empty.
PROPERTY_RIDGE, RISK_RIDGE = 4.0, 0.5
ADDITIVE = Softmax({ACCIDENT: PROPERTY_RIDGE, (RISK, ACCIDENT): RISK_RIDGE})
GATES = {CAUSE: ACCIDENT, SEVERITY: CAUSE, **dict.fromkeys(CONSEQUENCES, SEVERITY)}
"""For each outcome, the parent whose first state means that there was no accident."""

States = Mapping[str, Sequence[str]]


def learn(
    rows: pd.DataFrame, states: States, weights: np.ndarray, held_out: np.ndarray
) -> tuple[Network, list[dict[str, Any]]]:
    """The network, and the trials of the hidden variable, which `held_out` rows judge. Without findings it has none."""
    findings, known, filled = findings_among(states), {}, rows
    trials: list[dict[str, Any]] = []
    if findings:
        inspected = rows[findings].notna().any(axis=1).to_numpy()
        below = {name: states[name] for name in (*findings, ACCIDENT)}
        hidden, trials = choose_hidden(rows.loc[inspected, list(below)], below, weights[inspected], held_out[inspected])
        states = {**states, RISK: hidden.states[RISK]}
        filled = rows.assign(**{RISK: _draw_risk(hidden, rows[inspected])})
        known = {name: hidden.tables[name] for name in findings}
    arcs = [*_arcs_before(filled, states), *((RISK, name) for name in findings), *_arcs_after(filled, states)]
    start = Network.uniform(states, arcs)
    for name, table in known.items():  # The search saw these hidden states, so EM must start from them.
        start = start.with_table(name, [RISK], table)
    return refit(start, rows, weights), trials


def refit(network: Network, rows: pd.DataFrame, weights: np.ndarray) -> Network:
    """New tables for the same arcs, by EM from the present ones."""
    fit = run_em(network, rows, 100, 1e-6, weights=weights, estimator=_estimate, skip_barren=True, accelerate=True)
    return in_order_of_rate(fit.network) if RISK in network.states else fit.network


def _draw_risk(hidden: Network, rows: pd.DataFrame) -> pd.Series:
    """A state for each row, drawn from its posterior, so that the search can count it like any other."""
    posterior = hidden.predict_proba(rows, RISK)
    below = posterior.to_numpy().cumsum(axis=1)[:, :-1] < np.random.default_rng(0).random((len(rows), 1))
    return pd.Series(pd.Categorical.from_codes(below.sum(axis=1), posterior.columns), rows.index)


def _arcs_before(rows: pd.DataFrame, states: States) -> list[Arc]:
    """Among the properties, and from them to `risk`. All act on `accident`, where a weak one then looks weak."""
    names = [name for name in (*PROPERTIES, RISK) if name in states]
    tiers = [[name for name in names if name != RISK], [name for name in names if name == RISK]]
    found = _search(rows, {name: states[name] for name in names}, tiers=tiers) if len(names) > 1 else []
    return [*found, *((name, ACCIDENT) for name in names)]


def _arcs_after(rows: pd.DataFrame, states: States) -> list[Arc]:
    """Into the outcomes, from accidents alone: the other years would only add cells that are certain."""
    accidents = rows[rows[ACCIDENT] == "yes"]
    ship = [name for name in (*PROPERTIES, RISK) if name in states and accidents[name].count()]
    tiers = [ship, [CAUSE], [SEVERITY], [name for name in CONSEQUENCES if name in states]]
    required = [(GATES[name], name) for name in OUTCOMES if name in states]
    if not (accidents[CAUSE].count() and accidents[SEVERITY].count()):
        return required
    allowed = [*product(ship, [CAUSE, SEVERITY]), *product([CAUSE], tiers[-1]), *required[1:]]
    among = {name: states[name][name in (CAUSE, SEVERITY) :] for tier in tiers for name in tier}
    return [required[0], *_search(accidents, among, tiers=tiers, allowed=allowed, required=required[1:])]


def _search(rows: pd.DataFrame, states: States, **constraints: Any) -> list[Arc]:
    """Over the states that occur, or BIC would charge an arc for cells that nothing falls in."""
    table = rows[list(states)]
    seen = {name: [state for state in declared if table[name].eq(state).any()] for name, declared in states.items()}
    among = {name: found if len(found) > 1 else states[name] for name, found in seen.items()}
    return learn_structure(table, states=among, method="thick_thinning", max_cells=2_000, **constraints)


def _estimate(name: str, parents: Sequence[str], counts: np.ndarray, previous: Estimate | None) -> Estimate:
    if name not in GATES:
        return (ADDITIVE if name == ACCIDENT else SMOOTHED)(name, parents, counts, previous)
    # Without an accident an outcome takes its first state; with one, cause and severity never do.
    axis, first = list(parents).index(GATES[name]), int(name not in CONSEQUENCES)
    table = np.zeros(counts.shape)
    by_gate = np.moveaxis(table, axis, 0)
    estimate = SMOOTHED(name, parents, np.moveaxis(counts, axis, 0)[1:, ..., first:])
    by_gate[0, ..., 0], by_gate[1:, ..., first:] = 1, estimate.table
    return Estimate(table, estimate.log_prior)
