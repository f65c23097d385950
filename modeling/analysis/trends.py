"""Accidents by year and by any variable, with the share that was very serious and the yearly change."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from modeling.analysis.cautions import ROLE_WARNINGS
from modeling.analysis.reporting import YEARS_FILLING_IN, spans, usable
from modeling.analysis.wording import CODED, Words
from modeling.analysis.yearly_change import FEWEST_YEARS, yearly_change
from modeling.bundles import Bundle
from modeling.errors import ModelError
from modeling.network.labels import listing

YEARS_SHOWN = 20
COMPLETE = 0.95
UNKNOWN = "unknown"
MISSED = 12  # accidents expected; chance gives none about once in 160,000 times


def trends(bundle: Bundle, by: str = "waters", since: int | None = None, until: int | None = None) -> dict[str, Any]:
    """A series for all accidents, then one for each state, the largest first; by default over the last twenty years.

    The share is taken among the accidents whose severity is known. A year in which `by` was hardly recorded has None
    for its counts. A change allows for late reports and for how often `by` was recorded.
    """
    choices = variables(bundle)
    if by not in choices:
        raise ModelError(f"Trends cannot go by '{by}'. Choose from {listing(choices)}.")
    table = bundle.tables["trends"].dropna(subset="year")
    if table.empty:
        raise ModelError("No accident has a date.")
    table = table[["year", "accidents"]].assign(
        state=_states(bundle, table[by]),
        graded=table["accidents"].where(table["severity"].notna(), 0),
        very_serious=table["accidents"].where(table["severity"].isin(["very_serious"]), 0),
    )
    years = _years(bundle, table)
    last = min(until or years.index[-1], years.index[-1])
    table = table[table["year"].between(since or last - YEARS_SHOWN + 1, last)]
    if table.empty:
        asked = {"since": since, "until": until}
        raise ModelError(f"There are no accidents {' '.join(f'{word} {at}' for word, at in asked.items() if at)}.")
    years = years.loc[int(table["year"].min()) : last]
    # Flags and sizes really come and go. Only a category can be missing from a year's vocabulary.
    is_category = by not in CODED and not pd.api.types.is_numeric_dtype(bundle.tables["trends"][by])
    absent = _absences(table, years) if is_category else {}
    # While one state was not in use, its accidents were counted under the others.
    comparable = years["usable"].mask(years.index.isin([year for which in absent.values() for year in which]), 0)
    is_narrowed = bool(absent) and (comparable * years["recorded"] > 0).sum() >= FEWEST_YEARS
    of_states = years.assign(usable=comparable) if is_narrowed else years
    states = [_series(str(state), rows, of_states, absent.get(state, ())) for state, rows in table.groupby("state")]
    states.sort(key=lambda series: (series["area"] == UNKNOWN, -series["accidents"]))
    incomplete = years["reported"][~(years["reported"] >= COMPLETE) & years["covered"]]
    gaps = years.index[years["recorded"] == 0]
    remarks = [f"Of {year}, about {share:.0%} has been reported so far." for year, share in incomplete.dropna().items()]
    if len(left_out := years.index[years["usable"] == 0]):
        remarks.append(f"The yearly change leaves out {spans(left_out)}, as incomplete.")
    if len(gaps):
        remarks.append(f"In {spans(gaps)}, {by.replace('_', ' ')} was seldom or never recorded.")
    say = Words(bundle.model.variables if bundle.model else None)
    if by in ("flag", "sea_area"):
        remarks.append(ROLE_WARNINGS["reporting"].format(say.title(by)))
    for state, which in absent.items():
        remarks.append(f"The state “{say.state(by, state)}” was not in use in {spans(which)}.")
    if is_narrowed:
        remarks.append("The other states then held those accidents, so their yearly changes leave those years out too.")
    return {
        "by": by,
        "variables": choices,
        "period": [int(years.index[0]), int(last)],
        "filling_in": incomplete.index.tolist(),
        "series": [_series("all", table, years.assign(recorded=1.0)), *states],
        "remarks": remarks,
        "notes": list(bundle.notes),
    }


def variables(bundle: Bundle) -> list[str]:
    """What trends can go by."""
    if "trends" not in bundle.tables:
        raise ModelError("This model has no yearly counts. Trends need a bundle of the accident study.")
    return [name for name in bundle.tables["trends"] if name not in ("year", "accidents")]


def table(result: dict[str, Any]) -> pd.DataFrame:
    """A result with a row for each state and year."""
    rows = [
        {result["by"]: series["area"], **point, "filling_in": point["year"] in result["filling_in"]}
        for series in result["series"]
        for point in series["years"]
    ]
    return pd.DataFrame(rows).astype({"accidents": "Int64", "very_serious": "Int64"})


def _states(bundle: Bundle, values: pd.Series) -> pd.Series:
    """Numbers go by the model's bins, or by quartiles if it has none."""
    variable = bundle.model and bundle.model.variables.get(str(values.name))
    if pd.api.types.is_numeric_dtype(values) and values.count():
        if variable and variable.edges is not None:
            values = variable.encode(str(values.name), values).where(values.notna())
        elif values.nunique() > 1:
            values = pd.qcut(values, 4, duplicates="drop").map(lambda band: f"up to {band.right:g}", na_action="ignore")
    return values.astype("str").fillna(UNKNOWN)


