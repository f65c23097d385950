"""The variables of an accident: those of `dbt_project/variables.toml`, and a home's own in the same format."""

import math
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

from orchestration.errors import InputError
from orchestration.home.product import DBT_PROJECT

GROUPS = ("ship", "environment", "human", "management", "outcome")
TEXT_STATES = ("not_cited", "cited")
COMPUTED = ("imo_band", "has_imo_number", "death_toll")
"""They follow from other values, so neither a mapping nor a correction sets them."""
REPLACEABLE = ("accident_type", "ship_type", "visibility")
"""A home may declare these again, to keep its sources' own words as their states."""
MAX_OWN_VARIABLES = 50

_KEYS = {
    "group": (str, "a word in quotes"),
    "label": (str, "text in quotes"),
    "meaning": (str, "text in quotes"),
    "states": (list | dict, 'a list such as ["berthed", "under_way"]'),
    "unit": (str, "text in quotes"),
    "bounds": (list, "two numbers, such as [0, 500]"),
    "filled_by": (str, "text in quotes"),
    "from_text": (bool, "true or false"),
    "response": (bool, "true or false"),
}
# Columns of the accident marts and fields of mapping and correction files, other than variables.
_RESERVED = """
accident_id source reference occurred_on occurred_month occurred_year date_precision local_time latitude longitude
ship_name ship_no is_subject ship_key name name_key imo mmsi year_built ship_age_estimated link_method from_narrative
from_later_register event location place light narrative consequences deaths injuries exclude same_as different_from
"""


@dataclass(frozen=True)
class Declaration:
    name: str
    kind: Literal["category", "number", "name"]
    group: str
    label: str
    meaning: str
    states: tuple[str, ...]
    """In order. Empty for a category whose states come from the data."""
    labels: Mapping[str, str]
    """How each state reads."""
    unit: str = ""
    bounds: tuple[float, float] | None = None
    filled_by: str = ""
    """What to add or set when the data has too few values."""
    from_text: bool = False
    of_ship: bool = False
    """Whether each ship of an accident has its own value."""
    response: bool = False
    """Whether it is a reaction to the accident, and so no cause of it."""
    own: bool = False
    """Whether the home declares it."""


@cache
def built_in() -> Mapping[str, Declaration]:
    tables = tomllib.loads((DBT_PROJECT / "variables.toml").read_text("utf-8"))
    return {name: _declaration(name, keys) for name, keys in tables.items()}


def read_variables(path: Path) -> dict[str, Declaration]:
    """The built-in variables, followed by those of the user's file, if there is one."""
    variables = dict(built_in())
    try:
        tables = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not valid TOML in UTF-8: {error}.") from None
    if len(tables) > MAX_OWN_VARIABLES:
        raise InputError(f"{path} declares {len(tables)} variables, over the limit of {MAX_OWN_VARIABLES}.")
    for name, keys in tables.items():
        if fault := _name_fault(name, keys) or _key_fault(name, keys) or _value_fault(keys):
            raise InputError(f"{path}, [{name}]: {fault}.")
        ours = variables.get(name)
        fixed = {"group": ours.group} if ours else {}
        given = {"meaning": ours.meaning if ours else "", **keys, **fixed}
        variables[name] = replace(_declaration(name, given), own=True)
    return variables


def _declaration(name: str, keys: Mapping[str, Any]) -> Declaration:
    from_text = keys.get("from_text", False)
    states = keys.get("states", TEXT_STATES if from_text else ())
    labels = states if isinstance(states, dict) else {str(state): str(state).replace("_", " ") for state in states}
    label = keys.get("label") or name.replace("_", " ").capitalize()
    usual_filler = "narratives or investigation reports" if from_text else "a column named in a mapping file"
    return Declaration(
        name=name,
        kind=keys.get("kind", "number" if "unit" in keys else "category"),
        group=keys["group"],
        label=label,
        meaning=keys.get("meaning") or label,
        states=tuple(labels),
        labels=labels,
        unit=keys.get("unit", ""),
        bounds=tuple(keys["bounds"]) if "bounds" in keys else None,
        filled_by=keys.get("filled_by", usual_filler),
        from_text=from_text,
        of_ship=keys.get("of_ship", keys["group"] == "ship" and not from_text),
        response=keys.get("response", False),
    )


def _name_fault(name: str, keys: Any) -> str | None:
    if not isinstance(keys, dict):
        return "each variable is a table, which begins with its name in square brackets"
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
        return "a name has up to 40 small letters, digits and underscores. Put other words in `label`"
    if name in _RESERVED.split() or (name in built_in() and name not in REPLACEABLE):
        return "Highsea already uses this name. A mapping file can fill it as it is; for other values, choose another"
    return None


def _key_fault(name: str, keys: Mapping[str, Any]) -> str | None:
    for key, value in keys.items():
        if key not in _KEYS:
            return f"'{key}' is not a key (known here: {', '.join(_KEYS)})"
        if not isinstance(value, _KEYS[key][0]):
            return f"{key} must be {_KEYS[key][1]}"
    kinds = [key for key in ("states", "unit", "from_text") if keys.get(key, False) is not False]
    if len(kinds) > 1:
        return f"give {kinds[0]} or {kinds[1]}, not both"
    if name in built_in():
        return "it can have other states, but no other kind; choose another name" if {*kinds} - {"states"} else None
    return None if keys.get("group") in GROUPS else f"group must be one of {', '.join(GROUPS)}"


def _value_fault(keys: Mapping[str, Any]) -> str | None:
    if "bounds" in keys:
        bounds = keys["bounds"]
        if "unit" not in keys:
            return "bounds are for a number, so give its unit too"
        is_pair = len(bounds) == 2 and all(type(end) in (int, float) and math.isfinite(end) for end in bounds)
        if not is_pair or bounds[0] >= bounds[1]:
            return "bounds must be two numbers, the lower first"
    if "states" in keys:
        states = keys["states"]
        words = [*states, *(states.values() if isinstance(states, dict) else ())]
        if any(type(word) not in (str, int) or str(word).strip() != str(word) or word == "" for word in words):
            return "each state and label must be text in quotes, without spaces around it"
        if len(states) < 2 or len({str(state).lower() for state in states}) < len(states):
            return "states must be two or more, which differ in more than case"
    return None
