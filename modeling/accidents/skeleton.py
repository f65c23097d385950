"""The accident model's variables, from their declaration, and the skeleton that says which arcs are allowed."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations
from typing import Any

import pandas as pd

from modeling.bundles import Variable
from modeling.bundles.variable import Role
from modeling.learning.seid import equal_shares
from modeling.network.graph import Arc
from modeling.tsets.problem import MOST_STATES, NAMES, NUMBER, Certainty
from modeling.tsets.states import binned

EVENT, SEVERITY, DEATH, TOTAL_LOSS = "accident_type", "severity", "loss_of_life", "total_loss"
DEATH_TOLL = "death_toll"
# The main outcome is the first of these that has data.
ADVERSE = {
    SEVERITY: "very_serious",
    **dict.fromkeys([DEATH, TOTAL_LOSS, "pollution", "injury"], "yes"),
    DEATH_TOLL: "ten_or_more",
}
_BY_IMO = "IMO grades any accident with a death or a total loss as very serious."
_BY_COUNT = "The number of dead is zero exactly when no life is lost."
CERTAINTIES = (
    Certainty(DEATH, "yes", SEVERITY, ("very_serious",), _BY_IMO),
    Certainty(TOTAL_LOSS, "yes", SEVERITY, ("very_serious",), _BY_IMO),
    Certainty(DEATH, "no", DEATH_TOLL, ("zero",), _BY_COUNT),
    Certainty(DEATH, "yes", DEATH_TOLL, ("one", "two_to_nine", "ten_or_more"), _BY_COUNT),
)

# An arc may only point down this list. A rescue is called for by what has happened, so it follows the outcomes.
_STAGES = (
    *("ship", "condition", "text", "event", "poor_emergency_preparedness"),
    *("consequence", DEATH_TOLL, SEVERITY, "response", "reporting"),
)
# No ship makes the weather.
_WEATHER = ("wind_speed", "wave_height", "visibility")
_MAKES_WEATHER = ("waters", "port_distance", *_WEATHER)

# The plain two-stage network: factors act on the type; the type and the conditions act on what follows.
_HUMAN = ("fatigue", "crew_incompetence", "poor_communication", "assessment_failure", "poor_lookout")
_OCCURRENCE = ("ship_type", "waters", "equipment_failure", *_HUMAN, "gross_tonnage", "time_of_day", "wind_speed")
_ESCALATION = (
    EVENT,
    "ship_type",
    "waters",
    "poor_emergency_preparedness",
    "imo_band",
    "gross_tonnage",
    "port_distance",
    "wave_height",
)
TWO_STAGE: list[Arc] = [
    (DEATH, DEATH_TOLL),
    *((name, EVENT) for name in _OCCURRENCE),
    *((name, outcome) for outcome in ADVERSE for name in _ESCALATION),
    *((SEVERITY, name) for name in ("source", "has_imo_number", "flag", "sea_area")),
]


def declare(declared: Mapping[str, Mapping[str, Any]], rows: pd.DataFrame) -> dict[str, Variable]:
    """The variables in causal order. Numbers, and names that are too many for a state each, get theirs from SEID."""
    variables = {name: _variable(name, each, rows[name]) for name, each in declared.items()}
    return dict(sorted(variables.items(), key=lambda item: _STAGES.index(_stage(*item))))


def outcomes_among(variables: Mapping[str, Variable]) -> list[str]:
    """The main one first, and the type last."""
    own = [name for name, variable in variables.items() if variable.role == "consequence" and name not in ADVERSE]
    return [name for name in (*ADVERSE, *own, EVENT) if name in variables]


def allowed_arcs(variables: Mapping[str, Variable]) -> set[Arc]:
    return {
        (parent, child)
        for parent, child in combinations(variables, 2)
        if child not in _WEATHER or parent in _MAKES_WEATHER
        if parent != DEATH_TOLL
    }


def _variable(name: str, declared: Mapping[str, Any], values: pd.Series) -> Variable:
    role = _role(name, declared)
    kind = _kind(declared, values, is_outcome=role in ("event", "consequence"))
    return replace(
        kind,
        group=declared["group"],
        description=declared["meaning"],
        label=declared["label"],
        labels=kind.labels or declared["labels"],
        filled_by=declared["filled_by"] or "",
        of_ship=declared["of_ship"],
        role=role,
    )


def _kind(declared: Mapping[str, Any], values: pd.Series, is_outcome: bool) -> Variable:
    """An outcome's states are settled here, since every fold must be scored on the same ones."""
    if declared["kind"] == "number":
        number = replace(NUMBER, unit=declared["unit"])
        return binned(number, values, equal_shares(values, 3)) if is_outcome and values.nunique() > 1 else number
    states = tuple(declared["states"])
    if declared["kind"] == "category" and len(states) <= MOST_STATES:
        return Variable(states)
    if not is_outcome:
        return NAMES
    common = values[values != "other"].value_counts().sort_index().nlargest(MOST_STATES - 1).index
    return Variable((*(state for state in states if state in common), "other"), other="other")


def _role(name: str, declared: Mapping[str, Any]) -> Role:
    if declared["group"] == "outcome":
        return "event" if name == EVENT else "consequence"
    if declared["response"]:
        return "response"
    return "text" if declared["from_text"] else "reporting" if declared["group"] == "reporting" else "condition"


def _stage(name: str, variable: Variable) -> str:
    if variable.role == "condition" and variable.group == "ship":
        return "ship"
    return name if name in ("poor_emergency_preparedness", DEATH_TOLL, SEVERITY) else variable.role
