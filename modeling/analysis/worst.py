"""The combinations of conditions under which an outcome is likeliest."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from modeling.analysis import cautions
from modeling.analysis.findings import variable_name
from modeling.analysis.question import Question, aftermath
from modeling.errors import ModelError

MOST_EXTENDED = 20_000
LEAST_GAIN = 0.01
CONDITION_ROLES = ("condition", "event", "text")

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
    top: int = 10,
) -> dict[str, Any]:
    """The combinations of up to `size` conditions that make the target's state likeliest.

    A combination counts if it holds in `min_share` of cases and each of its conditions adds a point to what the others
    give, or for a rare outcome a tenth. Responses, consequences and reporting variables take part only if `among`
    names them. What the data cannot speak for takes no part.
    """
    named = [variable_name(question.model, name) for name in among]
    offered = [name for name in dict.fromkeys(named or conditions_of(question)) if name != question.target]
    unknown, caveats = cautions.cannot_tell(question, offered), cautions.on_findings(question, named)
    names = [name for name in offered if name not in unknown and caveats.answered]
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
    gain = min(LEAST_GAIN, risks[()].chance / 10)
    for key in sorted(risks, key=lambda key: (-round(risks[key].chance, 12), -round(risks[key].share, 12))):
        if len(found) >= top or not key:  # what follows the empty combination is no worse than the baseline
            break
        chance, share = risks[key]
        if any(chance < risks.get(fewer, risks[()]).chance + gain for fewer in combinations(key, len(key) - 1)):
            continue
        cases = question.cases and question.cases.about(dict(key))
        matches = int(cases.matching(question.conditions | dict(key)).sum()) if cases else None
        found.append({"conditions": dict(key), "probability": chance, "share": share, "matches": matches})
    return question.heading() | {
        "size": size,
        "min_share": min_share,
        "combinations": found,
        "answered": caveats.answered,
        "warnings": caveats.warnings,
    }


def conditions_of(question: Question) -> list[str]:
    """The variables that can come before the outcome, and be known."""
    roles = {name: variable.role for name, variable in question.model.variables.items() if variable.group != "hidden"}
    return [name for name, role in roles.items() if role in CONDITION_ROLES and name not in aftermath(question)]


def _possible(question: Question, name: str) -> np.ndarray:
    """Which states make a condition: not one that no row has, nor that a value or a mention is lacking."""
    variable = question.model.variables[name]
    possible = np.array([state in variable.recorded and state != "not_cited" for state in variable.states])
    if question.training and (counts := question.training.about([name]).counts(name)).any():
        possible[: len(counts)] &= counts > 0
    return possible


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
    possible = {name: _possible(question, name) for name in names}
    for last, keys in by_last.items():
        shares = np.array([level[key].share for key in keys])
        for group in question.by_counting(names[last + 1 :]):
            cases = [question.posed([*dict(key), *group]) | dict(key) for key in keys]
            with_outcome = [case | {question.target: question.state} for case in cases]
            posteriors = question.network.posteriors_each(cases + with_outcome, [*group, question.target])
            chances = posteriors.pop(question.target)[: len(keys), question.index]
            for name, beliefs in posteriors.items():
                plain, adverse = np.split(beliefs, 2)
                rows, codes = np.nonzero((plain > 0) & (shares[:, None] * plain >= min_share) & possible[name])
                kept, states = plain[rows, codes], question.network.states[name]
                found = zip(chances[rows] * adverse[rows, codes] / kept, shares[rows] * kept, strict=True)
                for row, code, (chance, share) in zip(rows.tolist(), codes.tolist(), found, strict=True):
                    yield (*keys[row], (name, states[code])), Risk(float(chance), float(share))
