"""The variables of a ship-year, in their tiers."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from modeling.bundles import Variable

PROPERTIES = ("ship_type", "open_flag", "ship_age", "iacs_class", "gross_tonnage")
RISK, ACCIDENT, CAUSE, SEVERITY = "risk", "accident", "cause", "severity"
CONSEQUENCES = ("total_loss", "loss_of_life", "injury", "pollution", "remains_fit", "rendered_unfit")
OUTCOMES = (CAUSE, SEVERITY, *CONSEQUENCES)
NO_YES = ("no", "yes")
NO_ACCIDENT = "none"
FEWEST_VALUES = 30


def findings_among(names: Iterable[str]) -> list[str]:
    """What inspections say: each category of deficiency, and detention."""
    return [name for name in names if name.startswith("deficiency_") or name == "detained"]


def declare(columns: Iterable[str], declared: Mapping[str, Mapping[str, Any]]) -> dict[str, Variable]:
    """Every observed variable. `declared` describes an accident's variables, whose states and bounds these share."""

    def category(name: str, *first: str, **keys: Any) -> Variable:
        labels = dict.fromkeys(first, "no accident") | declared[name]["labels"]
        return Variable(tuple(labels), labels=labels, label=declared[name]["label"], **keys)

    def number(name: str, low: int, high: int) -> Variable:
        states, known = (f"under_{low}", f"from_{low}_to_{high}", f"from_{high}"), declared[name]
        unit = known["unit"]
        words = (f"under {low:,} {unit}", f"{low:,} to under {high:,} {unit}", f"{high:,} {unit} or more")
        keys = {"unit": unit, "label": known["label"], "labels": dict(zip(states, words, strict=True)), **ship}
        return Variable(states, (low, high), tuple(known["bounds"]), **keys)

    def finding(name: str) -> Variable:
        kind = name.removeprefix("deficiency_").replace("_", " ").capitalize()
        label = kind if name == "detained" else f"{kind} deficiencies"
        return _yes_or_no("Found in the twelve months before.", label=label, **found)

    ship: dict[str, Any] = {"group": "ship", "filled_by": "a register that lists such ships (`highsea add ships`)"}
    found = {
        "group": "inspection",
        "why_not_set": "what an inspection finds is a sign of the ship's risk, not a cause of it",
        "filled_by": "inspections (`highsea add inspections`)",
    }
    return {
        "ship_type": category("ship_type", **ship),
        "open_flag": _yes_or_no(
            "Whether the flag is an open register.", label="Open register", role="reporting", **ship
        ),
        "ship_age": number("ship_age", 16, 31),
        "iacs_class": _yes_or_no("Whether the class society is a member of IACS.", label="IACS class", **ship),
        "gross_tonnage": number("gross_tonnage", 2_000, 20_000),
        **{name: finding(name) for name in findings_among(columns)},
        ACCIDENT: _yes_or_no("Whether the ship is in a reported accident within the year.", group="outcome"),
        CAUSE: category("accident_type", NO_ACCIDENT, group="outcome", role="event"),
        SEVERITY: category("severity", NO_ACCIDENT, group="outcome", role="consequence"),
        **{
            name: _yes_or_no("A reported consequence of the accident.", group="consequence", role="consequence")
            for name in CONSEQUENCES
        },
    }


def encode(frame: pd.DataFrame, variables: Mapping[str, Variable]) -> pd.DataFrame:
    return pd.DataFrame({name: variable.encode(name, frame[name]) for name, variable in variables.items()})


def informative(rows: pd.DataFrame) -> list[str]:
    """The columns with enough values to learn from. A property or finding that never varies says nothing."""
    predictors = [*PROPERTIES, *findings_among(rows)]
    return [
        name
        for name in rows
        if name in (ACCIDENT, CAUSE, SEVERITY)
        or (rows[name].count() >= FEWEST_VALUES and (name not in predictors or rows[name].nunique() > 1))
    ]


def distinct_cases(rows: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """The distinct rows, of which a large fleet has few, and each row's place among them."""
    case_of = rows.groupby(list(rows), dropna=False, observed=True, sort=False).ngroup().to_numpy()
    return rows.iloc[np.unique(case_of, return_index=True)[1]], case_of


def _yes_or_no(description: str, **keys: Any) -> Variable:
    return Variable(
        NO_YES, groups={"True": "yes", "False": "no", "1": "yes", "0": "no"}, description=description, **keys
    )
