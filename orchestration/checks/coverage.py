"""The suites that ask how many accidents a release holds for its period, and what became of the ones known before."""

from collections.abc import Iterator

import great_expectations.expectations as gxe
import pandas as pd

from orchestration.checks.expect import Suite, named, tolerating
from orchestration.checks.limits import ERROR, WARNING, count_bounds, share_of
from orchestration.checks.release import FEWEST_TO_COMPARE, Release

DAY = pd.Timedelta(days=1)
YEAR = 365 * DAY
TRAILING_YEARS = 3
SHORTEST_HISTORY = 80 * DAY
# A release that repeats this share of its period's known records is a fresh export of it, and should hold them all.
EXPORTED_AGAIN = 0.2
# Where this many new records are old accidents, reports come late, and the latest months are bound to be thin.
LATE_SHARE = 0.25
TOLERANCES = {"occurred_on": DAY, "latitude": 1, "longitude": 1}
WORDED = ["local_time", "severity", "event", "location", "ship_list", "flag_list", "ship_type_list"]


def coverage_suites(release: Release) -> Iterator[Suite]:
    yield from _count_for_span(release)
    dates = release.known["occurred_on"]
    repeated = dates[release.known["reference"].isin(release.records["reference"].to_numpy(object))]
    if len(repeated):
        due = release.known[dates.between(repeated.min(), repeated.max())]
        yield _revised(release, due)
        yield from _gone(release, due)


def _count_for_span(release: Release) -> Iterator[Suite]:
    """Counts only the days after the latest known accident: older years keep filling in, at no usual rate."""
    known, dates = release.known["occurred_on"].dropna(), release.records["occurred_on"]
    if len(known) < FEWEST_TO_COMPARE or (history := known.max() - known.min() + DAY) < SHORTEST_HISTORY:
        return
    counted = dates.between(known.max() + DAY, release.last_possible_day)
    if not counted.any():
        return
    # Whole months, so that a file that lost all but its first or last days does not pass for a short period.
    start = max(known.max() + DAY, dates.min().replace(day=1))
    end = min(release.last_possible_day, dates[counted].max() + pd.offsets.MonthEnd(0))
    window = min(history, YEAR)
    windows_ago = (known.max() - known) // window
    rates = [(windows_ago == ago).sum() / window.days for ago in range(min(history // window, TRAILING_YEARS))]
    lowest, highest = (max(rate, 1 / window.days) * (end - start + DAY).days for rate in (min(rates), max(rates)))
    if (release.new["occurred_on"] < start).mean() > LATE_SHARE:
        lowest = 0
    fewest, most = count_bounds(lowest, highest, WARNING)
    what = f"accidents from {start:%Y-%m-%d} to {end:%Y-%m-%d}"
    usual_number = gxe.ExpectTableRowCountToBeBetween(
        min_value=fewest,
        max_value=most,
        **named(
            "record_count",
            f"{fewest:,} to {most:,} {what} (usually up to {highest:,.0f})",
            what,
            "See whether the download stopped early, was filtered, or holds records of another source.",
            error_at=dict(zip(("min_value", "max_value"), count_bounds(lowest, highest, ERROR), strict=True)),
            shown=["row", "reference", "occurred_on"],
        ),
    )
    yield Suite("latest_accidents", release.records[counted], [usual_number])


def _revised(release: Release, due: pd.DataFrame) -> Suite:
    """Judges the column with the largest share of changes."""
    changes = {column: _changes(release, column) for column in [*TOLERANCES, *WORDED]}
    # Out of all records of the period, so that a release of nothing but corrections does not look wholly revised.
    totals = {name: max(release.comparable(due, name)[name].count(), len(changes[name])) for name in changes}
    column = max(changes, key=lambda name: changes[name]["was"].count() / max(totals[name], FEWEST_TO_COMPARE))
    unchanged = gxe.ExpectColumnValuesToBeNull(
        column="was",
        **tolerating(
            "revised_records",
            f"known records with their {column} changed or emptied",
            of=len(changes[column]),
            warn_over=share_of(totals[column], 0.1, at_least=4),
            fail_over=share_of(totals[column], 0.25, at_least=9),
            advice="Compare the examples with the source: columns may have slipped, or been sorted by themselves.",
            shown=["row", "reference", column, "was"],
        ),
    )
    return Suite("known_accidents", changes[column], [unchanged])


def _changes(release: Release, column: str) -> pd.DataFrame:
    """`was` has the value that is changed. Filling a gap is no change, nor is losing another layout's value."""
    first = release.before[~release.rows["reference"].duplicated()]
    known = release.comparable(first[["layout", column]], column).dropna()
    rows = release.rows.loc[known.index, ["row", "reference", column]]
    now, before = rows[column], known[column]
    differs = (now - before).abs() > TOLERANCES[column] if column in TOLERANCES else now != before
    changed = differs.where(now.notna(), known["layout"] == release.reading.layout)
    return rows.assign(was=before.where(changed.astype(bool)))


def _gone(release: Release, due: pd.DataFrame) -> Iterator[Suite]:
    """Only a warning between layouts, which need not hold the same accidents."""
    alike = due[due["layout"] == release.reading.layout]
    due = (alike if len(alike) else due)[["reference", "occurred_on"]]
    due = due.assign(row=due["reference"].map(release.records.set_index("reference")["row"]))
    if due["row"].count() >= max(FEWEST_TO_COMPARE, EXPORTED_AGAIN * len(due)):
        still_there = gxe.ExpectColumnValuesToNotBeNull(
            column="row",
            **tolerating(
                "records_gone",
                "known records of the period exported again that are gone",
                of=len(due),
                warn_over=share_of(len(due), 0.05, at_least=4),
                fail_over=share_of(len(due), 0.25, at_least=9) if len(alike) else None,
                advice="See whether the export was filtered or cut short. Records that are gone stay in the warehouse.",
                shown=["reference", "occurred_on"],
            ),
        )
        yield Suite("period_exported_again", due, [still_there])
