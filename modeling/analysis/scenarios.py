"""What the target would be under other conditions."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from modeling.analysis.question import Question, ask, split_setting, variable_name
from modeling.errors import ModelError

FITTING_ROUNDS = 1000

# A variable, one of its states, and the percentage points by which that state becomes more common.
Shift = tuple[str, str, float]


def cross_table(question: Question, by: str) -> dict[str, Any]:
    """The target's distribution for each state of another variable."""
    by = variable_name(question.model, by)
    if by == question.target:
        raise ModelError(f"{by} is the target. Choose another variable to tabulate it by.")
    baseline = dict(zip(question.states, question.posterior.tolist(), strict=True))
    return question.heading() | {"by": by, "baseline": baseline, "rows": state_effects(question, [by])[by]}


def stage_tables(question: Question) -> list[dict[str, Any]]:
    """The paper's two tables, accident type by tonnage and severity by type; for other models, a table a parent."""
    variables = question.model.variables
    if question.target != "severity" or "accident_type" not in variables:
        return [cross_table(question, parent) for parent in question.network.parents[question.target]]
    occurrence = ask(question, "accident_type", question.evidence, question.interventions)
    sizes = [name for name in ("gross_tonnage", "ship_type") if name in variables]
    return [*(cross_table(occurrence, name) for name in sizes[:1]), cross_table(question, "accident_type")]


def state_effects(question: Question, names: Sequence[str]) -> dict[str, list[dict[str, Any]]]:
    """For each variable's states, less those ruled out: the share, the target's posterior, and the matching rows."""
    # One propagation for each state of the target gives its joint distribution with every variable.
    possible = np.flatnonzero(question.posterior)
    suppositions = [question.evidence | {question.target: question.states[index]} for index in possible]
    cases, effects = question.cases, {}
    matching = cases.matching(question.conditions) if cases else None
    for name, beliefs in question.network.posteriors_each(suppositions, names).items():
        joint = np.zeros((beliefs.shape[1], len(question.states)))
        joint[:, possible] = beliefs.T * question.posterior[possible]
        shares = joint.sum(axis=1)
        posteriors = (joint / shares.clip(1e-300)[:, None]).tolist()
        counts = cases.counts(name, matching).tolist() if cases else [None] * len(joint)
        effects[name] = [
            {
                "state": state,
                "share": share,
                "probability": posterior[question.index],
                "posterior": dict(zip(question.states, posterior, strict=True)),
                "matches": count,
            }
            for state, share, posterior, count in zip(
                question.network.states[name], shares.tolist(), posteriors, counts, strict=True
            )
            if share > 0
        ]
    return effects


def shift_marginals(question: Question, shifts: Iterable[Shift | str]) -> dict[str, Any]:
    """Make states more or less common, one after another, each step keeping those before it.

    A shift may be written `NAME=STATE:+10`. The variable's other states give way in proportion, and the rest of the
    network follows by Jeffrey's rule.
    """
    parsed = [_parsed_shift(question, shift) if isinstance(shift, str) else shift for shift in shifts]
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


def _parsed_shift(question: Question, text: str) -> Shift:
    name, value = split_setting(question.model, text)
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
