"""What the target would be under other conditions."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from math import comb
from typing import Any

import numpy as np

from modeling.analysis.question import Question, ask, split_setting
from modeling.errors import ModelError

MOST_SUBSETS = 100_000
LEAST_GAIN = 0.01
FITTING_ROUNDS = 1000

# A variable, one of its states, and the percentage points by which that state becomes more common.
Shift = tuple[str, str, float]


def cross_table(question: Question, by: str) -> dict[str, Any]:
    """The target's distribution for each state of another variable."""
    question.model.variable(by)
    if by == question.target:
        raise ModelError(f"{by} is the target. Choose another variable to tabulate it by.")
    baseline = dict(zip(question.states, question.posterior.tolist(), strict=True))
    return question.heading() | {"by": by, "baseline": baseline, "rows": state_effects(question, by)}


def stage_tables(question: Question) -> list[dict[str, Any]]:
    """The paper's two tables, accident type by tonnage and severity by type; for other models, a table a parent."""
    variables = question.model.variables
    if question.target != "severity" or "accident_type" not in variables:
        return [cross_table(question, parent) for parent in question.network.parents[question.target]]
    occurrence = ask(question, "accident_type", question.evidence, question.interventions)
    sizes = [name for name in ("gross_tonnage", "ship_type") if name in variables]
    return [*(cross_table(occurrence, name) for name in sizes[:1]), cross_table(question, "accident_type")]


def state_effects(question: Question, name: str) -> list[dict[str, Any]]:
    """For each state that the question leaves possible: its share, the target's posterior, and the matching rows."""
    joint = question.network.joint([name, question.target], question.evidence)
    cases = question.cases
    counts = cases.counts(name, cases.matching(question.conditions)).tolist() if cases else [None] * len(joint)
    return [
        {
            "state": state,
            "share": float(row.sum()),
            "probability": float(row[question.index] / row.sum()),
            "posterior": dict(zip(question.states, (row / row.sum()).tolist(), strict=True)),
            "matches": count,
        }
        for state, row, count in zip(question.network.states[name], joint, counts, strict=True)
        if row.any()
    ]


def shift_marginals(question: Question, shifts: Iterable[Shift | str]) -> dict[str, Any]:
    """Make states more or less common, one after another, each step keeping those before it.

    A shift may be written `NAME=STATE:+10`. The variable's other states give way in proportion, and the rest of the
    network follows by Jeffrey's rule.
    """
    parsed = [_parsed_shift(shift) if isinstance(shift, str) else shift for shift in shifts]
    names = [name for name, _, _ in parsed]
    states = [question.model.variable(name).state(name, value) for name, value, _ in parsed]
    if len({*names, question.target}) <= len(names):
        raise ModelError("Shift each variable once, and not the target.")
    joint = question.network.joint([*names, question.target], question.evidence)
    wanted, steps = [], []
    for axis, ((name, _, points), state) in enumerate(zip(parsed, states, strict=True)):
        marginal, index = _marginal(joint, axis), question.network.states[name].index(state)
        before = float(marginal[index])
        after = before + points / 100
        if not (0 <= after <= 1 and 0 < before < 1):
            raise ModelError(f"{name}={state} stands at {before:.1%}, and cannot move by {points:+g} points.")
        wanted.append(np.where(np.arange(len(marginal)) == index, after, marginal * (1 - after) / (1 - before)))
        chance = float(_marginal(_fitted(joint, wanted), len(names))[question.index])
        steps.append({"variable": name, "state": state, "before": before, "after": after, "probability": chance})
    return question.heading() | {"steps": steps}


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
    offered = among or [name for name, variable in question.model.variables.items() if variable.group != "reporting"]
    names = [name for name in dict.fromkeys(offered) if question.model.variable(name) and name != question.target]
    size = min(size, len(names))
    if sum(comb(len(names), count) for count in range(size + 1)) > MOST_SUBSETS:
        raise ModelError(
            f"Up to {size} of {len(names)} variables make over {MOST_SUBSETS:,} sets. Lower the number of conditions, "
            "or name the variables to search among."
        )
    found: list[dict[str, Any]] = []
    for chance, share, subset, cell in sorted(_candidates(question, names, size, min_share), key=_worst_first):
        conditions = {name: question.network.states[name][code] for name, code in zip(subset, cell, strict=True)}
        matches = int(question.cases.matching(question.conditions | conditions).sum()) if question.cases else None
        if matches is None or matches >= min_matches:
            found.append({"conditions": conditions, "probability": chance, "share": share, "matches": matches})
        if len(found) >= top:
            break
    return question.heading() | {"size": size, "min_share": min_share, "combinations": found}


def _candidates(question: Question, names: list[str], size: int, min_share: float) -> Iterable[tuple]:
    chances: dict[tuple[str, ...], np.ndarray] = {(): np.array(question.posterior[question.index])}
    for count in range(1, size + 1):
        for subset in combinations(names, count):
            joint = question.network.joint([*subset, question.target], question.evidence)
            shares = joint.sum(axis=-1)
            chance = chances[subset] = joint[..., question.index] / np.where(shares > 0, shares, np.nan)
            worthy = shares >= min_share
            for axis in range(count):
                worthy &= chance >= np.expand_dims(chances[subset[:axis] + subset[axis + 1 :]], axis) + LEAST_GAIN
            cells = np.argwhere(worthy).tolist()
            yield from zip(chance[worthy].tolist(), shares[worthy].tolist(), [subset] * len(cells), cells, strict=True)


def _worst_first(candidate: tuple) -> tuple[float, float]:
    return -round(candidate[0], 12), -round(candidate[1], 12)


def _parsed_shift(text: str) -> Shift:
    name, value = split_setting(text)
    try:
        state, points = value.rsplit(":", 1)
        return name, state, float(points)
    except ValueError:
        raise ModelError(f"Write the shift '{text}' as NAME=STATE:POINTS, such as {name}=STATE:+10.") from None


def _marginal(joint: np.ndarray, axis: int) -> np.ndarray:
    return np.einsum(joint, range(joint.ndim), [axis])


def _fitted(joint: np.ndarray, marginals: list[np.ndarray]) -> np.ndarray:
    """The distribution nearest to `joint` whose first axes have these marginals, by iterative proportional fitting."""
    for _ in range(FITTING_ROUNDS):
        for axis, wanted in enumerate(marginals):
            current = _marginal(joint, axis)
            factor = np.divide(wanted, current, out=np.zeros_like(current), where=current > 0)
            joint = joint * factor.reshape(-1, *[1] * (joint.ndim - axis - 1))
        if all(np.abs(_marginal(joint, axis) - wanted).max() < 1e-10 for axis, wanted in enumerate(marginals)):
            return joint
    raise ModelError("These shifts contradict each other: the network ties the variables too closely.")
