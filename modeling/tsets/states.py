"""Turns SEID's cuts and groups into variables with readable states."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from modeling.bundles import UNRECORDED, Variable
from modeling.learning.seid import cut_points, name_groups
from modeling.tsets.expert import VariableAdvice
from modeling.tsets.problem import Problem

_SPAN_MARGIN = 0.1  # A little beyond the extremes that were seen, as a share of their range, is still spoken for.
LEAST_CITED = 10  # The rows that must cite a factor before it enters the network.
LEAST_UNRECORDED = 0.01  # Fewer gaps than this share cannot move an answer far, and EM fills them.


def settle_states(problem: Problem, frame: pd.DataFrame) -> dict[str, Variable]:
    """The variables with their states, less those for which the rows show nothing."""
    outcomes = pd.DataFrame({name: problem.variables[name].encode(name, frame[name]) for name in problem.outcomes})
    settled = {}
    for name, variable in problem.variables.items():
        values, advice = frame[name], problem.expert.advice(name)
        is_unlearnt = variable.role in ("event", "consequence") and name not in problem.outcomes
        if is_unlearnt or not (advice.states or _has_enough(variable, values)):
            continue
        if not variable.states and variable.edges is None:
            variable = grouped(variable, values, name_groups(values, outcomes))
        elif not variable.states:
            variable = binned(variable, values, _edges(values, outcomes, advice), advice.numbers)
        if len(variable.states) < 2 or (advice.leave_out and name not in problem.outcomes):
            continue
        gaps_tell = problem.gaps_tell and name not in problem.outcomes and not advice.unrecorded
        if gaps_tell and values.isna().mean() >= LEAST_UNRECORDED and UNRECORDED not in variable.states:
            variable = replace(variable, states=(*variable.states, UNRECORDED), has_unrecorded=True)
        settled[name] = replace(variable, observed=int(values.count()))
    return settled


def _has_enough(variable: Variable, values: pd.Series) -> bool:
    if variable.role in ("text", "response") and "cited" in variable.states:
        return bool(values.eq("cited").sum() >= LEAST_CITED)
    return bool(values.count())


def plain_number(number: float) -> str:
    return np.format_float_positional(number + 0, trim="-")


def binned(variable: Variable, values: pd.Series, edges: list[float], advised: Sequence[float] = ()) -> Variable:
    """`advised` are the numbers that an expert file names. The model speaks for them too, even without data."""
    words = [plain_number(edge).replace("-", "minus_").replace(".", "p") for edge in edges]
    inner = [f"from_{low}_to_{high}" for low, high in pairwise(words)]
    states = (f"under_{words[0]}", *inner, f"from_{words[-1]}") if edges else ("any",)
    seen = [float(values.min()), float(values.max())]
    # A top interval that lies wholly beyond the data has no end of its own, and is taken to be as wide as the rest.
    beyond = [2 * edge - seen[0] for edge in edges[-1:] if edge > seen[1]]
    span, reach = _range_around(seen), _range_around([*seen, *advised, *beyond])
    labels = dict(zip(states, _interval_labels(edges, variable.unit), strict=True)) if edges and variable.unit else {}
    reached = None if reach == span else reach
    return replace(variable, states=states, edges=tuple(edges), span=span, reach=reached, labels=labels)


def _interval_labels(edges: Sequence[float], unit: str) -> list[str]:
    ends = [f"{edge:,.10g}" for edge in edges]
    inner = [f"{low} to {high} {unit}" for low, high in pairwise(ends)]
    return [f"under {ends[0]} {unit}", *inner, f"{ends[-1]} {unit} or more"]


def grouped(variable: Variable, values: pd.Series, groups: list[list[str]]) -> Variable:
    """A group is called after its commonest names; the last one takes all names that no other lists."""
    states: list[str] = []
    for names in groups[:-1]:
        state = re.sub(r"\W+", "_", "_".join([*names[:2], *["etc"] * (len(names) > 2)])).casefold()
        # A state must not read as the name of something in another group.
        while state in {*states, "other"} or (state != names[0].casefold() and values.eq(state).any()):
            state += "_group"
        states.append(state)
    states.append("other")
    members = {name: state for state, names in zip(states, groups, strict=True) for name in names}
    return replace(variable, states=tuple(states), groups=members)


def _range_around(numbers: Sequence[float]) -> tuple[float, float]:
    low, high = min(numbers), max(numbers)
    margin = _SPAN_MARGIN * (high - low)
    return max(low - margin, 0) if low >= 0 else low - margin, high + margin


def _edges(values: pd.Series, outcomes: pd.DataFrame, advice: VariableAdvice) -> list[float]:
    if advice.edges:
        return sorted({*advice.edges, *advice.add_edges})
    return cut_points(values, outcomes, keep=advice.add_edges)
