"""The combinations of conditions under which an outcome is likeliest."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from modeling.analysis.question import Question, variable_name
from modeling.errors import ModelError

MOST_EXTENDED = 20_000
LEAST_GAIN = 0.01

# A variable and its state for each condition, in the order of the variables searched.
Conditions = tuple[tuple[str, str], ...]


class Risk(NamedTuple):
    chance: float
    share: float


def worst_combinations(
    question: Question,
    size: int = 2,
    *,
    among: Sequence[str] = (),
    min_share: float = 0.01,
    min_matches: int = 20,
    top: int = 10,
) -> dict[str, Any]:
    """The combinations of up to `size` conditions that make the target's state likeliest.

    A combination counts if it holds in `min_share` of cases, a bundle has `min_matches` training rows of it, and each
    of its conditions adds a point to what the others give. Reporting variables take part only if `among` names them.
    """
    named = [variable_name(question.model, name) for name in among]
    offered = named or [name for name, variable in question.model.variables.items() if variable.group != "reporting"]
    names = [name for name in dict.fromkeys(offered) if name != question.target]
    level: dict[Conditions, Risk] = {(): Risk(float(question.posterior[question.index]), 1.0)}
    risks = dict(level)
    for count in range(min(size, len(names))):
        if len(level) > MOST_EXTENDED:
            raise ModelError(
                f"There are {len(level):,} combinations of {count} conditions, too many to extend: the limit is "
                f"{MOST_EXTENDED:,}. Lower the number of conditions, "
                "raise the least share, or name the variables to search among."
            )
        level = dict(_extended(question, names, level, min_share))
        risks |= level
    found: list[dict[str, Any]] = []
    for key in sorted(risks, key=lambda key: (-round(risks[key].chance, 12), -round(risks[key].share, 12))):
        if len(found) >= top or not key:  # what follows the empty combination is no worse than the baseline
            break
        chance, share = risks[key]
        if any(chance < risks.get(fewer, risks[()]).chance + LEAST_GAIN for fewer in combinations(key, len(key) - 1)):
            continue
        matches = int(question.cases.matching(question.conditions | dict(key)).sum()) if question.cases else None
        if matches is None or matches >= min_matches:
            found.append({"conditions": dict(key), "probability": chance, "share": share, "matches": matches})
    return question.heading() | {
        "size": size,
        "min_share": min_share,
        "min_matches": min_matches if question.cases else None,
        "combinations": found,
    }


def _extended(
    question: Question, names: list[str], level: dict[Conditions, Risk], min_share: float
) -> Iterator[tuple[Conditions, Risk]]:
    """Each combination with one more condition on a later variable, unless that makes it rare.

    Two propagations, with and without the outcome, give all the extensions of a combination by Bayes' rule.
    """
    by_last: dict[int, list[Conditions]] = {}
    for key, risk in level.items():
        if risk.chance > 0:
            by_last.setdefault(names.index(key[-1][0]) if key else -1, []).append(key)
    by_last.pop(len(names) - 1, None)
    for last, keys in by_last.items():
        cases = [question.evidence | dict(key) for key in keys]
        with_outcome = [case | {question.target: question.state} for case in cases]
        chances, shares = np.array([level[key] for key in keys]).T
        for name, beliefs in question.network.posteriors_each(cases + with_outcome, names[last + 1 :]).items():
            plain, adverse = np.split(beliefs, 2)
            rows, codes = np.nonzero((plain > 0) & (shares[:, None] * plain >= min_share))
            kept, states = plain[rows, codes], question.network.states[name]
            risks = map(Risk, (chances[rows] * adverse[rows, codes] / kept).tolist(), (shares[rows] * kept).tolist())
            for row, code, risk in zip(rows.tolist(), codes.tolist(), risks, strict=True):
                yield (*keys[row], (name, states[code])), risk