def _years(bundle: Bundle, table: pd.DataFrame) -> pd.DataFrame:
    """By year: the share `reported`, the same if `usable`, and the share `recorded` with a state, or 0 if too low."""
    counts = table.groupby("year")["accidents"].sum()
    counts = counts.reindex(range(int(counts.index[0]), int(counts.index[-1]) + 1), fill_value=0)
    if "years" in bundle.tables:
        reported, shares = bundle.tables["years"].set_index("year")["reported"], usable(bundle.tables["years"])
    else:  # a version that did not keep its releases
        reported = pd.Series(1.0, counts.index[:-YEARS_FILLING_IN])
        shares = reported.where(counts > 0)
    years = pd.DataFrame({"reported": reported, "usable": shares}, counts.index).fillna({"usable": 0})
    known = table[table["state"] != UNKNOWN].groupby("year")["accidents"].sum() / counts
    # Beside its best years, since some variables are never recorded for most accidents.
    is_recorded = known >= known[counts >= counts.max() / 4].quantile(0.9) / 2
    return years.assign(recorded=known.where(is_recorded, 0.0), covered=(counts > 0) | (years["usable"] > 0))


def _absences(table: pd.DataFrame, years: pd.DataFrame) -> dict[str, list[int]]:
    """The first or last years in which a state never occurs, if it starts or stops too abruptly for chance."""
    counts = table[table["state"] != UNKNOWN].groupby(["year", "state"])["accidents"].sum().unstack(fill_value=0)
    counts = counts[counts.index.isin(years.index[years["recorded"] > 0])]
    absent: dict[str, list[int]] = {}
    for ordered in (counts, counts[::-1]):
        totals = ordered.sum(axis=1).to_numpy()
        for state, own in ordered.items():
            first = int(own.to_numpy().nonzero()[0].min(initial=len(own)))
            share = own.iloc[first : first + 3].sum() / max(totals[first : first + 3].sum(), 1)
            if share * totals[:first].sum() >= MISSED:
                absent.setdefault(str(state), []).extend(ordered.index[:first].astype(int))
    return absent


def _series(state: str, rows: pd.DataFrame, years: pd.DataFrame, absent: Sequence[int] = ()) -> dict[str, Any]:
    counts = rows.groupby("year")[["accidents", "graded", "very_serious"]].sum().reindex(years.index, fill_value=0)
    recorded = years["recorded"].mask(years.index.isin(absent), 0)
    is_shown = years["covered"] & ((recorded > 0) | (state == UNKNOWN))
    exposure = years["usable"] * recorded * (state != UNKNOWN)
    points = [
        {"year": int(year), **(_totals(*row) if shown else dict.fromkeys(("accidents", "very_serious", "share")))}
        for year, shown, row in zip(years.index, is_shown, counts.to_numpy(int).tolist(), strict=True)
    ]
    return {
        "area": state,
        **_totals(*counts.sum().to_numpy(int).tolist()),
        "change": yearly_change(counts["accidents"], exposure),
        "very_serious_change": yearly_change(counts["very_serious"], exposure),
        "years": points,
    }


def _totals(accidents: int, graded: int, very_serious: int) -> dict[str, Any]:
    return {"accidents": accidents, "very_serious": very_serious, "share": very_serious / graded if graded else None}
