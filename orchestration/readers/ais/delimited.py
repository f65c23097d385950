"""AIS in CSV, read a block at a time so that a file of any size takes little memory."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import IO

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from orchestration.errors import InputError, UnknownLayout
from orchestration.readers.ais.layouts import Chunk, Layout

BLOCK_BYTES = 48 << 20
LONGEST_LINE = 1 << 16


def chunks(stream: IO[bytes], name: str, layouts: Sequence[Layout], row: int) -> Iterator[Chunk]:
    """The records of a stream, numbered on from `row`."""
    layout, header, delimiter, positions = _find_header(stream, name, layouts)
    while block := stream.read(BLOCK_BYTES) + stream.readline(LONGEST_LINE):
        last_line = block[block.rfind(b"\n") + 1 :].decode(errors="replace")
        if last_line.strip() and _count_fields(last_line, delimiter) < len(header):
            raise InputError(f"{name} is cut off: it ends in '{last_line[-60:]}'. Download or copy it again.")
        table, rejects = _parse(block, len(header), delimiter, positions, row)
        row += len(table) + len(rejects)
        yield Chunk(layout, header, table, rejects, decimal_comma=delimiter != ",")


def _find_header(
    stream: IO[bytes], name: str, layouts: Sequence[Layout]
) -> tuple[Layout, tuple[str, ...], str, dict[str, int]]:
    first = ""
    for raw in islice(iter(lambda: stream.readline(LONGEST_LINE), b""), 20):
        line = raw.decode("utf-8-sig", errors="replace").strip("\r\n")
        first = first or line
        delimiter = max(",;\t|", key=line.count)
        header = tuple(cell.strip(' "') for cell in line.split(delimiter))
        for layout in layouts:
            if positions := layout.positions(header):
                return layout, header, delimiter, positions
    if layouts[0].name == "mapped":
        raise InputError(
            f"{name} has no header with all of the mapping's columns: {', '.join(layouts[0].columns.values())}."
        )
    raise UnknownLayout(
        f"{name} is no known AIS layout: it starts with {first[:100]!r}. Highsea reads NOAA's and the Danish "
        "Maritime Authority's CSV files, and NMEA. For other columns, describe them with --mapping."
    )


def _parse(
    block: bytes, width: int, delimiter: str, positions: dict[str, int], row: int
) -> tuple[pa.Table, list[tuple[int, str, str]]]:
    try:
        table = _table(block, width, delimiter, positions)
        # Fewer rows than lines means empty lines, or a stray quote that has swallowed its neighbours.
        if len(table) == block.count(b"\n") + (not block.endswith(b"\n")):
            return table.append_column("row", pa.array(np.arange(row + 1, row + 1 + len(table)))), []
    except pa.ArrowInvalid:
        pass
    lines = [
        line for line in io.StringIO(block.decode(errors="replace"), newline=None) if line.strip(f"{delimiter} \n")
    ]
    is_whole = np.array([_count_fields(line, delimiter) == width for line in lines], dtype=bool)
    rejects = [(row + 1 + int(at), "wrong number of fields", lines[at].rstrip()) for at in np.flatnonzero(~is_whole)]
    whole = "\n" + "".join(line for line, keep in zip(lines, is_whole, strict=True) if keep)
    table = _table(whole.encode(), width, delimiter, positions)
    return table.append_column("row", pa.array(row + 1 + np.flatnonzero(is_whole))), rejects


def _count_fields(line: str, delimiter: str) -> int:
    if '"' not in line:
        return line.count(delimiter) + 1
    try:
        return len(next(csv.reader([line], delimiter=delimiter, strict=True)))
    except csv.Error:
        return 0


def _table(block: bytes, width: int, delimiter: str, positions: dict[str, int]) -> pa.Table:
    wanted = [str(position) for position in positions.values()]
    return arrow_csv.read_csv(
        pa.BufferReader(block),
        read_options=arrow_csv.ReadOptions(
            column_names=[str(position) for position in range(width)], block_size=4 << 20
        ),
        parse_options=arrow_csv.ParseOptions(delimiter=delimiter),
        convert_options=arrow_csv.ConvertOptions(
            include_columns=wanted,
            column_types=dict.fromkeys(wanted, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
        ),
    ).rename_columns(list(positions))
