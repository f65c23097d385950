"""From the text of AIS records to typed reports and ships' particulars. "Not available" values become NULL here."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from orchestration.readers.ais.cells import Cells, as_text, distinct
from orchestration.readers.ais.layouts import FIELDS, MEASURES, Chunk
from orchestration.readers.ais.times import unix_seconds
from orchestration.readers.dates import DAY_SECONDS
from orchestration.readers.reading import Reject
from orchestration.readers.values import LOST_DIGITS, lost_digits, parse_identifiers

NOTES = ("position", "static report", "no position", "base station", "buoy", "not a ship")
"""What a report is."""
POSITION, STATIC, NO_POSITION, BASE_STATION, BUOY, NOT_A_SHIP = range(len(NOTES))

STATIONS = {"class a": POSITION, "class b": POSITION, "base station": BASE_STATION, "aton": BUOY}
PARTICULARS = ("name", "call_sign", "imo", "ship_type", "cargo")
UNKNOWN = ("Unknown", "Undefined", "IMO0000000", "0", "0.0")

Columns = dict[str, np.ndarray]


class Typed(NamedTuple):
    reports: Columns
    """`row`, `second` (Unix time), `mmsi`, `note`, `latitude`, `longitude`, `speed` and `course`; NaN for unknown."""
    particulars: pa.Table
    """One row a day and ship, with the last value of each field, as text. `row` is its last, or 0 if it is no ship."""
    rejects: list[Reject]
    stated_speed: np.ndarray
    """Of each report, even if no ship is that fast."""


def typed(chunk: Chunk, date_order: str | None) -> Typed:
    records, rejects = chunk.records, list(chunk.rejects)
    second = unix_seconds(records.column("time"), date_order or chunk.layout.date_order)
    mmsi, is_rounded = _mmsis(records)
    readable = ~np.isnan(second) & (mmsi >= 0) & (mmsi < 2**30)
    if not readable.all():
        reasons = np.select([is_rounded, np.isnan(second)], [LOST_DIGITS, "no readable time"], "no readable MMSI")
        rejects += _rejects(records.filter(~readable), reasons[~readable])
        records, second, mmsi = records.filter(readable), second[readable], mmsi[readable]
    scales = chunk.layout.scales
    latitude, longitude, speed, course = (records.numbers(field) * scales.get(field, 1) for field in MEASURES)
    stated_speed = speed.copy()
    is_placed = (np.abs(latitude) <= 90) & (np.abs(longitude) <= 180) & ((latitude != 0) | (longitude != 0))
    latitude[~is_placed] = longitude[~is_placed] = np.nan
    longitude[longitude == 180] = -180
    speed[(speed < 0) | (speed >= 102.25)] = np.nan
    # Some NOAA years hold the course as a signed 12-bit number, 409.6 too low from 204.8 up.
    course[(course < 0) & (course > -204.85)] += 409.6
    course[(course < 0) | (course >= 359.95)] = np.nan
    reports = {
        "row": records.rows,
        "second": second.astype("int64"),
        "mmsi": mmsi.astype("int32"),
        "latitude": latitude,
        "longitude": longitude,
        "speed": speed.astype("float32"),
        "course": course.astype("float32"),
    }
    reports["note"] = _notes(records, reports["mmsi"], is_placed, chunk.layout.numbered)
    return Typed(reports, _particulars(records, reports, chunk.layout.numbered), rejects, stated_speed)


def _mmsis(records: Cells) -> tuple[np.ndarray, np.ndarray]:
    """NaN for a cell that is no MMSI; and whether it was one before a spreadsheet rounded it."""
    if pa.types.is_integer(records.column("mmsi").type):
        return records.numbers("mmsi"), np.zeros(len(records), bool)
    words, codes = distinct(records.column("mmsi"))
    text = words.to_pandas()
    numbers = parse_identifiers(text).to_numpy(float, na_value=np.nan)
    return numbers.take(codes), lost_digits(text).to_numpy(bool).take(codes)


def _rejects(records: Cells, reasons: np.ndarray) -> list[Reject]:
    cells = zip(*(as_text(records.column(field)).to_pylist() for field in FIELDS), strict=True)
    return [
        Reject(row, reason, ",".join(filter(None, record)))
        for row, reason, record in zip(records.rows.tolist(), reasons.tolist(), cells, strict=True)
        if any(record)  # else a spreadsheet's empty row
    ]


def _notes(records: Cells, mmsi: np.ndarray, is_placed: np.ndarray, numbered: bool) -> np.ndarray:
    notes = np.where(is_placed, np.int8(POSITION), np.int8(NO_POSITION))
    if "is_static" in records:
        notes[records.numbers("is_static") == 1] = STATIC
    if not numbered:
        # Any odd number but these is taken for a ship whose MMSI is set wrong.
        prefix = mmsi // 1_000_000
        notes[prefix < 10] = BASE_STATION
        notes[prefix // 10 == 99] = BUOY
        notes[np.isin(prefix, [111, 970, 972, 974], kind="sort")] = NOT_A_SHIP  # rescue aircraft and distress beacons
    if "station" in records:
        words, codes = distinct(records.column("station"))
        said = np.array([STATIONS.get((word or "class a").lower(), NOT_A_SHIP) for word in words.to_pylist()], "int8")
        said = said.take(codes)
        notes[said != POSITION] = said[said != POSITION]
    return notes


def _particulars(records: Cells, reports: Columns, numbered: bool) -> pa.Table:
    ship, keys = pd.factorize(reports["second"] // DAY_SECONDS << 30 | reports["mmsi"])
    ship[reports["note"] >= BASE_STATION] = -1
    last_row = np.zeros(len(keys) + 1, "int64")  # with a place for -1
    np.maximum.at(last_row, ship, reports["row"])
    mmsi = keys & 2**30 - 1
    mid = np.where(mmsi // 10_000_000 == 98, mmsi // 10_000 % 1000, mmsi // 1_000_000)  # 98: a ship's own craft
    columns = {"day": (keys >> 30).view("M8[D]"), "row": last_row[:-1], "mmsi": mmsi, "mid": mid * (not numbered)}
    columns |= {field: records.last_known(field, ship, len(keys), UNKNOWN) for field in PARTICULARS}
    return pa.table(columns)
