"""From the text of AIS records to typed reports and ships' particulars. "Not available" values become NULL here."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from orchestration.readers.ais.cells import Cells
from orchestration.readers.ais.layouts import FIELDS, Chunk
from orchestration.readers.reading import Reject

NOTES = ("position", "static report", "no position", "base station", "buoy", "not a ship")
"""What a report is."""
POSITION, STATIC, NO_POSITION, BASE_STATION, BUOY, NOT_A_SHIP = range(len(NOTES))
DAY_SECONDS = 86_400
EARLIEST, LATEST = pd.Timestamp("2000").timestamp(), pd.Timestamp("2100").timestamp()

STATIONS = {"class a": POSITION, "class b": POSITION, "base station": BASE_STATION, "aton": BUOY}
MEASURES = ("latitude", "longitude", "speed", "course")
PARTICULARS = ("name", "call_sign", "imo", "ship_type", "cargo")
UNKNOWN = ("Unknown", "Undefined", "IMO0000000", "0", "0.0")

Columns = dict[str, np.ndarray]


class Typed(NamedTuple):
    reports: Columns
    """`row`, `second` (Unix time), `mmsi`, `note`, `latitude`, `longitude`, `speed` and `course`; NaN for unknown."""
    particulars: pa.Table
    """One row a day and ship, with the last value of each field, as text. `row` is its last, or 0 if it is no ship."""
    rejects: list[Reject]


def typed(chunk: Chunk, date_order: str | None) -> Typed:
    records, rejects = chunk.records, list(chunk.rejects)
    second, mmsi = _seconds(records, date_order or chunk.layout.date_order), records.numbers("mmsi")
    has_time = (second >= EARLIEST) & (second < LATEST)
    readable = has_time & (mmsi >= 0) & (mmsi < 2**30) & (mmsi == np.floor(mmsi))
    if not readable.all():
        rejects += _rejects(records.filter(~readable), has_time[~readable])
        records, second, mmsi = records.filter(readable), second[readable], mmsi[readable]
    latitude, longitude, speed, course = map(records.numbers, MEASURES)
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
    return Typed(reports, _particulars(records, reports, chunk.layout.numbered), rejects)


def _rejects(records: Cells, has_time: np.ndarray) -> list[Reject]:
    cells = zip(*(records.text(field).to_pylist() for field in FIELDS), strict=True)
    return [
        Reject(row, "no readable MMSI" if timed else "no readable time", ",".join(filter(None, record)))
        for row, timed, record in zip(records.rows.tolist(), has_time, cells, strict=True)
        if any(record)  # else a spreadsheet's empty row
    ]


def _seconds(records: Cells, date_order: str | None) -> np.ndarray:
    """A day's file has millions of times but one date, so only the first time of each run of a date is parsed."""
    starts, lengths, clocks = records.runs_of_dates("time")
    return np.repeat(_parse_times(records.text("time", starts), date_order) - clocks[starts], lengths) + clocks


def _parse_times(text: pa.Array, date_order: str | None) -> np.ndarray:
    """ISO 8601, Unix time, or a date in the given order; always with a time of day. NaN for anything else."""
    try:
        text[:1].cast(pa.timestamp("s"))  # to fail at once: Arrow would first write an error for every row
        if (pc.min(pc.binary_length(text)).as_py() or 0) > len("2024-01-31"):
            return text.cast(pa.timestamp("s")).cast(pa.int64()).to_numpy(zero_copy_only=False).astype(float)
    except pa.ArrowInvalid:
        pass
    coded = text.dictionary_encode(null_encoding="encode")
    distinct = coded.dictionary.to_pandas().str.strip()
    seconds = pd.to_numeric(distinct.where(distinct.str.fullmatch(r"\d{9,10}(\.\d*)?"))).astype(float)
    formats = {"ISO8601": distinct.where(distinct.str.match(r"\d{4}\D.*:"))}
    if date_order:
        slashed = distinct.str.replace(r"^(\d\d?)[.-](\d\d?)[.-]", r"\1/\2/", regex=True)
        day = "%d/%m/%Y" if date_order == "dmy" else "%m/%d/%Y"
        formats |= {f"{day} {clock}": slashed for clock in ("%H:%M:%S", "%H:%M", "%I:%M:%S %p", "%I:%M %p")}
    for pattern, candidates in formats.items():
        if len(unread := candidates[seconds.isna()].dropna()):
            moments = pd.to_datetime(unread, format=pattern, errors="coerce", utc=True)
            seconds = seconds.fillna((moments - pd.Timestamp(0, tz="UTC").as_unit("s")).dt.total_seconds())
    return seconds.to_numpy()[coded.indices.to_numpy()]


def _notes(records: Cells, mmsi: np.ndarray, is_placed: np.ndarray, numbered: bool) -> np.ndarray:
    notes = np.where(is_placed, np.int8(POSITION), np.int8(NO_POSITION))
    if "is_static" in records.columns:
        notes[records.numbers("is_static") == 1] = STATIC
    if not numbered:
        # Any odd number but these is taken for a ship whose MMSI is set wrong.
        prefix = mmsi // 1_000_000
        notes[prefix < 10] = BASE_STATION
        notes[prefix // 10 == 99] = BUOY
        notes[np.isin(prefix, [111, 970, 972, 974], kind="sort")] = NOT_A_SHIP  # rescue aircraft and distress beacons
    if "station" in records.columns:
        coded = records.text("station").fill_null("class a").dictionary_encode()
        said = np.array(
            [STATIONS.get(word.strip().lower(), NOT_A_SHIP) for word in coded.dictionary.to_pylist()], "int8"
        )
        said = said[coded.indices.to_numpy()]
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
