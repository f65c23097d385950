"""The accident model's variables, and the two-stage skeleton that says which arcs are allowed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from modeling.bundles import Variable
from modeling.network.graph import Arc
from modeling.tsets.problem import NAMES, NUMBER

OUTCOMES = ("severity", "accident_type")

# Each variable's group and meaning, in causal order: an arc may only point down this list.
VARIABLES = {
    "ship_type": ("ship", "The type of the subject ship"),
    "imo_band": ("ship", "The range of its IMO number, which tells its generation"),
    "ship_age": ("ship", "Its age at the accident"),
    "gross_tonnage": ("ship", "Its gross tonnage"),
    "class_society": ("ship", "Its classification society"),
    "waters": ("environment", "The kind of waters"),
    "port_distance": ("management", "The distance to the nearest port"),
    "time_of_day": ("environment", "Day, twilight or night, by the sun"),
    "wind_speed": ("environment", "The wind speed"),
    "wave_height": ("environment", "The wave height"),
    "fatigue": ("human", "Whether the text cites fatigue or workload"),
    "crew_incompetence": ("human", "Whether the text cites a lack of skill or training"),
    "poor_communication": ("human", "Whether the text cites poor communication"),
    "assessment_failure": ("human", "Whether the text cites a misjudged risk or situation"),
    "poor_lookout": ("human", "Whether the text cites a poor lookout"),
    "equipment_failure": ("ship", "Whether the text cites failed equipment"),
    "accident_type": ("outcome", "What happened first"),
    "poor_emergency_preparedness": ("management", "Whether the text cites poor emergency preparedness"),
    "sar_support": ("management", "Whether the text tells of search and rescue"),
    "severity": ("outcome", "The IMO grade of the accident"),
    "source": ("reporting", "The database that reported it"),
    "has_imo_number": ("reporting", "Whether the report gives an IMO number"),
    "flag": ("reporting", "The flag state; rare ones are grouped by their outcomes"),
    "sea_area": ("reporting", "The sea area"),
}
UNITS = {"ship_age": "years", "gross_tonnage": "GT", "port_distance": "nm", "wind_speed": "m/s", "wave_height": "m"}
HUMAN = tuple(name for name, (group, _) in VARIABLES.items() if group == "human")
REPORTING = tuple(name for name, (group, _) in VARIABLES.items() if group == "reporting")
FROM_TEXT = (*HUMAN, "equipment_failure", "poor_emergency_preparedness", "sar_support")

_REPORTED_BY = ("ship_type", *OUTCOMES, *REPORTING)
_ONLY_PARENTS = {
    "waters": ("ship_type",),
    "port_distance": ("ship_type", "waters"),
    "wind_speed": ("waters", "port_distance"),
    "wave_height": ("waters", "port_distance", "wind_speed"),
}

# The plain two-stage network: factors act on the type; the type and the conditions act on severity.
_OCCURRENCE = ("ship_type", "waters", "equipment_failure", *HUMAN, "gross_tonnage", "time_of_day", "wind_speed")
_ESCALATION = ("accident_type", "ship_type", "waters", "sar_support", "poor_emergency_preparedness", "imo_band")
TWO_STAGE: list[Arc] = [
    *((name, "accident_type") for name in _OCCURRENCE),
    *((name, "severity") for name in (*_ESCALATION, "gross_tonnage", "port_distance", "wave_height")),
    *(("severity", name) for name in REPORTING),
]


def allowed_arcs() -> set[Arc]:
    """Human factors act on occurrence alone, and no ship makes the weather. What is reported depends only on what a
    first notice holds, or EM would fill the gaps of a parent to suit the reporting."""
    return {
        (parent, child)
        for parent, child in combinations(VARIABLES, 2)
        if parent in _ONLY_PARENTS.get(child, VARIABLES)
        if not (parent in HUMAN and child == "severity")
        if child not in REPORTING or parent in _REPORTED_BY
    }


def declare(states: Mapping[str, Sequence[str]]) -> dict[str, Variable]:
    """The variables, given the declared states. Numbers and flags get theirs from SEID.

    `source` has states only if several databases are learnt from together.
    """
    variables = {}
    for name, (group, description) in VARIABLES.items():
        if name == "source" and name not in states:
            continue
        kind = NUMBER if name in UNITS else NAMES if name == "flag" else Variable(tuple(states[name]))
        about = {"group": group, "description": description, "unit": UNITS.get(name, "")}
        roles = dict.fromkeys(FROM_TEXT, "text") | dict.fromkeys(REPORTING, "reporting")
        roles |= {"sar_support": "response", "accident_type": "event", "severity": "consequence"}
        about["role"] = roles.get(name, "condition")
        variables[name] = replace(kind, **about, intervenable=group != "reporting")  # type: ignore[arg-type]
    return variables
