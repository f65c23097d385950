"""From an AIS file to typed reports in Parquet, one folder a day. "Not available" values become NULL here."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import duckdb
import pyarrow as pa

from orchestration.errors import InputError
from orchestration.readers.ais import SUFFIXES, delimited, nmea
from orchestration.readers.ais.layouts import BUILT_IN, FIELDS, NMEA, Chunk, read_mapping
from orchestration.readers.reading import Reading, ReadOptions

UNREADABLE = "unreadable"
"""Stands in for the day of records that have none, or no ship."""

# The Danish files give words where the others give the codes that were sent.
SHIP_TYPES = {
    **{"WIG": 20, "Fishing": 30, "Towing": 31, "Towing long/wide": 32, "Dredging": 33, "Diving": 34, "Military": 35},
    **{"Sailing": 36, "Pleasure": 37, "HSC": 40, "Pilot": 50, "SAR": 51, "Tug": 52, "Port tender": 53},
    **{"Anti-pollution": 54, "Law enforcement": 55, "Medical": 58, "Passenger": 60, "Cargo": 70, "Tanker": 80},
    "Other": 90,
}
CARGO_TYPES = {"Category X": 91, "Category Y": 92, "Category Z": 93, "Category OS": 94}


def check(path: Path, options: ReadOptions) -> Reading:
    """Go through the whole file, to refuse one that is cut off, and see that its first records make sense."""
    records, first = 0, None
    for chunk in _chunks(path, options):
        records += len(chunk.records) + len(chunk.rejects)
        if first is None and len(chunk.records):
            _check_values(first := chunk, path.name, options)
    if first is None:
        raise InputError(f"{path.name} holds no AIS reports that can be read.")
    return Reading(first.layout.name, f"ais_{first.layout.name}", records, columns=first.header)


def write_by_day(path: Path, options: ReadOptions, folder: Path, database: duckdb.DuckDBPyConnection) -> None:
    """Write `folder/day=YYYY-MM-DD/*.parquet`. Every record is in one of them, or in `day=unreadable`."""
    for number, chunk in enumerate(_chunks(path, options)):
        _reports(chunk, options, database).create_view("reports")
        database.execute(
            f"copy reports to $folder (format parquet, partition_by day, overwrite_or_ignore, "
            f"filename_pattern 'part{number}_{{i}}')",
            {"folder": str(folder)},
        )


def _chunks(path: Path, options: ReadOptions) -> Iterator[Chunk]:
    layouts = [read_mapping(options.mapping)] if options.mapping else BUILT_IN
    row = 0
    try:
        for stream in _streams(path):
            if not (start := stream.peek(4096)[:4096]).strip():
                raise InputError(f"{path.name} is empty.")
            is_nmea = nmea.SENTENCE.search(start)
            for chunk in (
                nmea.chunks(stream, path.name, row) if is_nmea else delimited.chunks(stream, path.name, layouts, row)
            ):
                row += len(chunk.records) + len(chunk.rejects)
                yield chunk
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path.name} is cut off or damaged ({error}). Download or copy it again.") from None


def _streams(path: Path) -> Iterator[io.BufferedReader]:
    for stream in _members(path) if path.suffix.lower() == ".zip" else [pa.input_stream(path)]:
        with io.BufferedReader(stream, 1 << 20) as buffered:
            yield buffered


def _members(path: Path) -> Iterator[IO[bytes]]:
    with zipfile.ZipFile(path) as archive:
        for name in sorted(archive.namelist()):
            member = Path(name.lower())
            if member.suffix in SUFFIXES and not member.name.startswith((".", "readme")):
                yield archive.open(name)


def _check_values(chunk: Chunk, name: str, options: ReadOptions) -> None:
    sample = chunk._replace(records=chunk.records.slice(0, 10_000), rejects=[])
    with duckdb.connect() as database:
        reports = _reports(sample, options, database).df()
    unread = reports[reports["unreadable"].notna()]
    if len(unread) > len(reports) / 2:
        if chunk.layout is NMEA:
            raise InputError(
                f"{name} has NMEA sentences without times, so its positions cannot be placed on a day. "
                "Record it with tag blocks (\\c:UNIXTIME*hh\\ before each sentence)."
            )
        example = unread.iloc[0]
        raise InputError(
            f"{name}, record {example['row']} and most others: {example['unreadable']} in '{example['delivered']}'. "
            "Times must be ISO 8601 or Unix seconds; for the likes of 01/02/2024 13:45, give --date-order."
        )
    if reports["latitude"].isna().all() and not reports["is_static"].all() and len(reports) > 1:
        raise InputError(f"{name} has no readable position in its first records. They must be decimal degrees.")


def _reports(chunk: Chunk, options: ReadOptions, database: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyRelation:
    rows, reasons, texts = zip(*chunk.rejects, strict=True) if chunk.rejects else ((), (), ())
    rejects = {
        "row": pa.array(rows, pa.int64()),
        "unreadable": pa.array(reasons, "str"),
        "delivered": pa.array(texts, "str"),
    }
    database.register("records", chunk.records)
    database.register("rejects", pa.table(rejects))
    database.execute("set TimeZone = 'UTC'")
    present = chunk.records.column_names
    absent = "".join(f", null::varchar as {field}" for field in FIELDS if field not in present)

    def number(field: str) -> str:
        return (
            f"try_cast(replace({field}, ',', '.') as double)" if chunk.decimal_comma else f"try_cast({field} as double)"
        )

    def code(field: str, words: dict[str, int]) -> str:
        named = " ".join(f"when '{word.lower()}' then {value}" for word, value in words.items())
        return f"nullif(coalesce(try_cast({number(field)} as smallint), case lower({field}) {named} end), 0)"

    return database.sql(f"""
        with typed as (
            select
                *,
                {_time(options.date_order or chunk.layout.date_order)} as moment,
                try_cast(mmsi as integer) as ship,
                {number("latitude")} as north, {number("longitude")} as east,
                {number("speed")} as knots, {number("course")} as bearing, {number("heading")} as bow,
                case
                    when moment is null or moment not between '2000-01-01' and '2100-01-01' then 'no readable time'
                    when ship is null or ship < 0 then 'no readable MMSI'
                end as fault,
                abs(north) <= 90 and abs(east) <= 180 and (north != 0 or east != 0) as is_placed
            from (select * {absent} from records)
        )
        select
            if(fault is null, moment::date::varchar, '{UNREADABLE}') as day,
            row,
            moment as reported_at,
            ship::bigint as mmsi,
            {"is_static" if "is_static" in present else "false"} as is_static,
            case
                when {chunk.layout.numbered} then 'numbered ship'
                when station is null or lower(station) in ('class a', 'class b') then null
                when lower(station) = 'base station' then 'base station'
                when lower(station) in ('aton', 'buoy') then 'buoy'
                else 'not a ship'
            end as station,
            if(is_placed, north, null) as latitude,
            if(is_placed, if(east = 180, -180, east), null) as longitude,
            if(knots >= 0 and knots < 102.25, knots, null)::decimal(4, 1) as speed,
            -- Some NOAA years hold the course as a signed 12-bit number, 409.6 too low from 204.8 up.
            case
                when bearing >= 0 and bearing < 359.95 then bearing
                when bearing > -204.85 and bearing < -49.65 then bearing + 409.6
            end::decimal(4, 1) as course,
            if(bow >= 0 and bow < 360, bow, null)::smallint as heading,
            nullif(try_cast(if(imo[:3] = 'IMO', imo[4:], imo) as integer), 0)::bigint as imo,
            {_text("name")} as name,
            {_text("call_sign")} as call_sign,
            {code("ship_type", SHIP_TYPES)} as ship_type,
            {code("cargo", CARGO_TYPES)} as cargo,
            fault as unreadable,
            if(fault is null, null, concat_ws(',', {", ".join(f for f in FIELDS if f in present)})) as delivered
        from typed
        union all by name
        select '{UNREADABLE}' as day, * from rejects
    """)


def _text(field: str) -> str:
    # AIS pads its text with @.
    return f"nullif(nullif(if({field}[-1] in ('@', ' ') or {field}[1] = ' ', trim({field}, '@ '), {field}), ''), 'Unknown')"


def _time(date_order: str | None) -> str:
    dates = {"dmy": ["%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y"], "mdy": ["%m/%d/%Y", "%m-%d-%Y"], None: []}[date_order]
    clocks = ["%H:%M:%S", "%H:%M", "%I:%M:%S %p", "%I:%M %p"]
    formats = [f"{date} {clock}" for date in dates for clock in clocks]
    return f"""
        case
            -- A plain cast would drop an offset from UTC.
            when strlen(time) > 19 and time[5] = '-' then try_cast(time as timestamptz)::timestamp
            when time[5] in ('-', '/') and time[3] not in ('-', '/') and strlen(time) > 10 then try_cast(time as timestamp)
            when strlen(time) = 10 then make_timestamp(try_cast(time as bigint) * 1000000)
            else {f"try_strptime(time, {formats})" if formats else "null"}
        end"""
