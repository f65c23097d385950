"""From the text of AIS records to typed reports and ships' particulars. "Not available" values become NULL here."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from orchestration.readers.ais.layouts import MEASURES, Chunk

NOTES = ("position", "static report", "no position", "base station", "buoy", "not a ship")
"""What a report is."""
POSITION, STATIC, NO_POSITION, BASE_STATION, BUOY, NOT_A_SHIP = range(len(NOTES))
DAY_SECONDS = 86_400
EARLIEST, LATEST = pd.Timestamp("2000").timestamp(), pd.Timestamp("2100").timestamp()

STATIONS = {"class a": POSITION, "class b": POSITION, "base station": BASE_STATION, "aton": BUOY}
PARTICULARS = ("name", "call_sign", "imo", "ship_type", "cargo")
UNKNOWN = pa.array(["Unknown", "Undefined", "IMO0000000", "0", "0.0"])


class Typed(NamedTuple):
    reports: dict[str, np.ndarray]
    """`row`, `second` (Unix time), `mmsi`, `note`, `latitude`, `longitude`, `speed` and `course`; NaN for unknown."""
    particulars: pa.Table
    """One row a day and ship, with the last value of each field, as text."""
    rejects: list[tuple[int, str, str]]


def typed(chunk: Chunk, date_order: str | None) -> Typed:
    records, rejects = chunk.records, list(chunk.rejects)
    second, mmsi = _seconds(records["time"], date_order or chunk.layout.date_order), _numbers(chunk, "mmsi")
    has_time = (second >= EARLIEST) & (second < LATEST)
    readable = has_time & (mmsi >= 0) & (mmsi < 2**30) & (mmsi == np.floor(mmsi))
    if not readable.all():
        for record, timed in zip(records.filter(~readable).to_pylist(), has_time[~readable], strict=True):
            row = record.pop("row")
            text = ",".join(str(value) for value in record.values() if isinstance(value, str | float))
            if text:  # else a spreadsheet's empty row
                rejects.append((row, "no readable MMSI" if timed else "no readable time", text))
        chunk, second, mmsi = chunk._replace(records=records.filter(readable)), second[readable], mmsi[readable]
    latitude, longitude, speed, course = (_numbers(chunk, name) for name in MEASURES)
    is_placed = (np.abs(latitude) <= 90) & (np.abs(longitude) <= 180) & ((latitude != 0) | (longitude != 0))
    # Some NOAA years hold the course as a signed 12-bit number, 409.6 too low from 204.8 up.
    course = np.where((course < 0) & (course > -204.85), course + 409.6, course)
    reports = {
        "row": chunk.records["row"].to_numpy(),
        "second": second.astype("int64"),
        "mmsi": mmsi.astype("int32"),
        "latitude": np.where(is_placed, latitude, np.nan),
        "longitude": np.where(is_placed, np.where(longitude == 180, -180, longitude), np.nan),
        "speed": np.where((speed >= 0) & (speed < 102.25), speed, np.nan).astype("float32"),
        "course": np.where((course >= 0) & (course < 359.95), course, np.nan).astype("float32"),
    }
    reports["note"] = _notes(chunk, reports["mmsi"], is_placed)
    return Typed(reports, _particulars(chunk, reports), rejects)


def _numbers(chunk: Chunk, field: str) -> np.ndarray:
    if field not in chunk.records.column_names:
        return np.full(len(chunk.records), np.nan)
    text = chunk.records[field]
    if chunk.decimal_comma and text.type == pa.string():
        text = pc.replace_substring(text, ",", ".")
    try:
        return text.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:  # Arrow is quick, but gives up a whole column for one bad cell
        return pd.to_numeric(text.to_pandas().str.strip(), errors="coerce").to_numpy(float, na_value=np.nan)


def _seconds(text: pa.ChunkedArray, date_order: str | None) -> np.ndarray:
    """ISO 8601, Unix time, or a date in the given order; always with a time of day. NaN for anything else."""
    try:
        text[:1].cast(pa.timestamp("s"))  # to fail at once: Arrow would first write an error for every row
        if (pc.min(pc.binary_length(text)).as_py() or 0) > len("2024-01-31"):
            return text.cast(pa.timestamp("s")).cast(pa.int64()).to_numpy().astype(float)
    except pa.ArrowInvalid:
        pass
    coded = text.combine_chunks().dictionary_encode(null_encoding="encode")
    distinct = coded.dictionary.to_pandas().str.strip()
    seconds = pd.to_numeric(distinct.where(distinct.str.fullmatch(r"\d{9,10}(\.\d*)?"))).astype(float)
    formats = {"ISO8601": distinct.where(distinct.str.match(r"\d{4}\D.*:"))}
    if date_order:
        slashed = distinct.str.replace(r"^(\d\d?)[.-](\d\d?)[.-]", r"\1/\2/", regex=True)
        day = "%d/%m/%Y" if date_order == "dmy" else "%m/%d/%Y"
        formats |= {f"{day} {clock}": slashed for clock in ("%H:%M:%S", "%H:%M", "%I:%M:%S %p", "%I:%M %p")}
    for pattern, candidates in formats.items():
        moments = pd.to_datetime(candidates[seconds.isna()], format=pattern, errors="coerce", utc=True)
        seconds = seconds.fillna((moments - pd.Timestamp(0, tz="UTC").as_unit("s")).dt.total_seconds())
    return seconds.to_numpy()[coded.indices.to_numpy()]


def _notes(chunk: Chunk, mmsi: np.ndarray, is_placed: np.ndarray) -> np.ndarray:
    notes = np.where(is_placed, np.int8(POSITION), np.int8(NO_POSITION))
    if "is_static" in chunk.records.column_names:
        notes[chunk.records["is_static"].to_numpy()] = STATIC
    if not chunk.layout.numbered:
        # Any odd number but these is taken for a ship whose MMSI is set wrong.
        prefix = mmsi // 1_000_000
        notes[prefix < 10] = BASE_STATION
        notes[prefix // 10 == 99] = BUOY
        notes[np.isin(prefix, [111, 970, 972, 974])] = NOT_A_SHIP  # rescue aircraft and distress beacons
    if "station" in chunk.records.column_names:
        coded = chunk.records["station"].fill_null("class a").combine_chunks().dictionary_encode()
        said = np.array(
            [STATIONS.get(word.strip().lower(), NOT_A_SHIP) for word in coded.dictionary.to_pylist()], "int8"
        )
        said = said[coded.indices.to_numpy()]
        notes[said != POSITION] = said[said != POSITION]
    return notes


def _particulars(chunk: Chunk, reports: dict[str, np.ndarray]) -> pa.Table:
    ship, keys = pd.factorize(reports["second"] // DAY_SECONDS << 30 | reports["mmsi"])
    from_ship = reports["note"] < BASE_STATION

    def last_of(rows: np.ndarray) -> pa.Array:
        """For each ship, the place in `rows` of its last one."""
        places = np.full(len(keys), -1)
        np.maximum.at(places, ship[rows], np.arange(len(rows)))
        return pa.array(places, mask=places < 0)

    from_ships = np.flatnonzero(from_ship)
    last = pa.array(from_ships).take(last_of(from_ships))
    is_last = np.zeros(len(ship), bool)
    is_last[last.drop_null().to_numpy()] = True

    def last_known(field: str) -> pa.Array:
        if field not in chunk.records.column_names:
            return pa.nulls(len(keys), pa.string())
        # Most ships repeat everything in each report, so only the others' earlier rows are looked at.
        # Columns are filtered, since taking rows by number would first copy them whole.
        column, is_lacking = chunk.records[field], np.zeros(len(keys), bool)
        is_lacking[ship[is_last]] = ~_is_known(column.filter(is_last))
        wanted = is_last | is_lacking[ship] & from_ship if is_lacking.any() else is_last
        is_known = _is_known(values := column.filter(wanted))
        return values.filter(is_known).take(last_of(np.flatnonzero(wanted)[is_known]))

    mmsi = keys & 2**30 - 1
    mid = np.where(mmsi // 10_000_000 == 98, mmsi // 10_000 % 1000, mmsi // 1_000_000)  # 98: a ship's own craft
    columns = {"day": (keys >> 30).view("M8[D]"), "row": pa.array(reports["row"]).take(last), "mmsi": mmsi}
    columns |= {"mid": mid * (not chunk.layout.numbered)} | {field: last_known(field) for field in PARTICULARS}
    return pa.table(columns).filter(last.is_valid())


def _is_known(text: pa.ChunkedArray) -> np.ndarray:
    return np.asarray(pc.and_not(text.is_valid(), pc.is_in(text, UNKNOWN)))
