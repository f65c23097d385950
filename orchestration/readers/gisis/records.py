"""A GISIS table as accident records. Ships stay in their lists, which dbt splits."""

import pandas as pd

from orchestration.readers.dates import parse_dates
from orchestration.readers.gisis.layouts import LAYOUTS
from orchestration.readers.gisis.positions import parse_positions
from orchestration.readers.gisis.realign import realigned
from orchestration.readers.reading import Reading, ReadOptions
from orchestration.readers.tables import Table, header_key
from orchestration.readers.values import left_out, parse_numbers

PLACEHOLDERS = [f"[Primary Annex {number} not designated]" for number in (1, 2, 3)]
# A spreadsheet shortens 1900-01-01, the unknown date, to what would be read as the year 2000.
SHORTENED_UNKNOWN_DATE = r"0?1[-/.]0?1[-/.]00( 0?0:00(:00)?)?"
LARGEST_COUNT = 100_000
TONNAGE = "described_gross_tonnage"


def read_gisis(table: Table, layout: str, options: ReadOptions) -> Reading:
    cells = _cells(realigned(table.frame, LAYOUTS[layout]), layout)
    reasons = pd.Series("no reference", cells.index).where(cells["reference"].isna())
    cells = cells[reasons.isna()]
    numbers = _counts(cells.filter(regex="^ship_count$|_of_"))
    rules = dict.fromkeys(numbers, f"not a whole number up to {LARGEST_COUNT:,}")
    if TONNAGE in cells:
        # Whether 11.662 is over a thousand depends on the kind of ship, which dbt knows, not on the other rows.
        decimals = cells[TONNAGE]
        if cells.attrs["decimal_mark"] != ",":
            decimals = decimals.str.replace(r"^(\d+\.\d{3})$", r"\g<1>0", regex=True)
        numbers[TONNAGE], rules[TONNAGE] = parse_numbers(decimals, whole=True), "not a number"
    records = _parsed(cells, numbers, options).assign(delivered=table.delivered())
    lost = left_out(cells, numbers, rules).replace({"field": {TONNAGE: "gross_tonnage"}})
    return Reading(
        layout=layout,
        source="gisis",
        records=table.records,
        tables={"accident_records": records.reset_index(), "accident_corrections": lost},
        rejects=table.reject(reasons),
        columns=tuple(filter(None, table.header)),  # shifted rows spill into columns without a name
        notes=table.notes,
    )


def _cells(frame: pd.DataFrame, layout: str) -> pd.DataFrame:
    """The layout's columns under their names here, empty where the file lacks one or has a placeholder."""
    names = {header_key(column): name for column, name in LAYOUTS[layout].items() if name}
    found = {names[key]: column for column in reversed(frame.columns) if (key := header_key(column)) in names}
    cells = pd.DataFrame({name: frame[column] for name, column in found.items()})
    cells = cells.reindex(columns=list(names.values())).astype("str")
    cells = cells.mask(cells.isin(PLACEHOLDERS))
    cells.attrs = frame.attrs
    return cells


def _parsed(cells: pd.DataFrame, numbers: pd.DataFrame, options: ReadOptions) -> pd.DataFrame:
    dates = cells["date_text"].mask(cells["date_text"].str.fullmatch(SHORTENED_UNKNOWN_DATE), "1900-01-01")
    moments = parse_dates(dates, options.date_order)
    days = moments.dt.normalize()
    latitude, longitude = parse_positions(cells["position_text"])
    records = cells.drop(columns=cells.filter(like="_of_").columns).assign(
        reference=cells["reference"].str.upper(),
        occurred_on=days,
        local_time=moments.dt.strftime("%H:%M").where(moments > days),  # 00:00 means that the hour is unknown
        latitude=latitude,
        longitude=longitude,
        ship_count=numbers["ship_count"].astype("Int32"),
    )
    if "narrative" not in cells:
        return records
    return records.assign(
        described_gross_tonnage=numbers[TONNAGE],
        deaths=numbers.filter(like="deaths_of_").sum(axis="columns", min_count=1).astype("Int32"),
        injuries=numbers.filter(like="injuries_of_").sum(axis="columns", min_count=1).astype("Int32"),
    )


def _counts(columns: pd.DataFrame) -> pd.DataFrame:
    """Whole numbers, empty where a cell is none. Parsed as one column, since a call costs more than a file's cells."""
    numbers = parse_numbers(pd.concat([columns[name] for name in columns]), whole=True)
    sound = numbers.where(numbers.between(0, LARGEST_COUNT) & (numbers % 1 == 0))
    return pd.DataFrame(sound.to_numpy().reshape(columns.shape, order="F"), columns.index, columns.columns)
