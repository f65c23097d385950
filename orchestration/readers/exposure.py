"""How many ships there were: UNCTADstat's merchant fleet, a plain table by year, or a register of a whole fleet."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pandas as pd

from orchestration.errors import InputError, UnknownLayout
from orchestration.readers import ships as registers
from orchestration.readers.mapping import Mapping, open_table
from orchestration.readers.reading import Reading, ReadOptions
from orchestration.readers.tables import SUFFIXES, Table, header_key
from orchestration.readers.values import first_faults, parse_integers, parse_numbers, within

__all__ = ["SUFFIXES", "read"]

FIELDS = ("year", "flag", "ship_type", "ships", "scope")
CELL = ["year", "flag", "ship_type"]
IMO = ("imo", "imo_number", "imo_no")
YEAR_COLUMN = re.compile(r"((?:19|20)\d\d)(?:numberofships(?:value)?|e|est|estimated?|p|prov|provisional)?")
NO_VALUE = r"(?i)\.+|…|[-–_]+|n/?a|not applicable|not available"
MOST_SHIPS = 10_000_000
EVERYTHING = r"(?i)world|(grand |world )?total( fleet| ships| vessels)?|all( flags| ships| vessels| (ship )?types)?"
# Each holds the name of a flag or type, whose ships it would count a second time.
COUNTED_TWICE = r"(?i)\b(?:(?:sub-?)?totals?|of which|thereof)\b"
# Some of these hold a country's name, and would be taken for its flag.
REGION = (
    r"(?i)(?:(?:north|south|east|west|centr|latin)[a-z-]* )?"
    r"(?:americas?|asia|europe|oceania)(?: and .*)?"
    r"|(?:\w+ern |middle |sub-saharan )?africa|caribbean|australia and new zealand|(?:mela|poly)nesia"
    r"|.*\b(?:excluding|economies|countries|ldcs|sids|european union|n\.e\.s)\b.*|brics|g-?\d+|oecd.*"
)
UNCTAD_TYPES = {"bulkcarriers": "bulk_carrier", "containerships": "container", "generalcargo": "cargo"}
# Its "other types" hold the chemical and gas tankers, which accident reports do not keep apart from oil tankers.
UNCTAD_REST = ("oiltankers", "othertypesofships")


def read(path: Path, options: ReadOptions) -> Reading:
    table, mapping = open_table(path, options, "exposure", FIELDS)
    if not options.mapping and table.find(IMO):
        return _register(path, options)
    text = _by_year(table, mapping, path)
    is_unctad = mapping.source == "unctad"
    given = text["ships"].mask(text["ships"].str.fullmatch(NO_VALUE))
    counts = text.assign(
        year=within(parse_integers(text["year"]), 1900, 2100),
        ships=within(parse_numbers(given, whole=True), 0, MOST_SHIPS),
        scope="unctad" if is_unctad else text["scope"].str.lower().replace("all", "table").fillna("table"),
        is_total=False,
    )
    faults = {
        "no year from 1900 to 2100": counts["year"].isna(),
        f"the number of ships is not from 0 to {MOST_SHIPS:,}": given.notna() & counts["ships"].isna(),
        "the scope is neither merchant nor all": ~counts["scope"].isin(["merchant", "table"]) & (not is_unctad),
        **{f"no {name.replace('_', ' ')}": text[name].isna() & text[name].notna().any() for name in CELL[1:]},
    }
    counts = _without_repeats(_marked_totals(counts), faults, path)
    if is_unctad:
        counts = _in_our_types(counts, faults)
    reasons = first_faults(faults).groupby(level=0).first()
    counts = counts[~counts.index.isin(reasons.index)].dropna(subset="ships")
    if counts["is_total"].all():
        cause = f"In row {reasons.index[0]}: {reasons.iloc[0]}." if len(reasons) else "Give flags, or the world."
        raise InputError(f"{path.name} has no usable number of ships. {cause}")
    return mapping.reading(table, {"exposure": counts.reset_index(names="row")}, reasons, [])


def _register(path: Path, options: ReadOptions) -> Reading:
    reading = registers.read(path, options)
    ships = reading.tables["ships"][["row", "imo", "flag", "ship_type", "year_built", "valid_from", "valid_to"]]
    if (unnumbered := ships["row"][ships["imo"].isna()]).size:
        raise InputError(
            f"{path.name}, row {unnumbered.iloc[0]}: no IMO number, by which a register's accidents are found. "
            "Remove such ships, or give a table of ships by year."
        )
    return replace(reading, layout="register", tables={"exposure": ships.assign(scope="register", is_total=False)})


def _by_year(table: Table, mapping: Mapping, path: Path) -> pd.DataFrame:
    """A row for each number, under the number of its row in the file, which may have a column for each year."""
    text = mapping.apply(table)
    headers = zip(table.frame, map(header_key, table.header), strict=True)
    years = {name: found[1] for name, key in headers if (found := YEAR_COLUMN.fullmatch(key))}
    if years and "year" not in text:
        if repeated := [year for year, columns in Counter(years.values()).items() if columns > 1]:
            raise InputError(f"{path.name} has two columns for {repeated[0]}. Keep one, or add them up.")
        text = pd.concat(text.assign(year=year, ships=table.frame[name]) for name, year in years.items())
    elif not {"year", "ships"} <= set(text):
        raise UnknownLayout(
            f"{path.name} has no number of ships by year. Its columns are: {', '.join(table.header[:12])}. Use year "
            "and ships, with flag or ship_type or both; from UNCTADstat, choose the measure 'Number of ships'."
        )
    text = text.reindex(columns=FIELDS).astype("str")
    text.attrs = table.frame.attrs
    return text


def _marked_totals(counts: pd.DataFrame) -> pd.DataFrame:
    """A total stands for its parts only in a table that has none."""
    for name in CELL[1:]:
        is_whole = counts[name].str.fullmatch(EVERYTHING)
        is_sum = is_whole | (counts[name].str.fullmatch(REGION) & (name == "flag"))
        if is_sum.all():
            counts, is_sum = counts.assign(**{name: counts[name].mask(is_whole)}), ~is_whole
        is_sum |= counts[name].str.contains(COUNTED_TWICE)
        counts = counts.assign(is_total=counts["is_total"] | is_sum)
    return counts


def _without_repeats(counts: pd.DataFrame, faults: dict[str, pd.Series], path: Path) -> pd.DataFrame:
    """A former state may share its successor's name, but never a year with it."""
    is_counted = counts["ships"].notna() & counts["year"].notna() & ~counts["is_total"]
    cells = counts[CELL].astype("str").map(header_key, na_action="ignore").assign(counted=is_counted)
    repeats = cells.duplicated() & is_counted
    if (clashes := counts[repeats & ~cells.assign(ships=counts["ships"]).duplicated()]).size:
        cell = " ".join(clashes[CELL].iloc[0].dropna().astype("str"))
        raise InputError(
            f"{path.name}, row {clashes.index[0]}: a second, different number of ships for {cell}. Keep one row for "
            "each year, flag and type; if the rows are parts of one fleet, add them up."
        )
    faults["the same as an earlier row"] = repeats
    return counts


def _in_our_types(counts: pd.DataFrame, faults: dict[str, pd.Series]) -> pd.DataFrame:
    types = counts["ship_type"].map(header_key, na_action="ignore")
    has_rest = set(UNCTAD_REST) <= set(types)
    ours = types.map(UNCTAD_TYPES | dict.fromkeys(UNCTAD_REST * has_rest, "other_merchant")).astype("str")
    reason = "not a type of UNCTADstat's; oil tankers and other types of ships count only together"
    faults[reason] = types.notna() & ours.isna() & ~counts["is_total"]
    return counts.assign(ship_type=ours.fillna(counts["ship_type"]))
