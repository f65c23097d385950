"""The risk study: the accidents and fleets that its questions are answered from, and whether they can be trusted."""

from collections.abc import Mapping, Sequence

import pandas as pd
from scipy.special import bdtr

from modeling.analysis.reporting import spans
from modeling.bundles import Bundle
from modeling.risk.forecast import backtest, backtest_scores
from modeling.risk.outcomes import shares_seen, with_outcomes

LEAST_HELD = 0.6


def study(
    accidents: pd.DataFrame,
    years: pd.DataFrame,
    exposure: pd.DataFrame,
    ships: pd.DataFrame,
    names: Mapping[str, Mapping[str, Sequence[str]]],
) -> Bundle:
    """`years` is from `reporting_years`; `exposure` and `ships` are as in `fct_exposure` and `fct_exposure_ships`.

    `names` has, for each variable and state, its label and then other ways of writing it.
    """
    accidents = with_outcomes(accidents)
    years = years.join(shares_seen(accidents, years), on="year")
    ships = ships.sort_values(["fleet", "accident_id", "is_subject"], ascending=[True, True, False], kind="stable")
    tables = {"accidents": accidents, "years": years, "exposure": exposure, "ships": ships}
    tested = backtest(Bundle("risk", None, tables=tables))
    headline = {
        "accidents": len(accidents),
        "years": spans(years["year"][years["problem"].isna()]),
        "fleets": ", ".join(exposure["fleet"].unique()),
        "forecasts_tested": len(tested),
        "intervals_held": tested["actual"].between(tested["low"], tested["high"]).mean() if len(tested) else None,
    }
    documents = {
        "study": {"title": "Rates and risk"},
        "metrics": {"headline": headline, "backtest": backtest_scores(tested)},
        "names": dict(names),
    }
    return Bundle("risk", None, documents, {**tables, "backtest": tested})


def refusal(bundle: Bundle, champion: Bundle | None) -> str | None:
    """The gate: why this version may not be champion, or None."""
    struck = bundle.tables["ships"].merge(bundle.tables["accidents"].query("very_serious == 1")[["accident_id"]])
    for name, ship_years in bundle.tables["exposure"].groupby("fleet")["ship_years"].sum().items():
        if (accidents := struck["accident_id"][struck["fleet"] == name].nunique()) > max(ship_years / 2, 10):
            return (
                f"the fleet {name} has {accidents:,} very serious accidents in {ship_years:,.0f} ship-years, so its "
                "ships are probably counted in thousands, or it lists only ships that had an accident"
            )
    headline = bundle.documents["metrics"]["headline"]
    tested, held = headline["forecasts_tested"], headline["intervals_held"]
    if tested and bdtr(round(held * tested), tested, LEAST_HELD) < 0.01:
        return f"the 80% intervals of its forecasts held in only {held:.0%} of {tested:,} past cases"
    return None
