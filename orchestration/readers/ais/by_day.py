"""From an AIS file to Parquet, one folder a day."""

import codecs
import io
import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from modeling.decoding import encoding_of
from orchestration.errors import InputError, UnknownLayout
from orchestration.home.files import write_atomically
from orchestration.readers.ais import SUFFIXES, columnar, delimited, speeds
from orchestration.readers.ais.layouts import BUILT_IN, NMEA, SENTENCE, Chunk, Layout, read_mapping
from orchestration.readers.ais.reports import as_parquet, encode_by_day
from orchestration.readers.ais.values import NO_POSITION, typed
from orchestration.readers.reading import Reading, ReadOptions, Reject
from orchestration.readers.values import LOST_DIGITS

UNREADABLE = "unreadable"
"""The folder of the records that have no day or no ship."""
THREADS = 2
"""Each holds a block in memory. More cores are for more Dask workers."""
BLOCKS_A_PARTICULARS_FILE = 16
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd"}

File = tuple[str, pa.Buffer]
"""A path without its suffix, and the content."""
Result = TypeVar("Result")


class Look(NamedTuple):
    """What a block of a file showed."""

    layout: Layout
    header: tuple[str, ...]
    records: int
    usable: int
    example: list[Reject]
    speed_ratios: np.ndarray


def check(path: Path, options: ReadOptions) -> Reading:
    """Go through the whole file, to count its records and to refuse one that is cut off or makes no sense."""

    def look(parse: Callable[[], Chunk]) -> Look:
        reports, _, rejects, stated_speed = typed(chunk := parse(), options.date_order)
        counts = len(reports["row"]) + len(rejects), int((reports["note"] != NO_POSITION).sum())
        return Look(chunk.layout, chunk.header, *counts, rejects[-1:], speeds.compare(reports, stated_speed))

    looks = list(in_threads(partial(look, parse) for parse in _chunks(path, options)))
    records, examples = sum(each.records for each in looks), [reject for each in looks for reject in each.example]
    if not records:
        raise InputError(f"{path.name} holds no AIS reports.")
    layout = looks[0].layout
    if sum(each.usable for each in looks) < records / 4:
        raise _unreadable(path.name, layout, examples)
    if layout is not NMEA:  # whose units the standard fixes
        speeds.check(path.name, np.concatenate([each.speed_ratios for each in looks]), layout)
    return Reading(layout.name, f"ais_{layout.name}", records, columns=looks[0].header)


def _unreadable(name: str, layout: Layout, examples: list[Reject]) -> InputError:
    if layout is NMEA:
        return UnknownLayout(
            f"{name} has NMEA sentences that are damaged or have no time, so they cannot be placed on a day. Record "
            "them with tag blocks (\\c:UNIXTIME*hh\\), or with a time such as 2024-01-31 13:45:00 before each."
        )
    if examples and examples[0].reason == LOST_DIGITS:
        return InputError(
            f"The MMSIs of {name} have lost digits, as in row {examples[0].row}. Excel shows a long number as 3.67E+08 "
            "and saves only what it shows, so different ships would become one. Add the original file, without "
            "opening it in Excel."
        )
    shown = "".join(f" Row {row}: {reason} in '{text}'." for row, reason, text in examples[:1])
    return InputError(
        f"Most records of {name} cannot be read.{shown} An MMSI must be plain digits, positions decimal degrees (or "
        "have a scale in the mapping), and each time a date with a time of day, or Unix time."
    )


def write_by_day(path: Path, options: ReadOptions, folder: Path) -> None:
    """Write `folder/YYYY-MM-DD/{reports,particulars}-*.parquet`. Each record is a report, or in `folder/unreadable`."""

    def encode(number: int, parse: Callable[[], Chunk]) -> tuple[list[File], pa.Table]:
        reports, particulars, rejects, _ = typed(parse(), options.date_order)
        files = [(f"{day}/reports-{number:06d}", content) for day, content in encode_by_day(reports)]
        if rejects:
            table = pa.table(list(zip(*rejects, strict=True)), names=Reject._fields)
            files.append((f"{UNREADABLE}/{number:06d}", as_parquet(table)))
        return files, particulars

    def all_files() -> Iterator[File]:
        blocks = in_threads(partial(encode, *each) for each in enumerate(_chunks(path, options)))
        for number in count():
            said = []
            for files, particulars in islice(blocks, BLOCKS_A_PARTICULARS_FILE):
                yield from files
                said.append(particulars)
            if not said:
                return
            yield from _particulars_files(pa.concat_tables(said), number)

    # Other threads wait for the disk, so that those above go on parsing.
    writes = (partial(write_atomically, folder / f"{name}.parquet", content) for name, content in all_files())
    deque(in_threads(writes), maxlen=0)


