"""Whether a model's answers agree with the rows that match them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import bdtr, bdtrc

from modeling.bundles import Model

LEAST_MATCHES = 50
LEVEL = 0.01
MOST_LISTED = 10

# The findings, their matching rows, those of them with the outcome's state, and the model's chance of that state.
Comparison = tuple[dict[str, str], int, int, float]


def agreement(model: Model, outcome: str, state: str, accidents: pd.DataFrame, ships: pd.DataFrame) -> dict[str, Any]:
    """Of the findings, and the pairs of them, that enough rows match: how many differ from the model's answer.

    They differ if a two-sided binomial test says so at the 1% level. A finding about a ship is matched among `ships`.
    """
    compared = list(_comparisons(model, outcome, state, accidents, ships))
    sizes, rows, hits = np.array([(len(given), n, k) for given, n, k, _ in compared], int).reshape(-1, 3).T
    chances = np.array([chance for *_, chance in compared]).clip(0, 1)
    p_values = 2 * np.minimum(bdtr(hits, rows, chances), bdtrc(hits - 1, rows, chances))
    differs = p_values < LEVEL
    worst = [compared[at] for at in np.argsort(p_values, kind="stable")[: min(differs.sum(), MOST_LISTED)]]
    return {
        "outcome": outcome,
        "state": state,
        **{
            kind: {"tested": int((sizes == size).sum()), "disagree": int(differs[sizes == size].sum())}
            for kind, size in (("findings", 1), ("pairs", 2))
        },
        "share": float(differs.mean()) if compared else None,
        "worst": [{"given": given, "rows": n, "observed": k / n, "predicted": chance} for given, n, k, chance in worst],
    }


def _comparisons(
    model: Model, outcome: str, state: str, accidents: pd.DataFrame, ships: pd.DataFrame
) -> Iterator[Comparison]:
    variables = model.variables
    names = [name for name, variable in variables.items() if name != outcome and variable.role != "counting"]
    # A finding is paired with the later names. In this order those mostly imply nothing new, and one query serves all.
    names.sort(key=lambda name: (not variables[name].implies, variables[name].of_ship, len(variables[name].states)))
    tables = [_codes(model, rows[rows[outcome].notna()]) for rows in (accidents, ships)]
    alone, adverse = _chances(model, outcome, state, {}, names), variables[outcome].states.index(state)

    def counted(given: dict[str, str], name: str) -> list[tuple[int, int, int]]:
        """Each state of the name that has enough rows beside the findings, its rows, and the adverse among them."""
        codes = tables[any(variables[each].of_ship for each in (*given, name))]
        matching = codes[name] >= 0
        for each, value in given.items():
            matching &= codes[each] == variables[each].states.index(value)
        rows, hits = (np.bincount(codes[name][matching], by) for by in (None, codes[outcome][matching] == adverse))
        return [(code, int(rows[code]), int(hits[code])) for code in np.flatnonzero(rows >= LEAST_MATCHES).tolist()]

    for at, name in enumerate(names):
        for code, rows, hits in counted({}, name):
            yield {name: variables[name].states[code]}, rows, hits, float(alone[name][code])
        for value in variables[name].recorded:
            partners = {other: found for other in names[at + 1 :] if (found := counted({name: value}, other))}
            for other, chances in _chances(model, outcome, state, {name: value}, list(partners)).items():
                for second, rows, hits in partners[other]:
                    if not np.isnan(chances[second]):
                        yield {name: value, other: variables[other].states[second]}, rows, hits, float(chances[second])


def _codes(model: Model, rows: pd.DataFrame) -> dict[str, np.ndarray]:
    return {str(name): states.cat.codes.to_numpy(np.intp) for name, states in model.encode(rows).items()}


def _chances(model: Model, outcome: str, state: str, given: dict[str, str], names: list[str]) -> dict[str, np.ndarray]:
    """The chance of the outcome's state given also each state of each name, by Bayes' rule from few propagations."""
    alike: dict[tuple[str, ...], list[str]] = {}
    for name in names:
        alike.setdefault(tuple(sorted(model.implied([*given, name]))), []).append(name)
    chances: dict[str, np.ndarray] = {}
    at = model.variables[outcome].states.index(state)
    for group in alike.values():
        evidence = given | model.implied([*given, group[0]])
        plain = model.network.posteriors(evidence, [outcome, *group])
        chance = plain[outcome][at]
        adverse = model.network.posteriors(evidence | {outcome: state}, group) if chance else plain
        with np.errstate(invalid="ignore"):
            chances |= {name: chance * adverse[name] / plain[name] for name in group}
    return chances
