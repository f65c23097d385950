"""What is counted, and in which years it was recorded well enough to count."""

import pandas as pd

from modeling.analysis.reporting import usable

OUTCOMES = {
    "very_serious": "very serious accidents",
    "loss_of_life": "fatal accidents",
    "total_loss": "total losses",
    "deaths": "deaths",
}
ENOUGH_RECORDED = 0.5


def with_outcomes(accidents: pd.DataFrame) -> pd.DataFrame:
    """Rows of `fct_accidents` with each outcome as a number, NaN where it is not recorded."""
    fatal = accidents["loss_of_life"].map({"no": 0, "yes": 1}).astype(float)
    return accidents.assign(
        very_serious=accidents["severity"].isin(["very_serious"]).astype(float).where(accidents["severity"].notna()),
        loss_of_life=fatal,
        total_loss=accidents["total_loss"].map({"no": 0, "yes": 1}).astype(float),
        deaths=accidents["deaths"].astype(float).fillna(fatal),  # a fatal accident without a count has at least one
    )


def shares_seen(accidents: pd.DataFrame, years: pd.DataFrame) -> pd.DataFrame:
    """For each year and outcome, the share of its cases that the data shows; 0 where the year cannot be used.

    Deaths and losses make an accident very serious, so it is among those that a missing consequence hides one.
    """
    reported = usable(years)
    is_graded = accidents.groupby("year")["very_serious"].count() >= ENOUGH_RECORDED * accidents.groupby("year").size()
    could_hide = accidents[(accidents["very_serious"] == 1) | ~accidents["year"].isin(is_graded.index[is_graded])]
    recorded = could_hide[list(OUTCOMES)].notna().groupby(could_hide["year"]).mean()
    recorded = recorded.assign(very_serious=is_graded.astype(float)).reindex(reported.index)
    # A year without any such accident hides nothing, if the outcome is recorded in the years around it.
    recorded = recorded.fillna(recorded.ffill().bfill().round())
    return recorded.where(recorded >= ENOUGH_RECORDED, 0.0).mul(reported, axis="index")