def in_threads(tasks: Iterable[Callable[[], Result]]) -> Iterator[Result]:
    """The results in order. Unlike `Executor.map`, it takes only a few tasks ahead of the threads."""
    with ThreadPoolExecutor(THREADS) as pool:
        running: deque[Future[Result]] = deque()
        for task in tasks:
            running.append(pool.submit(task))
            if len(running) > 2 * THREADS:
                yield running.popleft().result()
        yield from (future.result() for future in running)


def _particulars_files(table: pa.Table, number: int) -> Iterator[File]:
    """Block after block a ship says the same, so only the last row of each saying is kept."""
    sayings = table.group_by([name for name in table.column_names if name != "row"], use_threads=False)
    table = sayings.aggregate([("row", "max")]).rename_columns({"row_max": "row"})
    for day in pc.unique(table["day"]).to_pylist():  # a day of nothing but buoys too gets a file, for its columns
        from_ships = pc.and_(pc.equal(table["day"], day), pc.greater(table["row"], 0))
        yield f"{day}/particulars-{number:06d}", as_parquet(table.filter(from_ships))


def _chunks(path: Path, options: ReadOptions) -> Iterator[Callable[[], Chunk]]:
    layouts = [read_mapping(options.mapping)] if options.mapping else BUILT_IN
    lines = 0
    try:
        for stream in _streams(path):
            if stream.peek(4).startswith(b"PAR1"):
                lines = yield from columnar.chunks(stream, path.name, layouts, lines)
                continue
            text = _in_utf8(stream, options.encoding)
            if not (start := text.peek(4096)[:4096]).strip():
                raise InputError(f"{path.name} is empty.")
            if SENTENCE.search(start):
                from orchestration.readers.ais import nmea  # pyais is slow to import

                lines = yield from nmea.chunks(text, path.name, lines)
            else:
                lines = yield from delimited.chunks(text, path.name, layouts, lines)
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error, pa.ArrowInvalid) as error:
        raise InputError(f"{path.name} is cut off or damaged ({error}). Download or copy it again.") from None
    except RuntimeError as error:  # zipfile's word for a password, or a compression that it lacks
        raise InputError(f"{path.name} cannot be unpacked ({error}). Unpack it, and add the files in it.") from None


def _streams(path: Path) -> Iterator[io.BufferedReader]:
    if path.suffix.lower() != ".zip":
        with _unpacked(path, path.suffix) as stream:
            yield stream
        return
    with zipfile.ZipFile(path) as archive:
        for name in sorted(archive.namelist()):
            member = Path(name.lower())
            if member.suffix in SUFFIXES and not member.name.startswith((".", "readme", "licen")):
                with _unpacked(archive.open(name), member.suffix) as stream:
                    yield stream


def _unpacked(source: Any, suffix: str) -> io.BufferedReader:
    return io.BufferedReader(pa.input_stream(source, compression=COMPRESSIONS.get(suffix.lower())), 1 << 16)


def _in_utf8(stream: io.BufferedReader, encoding: str | None) -> io.BufferedReader:
    """With LF or CR LF at the end of each line."""
    lines, newline, rest = stream.peek(1).rpartition(b"\n")
    encoding = encoding or encoding_of(lines or rest)
    if newline and codecs.lookup(encoding).name in ("ascii", "utf-8", "utf-8-sig"):
        return stream
    # A damaged byte must cost only its line.
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("replace"), translate=True)
    recoded = pa.TransformInputStream(
        pa.PythonFile(stream), lambda data: decoder.decode(bytes(data), not len(data)).encode()
    )
    return io.BufferedReader(recoded, 1 << 16)
