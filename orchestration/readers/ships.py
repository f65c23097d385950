"""Ship registers: the published ones under `mapping/built_in`, the plain layout, and any that a user maps."""

from math import inf
from pathlib import Path

import pandas as pd
from pandas.tseries.offsets import YearEnd

from orchestration.errors import UnknownLayout
from orchestration.home.variables import built_in
from orchestration.readers.dates import parse_dates, parse_days
from orchestration.readers.mapping import open_table
from orchestration.readers.reading import Reading, ReadOptions
from orchestration.readers.tables import SUFFIXES
from orchestration.readers.values import (
    PLACEHOLDER_IMOS,
    first_faults,
    left_out,
    lost_digits,
    notes_on_digits,
    parse_identifiers,
    parse_imo_numbers,
    parse_integers,
    parse_mmsis,
    parse_numbers,
    parse_tonnages,
    within,
)

__all__ = ["SUFFIXES", "read"]

PARTICULARS = ("name", "flag", "ship_type", "gross_tonnage", "year_built", "class_society")
PLAIN = ("imo", "mmsi", *PARTICULARS, "valid_from", "valid_to")
FIELDS = (*PLAIN, "reporting_year", "hours_at_sea")
NO_NUMBER = r"(?i)(IMO\W*)?(0+(\.0+)?|-+|#?n/?a|none|null|unknown)"
BUILD_DATE = r"^(?:(?:\d\d?|[A-Za-z]{3,9})(?:[-/.]|,? )){0,2}(\d{4})(?:[-/.]\d\d?){0,2}(?:[ T]\d\d?:\S+)?$"
NO_END = "2100-01-01"  # Registers end an open period on a day far ahead.
YEAR_ALONE = r"^(\d{4})(?:\.0+)?$"
TONNAGES = built_in()["gross_tonnage"].bounds or (0, inf)
RULES = {
    "imo": "a placeholder is no IMO number",
    "mmsi": "a ship's MMSI has nine digits, starts with 2 to 7 and is no placeholder",
    "gross_tonnage": "a gross tonnage is a number from {:,} to {:,.0f}".format(*TONNAGES),
    "year_built": "a year built is from 1800 to 2100",
    "hours_at_sea": "hours at sea are from 0 to 8,784",
}


def read(path: Path, options: ReadOptions) -> Reading:
    table, mapping = open_table(path, options, "ships", FIELDS)
    found = mapping.found(table)
    is_register = len(found) > 1 and (found & {"imo", "mmsi"} or {"name", "flag", "gross_tonnage"} <= found)
    if not is_register and not options.mapping:
        raise UnknownLayout(
            f"{path.name} is no known ship register. Its columns are: {', '.join(table.header[:20])}. "
            f"Use imo or mmsi with some of {', '.join(PARTICULARS)}; or give --mapping."
        )
    text = mapping.apply(table).reindex(columns=FIELDS).astype("str")
    ships = _parse(text, options.date_order or mapping.date_order)
    if mapping.layout == "dismantled":  # an arrival on 1 January means only the year
        ships["valid_to"] = ships["valid_to"].mask(ships["valid_to"].dt.is_year_start, ships["valid_to"] + YearEnd())
    given = mapping.given(table, text)
    for field in ("imo", "mmsi"):
        given[field] = given[field].mask(given[field].str.fullmatch(NO_NUMBER))
    unread = given.notna() & ships.isna()

    placeholders = [*PLACEHOLDER_IMOS, *(digit * 1_111_111 for digit in range(10))]
    is_blank = lost_digits(text["imo"]) | parse_identifiers(text["imo"]).isin(placeholders)
    dated = ships["valid_from"].notna() & ships["valid_to"].notna()
    identified = ships["imo"].notna() | ships["mmsi"].notna() | (ships["name"].notna() & ships["flag"].notna())
    faults = {
        "the IMO number has not seven digits with the right check digit": unread["imo"] & ~is_blank,
        "no IMO number, no valid MMSI, and no name with a flag": ~identified,
        "the dates of validity cannot be read": unread[["valid_from", "valid_to", "reporting_year"]].any(axis=1),
        "valid_to is before valid_from": dated & (ships["valid_to"] < ships["valid_from"]),
    }
    reasons = first_faults(faults)
    kept = ~ships.index.isin(reasons.index)
    ships["valid_to"] = ships["valid_to"].where(ships["valid_to"] < NO_END)
    tables = {"ships": ships[kept].reset_index(), "ship_corrections": left_out(given[kept], ships[kept], RULES)}
    return mapping.reading(table, tables, reasons, notes_on_digits(text))


def _years_built(text: pd.Series) -> pd.Series:
    """Registers often give the whole date of build."""
    years = parse_integers(text)
    if (years > 9_999).sum() > years.count() / 2:  # a spreadsheet's serial numbers, and not one slip such as 19991
        years = parse_dates(years.astype("str")).dt.year.astype("Int64").fillna(years)
    return within(years.fillna(parse_integers(text.str.extract(BUILD_DATE, expand=False))), 1800, 2100)


def _parse(text: pd.DataFrame, date_order: str | None) -> pd.DataFrame:
    year = within(parse_integers(text["reporting_year"]), 1900, 2100)
    stated = {field: text[field].fillna(year.astype("str")) for field in ("valid_from", "valid_to")}

    def validity(field: str, day_of_year: str) -> pd.Series:
        days = stated[field].str.replace(YEAR_ALONE, rf"\1-{day_of_year}", regex=True)
        return parse_days(days, date_order)

    return text.assign(
        imo=parse_imo_numbers(text["imo"]),
        mmsi=parse_mmsis(text["mmsi"]),
        gross_tonnage=within(parse_tonnages(text["gross_tonnage"]), *TONNAGES),
        year_built=_years_built(text["year_built"]),
        valid_from=validity("valid_from", "01-01"),
        start_is_year=stated["valid_from"].str.match(YEAR_ALONE),
        valid_to=validity("valid_to", "12-31"),
        reporting_year=year,
        hours_at_sea=within(parse_numbers(text["hours_at_sea"]), 0, 8_784),
    )
