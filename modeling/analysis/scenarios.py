"""What the target would be under other conditions."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from modeling.analysis import cautions
from modeling.analysis.effects import state_effects
from modeling.analysis.findings import split_setting, variable_name
from modeling.analysis.question import Question, aftermath, ask
from modeling.errors import ModelError

FITTING_ROUNDS = 1000
ONLY_A_MIX = "This is what another mix of such cases would show, not what a measure would achieve."

# A variable, one of its states, and the percentage points by which that state becomes more common.
Shift = tuple[str, str, float]


def cross_table(question: Question, by: str) -> dict[str, Any]:
    """The target's distribution for each state of another variable, and in `baseline` wherever that is recorded."""
    by = variable_name(question.model, by)
    if by == question.target:
        raise ModelError(f"{by} is the target. Choose another variable to tabulate it by.")
    rows, caveats = state_effects(question, [by])[by], cautions.on_findings(question, [by])
    unknown = by in caveats.unknown or not caveats.answered
    baseline = {state: sum(row["share"] * row["posterior"][state] for row in rows) for state in question.states}
    warnings = [*caveats.warnings, *cautions.against_direction(question, [by]).values()]
    if not unknown and (unseen := [row["state"] for row in rows if row["unknown"]]):
        warnings.append(cautions.never_seen(question, by, unseen))
    return question.heading() | {
        "by": by,
        "baseline": baseline,
        "rows": [row | {"unknown": True} for row in rows] if unknown else rows,
        "answered": caveats.answered,
        "warnings": warnings,
    }


def stage_tables(question: Question) -> list[dict[str, Any]]:
    """The paper's two tables, accident type by tonnage and an outcome by type; for other models, a table a parent."""
    variables = question.model.variables
    if variables[question.target].role != "consequence" or "accident_type" not in variables:
        parents = question.network.parents[question.target]
        return [cross_table(question, parent) for parent in parents if parent not in aftermath(question)]
    occurrence = ask(question, "accident_type", question.evidence, question.interventions)
    sizes = [name for name in ("gross_tonnage", "ship_type") if name in variables]
    return [*(cross_table(occurrence, name) for name in sizes[:1]), cross_table(question, "accident_type")]


def shift_marginals(question: Question, shifts: Iterable[Shift | str]) -> dict[str, Any]:
    """Make states more or less common, one after another, each step keeping those before it.

    A shift may be written `NAME=STATE:+10`. The variable's other states give way in proportion, and the rest of the
    network follows by Jeffrey's rule. All is taken among the cases in which the shifted variables are recorded.
    """
    parsed = [_parsed_shift(question, shift) if isinstance(shift, str) else shift for shift in shifts]
    names = [name for name, _, _ in parsed]
    states = [question.model.variable(name).state(name, value) for name, value, _ in parsed]
    if len({*names, question.target}) <= len(names):
        raise ModelError("Shift each variable once, and not the target.")
    if fixed := next((name for name in names if name in question.conditions), None):
        raise ModelError(f"{fixed} is among the findings, so its share cannot move. Take that finding back first.")
    joint = question.network.joint([*names, question.target], question.posed(recorded=names))
    start = float(_marginal(joint, len(names))[question.index])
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
    caveats = cautions.on_findings(question, names)
    warnings = [*caveats.warnings, *cautions.against_direction(question, names).values(), ONLY_A_MIX]
    return question.heading() | {"probability": start, "steps": steps, **caveats._asdict(), "warnings": warnings}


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
