"""Where and when the fleet's accidents happened, and which ships had them: counted, not modelled."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from modeling.bundles import Variable
from modeling.ship_risk.evaluate import poisson_interval
from modeling.ship_risk.variables import ACCIDENT, CAUSE, PROPERTIES

SETTINGS = ("sea_area", "waters", "time_of_day")
"""Columns of a ship-year that describe its accident. They are no variables: a ship is in many places in a year."""


def circumstances(
    training: pd.DataFrame, variables: Mapping[str, Variable], declared: Mapping[str, Mapping[str, Any]]
) -> dict[str, Any]:
    accidents = training[training[ACCIDENT] == "yes"]
    labels = {name: declared[name]["labels"] for name in SETTINGS if name in accidents}
    counts = {
        name: [[words.get(state, state), int(count)] for state, count in _commonest(accidents[name]).items()]
        for name, words in {**labels, CAUSE: variables[CAUSE].labels}.items()
    }
    groups = {
        name: variables[name].encode(name, training[name]) for name in (*PROPERTIES, "detained") if name in variables
    }
    return {
        "accidents": counts,
        "by_year": _rates(training, training["year"]),
        "by_ship": {name: _rates(training, states) for name, states in groups.items()},
    }


def _commonest(states: pd.Series) -> pd.Series:
    return states.dropna().astype("str").value_counts().sort_index().sort_values(ascending=False, kind="stable")


def _rates(training: pd.DataFrame, groups: pd.Series) -> list[dict[str, Any]]:
    """Each group's share of ship-years with an accident, and its 95% interval."""
    sums = training[["weight"]].assign(accidents=training[ACCIDENT] == "yes").groupby(groups, observed=True).sum()
    return [
        {
            "group": str(group),
            "ship_years": round(years),
            "accidents": int(accidents),
            "rate": accidents / years,
            "interval": [min(end / years, 1) for end in poisson_interval(accidents)],
        }
        for group, years, accidents in sums.itertuples()
    ]
