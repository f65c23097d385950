"""Port state control inspections, in the plain layout or any that a user maps. Only four fields are ever kept."""

import re
from dataclasses import replace
from pathlib import Path

import pandas as pd

from orchestration.errors import InputError, UnknownLayout
from orchestration.readers.mapping import Mapping, built_in, load_mapping
from orchestration.readers.reading import Reading, ReadOptions, Reject
from orchestration.readers.tables import SUFFIXES, Table, read_table
from orchestration.readers.values import first_faults, locate, parse_dates, parse_imo_numbers

__all__ = ["SUFFIXES", "categories_of", "read"]

NEEDED = ("imo", "date", "deficiency_codes")
FIELDS = (*NEEDED, "detained")
CATEGORIES = frozenset(f"{number:02d}" for number in (*range(1, 17), 18, 99))
FIRST_INSPECTION = pd.Timestamp("1978-01-01")
DETAINED = dict.fromkeys(("yes", "y", "true", "t", "1", "x", "detained"), True)
DETAINED |= dict.fromkeys(("no", "n", "false", "f", "0", "not detained"), False)

NO_DEFICIENCY = re.compile(r"(?i)0|-+|none|nil|no deficienc(y|ies)|\[\]")
BARE_CODES = re.compile(r"\W*(\d+[A-Z]{0,2}(\W+|$))+")
# Among words, a code leads its item: `07101 - FIRE SAFETY - ...`. Other numbers belong to the description.
LEADING_CODE = re.compile(r"(?:^|[;|\n>])\s*(\d{4,5}|\d\d(?= ?-\D))(?!\d)|,\s*(\d{5})(?!\d)")
OLD_CODE = r"(?:^|[;,|\n>])\s*0\d{3}(?:\D|$)"


def read(path: Path, options: ReadOptions) -> Reading:
    table, mapping = _open(path, options)
    text = mapping.apply(table).reindex(columns=FIELDS).astype("str")
    codes = text["deficiency_codes"]
    if (old := codes[codes.str.contains(OLD_CODE)]).size:
        raise InputError(
            f"{locate(codes, old.iloc[0])} is a four-digit code of the older list, whose categories differ. "
            "Give the five-digit codes, or the two digits of their categories."
        )
    detained = text["detained"].str.lower().str.removesuffix(".0").map(DETAINED).astype("boolean")
    inspections = pd.DataFrame(
        {
            "imo": parse_imo_numbers(text["imo"]),
            "inspected_on": parse_dates(text["date"], options.date_order or mapping.date_order).dt.normalize(),
            "categories": codes.map({cell: categories_of(cell) for cell in codes.dropna().unique()}).astype("str"),
            "detained": detained,
        }
    )
    faults = {
        "no IMO number of seven digits with the right check digit": inspections["imo"].isna(),
        "no readable date from 1978 on": ~(inspections["inspected_on"] >= FIRST_INSPECTION),
        "a deficiency code is not of the categories 01 to 16, 18 or 99": codes.notna()
        & inspections["categories"].isna(),
        "detained is neither yes nor no": text["detained"].notna() & detained.isna(),
    }
    reasons = first_faults(faults)
    kept = ~inspections.index.isin(reasons.index)
    if not kept.any():
        raise InputError(f"{path.name} has no usable inspection. In row {reasons.index[0]}: {reasons.iloc[0]}.")

    # Other cells may name a company or a person, so a reject shows only the mapped ones, and a broken line nothing.
    delivered = replace(table, frame=table.frame[~kept]).delivered(mapping.headers)
    rejects = [reject._replace(delivered="") for reject in table.rejects]
    rejects += [Reject(int(row), reason, delivered[row]) for row, reason in reasons.items()]
    tables = {"inspections": inspections[kept].fillna({"categories": ""}).reset_index()}
    return Reading(mapping.layout, mapping.source, table.records, tables, sorted(rejects), tuple(table.header))


def categories_of(cell: str) -> str | None:
    """The distinct categories of a cell's codes, as `01 07`; None if it has no code or one of no category."""
    cell = cell.removesuffix(".0")
    if NO_DEFICIENCY.fullmatch(cell):
        return ""
    is_bare = BARE_CODES.fullmatch(cell)
    codes = re.findall(r"\d+", cell) if is_bare else ["".join(found) for found in LEADING_CODE.findall(cell)]
    # A spreadsheet drops the leading zero of a code or a category.
    found = {code.zfill(5 if len(code) > 2 else 2)[:2] if len(code) <= 5 else "" for code in codes}
    return " ".join(sorted(found)) if found and found <= CATEGORIES else None


def _open(path: Path, options: ReadOptions) -> tuple[Table, Mapping]:
    if options.mapping:
        mapping = load_mapping(options.mapping, FIELDS)
        if absent := [field for field in NEEDED if field not in mapping.columns]:
            raise InputError(f"The mapping {options.mapping.name} needs {', '.join(absent)} under [columns].")
        return mapping.read(path, options.encoding), mapping
    (plain,) = built_in("inspections")
    table = read_table(path, plain.headers, encoding=options.encoding)
    if absent := [field for field in NEEDED if not table.find(plain.columns[field].column)]:
        raise UnknownLayout(
            f"{path.name} lacks the column {', '.join(absent)}. Its columns are: {', '.join(table.header[:20])}. "
            f"Inspections have {', '.join(FIELDS)}; for other names, give --mapping."
        )
    return table, plain
