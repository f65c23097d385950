"""Port state control inspections, as the Tokyo MoU publishes them, in the plain layout, or as a user maps them."""

import re
from pathlib import Path

import pandas as pd

from orchestration.errors import InputError, UnknownLayout
from orchestration.readers.dates import parse_days
from orchestration.readers.mapping import open_table
from orchestration.readers.reading import Reading, ReadOptions
from orchestration.readers.tables import SUFFIXES, Table
from orchestration.readers.values import first_faults, locate, notes_on_digits, parse_imo_numbers, parse_integers

__all__ = ["SUFFIXES", "categories_of", "read"]

FIELDS = ("imo", "date", "deficiency_codes", "deficiency_count", "detained", "inspection_type")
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
    table, mapping = open_table(path, options, "inspections", FIELDS)
    found = mapping.found(table)
    needed = ("imo", "date", "deficiency_count" if "deficiency_count" in found else "deficiency_codes")
    if absent := ", ".join(field for field in needed if field not in found):
        if options.mapping:
            raise InputError(f"The mapping {options.mapping.name} needs {absent} under [columns].")
        raise UnknownLayout(
            f"{path.name} lacks the column {absent}. Its columns are: {', '.join(table.header[:20])}. "
            "Inspections have imo, date, deficiency_codes and detained; for other names, give --mapping."
        )
    text = mapping.apply(table).reindex(columns=FIELDS).astype("str")
    text = _continued(text, table)
    codes, counts = text["deficiency_codes"], parse_integers(text["deficiency_count"])
    if (old := codes[codes.str.contains(OLD_CODE)]).size:
        raise InputError(
            f"{locate(codes, old.iloc[0])} is a four-digit code of the older list, whose categories differ. "
            "Give the five-digit codes, or the two digits of their categories."
        )
    detained = text["detained"].str.lower().str.removesuffix(".0").map(DETAINED).astype("boolean")
    inspections = pd.DataFrame(
        {
            "imo": parse_imo_numbers(text["imo"]),
            "inspected_on": parse_days(text["date"], options.date_order or mapping.date_order),
            "categories": codes.map({cell: categories_of(cell) for cell in codes.dropna().unique()}).astype("str"),
            "detained": detained,
            "is_follow_up": text["inspection_type"].str.contains("(?i)follow.?up"),
        }
    )
    faults = {
        "no IMO number of seven digits with the right check digit": inspections["imo"].isna(),
        "no readable date from 1978 on": ~(inspections["inspected_on"] >= FIRST_INSPECTION),
        "a deficiency code is not of the categories 01 to 16, 18 or 99": codes.notna()
        & inspections["categories"].isna(),
        "the number of deficiencies is no whole number": text["deficiency_count"].notna() & ~counts.ge(0).fillna(False),
        "detained is neither yes nor no": text["detained"].notna() & detained.isna(),
    }
    reasons = first_faults(faults)
    kept = ~inspections.index.isin(reasons.index)
    # Deficiencies that are only counted have no known categories.
    is_clean = codes.isna() & counts.eq(0).fillna("deficiency_codes" in found).astype(bool)
    inspections["categories"] = inspections["categories"].mask(is_clean, "")
    return mapping.reading(table, {"inspections": inspections[kept].reset_index()}, reasons, notes_on_digits(text))


def _continued(text: pd.DataFrame, table: Table) -> pd.DataFrame:
    """A row with neither ship nor date, as of a further deficiency, belongs to the inspection above it."""
    continues = text["imo"].isna() & text["date"].isna()
    # A broken line may have begun another inspection.
    firsts = text.index[~continues].union([0, *(reject.row for reject in table.rejects)])
    return text.fillna(text.reindex(firsts[firsts.searchsorted(text.index, "right") - 1]).set_axis(text.index))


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
