"""Bundles of the risk study from a few plain rows."""

import pandas as pd

from modeling.risk.study import study

YEARS = range(2011, 2021)
NAMES = {"flag": {"PAN": ["Panama"]}, "accident_type": {"fire": ["fire or explosion"], "grounding": ["grounding"]}}


def accident(year, flag="PAN", deaths=0, lost=False, kind="fire", **cells):
    return {
        "year": year,
        "flag": flag,
        "ship_type": "cargo",
        "sea_area": None,
        "accident_type": kind,
        "severity": "very_serious",
        "loss_of_life": "yes" if deaths else "no",
        "total_loss": "yes" if lost else "no",
        "deaths": deaths,
        "is_subject": True,
    } | cells


def bundle_of(accidents, ships, years=YEARS, reported=None, counted=None):
    """`ships` is each flag's size in all the years `counted`. Rows with one `accident_id` are ships of one accident."""
    rows = pd.DataFrame([{"accident_id": f"A{number}"} | each for number, each in enumerate(accidents)])
    exposure = pd.DataFrame(
        [(year, flag, size) for year in counted or years for flag, size in ships.items()],
        columns=["year", "flag", "ship_years"],
    ).assign(fleet="table_by_flag", ship_type=None, is_undated=False, is_revised=False)
    covered = rows.merge(exposure[["year", "flag", "fleet"]])[
        ["fleet", "accident_id", "is_subject", "flag", "ship_type"]
    ]
    shares = pd.DataFrame({"year": years, "reported": [(reported or {}).get(year, 1.0) for year in years]})
    shares["problem"] = pd.Series("still filling in", shares.index).where(shares["reported"] < 0.8)
    once = rows.drop_duplicates("accident_id").drop(columns=["flag", "is_subject"])
    return study(once, shares, exposure, covered, NAMES)
