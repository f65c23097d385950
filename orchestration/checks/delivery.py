"""Checks a delivery of any kind by itself and against the earlier releases of its source."""

from collections.abc import Iterator, Sequence

import pandas as pd
from great_expectations.expectations import ExpectColumnDistinctValuesToBeInSet, ExpectColumnSumToBeBetween

from orchestration.checks.coverage import coverage_checks
from orchestration.checks.drift import drift_checks
from orchestration.checks.expect import Check, count_between, example_lines, has_columns, has_rows, run_checks
from orchestration.checks.finding import Finding
from orchestration.checks.limits import share_of
from orchestration.checks.records import record_checks
from orchestration.checks.release import Release
from orchestration.home import Delivery
from orchestration.readers.gisis.layouts import HEADERS
from orchestration.readers.reading import Reading
from orchestration.readers.tables import header_key

FEWEST_PORTS = 1_000
OWN_COLUMNS = 0.2


def check_delivery(delivery: Delivery, reading: Reading, earlier: Sequence[tuple[Delivery, Reading]]) -> list[Finding]:
    """`earlier` holds the deliveries in use of the same source with earlier release dates, oldest first."""
    earlier = [(other, theirs) for other, theirs in earlier if not _is_another_table(reading, theirs)]
    usable = reading.records - len(reading.rejects)
    checks = [has_rows("not_empty", usable, "usable records", "Download it again."), _rejected(reading)]
    if reading.tables:
        checks += _header(reading, [other for _, other in earlier if other.layout == reading.layout])
    if delivery.kind == "weather":
        checks.append(_wind_or_waves(reading))
    elif delivery.kind == "ports":
        checks.append(_whole_world(usable))
    elif delivery.kind == "accidents" and usable:
        release = Release(delivery, reading, earlier)
        checks += record_checks(release)
        if earlier:
            checks += [*drift_checks(release), *coverage_checks(release)]
    return run_checks(checks)


def _is_another_table(reading: Reading, other: Reading) -> bool:
    """MAIB gives occurrences, vessels and persons in one layout. Each has many columns of its own, and its own rows."""
    ours, theirs = ({header_key(column) for column in each.columns} for each in (reading, other))
    both_differ = len(ours - theirs) > OWN_COLUMNS * len(ours) and len(theirs - ours) > OWN_COLUMNS * len(theirs)
    return both_differ and reading.layout == other.layout


def _rejected(reading: Reading) -> Check:
    rejects = pd.DataFrame(reading.rejects, columns=["row", "reason", "delivered"])
    warn_over, fail_over = (share_of(reading.records, share, at_least=2) for share in (0.05, 0.5))
    return Check(
        "rejected_records",
        pd.Series([len(rejects)]),
        warning=count_between("rejected_records", (0, warn_over)),
        error=count_between("rejected_records", (0, fail_over)),
        expected=f"at most {warn_over:,} of {reading.records:,} records rejected",
        observed=f"{len(rejects):,} of {reading.records:,} records rejected",
        advice="The examples give the reasons. Mend the file, or download it again.",
        examples=lambda: example_lines(rejects),
    )


def _header(reading: Reading, alike: list[Reading]) -> Iterator[Check]:
    """A renamed column shows as one lost and one added."""
    usual = alike[-1].columns if alike else HEADERS.get(reading.layout)
    if not usual:
        return
    spelling = {header_key(column): column for column in usual}
    columns = [spelling.get(header_key(column), column) for column in reading.columns]
    added = [column for column in columns if column not in usual]
    advice = "If the column is needed, download the file again with it, or give a renamed one its old name."
    yield has_columns("columns_lost", columns, usual, advice, is_error=reading.layout in HEADERS)
    yield Check(
        "columns_added",
        pd.Series(columns),
        warning=ExpectColumnDistinctValuesToBeInSet(column="columns_added", value_set=list(usual)),
        error=None,
        expected="no new column",
        observed=f"the new column {', '.join(added)}" if added else "none",
        advice="See whether it replaces another column, or changes what one means.",
    )


def _wind_or_waves(reading: Reading) -> Check:
    return Check(
        "wind_or_waves",
        pd.Series([column in ("u10", "v10", "swh") for column in reading.columns], dtype=float),
        warning=ExpectColumnSumToBeBetween(column="wind_or_waves", min_value=1),
        error=None,
        expected="wind (u10, v10) or wave height (swh)",
        observed=f"the variables {', '.join(reading.columns)}",
        advice="The file adds nothing. Request the 10 m wind components and the significant wave height.",
    )


def _whole_world(ports: int) -> Check:
    return Check(
        "whole_world",
        pd.Series([ports]),
        warning=ExpectColumnSumToBeBetween(column="whole_world", min_value=FEWEST_PORTS),
        error=None,
        expected=f"at least {FEWEST_PORTS:,} ports",
        observed=f"{ports:,} ports",
        advice="Delivered ports replace the embedded list, so distances are overstated until the whole index is added.",
    )
