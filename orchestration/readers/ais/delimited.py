"""AIS in CSV, read a block at a time so that a file of any size takes little memory."""

import csv
import io
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from orchestration.errors import InputError, UnknownLayout
from orchestration.readers.ais.layouts import MEASURES, Chunk, Layout

BLOCK_BYTES = 16 << 20
LONGEST_LINE = 1 << 16


class Header(NamedTuple):
    layout: Layout
    names: tuple[str, ...]
    delimiter: str
    positions: dict[str, int]


def chunks(
    stream: io.BufferedReader, name: str, layouts: Sequence[Layout], lines: int
) -> Generator[Callable[[], Chunk], None, int]:
    """Yields a function that parses each block. Rows are line numbers, counted on from `lines`; returns the last."""
    header, above = _find_header(stream, name, layouts)
    lines += above
    while True:
        block = np.empty(BLOCK_BYTES + LONGEST_LINE, "uint8")
        size = stream.readinto(block[:BLOCK_BYTES].data)
        rest = np.frombuffer(stream.readline(LONGEST_LINE), "uint8")
        block[size : size + len(rest)] = rest
        if not len(block := block[: size + len(rest)]):
            return lines
        last_line = block[-LONGEST_LINE:].tobytes().rpartition(b"\n")[2].decode(errors="replace")
        if last_line.strip() and _count_fields(last_line, header.delimiter) < len(header.names):
            raise InputError(f"{name} is cut off: it ends in {last_line[-60:]!r}. Download or copy it again.")
        pieces = np.array_split(block, 64)  # each small enough for the processor's cache
        count = sum(np.count_nonzero(piece == ord("\n")) for piece in pieces) + bool(last_line)
        yield partial(_parse, block, header, np.arange(lines + 1, lines + 1 + count))
        lines += int(count)


def _find_header(stream: io.BufferedReader, name: str, layouts: Sequence[Layout]) -> tuple[Header, int]:
    first = ""
    for number in range(1, 21):
        line = stream.readline(LONGEST_LINE).decode("utf-8-sig", errors="replace").strip("\r\n")
        first = first or line
        delimiter = max(",;\t|", key=line.count)
        names = tuple(cell.strip(' "') for cell in line.split(delimiter))
        for layout in layouts:
            if "\r" not in line and (positions := layout.positions(names)):
                return Header(layout, names, delimiter, positions), number
    if layouts[0].name == "mapped":
        wanted = ", ".join(layouts[0].columns.values())
        raise InputError(f"{name} has no header with all of the mapping's columns: {wanted}.")
    raise UnknownLayout(
        f"{name} is no known AIS layout: it starts with {first[:100]!r}. Highsea reads NOAA's and the Danish "
        "Maritime Authority's CSV files in UTF-8, and NMEA. For other columns, describe them with --mapping."
    )


def _parse(block: np.ndarray, header: Header, rows: np.ndarray) -> Chunk:
    rejects = []
    table = None
    for numbers in (MEASURES, ()):  # one cell that is no plain number, and all have to be read as text
        with suppress(pa.ArrowInvalid):
            table = _table(pa.py_buffer(block), header, numbers)
            break
    # Fewer rows than lines means empty lines, or a stray quote that has swallowed its neighbours.
    if table is None or len(table) != len(rows):
        lines = block.tobytes().decode(errors="replace").replace("\r", "").split("\n")[: len(rows)]
        is_whole = np.array([_count_fields(line, header.delimiter) == len(header.names) for line in lines])
        broken = [at for at in np.flatnonzero(~is_whole) if lines[at].strip(f"{header.delimiter} ")]
        rejects = [(int(rows[at]), "wrong number of fields", lines[at]) for at in broken]
        whole = "\n" + "\n".join(lines[at] for at in np.flatnonzero(is_whole))
        table, rows = _table(pa.py_buffer(whole.encode()), header), rows[is_whole]
    return Chunk(header.layout, header.names, table.append_column("row", [rows]), rejects, header.delimiter != ",")


def _count_fields(line: str, delimiter: str) -> int:
    if '"' not in line:
        return line.count(delimiter) + 1
    try:
        return len(next(csv.reader([line], delimiter=delimiter, strict=True)))
    except csv.Error:
        return 0


def _table(block: pa.Buffer, header: Header, numbers: Sequence[str] = ()) -> pa.Table:
    columns = [str(position) for position in range(len(header.names))]
    wanted = [columns[position] for position in header.positions.values()]
    text = {columns[position] for field, position in header.positions.items() if field not in numbers}
    return arrow_csv.read_csv(
        pa.BufferReader(block),
        read_options=arrow_csv.ReadOptions(column_names=columns, use_threads=False),
        parse_options=arrow_csv.ParseOptions(delimiter=header.delimiter),
        convert_options=arrow_csv.ConvertOptions(
            include_columns=wanted,
            column_types={column: pa.string() if column in text else pa.float64() for column in wanted},
            null_values=[""],
            strings_can_be_null=True,
        ),
    ).rename_columns(list(header.positions))
