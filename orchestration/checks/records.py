"""Checks that accident records can be true: their dates, references and positions."""

from collections.abc import Iterator

import pandas as pd

from orchestration.checks.expect import Check, few_rows
from orchestration.checks.limits import share_of
from orchestration.checks.release import Release
from orchestration.checks.severity import in_vocabulary
from orchestration.readers.geography.coast import miles_to_port, on_land
from orchestration.readers.geography.sphere import on_globe
from orchestration.readers.gisis.layouts import HEADERS as GISIS_HEADERS

NEAR_PORT_MILES, FAR_FROM_PORT_MILES = 25, 100
NEW_WORDING = (
    "If the source has changed its wording, list the new words in the home's vocabularies/words.csv, under the header "
    "field,words,state, and accept it."
)


def record_checks(release: Release) -> Iterator[Check]:
    yield _undated(release)
    yield _future_dates(release)
    yield from _positions(release)
    # Other sources may give a row to each ship or person of an accident, and need not grade it.
    if release.reading.layout in GISIS_HEADERS:
        yield from _severities(release)
        yield _repeated_references(release)
        yield _copies(release)


def _undated(release: Release) -> Check:
    delivered = release.reading.tables["accident_records"]
    return few_rows(
        "undated",
        delivered.filter(["row", "reference", "date_text"]),
        release.rows["occurred_on"].isna() & delivered.filter(["occurred_year"]).isna().all(axis="columns").to_numpy(),
        "records without a readable date",
        warn_over=share_of(len(delivered), 0.1, at_least=2),
        fail_over=share_of(len(delivered), 0.5, at_least=2),
        advice="See whether the dates are now written another way, or the columns have moved.",
    )


def _future_dates(release: Release) -> Check:
    rows = release.changed("occurred_on")
    return few_rows(
        "future_dates",
        rows,
        rows["occurred_on"] > release.last_possible_day,
        f"newly dated records after the release date, {release.delivery.released}",
        warn_over=0,
        fail_over=share_of(len(rows), 0.02, at_least=2),
        advice="Check the date given with --released, and whether the year is wrong or day and month are swapped.",
    )


def _severities(release: Release) -> Iterator[Check]:
    """These hold for a first load and for old years too, where no trailing records can be compared."""
    rows = release.reading.tables["accident_records"][["row", "reference", "severity"]]
    grades = release.rows["severity"].dropna()
    yield few_rows(
        "unreadable_severity",
        rows,
        ~(in_vocabulary(rows["severity"]) | rows["severity"].isin(release.known["severity"].dropna().unique())),
        "records with a severity that is empty, or new to both the vocabulary and earlier releases",
        warn_over=share_of(len(rows), 0.05, at_least=2),
        fail_over=share_of(len(rows), 0.25, at_least=4),
        advice=NEW_WORDING,
    )
    yield few_rows(
        "one_severity",
        rows.iloc[grades.index],
        grades.isin(grades.mode()[:1]),
        "graded records with one and the same severity",
        # A batch of corrections may well give known records one grade.
        warn_over=share_of(len(grades), 0.95, at_least=15 if len(release.new) > len(rows) / 2 else 50),
        fail_over=None,
        advice="See whether the export was filtered by severity, which would bias the model.",
    )


def _repeated_references(release: Release) -> Check:
    rows = release.rows[["row", "reference", "occurred_on", "ship_list"]]
    return few_rows(
        "repeated_references",
        rows,
        rows["reference"].duplicated() & rows["reference"].notna(),
        "records that repeat a reference of the same file",
        warn_over=0,
        fail_over=share_of(len(rows), 0.05, at_least=2),
        advice="See whether two downloads were pasted together. If so, add each as a file of its own.",
    )


def _copies(release: Release) -> Check:
    """Two administrations may report one accident, but seldom alike to the minute and the last decimal."""
    content = ["occurred_on", "local_time", "latitude", "longitude", "ship_list"]
    repeated = pd.concat([release.known[content], release.new[content]]).duplicated()
    rows = release.new[["row", "reference", *content]]
    return few_rows(
        "copied_records",
        rows,
        repeated[len(release.known) :] & rows["ship_list"].notna(),
        "new references with the time, position and ships of another",
        warn_over=share_of(len(rows), 0.1, at_least=4),
        fail_over=share_of(len(rows), 0.3, at_least=9),
        advice="Ask the publisher whether references were renumbered.",
    )


def _positions(release: Release) -> Iterator[Check]:
    rows = release.changed("latitude", "longitude")
    north, east = rows["latitude"].to_numpy(), rows["longitude"].to_numpy()
    possible = on_globe(north, east) & ((north != 0) | (east != 0))
    wrong = ~possible
    wrong[possible] = on_land(north[possible], east[possible])
    yield few_rows(
        "positions_on_land",
        rows,
        pd.Series(wrong),
        "new positions far inland, off the globe or at 0° 0°",
        warn_over=share_of(len(rows), 0.05, at_least=3),
        fail_over=share_of(len(rows), 0.15, at_least=6),
        advice="See whether signs or hemispheres were lost, or latitude and longitude swapped.",
    )
    remote = miles_to_port(north, east) > FAR_FROM_PORT_MILES
    for name, mistake, mended in [
        ("swapped_positions", "latitude and longitude swapped", (east, north)),
        ("mirrored_positions", "east and west exchanged", (north, -east)),
    ]:
        yield few_rows(
            name,
            rows,
            pd.Series(remote & (miles_to_port(*mended) < NEAR_PORT_MILES)),
            f"new positions that are near a port only with {mistake}",
            warn_over=share_of(len(rows), 0.03, at_least=2),
            fail_over=share_of(len(rows), 0.15, at_least=4),
            advice="Change them back, in the file or in its mapping, and add it again.",
        )
