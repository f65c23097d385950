"""Files with the same given date are one release. Where they disagree, nothing tells which is right."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import great_expectations.expectations as gxe
import pandas as pd

from orchestration.checks.expect import Suite, tolerating
from orchestration.checks.own_files import TABLES
from orchestration.home.raw import Delivery
from orchestration.readers.reading import Reading

KEYS = {
    "accidents": ["reference"],
    "ships": ["imo", "valid_from", "reporting_year"],
    "inspections": ["imo", "inspected_on"],
    "exposure": ["year", "flag", "ship_type", "scope"],
}
NOT_COMPARED = ["row", "delivered", "date_text", "position_text"]


def conflict_suites(delivery: Delivery, reading: Reading, parts: Sequence[tuple[Delivery, Reading]]) -> Iterator[Suite]:
    """`parts` are the other files of its release. Layouts word things differently, so only alike ones are compared."""
    keys = KEYS.get("ships" if reading.layout == "register" else delivery.kind)
    ours = reading.tables[TABLES[delivery.kind]]
    if not keys or keys[0] not in ours:
        return
    ours, identities, pairs = ours.drop(columns=NOT_COMPARED, errors="ignore"), set(ours[keys[0]].to_numpy()), []
    for other, each in parts:
        theirs = each.tables[TABLES[delivery.kind]]
        if each.layout != reading.layout or keys[0] not in theirs:
            continue
        if shared := identities.intersection(theirs[keys[0]].to_numpy()):
            here, there = (_records(rows, list(ours), keys[0], shared) for rows in (ours, theirs))
            differing = {record[0] for record in here - there} & {record[0] for record in there - here}
            left, right = (_values(records, list(ours), keys, differing) for records in (here, there))
            pairs += [(*key, left[key], right[key], other.name) for key in left if key in right]
    if not pairs:
        return
    columns = [*keys, "field", "here", "there", "other_file"]
    values = pd.DataFrame(pairs, columns=columns, dtype=object).dropna(axis="columns", how="all")
    agree = gxe.ExpectColumnPairValuesToBeEqual(
        column_A="here",
        column_B="there",
        **tolerating(
            "conflicting_files",
            "values of records that differ in another file of the same date",
            of=len(values),
            warn_over=0,
            fail_over=None,
            advice="Say which file is the later one: `highsea redate DELIVERY DATE`. Or withdraw the wrong one.",
            shown=list(values),
        ),
    )
    yield Suite("conflicts", values, [agree])


def _records(rows: pd.DataFrame, columns: list[str], key: str, wanted: set[Any]) -> set[tuple[Any, ...]]:
    """The wanted rows, each led by its key, with None for a gap."""
    cells = rows[rows[key].isin(list(wanted))].reindex(columns=[key, *columns]).to_numpy(object, copy=True)
    cells[pd.isna(cells)] = None
    return {tuple(record) for record in cells.tolist() if record[0] is not None}


def _values(records: set[tuple[Any, ...]], columns: list[str], keys: list[str], wanted: set[Any]) -> dict[Any, Any]:
    """Each value by its key and field. A key may have several rows, one a person: then only what they share."""
    found: dict[Any, set[Any]] = defaultdict(set)
    for _, *cells in sorted((record for record in records if record[0] in wanted), key=str):
        record = dict(zip(columns, cells, strict=True))
        key = [record.pop(name, None) for name in keys]
        for field, cell in record.items():
            found[*key, field] |= {cell} - {None}
    return {key: cells.pop() for key, cells in found.items() if len(cells) == 1}
