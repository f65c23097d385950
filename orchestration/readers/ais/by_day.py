"""From an AIS file to Parquet, one folder a day."""

import io
import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from orchestration.errors import InputError, UnknownLayout
from orchestration.readers.ais import SUFFIXES, delimited, nmea
from orchestration.readers.ais.layouts import BUILT_IN, NMEA, Chunk, read_mapping
from orchestration.readers.ais.values import DAY_SECONDS, NO_POSITION, NOTES, Typed, typed
from orchestration.readers.reading import Reading, ReadOptions

UNREADABLE = "unreadable"
"""The folder of the records that have no day or no ship."""
SHARDS = 17
"""A day's ships are dealt into this many groups, which can be read apart. A prime, since many MMSIs end in 000."""
THREADS = 2
"""Each holds a block in memory. More cores are for more Dask workers."""

ENCODING = {
    "use_dictionary": ["note", "shard"],
    "column_encoding": dict.fromkeys(["row", "reported_at"], "DELTA_BINARY_PACKED"),
    "write_statistics": ["shard"],
    "compression": "none",  # coordinates hardly shrink, and trying costs a tenth of the day's work
}

Result = TypeVar("Result")


def check(path: Path, options: ReadOptions) -> Reading:
    """Go through the whole file, to count its records and to refuse one that is cut off or makes no sense."""

    def look(parse: Callable[[], Chunk]) -> tuple[Chunk, int, int, list[tuple[int, str, str]]]:
        reports, _, rejects = typed(chunk := parse(), options.date_order)
        counts = len(reports["row"]) + len(rejects), int((reports["note"] != NO_POSITION).sum())
        return chunk._replace(records=None, rejects=[]), *counts, rejects[-1:]

    looks = list(in_threads(partial(look, parse) for parse in _chunks(path, options)))
    records = sum(count for _, count, _, _ in looks)
    if not records:
        raise InputError(f"{path.name} holds no AIS reports.")
    layout, header = looks[0][0].layout, looks[0][0].header
    if sum(usable for _, _, usable, _ in looks) >= records / 4:
        return Reading(layout.name, f"ais_{layout.name}", records, columns=header)
    if layout is NMEA:
        raise UnknownLayout(
            f"{path.name} has NMEA sentences that are damaged or have no time, so they cannot be placed on a day. "
            "Record them with tag blocks (\\c:UNIXTIME*hh\\ before each sentence)."
        )
    examples = [f" Row {row}: {reason} in '{text}'." for *_, rejects in looks for row, reason, text in rejects]
    raise InputError(
        f"Most records of {path.name} cannot be read.{''.join(examples[:1])} Positions must be decimal degrees, and "
        "times ISO 8601 or Unix seconds; for the likes of 01/02/2024 13:45, give --date-order."
    )


def write_by_day(path: Path, options: ReadOptions, folder: Path) -> None:
    """Write `folder/YYYY-MM-DD/{reports,particulars}-*.parquet`. Each record is a report, or in `folder/unreadable`."""

    def write(number: int, parse: Callable[[], Chunk]) -> None:
        _write(typed(parse(), options.date_order), folder, f"{number:06d}.parquet")

    deque(in_threads(partial(write, *each) for each in enumerate(_chunks(path, options))), maxlen=0)


def in_threads(tasks: Iterable[Callable[[], Result]]) -> Iterator[Result]:
    """The results in order. Unlike `Executor.map`, it takes a task only when a thread is about to be free."""
    with ThreadPoolExecutor(THREADS) as pool:
        running: deque[Future[Result]] = deque()
        for task in tasks:
            running.append(pool.submit(task))
            if len(running) > THREADS:
                yield running.popleft().result()
        yield from (future.result() for future in running)


def _write(records: Typed, folder: Path, name: str) -> None:
    if records.rejects:
        (folder / UNREADABLE).mkdir(parents=True, exist_ok=True)
        rejects = pa.table(list(zip(*records.rejects, strict=True)), names=["row", "reason", "delivered"])
        parquet.write_table(rejects, folder / UNREADABLE / name)
    reports = records.reports | {"shard": (records.reports["mmsi"] % SHARDS).astype("int8")}
    by_shard = np.argsort(reports["shard"], kind="stable")
    days = (reports["second"] // DAY_SECONDS)[by_shard]
    for day in np.flatnonzero(np.bincount(days)):
        rows = by_shard[days == day]
        columns = {field: pa.array(values[rows], from_pandas=True) for field, values in reports.items()}
        columns["reported_at"] = columns.pop("second").view(pa.timestamp("s"))
        columns["note"] = pa.DictionaryArray.from_arrays(columns["note"], NOTES)
        date = np.datetime64(int(day), "D").item()
        table, target = pa.table(columns), folder / str(date)
        target.mkdir(parents=True, exist_ok=True)
        # One row group a shard, unless that would make them tiny.
        edges = np.searchsorted(reports["shard"][rows], range(SHARDS + 1)) if len(rows) > 20_000 else [0, len(rows)]
        with parquet.ParquetWriter(target / f"reports-{name}", table.schema, **ENCODING) as writer:
            for start, end in pairwise(np.unique(edges)):
                writer.write_table(table.slice(start, end - start))
        particulars = records.particulars.filter(pc.equal(records.particulars["day"], date))
        parquet.write_table(particulars, target / f"particulars-{name}", use_dictionary=False, write_statistics=False)


def _chunks(path: Path, options: ReadOptions) -> Iterator[Callable[[], Chunk]]:
    layouts = [read_mapping(options.mapping)] if options.mapping else BUILT_IN
    lines = 0
    try:
        for stream in _streams(path):
            if not (start := stream.peek(4096)[:4096]).strip():
                raise InputError(f"{path.name} is empty.")
            if nmea.SENTENCE.search(start):
                lines = yield from nmea.chunks(stream, path.name, lines)
            else:
                lines = yield from delimited.chunks(stream, path.name, layouts, lines)
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path.name} is cut off or damaged ({error}). Download or copy it again.") from None
    except RuntimeError as error:  # zipfile's word for a password, or a compression that it lacks
        raise InputError(f"{path.name} cannot be unpacked ({error}). Unpack it, and add the files in it.") from None


def _streams(path: Path) -> Iterator[io.BufferedReader]:
    for stream in _members(path) if path.suffix.lower() == ".zip" else [pa.input_stream(path)]:
        with io.BufferedReader(stream, 1 << 16) as buffered:
            yield buffered


def _members(path: Path) -> Iterator[Any]:
    with zipfile.ZipFile(path) as archive:
        for name in sorted(archive.namelist()):
            member = Path(name.lower())
            if member.suffix in SUFFIXES and not member.name.startswith((".", "readme")):
                yield archive.open(name)
