"""The suite that asks whether accident records can be true: their dates, positions, severities and references."""

from collections.abc import Iterator

import great_expectations.expectations as gxe
import pandas as pd

from orchestration.checks.expect import Suite, tolerating
from orchestration.checks.limits import share_of
from orchestration.checks.positions import AFLOAT, NEAR_PORT_MILES, is_one_region, surroundings
from orchestration.checks.release import Release
from orchestration.checks.severity import in_vocabulary
from orchestration.readers.gisis.layouts import HEADERS as GISIS_HEADERS

NEW_WORDING = (
    "If the source has changed its wording, list the new words in the home's vocabularies/words.csv, under the header "
    "field,words,state, and accept it."
)
CONTENT = ["occurred_on", "local_time", "latitude", "longitude", "ship_list"]
POSITION = ["row", "reference", "latitude", "longitude"]


def record_suite(release: Release) -> Suite:
    """Dates and positions are judged only where they are new or changed, so that an odd row is reported once."""
    rows = release.rows
    delivered = release.reading.tables["accident_records"].set_axis(rows.index)
    delivered = delivered.reindex(columns=["occurred_year", "date_text", "severity"])
    rows = rows.assign(
        year=rows["occurred_on"].dt.year.fillna(delivered["occurred_year"].astype(float)),
        date_text=delivered["date_text"],
        new_date=release.changed("occurred_on")["occurred_on"],
        **surroundings(release.changed("latitude", "longitude")),
    )
    expectations = [*_dates(rows, release), *_positions(rows)]
    # Other sources may give a row to each ship or person of an accident, and need not grade it.
    if release.reading.layout in GISIS_HEADERS:
        rows = rows.assign(severity_text=delivered["severity"].fillna("(empty)"), copy_of=_originals(release))
        expectations += [*_severities(rows, release), *_references(rows, release)]
    return Suite("records", rows, expectations)


def _dates(rows: pd.DataFrame, release: Release) -> Iterator[gxe.Expectation]:
    yield gxe.ExpectColumnValuesToNotBeNull(
        column="year",
        **tolerating(
            "undated",
            "records without a readable date",
            of=len(rows),
            warn_over=share_of(len(rows), 0.1, at_least=2),
            fail_over=share_of(len(rows), 0.5, at_least=2),
            advice="See whether the dates are now written another way, or the columns have moved.",
            shown=["row", "reference", "date_text"],
        ),
    )
    dated = rows["new_date"].count()
    yield gxe.ExpectColumnValuesToBeBetween(
        column="new_date",
        max_value=release.last_possible_day.to_pydatetime(),
        **tolerating(
            "future_dates",
            f"newly dated records after the release date, {release.delivery.released}",
            of=dated,
            warn_over=0,
            fail_over=share_of(dated, 0.02, at_least=2),
            advice="Check the date given with --released, and whether the year is wrong or day and month are swapped.",
            shown=["row", "reference", "occurred_on"],
        ),
    )


def _positions(rows: pd.DataFrame) -> Iterator[gxe.Expectation]:
    placed = rows["lies"].count()
    yield gxe.ExpectColumnValuesToBeInSet(
        column="lies",
        value_set=[AFLOAT],
        **tolerating(
            "positions_on_land",
            "new positions far inland, off the globe or at 0° 0°",
            of=placed,
            warn_over=share_of(placed, 0.05, at_least=3),
            fail_over=share_of(placed, 0.15, at_least=6),
            advice="See whether signs or hemispheres were lost, or latitude and longitude swapped.",
            shown=[*POSITION, "lies"],
        ),
    )
    for mistake, words in [("swapped", "latitude and longitude swapped"), ("mirrored", "east and west exchanged")]:
        miles = rows[f"miles_to_port_if_{mistake}"]
        yield gxe.ExpectColumnValuesToBeBetween(
            column=miles.name,
            min_value=NEAR_PORT_MILES,
            **tolerating(
                f"{mistake}_positions",
                f"new positions, inland or far out at sea, that would be near a port with {words}",
                of=miles.count(),
                warn_over=share_of(placed, 0.03, at_least=2),
                fail_over=None if is_one_region(rows[miles < NEAR_PORT_MILES]) else share_of(placed, 0.15, at_least=4),
                advice="Look the examples up at the source. Only if they are wrong there too, mend the file.",
                shown=POSITION,
            ),
        )


def _severities(rows: pd.DataFrame, release: Release) -> Iterator[gxe.Expectation]:
    """These hold for a first load and for old years too, where no trailing records can be compared."""
    words, graded = rows["severity_text"].drop_duplicates(), rows["severity"].count()
    shown = ["row", "reference", "severity_text"]
    yield gxe.ExpectColumnValuesToBeInSet(
        column="severity_text",
        value_set=sorted(
            {*words[in_vocabulary(words) & (words != "(empty)")], *release.known["severity"].dropna(), ""}
        ),
        **tolerating(
            "unreadable_severity",
            "records with a severity that is empty, or new to both the vocabulary and earlier releases",
            of=len(rows),
            warn_over=share_of(len(rows), 0.05, at_least=2),
            fail_over=share_of(len(rows), 0.25, at_least=4),
            advice=NEW_WORDING,
            shown=shown,
        ),
    )
    yield gxe.ExpectColumnValuesToNotBeInSet(
        column="severity",
        value_set=rows["severity"].mode()[:1].tolist(),
        **tolerating(
            "one_severity",
            "graded records with one and the same severity",
            of=graded,
            # A batch of corrections may well give known records one grade.
            warn_over=share_of(graded, 0.95, at_least=15 if len(release.new) > len(rows) / 2 else 50),
            fail_over=None,
            advice="See whether the export was filtered by severity, which would bias the model.",
            shown=shown,
        ),
    )


def _references(rows: pd.DataFrame, release: Release) -> Iterator[gxe.Expectation]:
    yield gxe.ExpectColumnValuesToBeUnique(
        column="reference",
        **tolerating(
            "repeated_references",
            "records that share their reference with another of the same file",
            of=rows["reference"].count(),
            warn_over=0,
            fail_over=share_of(len(rows), 0.1, at_least=4),
            advice="See whether two downloads were pasted together. If so, add each as a file of its own.",
            shown=["row", "reference", "occurred_on", "ship_list"],
        ),
    )
    yield gxe.ExpectColumnValuesToBeNull(
        column="copy_of",
        **tolerating(
            "copied_records",
            "records that have a new reference but the time, position and ships of another",
            of=len(rows),
            warn_over=share_of(len(release.new), 0.1, at_least=4),
            fail_over=share_of(len(release.new), 0.3, at_least=9),
            advice="Ask the publisher whether references were renumbered.",
            shown=["row", "reference", "copy_of", "occurred_on", "ship_list"],
        ),
    )


def _originals(release: Release) -> pd.Series:
    """Two administrations may report one accident, but seldom alike to the minute and the last decimal."""
    records = pd.concat([release.known, release.new], ignore_index=True) if release.earlier else release.new
    first = records["reference"].groupby(pd.util.hash_pandas_object(records[CONTENT], index=False)).transform("first")
    originals = first.where((first != records["reference"]) & records["ship_list"].notna())
    return originals.iloc[len(release.known) :].set_axis(release.new.index)
