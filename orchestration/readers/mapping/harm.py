"""Counts of the dead and injured, and ticked columns, as national tables write them."""

import pandas as pd

from orchestration.readers.mapping.mapping import Columns, Mapping
from orchestration.readers.tables import Table
from orchestration.readers.values import parse_answers, parse_integers

CASUALTIES = ("deaths", "injuries")
YES_OR_NO = ("loss_of_life", "injury", "total_loss", "pollution")


def apply_with_harm(table: Table, mapping: Mapping, columns: Columns) -> tuple[pd.DataFrame, list[str]]:
    """The mapping's fields, and a note on each whose empty cells were taken to mean that there was no such harm.

    Many tables fill a cell only where there was harm. Were the rest gaps, every known accident would be fatal.
    """
    fields, notes = mapping.apply(table, columns), []
    for field in fields.columns.intersection([*CASUALTIES, *YES_OR_NO]):
        names = table.find(columns[field].column)
        if field in CASUALTIES and len(names) > 1 and not columns[field].join:
            parts = [mapping.apply(table, {field: columns[field].model_copy(update={"column": [n]})}) for n in names]
            fields[field], too_low = _added(pd.concat([part[field] for part in parts], axis="columns", keys=names))
            if too_low:
                notes.append(f"{field}: in {too_low:,} rows one of the cells is no count, so the sum may be too low.")
        is_empty = table.frame[names].isna().all(axis="columns") & fields[field].isna()
        if mapping.layout == "mapped" and is_empty.mean() > 0.5 and _tells_only_of_harm(fields[field].dropna()):
            fields[field] = fields[field].mask(is_empty, "0" if field in CASUALTIES else "no")
            notes.append(f"{field}: only accidents with such harm have a value, so an empty cell counts as none.")
    return fields, notes


def accident_total(stated: pd.Series, of_ships: list[pd.Series], references: pd.Series) -> pd.Series:
    """The dead or injured of each row's accident.

    Rows that share a reference either repeat the accident's figure or each give their ship's. It is the latter if the
    mapping has the column under [[ships]], or if the rows of any one accident differ.
    """
    if stated.groupby(references).nunique().gt(1).any():
        stated = stated.groupby(references).transform("sum", min_count=1)
    if not of_ships:
        return stated
    of_rows = pd.concat(of_ships, axis="columns").sum(axis="columns", min_count=1)
    return stated.fillna(of_rows.groupby(references).transform("sum", min_count=1))


def _added(cells: pd.DataFrame) -> tuple[pd.Series, int]:
    """The sum of such columns as the dead and the missing, and how many sums lack a part.

    An unreadable cell beside a 0 is passed on, since the sum is then unknown. A negative number is a code for unknown.
    """
    counts = cells.apply(parse_integers).astype("Float64")
    counts = counts.where(counts.fillna(-1) >= 0)
    unread = cells.where(counts.isna()).bfill(axis="columns").iloc[:, 0]
    total = counts.sum(axis="columns", min_count=1).astype("Int64")
    is_harm = total.fillna(0) > 0
    return total.astype("str").where(is_harm | unread.isna(), unread), int((is_harm & unread.notna()).sum())


def _tells_only_of_harm(cells: pd.Series) -> bool:
    if cells.name in CASUALTIES:
        counts = parse_integers(cells)
        return bool((counts > 0).any() and not (counts == 0).any())
    return len(cells) > 0 and bool(parse_answers(cells).eq("yes").all())
