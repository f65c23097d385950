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
    tables = [_codes(model, rows[rows[outcome].notna()]) for rows in (accidents, ships)]
    alone, adverse_code = _chances(model, outcome, state, {}, names), model.variables[outcome].states.index(state)
    for at, name in enumerate(names):
        variable = model.variables[name]
        codes = tables[variable.of_ship]
        for code in np.flatnonzero(_counts(codes[name]) >= LEAST_MATCHES):
            finding, matching = {name: variable.states[code]}, codes[name] == code
            adverse = matching & (codes[outcome] == adverse_code)
            yield finding, int(matching.sum()), int(adverse.sum()), float(alone[name][code])
            sizes = {other: _counts(codes[other][matching]) for other in names[at + 1 :]}
            partners = [other for other in sizes if (sizes[other] >= LEAST_MATCHES).any()]
            for other, chances in _chances(model, outcome, state, finding, partners).items():
                hits = _counts(codes[other][adverse], len(chances))
                for second in np.flatnonzero(sizes[other] >= LEAST_MATCHES):
                    if not np.isnan(chances[second]):
                        given = finding | {other: model.variables[other].states[second]}
                        yield given, int(sizes[other][second]), int(hits[second]), float(chances[second])


def _codes(model: Model, rows: pd.DataFrame) -> dict[str, np.ndarray]:
    return {str(name): states.cat.codes.to_numpy(np.intp) for name, states in model.encode(rows).items()}


def _counts(codes: np.ndarray, size: int = 0) -> np.ndarray:
    return np.bincount(codes[codes >= 0], minlength=size)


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
