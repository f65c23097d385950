"""Checks a delivery of any kind by itself and against the other releases of its source."""

from collections.abc import Iterator, Mapping, Sequence

import great_expectations.expectations as gxe
import pandas as pd

from orchestration.checks.conflicts import conflict_suites
from orchestration.checks.coverage import coverage_suites
from orchestration.checks.drift import drift_suites
from orchestration.checks.expect import Suite, named, validate
from orchestration.checks.finding import Finding
from orchestration.checks.limits import share_of
from orchestration.checks.own import own_suites
from orchestration.checks.own_files import TABLES
from orchestration.checks.records import record_suite
from orchestration.checks.release import Release
from orchestration.home.raw import Delivery
from orchestration.readers.gisis.layouts import HEADERS
from orchestration.readers.reading import Reading, Reject
from orchestration.readers.tables import header_key

FEWEST_PORTS = 1_000
OWN_COLUMNS = 0.2


def check_delivery(
    delivery: Delivery,
    reading: Reading,
    others: Sequence[tuple[Delivery, Reading]],
    user_files: Mapping[str, bytes] | None = None,
) -> list[Finding]:
    """`others` holds the deliveries in use of the same source that come before it, oldest first."""
    others = [(other, theirs) for other, theirs in others if not _is_another_table(reading, theirs)]
    earlier = [each for each in others if each[0].order < delivery.order]
    usable = reading.records - len(reading.rejects)
    suites = [_size(delivery.kind, usable), *_rejects(reading)]
    if reading.tables and delivery.kind != "exposure":  # its columns may be the years
        suites += _header(reading, [theirs for _, theirs in earlier if theirs.layout == reading.layout])
    if delivery.kind == "weather":
        suites.append(_wind_or_waves(reading))
    if delivery.kind == "accidents" and usable:
        release = Release(delivery, reading, earlier)
        suites.append(record_suite(release))
        if earlier:
            suites += [*drift_suites(release), *coverage_suites(release)]
    if (rows := reading.tables.get(TABLES.get(delivery.kind, ""))) is not None:
        suites += conflict_suites(delivery, reading, [each for each in others if each[0].order == delivery.order])
        suites += own_suites(user_files or {}, delivery.kind, rows.assign(source=reading.source).reset_index(drop=True))
    return validate(suites)


def _is_another_table(reading: Reading, other: Reading) -> bool:
    """MAIB gives occurrences, vessels and persons in one layout. Each has many columns of its own, and its own rows."""
    if reading.layout != other.layout or reading.columns == other.columns:
        return False
    ours, theirs = ({header_key(column) for column in each.columns} for each in (reading, other))
    return len(ours - theirs) > OWN_COLUMNS * len(ours) and len(theirs - ours) > OWN_COLUMNS * len(theirs)


def _size(kind: str, usable: int) -> Suite:
    """Expectations on values pass when there are none. A row stands for the file, since AIS has no table here."""
    some = named("not_empty", "some usable records", "usable records", "Download it again.", level="error")
    expectations = [gxe.ExpectColumnSumToBeBetween(column="usable", min_value=1, **some)]
    if kind == "ports":
        advice = (
            "Delivered ports replace the embedded list, so distances are overstated until the whole index is added."
        )
        whole = named("whole_world", f"at least {FEWEST_PORTS:,} ports", "ports", advice)
        expectations.append(gxe.ExpectColumnSumToBeBetween(column="usable", min_value=FEWEST_PORTS, **whole))
    return Suite("size", pd.DataFrame({"usable": [usable]}), expectations)


def _rejects(reading: Reading) -> Iterator[Suite]:
    if not reading.rejects:
        return
    warn_over, fail_over = (share_of(reading.records, share, at_least=2) for share in (0.05, 0.5))
    what = f"of {reading.records:,} records rejected"
    few = gxe.ExpectTableRowCountToBeBetween(
        max_value=warn_over,
        **named(
            "rejected_records",
            f"at most {warn_over:,} {what}",
            what,
            "The examples give the reasons. Mend the file, or download it again.",
            error_at={"max_value": fail_over},
            shown=Reject._fields,
        ),
    )
    yield Suite("rejects", pd.DataFrame(reading.rejects, columns=Reject._fields), [few])


def _header(reading: Reading, alike: list[Reading]) -> Iterator[Suite]:
    """A renamed column shows as one lost and one added."""
    usual = alike[-1].columns if alike else HEADERS.get(reading.layout)
    if not usual:
        return
    spelling = {header_key(column): column for column in usual}
    columns = list(dict.fromkeys(spelling.get(header_key(column), column) for column in reading.columns))
    none_lost = gxe.ExpectTableColumnsToMatchSet(
        column_set=list(usual),
        exact_match=False,
        **named(
            "columns_lost",
            f"the {len(usual)} usual columns",
            "columns",
            "If the column is needed, download the file again with it, or give a renamed one its old name.",
            level="error" if reading.layout in HEADERS else "warning",
        ),
    )
    advice = "See whether it replaces another column, or changes what one means."
    none_added = gxe.ExpectTableColumnsToMatchSet(
        column_set=[column for column in usual if column in columns],
        **named("columns_added", "no new column", "columns", advice),
    )
    yield Suite("header", pd.DataFrame(columns=columns, dtype=float), [none_lost, none_added])


def _wind_or_waves(reading: Reading) -> Suite:
    advice = "The file adds nothing. Request the 10 m wind components and the significant wave height."
    some = gxe.ExpectColumnValuesToBeInSet(
        column="variable",
        value_set=["u10", "v10", "swh"],
        mostly=1 / (len(reading.columns) + 1),
        **named("wind_or_waves", "wind (u10, v10) or wave height (swh)", "other variables", advice, shown=["variable"]),
    )
    return Suite("variables", pd.DataFrame({"variable": reading.columns or ["none"]}), [some])
