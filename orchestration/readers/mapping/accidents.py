"""Accident tables other than GISIS: MAIB's and HELCOM's, which are built in, and any that a user maps."""

from hashlib import sha256
from pathlib import Path

import pandas as pd

from orchestration.errors import InputError
from orchestration.home.variables import COMPUTED, Declaration
from orchestration.readers.mapping.mapping import Columns, Mapping, built_in, load_mapping, recognise
from orchestration.readers.mapping.variables import (
    CASUALTIES,
    TABLE,
    accident_total,
    refuse_ambiguous_numbers,
    variable_cells,
)
from orchestration.readers.reading import Reading, ReadOptions
from orchestration.readers.tables import Table
from orchestration.readers.values import (
    left_out,
    parse_dates,
    parse_degrees,
    parse_identifiers,
    parse_integers,
    parse_numbers,
    parse_times,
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
    mapped = mapping.apply(table)
    text = mapped.reindex(columns=FIELDS).astype("str")
    given = mapping.given(table, text)
    # Columns that the mapping leaves out may be about people, as MAIB's are, so they stay out of the warehouse.
    delivered = table.delivered(mapping.headers)
    if (
        "reference" not in mapping.columns
    ):  # the content then names the record, so that a later release repeats the name
        text["reference"] = [sha256(row.encode()).hexdigest()[:12] for row in delivered]
    moments = parse_dates(text["occurred_on"], options.date_order or mapping.date_order)
    stated_times = parse_times(text["local_time"])
    times = stated_times.fillna(moments - moments.dt.normalize())
    records = text[["reference", *WORDS]].assign(
        occurred_on=moments.dt.normalize(),
        date_text=given["occurred_on"],
        # Midnight is what forms and spreadsheets put for an unknown time.
        local_time=(pd.Timestamp(0) + times[times > pd.Timedelta(0)]).dt.strftime("%H:%M:%S").astype("str"),
        latitude=parse_degrees(text["latitude"]),
        longitude=parse_degrees(text["longitude"]),
        position_text=given["latitude"].str.cat(given["longitude"], " ", na_rep="").str.strip().replace("", None),
        **{field: within(parse_integers(text[field]), 0, 9_999) for field in COUNTS},
        **{field: parse_numbers(text[field]) for field in MEASURES},
        delivered=delivered,
    )
    named = records["reference"].notna()
    lost = [left_out(given, records.assign(local_time=stated_times), RULES)]
    ships, counts, cells = [], [], [variable_cells(mapped, FIELDS)]
    for number, columns in enumerate(mapping.ships, 1):
        mapped = mapping.apply(table, columns)
        ship, unread = _ship(table, mapping, columns, mapped)
        counts.append(ship[list(CASUALTIES)])
        ships.append(ship[named].drop(columns=list(CASUALTIES)).dropna(how="all").assign(ship_no=number))
        cells.append(variable_cells(mapped, SHIP_FIELDS, number))
        lost.append(unread)
    for field in CASUALTIES:
        records[field] = accident_total(records[field], [count[field] for count in counts], records["reference"])
    tables = {"accident_records": records[named].reset_index(), TABLE: pd.concat(cells, ignore_index=True)}
    if ships:
        tables["accident_record_ships"] = pd.concat(ships).reset_index()
    tables["accident_corrections"] = pd.concat(lost, ignore_index=True)
    rejects = table.reject(pd.Series("no reference", records.index).mask(named), only=mapping.headers)
    return Reading(mapping.layout, mapping.source, table.records, tables, rejects, tuple(table.header), table.notes)


def _ship(table: Table, mapping: Mapping, columns: Columns, mapped: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One ship of each row, and its cells that could not be read."""
    text = mapped.reindex(columns=SHIP_FIELDS).astype("str")
    numbers = pd.DataFrame(
        {
            "imo": parse_identifiers(text["imo"]),
            "mmsi": parse_identifiers(text["mmsi"]),
            "gross_tonnage": parse_numbers(text["gross_tonnage"], whole=True),
            "year_built": within(parse_integers(text["year_built"]), 0, 9_999),
        }
    )
    ship = text[list(SHIP_WORDS)].join(numbers.mask(numbers.fillna(0) == 0))  # 0 stands for unknown
    counts = pd.DataFrame({field: within(parse_integers(text[field]), 0, 9_999) for field in CASUALTIES})
    return ship.join(counts), left_out(mapping.given(table, text, columns), numbers.join(counts), SHIP_RULES)
