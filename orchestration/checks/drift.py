"""Compares new accident records with the trailing ones: empty cells, unknown words and the mix of outcomes."""

from collections.abc import Iterator

import pandas as pd

from orchestration.checks.expect import Check, count_between, example_lines, few_rows
from orchestration.checks.limits import ERROR, WARNING, Tolerance, most_of
from orchestration.checks.release import FEWEST_TO_COMPARE, Release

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


def drift_checks(release: Release) -> Iterator[Check]:
    if len(release.trailing) < FEWEST_TO_COMPARE or release.recent.empty:
        return
    for column in NAMES:
        if release.trailing[column].count() < FEWEST_TO_COMPARE:
            continue
        yield _emptier(release, column)
        if column in WORDED:
            yield _unknown_words(release, column)
        if column in MIXED and release.recent[column].count():
            yield _shifted_mix(release, column)


def _limits(column: str, rows: int, usual: float, seen: int) -> dict[str, int]:
    fail_over = most_of(rows, usual, seen, ERROR)
    if column not in ESSENTIAL:
        fail_over = max(fail_over, int(rows * LOST_SHARE))
    return {"warn_over": most_of(rows, usual, seen, WARNING), "fail_over": fail_over}


def _shown(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    return rows[["row", "reference", column]]


def _emptier(release: Release, column: str) -> Check:
    rows, usual = release.recent, release.trailing[column].isna().mean()
    return few_rows(
        f"empty_{NAMES[column]}",
        _shown(rows, column),
        rows[column].isna(),
        f"new records without a readable {_spoken(column)}",
        **_limits(column, len(rows), usual, len(release.trailing)),
        usual=usual,
        advice="See whether the export left this field out, or now writes it another way.",
    )


def _unknown_words(release: Release, column: str) -> Check:
    rows = release.recent.dropna(subset=column)
    seen = _category(release.alike[column]).value_counts()
    # Good and Turing: as many new values are to be expected as have been seen just once.
    usual = (seen == 1).sum() / seen.sum()
    return few_rows(
        f"unknown_{NAMES[column]}",
        _shown(rows, column),
        ~_category(rows[column]).isin(seen.index),
        f"new records with a wording of the {_spoken(column)} that no earlier release had",
        **_limits(column, len(rows), usual, seen.sum()),
        usual=usual,
        advice="If the source has changed its wording, add the new words to vocabularies/ in the home.",
    )


def _shifted_mix(release: Release, column: str) -> Check:
    """Judges the category that is furthest past its bounds, or nearest to them."""
    rows = release.recent.dropna(subset=column)
    categories, earlier = _category(rows[column]), _category(release.trailing[column].dropna())
    counts = categories.value_counts()
    shares = earlier.value_counts(normalize=True).sort_index()
    shares = shares[(shares >= 0.05) | shares.index.isin(counts.index[:1])]

    def bounds(category: str, tolerance: Tolerance) -> tuple[int, int]:
        others = most_of(len(rows), 1 - shares[category], len(earlier), tolerance)
        return len(rows) - others, most_of(len(rows), shares[category], len(earlier), tolerance)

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
        examples=lambda: example_lines(_shown(rows[marked if marked.sum() > most else ~marked], column)),
    )


def _category(words: pd.Series) -> pd.Series:
    """The first of a list, without the detail that follows a dash; case and spacing aside."""
    general = words.str.replace(r"(?s)(,|\s-\s).*", "", regex=True)
    return general.str.replace(r"\s+", " ", regex=True).str.strip().str.lower()


def _spoken(column: str) -> str:
    return NAMES[column].replace("_", " ").removesuffix("s")
