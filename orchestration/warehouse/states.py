"""The variables and flags as plain data, for the learners, which know nothing of homes."""

import csv
import re
from collections.abc import Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from orchestration.home.product import DBT_PROJECT
from orchestration.home.variables import Declaration

if TYPE_CHECKING:
    import pandas as pd


def describe(variables: Mapping[str, Declaration], *tables: "pd.DataFrame") -> dict[str, dict[str, Any]]:
    """Each declaration as JSON holds it. A home's own category also gets the further states that the tables have."""
    described = {}
    for name, variable in variables.items():
        labels = dict(variable.labels)
        if variable.own and variable.kind == "category":
            found = {state for table in tables if name in table for state in table[name].dropna()}
            labels |= {state: state.replace("_", " ") for state in sorted(found - labels.keys(), key=_by_number)}
        bounds = list(variable.bounds) if variable.bounds else None
        described[name] = asdict(variable) | {"states": list(labels), "labels": labels, "bounds": bounds}
    return described


def flag_codes() -> dict[str, list[str]]:
    """Each three-letter code, with its two-letter code and its country's names in plain words."""
    lines = (DBT_PROJECT / "seeds" / "vocabularies" / "flags.csv").read_text("utf-8").splitlines()
    return {
        row["flag"]: [alias for alias in (row["alpha_2"].lower(), *row["names"].split("|")) if alias]
        for row in csv.DictReader(lines)
    }


def _by_number(state: str) -> tuple[float, str]:
    """Bands such as `5-10` and `1,000-5,000` go by their first number."""
    number = re.search(r"\d+(\.\d+)?", re.sub(r"[, ](?=\d{3}\b)", "", state, flags=re.ASCII))
    return float(number[0]) if number else 0, state
