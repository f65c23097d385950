"""A posterior, with what the training data has to show for it."""

from datetime import date
from typing import TYPE_CHECKING, Any

import numpy as np

from modeling.analysis import cautions
from modeling.analysis.cases import Cases
from modeling.analysis.findings import Findings
from modeling.analysis.intervals import FEW_ROWS, difference_interval, disagrees, wilson_interval
from modeling.analysis.question import Question, varied
from modeling.analysis.wording import listed, percent
from modeling.errors import ModelError

if TYPE_CHECKING:
    import pandas as pd


def answer(question: Question) -> dict[str, Any]:
    """The target's posterior and the probability of the evidence; for a bundle also matches, intervals and warnings.

    `unknown` has the findings that the data cannot speak for. If no row has one of them, `answered` is false.
    """
    result = question.heading() | {
        "posterior": dict(zip(question.states, question.posterior.tolist(), strict=True)),
        "evidence_probability": _evidence_probability(question),
    }
    if question.cases is None:
        return result | {"interval": None, "support": None, "answered": True, "unknown": {}, "warnings": []}
    support = _support(question, question.cases)
    intervals = wilson_interval(question.posterior, support["effective_rows"])
    settled = np.isin(question.posterior, (0, 1))  # by the question itself or by definition, so not in doubt
    intervals[settled] = question.posterior[settled, None]
    caveats = cautions.on_findings(question)
    return result | {
        "interval": dict(zip(question.states, intervals.tolist(), strict=True)),
        "support": support,
        **caveats._asdict(),
        "warnings": [*caveats.warnings, *_warnings(question, support)],
    }


def compare_answers(question: Question, changes: Findings) -> dict[str, Any]:
    """The answers to the question (`a`) and to the same with `changes` (`b`), and how they differ."""
    a, b = answer(question), answer(varied(question, changes))
    return {"a": a, "b": b, **difference(a, b)}


def difference(a: dict[str, Any], b: dict[str, Any]) -> dict[str, Any]:
    """b less a for each state, with its 95% interval. `cannot_tell` if it turns on what the data cannot speak for."""
    posed = [answered["given"] | answered["do"] for answered in (a, b)]
    changed = {name for name in posed[0] | posed[1] if posed[0].get(name) != posed[1].get(name)}
    intervals = a["interval"] and {
        state: difference_interval(chance, a["interval"][state], b["posterior"][state], b["interval"][state])
        for state, chance in a["posterior"].items()
    }
    return {
        "difference": {state: b["posterior"][state] - chance for state, chance in a["posterior"].items()},
        "difference_interval": intervals,
        "cannot_tell": not (a["answered"] and b["answered"])
        or bool(changed and changed <= {*a["unknown"], *b["unknown"]}),
    }


def matching_rows(question: Question, since: date | None = None, until: date | None = None) -> "pd.DataFrame":
    """The training rows that meet the question's conditions, the latest first. Both dates are included."""
    import pandas as pd

    if question.cases is None:
        raise ModelError("This model carries no training rows to list: it is a network file, or rests on experts.")
    matching = question.cases.matching(question.conditions) & question.cases.naming(question.members)
    rows = question.bundle.tables[question.cases.table][matching]
    if question.cases is not question.training:
        accidents = question.bundle.tables["training"]
        rows = accidents[accidents["accident_id"].isin(rows["accident_id"])]
    if "occurred_on" not in rows:
        if since or until:
            raise ModelError("The training rows have no dates to filter by.")
        return rows
    rows = rows.sort_values("occurred_on", ascending=False, kind="stable")
    if not (since or until):
        return rows
    days = pd.to_datetime(rows["occurred_on"], errors="coerce")
    return rows[days.between(pd.Timestamp(since or date.min), pd.Timestamp(until or date.max))]


def _evidence_probability(question: Question) -> float:
    implied = {name: finding for name, finding in question.posed().items() if name not in question.evidence}
    return question.network.probability(question.posed()) / question.network.probability(implied)


def _support(question: Question, cases: Cases) -> dict[str, Any]:
    target, conditions = question.target, question.conditions
    rows = cases.matching(conditions)
    counts = cases.counts(target, rows)
    weighted = cases.joint_counts(target, target, rows, weighted=True).diagonal()
    shares = dict(zip(question.states, (weighted / weighted.sum()).tolist(), strict=True)) if counts.any() else {}
    return {
        "unit": cases.unit,
        "rows": len(cases),
        "matches": int(rows.sum()),
        "outcomes": dict(zip(question.states, counts.tolist(), strict=True)),
        "shares": shares,
        "disagrees": [
            state
            for state, chance in zip(shares, question.posterior.tolist(), strict=False)
            if not question.interventions and disagrees(chance, shares[state], int(counts.sum()))
        ],
        "effective_rows": round(cases.effective_rows(target, conditions, question.beliefs([target, *conditions])), 2),
        "findings": {
            name: {
                "matches": cases.resting_on(name, finding, target),
                "observed": int(cases.counts(name).sum()),
                "last_year": question.model.variables[name].last_year,
            }
            for name, finding in conditions.items()
        },
    }


def _warnings(question: Question, support: dict[str, Any]) -> list[str]:
    unit, say, warnings = support["unit"], question.say, []
    for name, seen in support["findings"].items():
        if 0 < seen["matches"] < FEW_ROWS:
            said = say.findings({name: question.conditions[name]})
            warnings.append(f"Thin evidence: “{said}” occurs in only {seen['matches']} training {unit}s.")
    if not support["matches"] and all(seen["matches"] for seen in support["findings"].values()):
        warnings.append(f"No training {unit} has all these findings; the answer combines their separate effects.")
    if support["disagrees"]:
        chances = dict(zip(question.states, question.posterior.tolist(), strict=True))
        pairs = [
            f"{percent(support['shares'][state])} “{say.state(question.target, state)}” where the model gives "
            f"{percent(chances[state])}"
            for state in support["disagrees"]
        ]
        graded = sum(support["outcomes"].values())
        warnings.append(f"The {graded:,} matching {unit}s disagree with the model: they show {listed(pairs)}.")
    return [*warnings, *cautions.against_direction(question, question.evidence).values()]
