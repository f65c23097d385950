"""The declared states of each variable, from the seeds that SQL reads too."""

import csv

from orchestration.home.product import DBT_PROJECT


def declared_states() -> dict[str, list[str]]:
    """Each categorical variable's states, in order. Flags are left out: training groups them."""
    states: dict[str, list[str]] = {}
    for row in _seed("states.csv"):
        states.setdefault(row["variable"], []).append(row["state"])
    return states


def flag_codes() -> dict[str, list[str]]:
    """Each three-letter code, with its two-letter code and its country's names in plain words."""
    return {
        row["flag"]: [alias for alias in (row["alpha_2"].lower(), *row["names"].split("|")) if alias]
        for row in _seed("vocabularies/flags.csv")
    }


def _seed(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader((DBT_PROJECT / "seeds" / name).read_text("utf-8").splitlines()))
