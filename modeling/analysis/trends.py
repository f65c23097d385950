"""Accidents by year and area, with the share that was very serious."""

from typing import TYPE_CHECKING, Any

from modeling.bundles import Bundle
from modeling.errors import ModelError

if TYPE_CHECKING:
    import pandas as pd

AREAS = ("waters", "sea_area")
# States report to the IMO when an investigation ends, which often takes over a year.
YEARS_FILLING_IN = 2
YEARS_SHOWN = 20


def trends(bundle: Bundle, by: str = "waters", since: int | None = None) -> dict[str, Any]:
    """A series for all accidents, then one for each area, the largest first; by default over the last twenty years.

    The share is taken among the accidents whose severity is known.
    """
    if "trends" not in bundle.tables:
        raise ModelError("This model has no yearly counts. Trends need a bundle of the accident study.")
    if by not in AREAS:
        raise ModelError(f"Trends go by {' or '.join(AREAS)}, not by '{by}'.")
    table = bundle.tables["trends"].dropna(subset="year")
    table = table[table["year"] >= (since or table["year"].max() - YEARS_SHOWN + 1)]
    if table.empty:
        raise ModelError(f"There are no accidents since {since}." if since else "No accident has a date.")
    years = range(int(table["year"].min()), int(table["year"].max()) + 1)
    counts = table.assign(
        area=table[by].astype("str").fillna("unknown"),
        graded=table["accidents"].where(table["severity"].notna(), 0),
        very_serious=table["accidents"].where(table["severity"].isin(["very_serious"]), 0),
    )
    areas = [_series(str(area), rows, years) for area, rows in counts.groupby("area")]
    areas.sort(key=lambda series: (series["area"] == "unknown", -series["accidents"]))
    return {
        "by": by,
        "filling_in": list(years[-YEARS_FILLING_IN:]),
        "series": [_series("all", counts, years), *areas],
        "notes": list(bundle.notes),
    }


def _series(area: str, counts: "pd.DataFrame", years: range) -> dict[str, Any]:
    by_year = counts.groupby("year")[["accidents", "graded", "very_serious"]].sum().reindex(years, fill_value=0)
    points = [{"year": year, **_totals(*row)} for year, row in zip(years, by_year.to_numpy(int).tolist(), strict=True)]
    return {"area": area, **_totals(*by_year.sum().to_numpy(int).tolist()), "years": points}


def _totals(accidents: int, graded: int, very_serious: int) -> dict[str, Any]:
    return {"accidents": accidents, "very_serious": very_serious, "share": very_serious / graded if graded else None}
