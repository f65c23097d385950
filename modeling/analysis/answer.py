"""A posterior, with what the training data has to show for it."""

from datetime import date
from typing import TYPE_CHECKING, Any

import numpy as np

from modeling.analysis.cases import Cases
from modeling.analysis.question import Findings, Question, unit_of, varied
from modeling.errors import ModelError

if TYPE_CHECKING:
    import pandas as pd

Z_95 = 1.959964
FEW_ROWS = 30


def answer(question: Question) -> dict[str, Any]:
    """The target's posterior and the probability of the evidence; for a bundle also matches, intervals and warnings."""
    result = question.heading() | {
        "posterior": dict(zip(question.states, question.posterior.tolist(), strict=True)),
        "evidence_probability": question.network.probability(question.evidence),
    }
    if question.cases is None:
        return result | {"interval": None, "support": None, "warnings": []}
    cases, conditions = question.cases, question.conditions
    beliefs = question.network.posteriors(question.evidence, [question.target, *conditions])
    rows = cases.matching(conditions)
    support: dict[str, Any] = {
        "unit": unit_of(question.bundle),
        "rows": len(cases),
        "matches": int(rows.sum()),
        "outcomes": dict(zip(question.states, cases.counts(question.target, rows).tolist(), strict=True)),
        "effective_rows": round(cases.effective_rows(question.target, conditions, beliefs), 2),
        "findings": {name: _coverage(question, cases, name) for name in conditions},
    }
    intervals = wilson_interval(question.posterior, support["effective_rows"])
    if question.target in conditions:  # what the question itself settles is not in doubt
        settled = np.isin(question.posterior, (0, 1))
        intervals[settled] = question.posterior[settled, None]
    interval = dict(zip(question.states, intervals.tolist(), strict=True))
    return result | {"interval": interval, "support": support, "warnings": _warnings(support)}


def compare_answers(question: Question, changes: Findings) -> dict[str, Any]:
    """The answers to the question (`a`) and to the same with `changes` (`b`), and b less a for each state."""
    a, b = answer(question), answer(varied(question, changes))
    return {"a": a, "b": b, "difference": {state: b["posterior"][state] - p for state, p in a["posterior"].items()}}


def matching_rows(question: Question, since: date | None = None, until: date | None = None) -> "pd.DataFrame":
    """The training rows that meet the question's conditions, the latest first. Both dates are included."""
    import pandas as pd

    if question.cases is None:
        raise ModelError("This model carries no training rows to list. Use a bundle, not a network file.")
    rows = question.bundle.tables["training"][question.cases.matching(question.conditions)]
    if "occurred_on" not in rows:
        if since or until:
            raise ModelError("The training rows have no dates to filter by.")
        return rows
    rows = rows.sort_values("occurred_on", ascending=False, kind="stable")
    if not (since or until):
        return rows
    days = pd.to_datetime(rows["occurred_on"], errors="coerce")
    return rows[days.between(pd.Timestamp(since or date.min), pd.Timestamp(until or date.max))]


def wilson_interval(shares: np.ndarray, rows: float) -> np.ndarray:
    """The 95% interval of each share, were it measured on so many rows. With no rows it runs from 0 to 1."""
    centre = (rows * shares + Z_95**2 / 2) / (rows + Z_95**2)
    half = Z_95 * np.sqrt(rows * shares * (1 - shares).clip(0) + Z_95**2 / 4) / (rows + Z_95**2)
    return np.column_stack([centre - half, centre + half]).clip(0, 1)


def _coverage(question: Question, cases: Cases, name: str) -> dict[str, Any]:
    return {
        "matches": int(cases.matching({name: question.conditions[name]}).sum()),
        "observed": int(cases.counts(name).sum()),
        "last_year": question.model.variables[name].last_year,
    }


def _warnings(support: dict[str, Any]) -> list[str]:
    unit, warnings = support["unit"], []
    for name, seen in support["findings"].items():
        if not seen["matches"]:
            warnings.append(f"Unsupported: no training {unit} has this {name}, so the answer does not rest on data.")
        elif seen["matches"] < FEW_ROWS:
            warnings.append(f"Thin evidence: this {name} occurs in only {seen['matches']} of the training {unit}s.")
    if not support["matches"] and not warnings:
        warnings.append(f"No training {unit} has all these findings; the answer combines their separate effects.")
    return warnings
