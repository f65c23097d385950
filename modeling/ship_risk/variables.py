"""The variables of a ship-year, in their tiers."""

from collections.abc import Iterable, Mapping, Sequence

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


def declare(columns: Iterable[str], states: Mapping[str, Sequence[str]]) -> dict[str, Variable]:
    """Every observed variable. `states` has those of `ship_type`, `accident_type` and `severity`."""
    return {
        "ship_type": Variable(tuple(states["ship_type"]), group="ship"),
        "open_flag": _yes_or_no("ship", "Whether the flag is an open register."),
        "ship_age": Variable(("under_16", "from_16_to_31", "from_31"), (16, 31), (0, 200), group="ship", unit="years"),
        "iacs_class": _yes_or_no("ship", "Whether the class society is a member of IACS."),
        "gross_tonnage": Variable(
            ("under_2000", "from_2000_to_20000", "from_20000"), (2_000, 20_000), (0, 500_000), group="ship", unit="GT"
        ),
        **{
            name: _yes_or_no("inspection", "Found in the twelve months before.", intervenable=False)
            for name in findings_among(columns)
        },
        ACCIDENT: _yes_or_no("outcome", "Whether the ship is in a reported accident within the year."),
        CAUSE: Variable((NO_ACCIDENT, *states["accident_type"]), group="outcome"),
        SEVERITY: Variable((NO_ACCIDENT, *states["severity"]), group="outcome"),
        **{name: _yes_or_no("consequence", "A reported consequence of the accident.") for name in CONSEQUENCES},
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


def _yes_or_no(group: str, description: str, intervenable: bool = True) -> Variable:
    groups = {"True": "yes", "False": "no", "1": "yes", "0": "no"}
    return Variable(NO_YES, groups=groups, group=group, description=description, intervenable=intervenable)
