"""Compares new accident records with the trailing ones: empty cells, unknown words and the mix of outcomes."""

from collections.abc import Iterator
from functools import cache

import pandas as pd

from orchestration.checks.expect import Check, count_between, example_lines, few_rows
from orchestration.checks.limits import ERROR, WARNING, Tolerance, most_of
from orchestration.checks.records import FAR_FROM_PORT_MILES, NEW_WORDING
from orchestration.checks.release import FEWEST_TO_COMPARE, Release
from orchestration.checks.severity import in_vocabulary
from orchestration.readers.geography.coast import miles_to_port

TRAILING_RECORDS = 300
NAMES = {
    "occurred_on": "date",
    "local_time": "time",
    "latitude": "position",
    "severity": "severity",
    "event": "event",
    "location": "location",
    "ship_list": "ships",
    "flag_list": "flags",
    "ship_type_list": "ship_types",
}
WORDED = ["severity", "event", "location", "flag_list", "ship_type_list"]
MIXED = ["severity", "event", "ship_type_list"]
# Without these a record is of no use. Other fields come and go at the source, so only their loss is an error.
ESSENTIAL = {"occurred_on", "severity"}
LOST_SHARE = 0.95
# A smaller release may be one administration's backlog, with its own ships and habits.
LARGEST_BATCH = 100


def drift_checks(release: Release) -> Iterator[Check]:
    for column in NAMES:
        history = release.comparable(release.known, column)
        trailing = history[column].tail(TRAILING_RECORDS)
        # Old accidents that are added late are filled in and graded as their own years were.
        late = release.new["occurred_on"] < history["occurred_on"].tail(TRAILING_RECORDS).min()
        rows = release.new.loc[~late, ["row", "reference", column]]
        if trailing.count() < FEWEST_TO_COMPARE or rows.empty:
            continue
        yield _emptier(rows, column, trailing)
        if len(filled := rows.dropna(subset=column)):
            if column == "latitude":
                yield _remote(release.new.loc[filled.index], history.tail(TRAILING_RECORDS))
            if column in WORDED:
                yield _unknown_words(filled, column, history[column])
            if column in MIXED:
                yield _shifted_mix(filled, column, trailing.dropna())


def _limits(column: str, rows: int, usual: float, seen: int) -> dict[str, int]:
    fail_over = most_of(rows, usual, seen, ERROR)
    if column not in ESSENTIAL:
        fail_over = max(fail_over, int(rows * LOST_SHARE))
    return {"warn_over": most_of(rows, usual, seen, WARNING), "fail_over": fail_over}


def _emptier(rows: pd.DataFrame, column: str, trailing: pd.Series) -> Check:
    usual = trailing.isna().mean()
    return few_rows(
        f"empty_{NAMES[column]}",
        rows,
        rows[column].isna(),
        f"new records without a readable {_spoken(column)}",
        **_limits(column, len(rows), usual, len(trailing)),
        usual=usual,
        advice="See whether the export left this field out, or now writes it another way.",
    )


def _remote(records: pd.DataFrame, trailing: pd.DataFrame) -> Check:
    """Most accidents happen near a port. A wrong sign or digit moves them away, and only sometimes onto land."""
    rows = records[["row", "reference", "latitude", "longitude"]]
    far, far_before = (
        miles_to_port(each["latitude"].to_numpy(), each["longitude"].to_numpy()) > FAR_FROM_PORT_MILES
        for each in (rows, trailing.dropna(subset="latitude"))
    )
    return few_rows(
        "remote_positions",
        rows,
        pd.Series(far),
        f"new positions over {FAR_FROM_PORT_MILES} nautical miles from any port",
        **_limits("latitude", len(rows), far_before.mean(), len(far_before)),
        usual=far_before.mean(),
        advice="See whether signs or hemispheres were lost or exchanged.",
    )


def _unknown_words(rows: pd.DataFrame, column: str, history: pd.Series) -> Check:
    seen = _category(history).value_counts()
    # Good and Turing: as many new values are to be expected as have been seen just once.
    usual = (seen == 1).sum() / seen.sum()
    limits = _limits(column, len(rows), usual, seen.sum())
    unknown = ~_category(rows[column]).isin(seen.index)
    if column == "severity":  # a short, closed list
        unknown &= ~in_vocabulary(rows[column])
        limits["warn_over"] = 0
    return few_rows(
        f"unknown_{NAMES[column]}",
        rows,
        unknown,
        f"new records with a wording of the {_spoken(column)} that no earlier release had",
        **limits,
        usual=usual,
        advice=NEW_WORDING,
    )


def _shifted_mix(rows: pd.DataFrame, column: str, trailing: pd.Series) -> Check:
    """Judges the category that is furthest past its bounds, or nearest to them."""
    categories, earlier = _category(rows[column]), _category(trailing)
    counts = categories.value_counts()
    shares = earlier.value_counts(normalize=True).sort_index()
    shares = shares[(shares >= 0.05) | shares.index.isin([counts.idxmax(), shares.idxmax()])]

    @cache
    def bounds(category: str, tolerance: Tolerance) -> tuple[int, int]:
        usual = shares[category]
        most, others = (most_of(len(rows), share, len(earlier), tolerance) for share in (usual, 1 - usual))
        if tolerance == ERROR and column not in ESSENTIAL and len(rows) < LARGEST_BATCH:
            return 0, max(most, int(len(rows) * LOST_SHARE))
        return len(rows) - others, most

    def excess(category: str) -> list[float]:
        count, usual = counts.get(category, 0), shares[category] * len(rows)
        limits = [bounds(category, tolerance)[int(count > usual)] for tolerance in (ERROR, WARNING)]
        reached = [abs(count - usual) / max(abs(limit - usual), 1e-9) for limit in limits]
        return [reached[0] > 1, reached[1]]

    category = max(shares.index, key=excess)
    name, marked = f"mix_of_{NAMES[column]}", categories == category
    fewest, most = bounds(category, WARNING)
    what = f"of {len(rows):,} new records with the {_spoken(column)} '{category}'"
    return Check(
        name,
        marked.astype(float),
        warning=count_between(name, (fewest, most)),
        error=count_between(name, bounds(category, ERROR)),
        expected=f"{fewest:,} to {most:,} {what} (usually {shares[category]:.0%})",
        observed=f"{marked.sum():,} {what}",
        advice="See whether the export was filtered, or the publisher now codes this field another way.",
        examples=lambda: example_lines(rows[marked if marked.sum() > most else ~marked]),
    )


def _category(words: pd.Series) -> pd.Series:
    """The first of a list, without the detail that follows a dash; case and spacing aside."""
    general = words.str.replace(r"(?s)(,|\s-\s).*", "", regex=True)
    return general.str.replace(r"\s+", " ", regex=True).str.strip().str.lower()


def _spoken(column: str) -> str:
    return NAMES[column].replace("_", " ").removesuffix("s")
