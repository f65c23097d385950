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
    sizes, rows, hits = (
        (np.array(part, int) for part in zip(*((len(g), n, k) for g, n, k, _ in compared), strict=True))
        if compared
        else np.zeros((3, 0), int)
    )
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
    # With those about a ship first, a pair is about a ship exactly if its first finding is.
    names = [name for name, variable in model.variables.items() if name != outcome and variable.role != "counting"]
    names.sort(key=lambda name: not model.variables[name].of_ship)
    tables = [model.encode(rows[rows[outcome].notna()]) for rows in (accidents, ships)]
    alone = _chances(model, outcome, state, {}, names)
    for at, name in enumerate(names):
        variable, later = model.variables[name], names[at + 1 :]
        rows = tables[variable.of_ship]
        sizes = rows[name].value_counts()
        for value in (value for value in variable.recorded if sizes[value] >= LEAST_MATCHES):
            matching = rows[rows[name] == value]
            adverse = (matching[outcome] == state).to_numpy()
            chance = alone[name][variable.states.index(value)]
            yield {name: value}, len(matching), int(adverse.sum()), float(chance)
            partners = [other for other in later if matching[other].value_counts().max() >= LEAST_MATCHES]
            for other, chances in _chances(model, outcome, state, {name: value}, partners).items():
                codes = matching[other].cat.codes.to_numpy(np.intp) + 1
                counts, hits = (np.bincount(codes, by, len(chances) + 1)[1:] for by in (None, adverse))
                for code in np.flatnonzero((counts >= LEAST_MATCHES) & ~np.isnan(chances)):
                    given = {name: value, other: model.variables[other].states[code]}
                    yield given, int(counts[code]), int(hits[code]), float(chances[code])


def _chances(model: Model, outcome: str, state: str, given: dict[str, str], names: list[str]) -> dict[str, np.ndarray]:
    """The chance of the outcome's state given also each state of each name, by Bayes' rule from few propagations."""
    alike: dict[tuple[str, ...], list[str]] = {}
    for name in names:
        alike.setdefault(tuple(sorted(model.implied([*given, name]))), []).append(name)
    chances, at = {}, model.variables[outcome].states.index(state)
    for group in alike.values():
        evidence = given | model.implied([*given, group[0]])
        plain = model.network.posteriors(evidence, [outcome, *group])
        chance = plain[outcome][at]
        adverse = model.network.posteriors(evidence | {outcome: state}, group) if chance else plain
        with np.errstate(invalid="ignore"):
            chances |= {name: chance * adverse[name] / plain[name] for name in group}
    return chances
