"""Accident tables other than GISIS: MAIB's and HELCOM's, which are built in, and any that a user maps."""

from pathlib import Path

import pandas as pd

from orchestration.errors import InputError
from orchestration.home.variables import COMPUTED, Declaration
from orchestration.readers.dates import parse_times
from orchestration.readers.mapping.harm import CASUALTIES, accident_total, apply_with_harm
from orchestration.readers.mapping.mapping import Columns, Mapping, built_in, load_mapping, recognise
from orchestration.readers.mapping.moments import local_clock
from orchestration.readers.mapping.references import case_numbers, continued, named_by_content
from orchestration.readers.mapping.variables import TABLE, refuse_ambiguous_numbers, variable_cells
from orchestration.readers.reading import Reading, ReadOptions
from orchestration.readers.tables import Table
from orchestration.readers.values import (
    LOST_DIGITS,
    left_out,
    lost_digits,
    notes_on_digits,
    parse_degrees,
    parse_identifiers,
    parse_integers,
    parse_numbers,
    parse_tonnages,
    within,
)

WORDS = ("date_precision", "severity", "event", "location", "place", "light", "narrative", "consequences")
COUNTS = ("occurred_year", *CASUALTIES)
MEASURES = ("wind_speed", "wave_height")
FIELDS = ("reference", "occurred_on", "local_time", "latitude", "longitude", *WORDS, *COUNTS, *MEASURES)
SHIP_WORDS = ("ship_key", "name", "flag", "ship_type", "class_society")
SHIP_FIELDS = (*SHIP_WORDS, "imo", "mmsi", "gross_tonnage", "year_built", *CASUALTIES)
RULES = {
    **dict.fromkeys(COUNTS, "not a whole number up to 9,999"),
    **dict.fromkeys(MEASURES, "not a number"),
    "local_time": "unreadable time",
}
SHIP_RULES = {
    "imo": "not a valid IMO number",
    "mmsi": "not a ship's MMSI",
    "gross_tonnage": "not a number",
    "year_built": "not a year",
    **{field: RULES[field] for field in CASUALTIES},
}
KNOWN_HEADERS = [name for mapping in built_in("accidents") for name in mapping.headers]


def read_built_in(table: Table, options: ReadOptions) -> Reading | None:
    mapping = recognise(table, built_in("accidents"))
    return _reading(table, mapping, options) if mapping else None


def read_mapped(path: Path, options: ReadOptions) -> Reading:
    assert options.mapping
    mapping = load_mapping(options.mapping, fields=None)  # `check_fields` knows the home's variables
    if not {"occurred_on", "occurred_year"} & set(mapping.columns):
        raise InputError(f"The mapping {options.mapping.name} needs occurred_on or occurred_year under [columns].")
    return _reading(mapping.read(path, options.encoding), mapping, options)


def check_fields(mapping: Path, reading: Reading, variables: dict[str, Declaration]) -> None:
    """Refuses a new delivery whose mapping names a field that is neither Highsea's nor the home's."""
    declared = [name for name in variables if name not in (*COMPUTED, *FIELDS, *SHIP_FIELDS)]
    advice = " Declare a variable of your own in variables.toml in the home first."
    load_mapping(mapping, [*FIELDS, *declared], [*SHIP_FIELDS, *declared], advice)
    refuse_ambiguous_numbers(reading, variables)


def _reading(table: Table, mapping: Mapping, options: ReadOptions) -> Reading:
    applied = [apply_with_harm(table, mapping, columns) for columns in (mapping.columns, *mapping.ships)]
    mapped, *of_ships = (fields for fields, _ in applied)
    ship_headers = [name for columns in mapping.ships for origin in columns.values() for name in origin.column]
    has_ship = table.frame[table.find(ship_headers)].notna().any(axis="columns")
    text = continued(mapped.reindex(columns=FIELDS).astype("str"), has_ship)
    given = mapping.given(table, text)
    places = pd.DataFrame({axis: parse_degrees(text[axis]) for axis in ("latitude", "longitude")})
    is_shortened = lost_digits(text["reference"])
    records = text[list(WORDS)].assign(
        reference=text["reference"].mask(is_shortened),
        **local_clock(text, places, options.date_order or mapping.date_order, mapping.time_zone),
        date_text=given["occurred_on"],
        **places,
        position_text=given["latitude"].str.cat(given["longitude"], " ", na_rep="").str.strip().replace("", None),
        **{field: within(parse_integers(text[field]), 0, 9_999) for field in COUNTS},
        **{field: parse_numbers(text[field]) for field in MEASURES},
        # Columns that the mapping leaves out may be about people, as MAIB's are, so they stay out of the warehouse.
        delivered=table.delivered(mapping.headers),
    )
    if "reference" not in mapping.columns:
        records["reference"] = text["first_row"].map(named_by_content(records, has_ship))
    elif options.mapping:
        records["reference"] = case_numbers(records, has_ship)
    named = records["reference"].notna()
    lost = [left_out(given, records.assign(local_time=parse_times(text["local_time"])), RULES)]
    ships, counts, cells = [], [], [variable_cells(mapped, FIELDS)]
    for number, (columns, of_ship) in enumerate(zip(mapping.ships, of_ships, strict=True), 1):
        ship, unread = _ship(table, mapping, columns, of_ship)
        counts.append(ship[list(CASUALTIES)])
        ships.append(ship[named].drop(columns=list(CASUALTIES)).dropna(how="all").assign(ship_no=number))
        cells.append(variable_cells(of_ship, SHIP_FIELDS, number))
        lost.append(unread)
    for field in CASUALTIES:
        records[field] = accident_total(records[field], [count[field] for count in counts], records["reference"])
    tables = {"accident_records": records[named].reset_index(), TABLE: pd.concat(cells, ignore_index=True)}
    if ships:
        tables["accident_record_ships"] = pd.concat(ships).reset_index()
    tables["accident_corrections"] = pd.concat(lost, ignore_index=True)
    reasons = pd.Series("no reference", records.index).mask(is_shortened, f"no reference: {LOST_DIGITS}").mask(named)
    notes = [note for fields in (text, *of_ships) for note in notes_on_digits(fields)]
    notes += [note for _, on_harm in applied for note in on_harm]
    return mapping.reading(table, tables, reasons, notes)


def _ship(table: Table, mapping: Mapping, columns: Columns, mapped: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One ship of each row, and its cells that could not be read."""
    text = mapped.reindex(columns=SHIP_FIELDS).astype("str")
    numbers = pd.DataFrame(
        {
            "imo": parse_identifiers(text["imo"]),
            "mmsi": parse_identifiers(text["mmsi"]),
            "gross_tonnage": parse_tonnages(text["gross_tonnage"]),
            "year_built": within(parse_integers(text["year_built"]), 0, 9_999),
        }
    )
    ship = text[list(SHIP_WORDS)].join(numbers.mask(numbers.fillna(0) == 0))  # 0 stands for unknown
    counts = pd.DataFrame({field: within(parse_integers(text[field]), 0, 9_999) for field in CASUALTIES})
    return ship.join(counts), left_out(mapping.given(table, text, columns), numbers.join(counts), SHIP_RULES)
