"""AIS in CSV, read by Arrow a block at a time, so that a file of any size takes little memory."""

import io
import re
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from orchestration.errors import InputError
from orchestration.readers.ais.cells import Cells, as_text
from orchestration.readers.ais.layouts import MEASURES, Chunk, Layout, layout_of, unknown_layout
from orchestration.readers.reading import Reject

BLOCK_BYTES = 16 << 20
LONGEST_LINE = 1 << 16
NEWLINE = ord("\n")
NUMBERS = {"mmsi": pa.int64()} | dict.fromkeys(MEASURES, pa.float64())


class Header(NamedTuple):
    layout: Layout
    positions: dict[str, int]
    names: tuple[str, ...]
    delimiter: str

    def line_pattern(self, or_longer: bool = False) -> str:
        """What a line with a cell for each column matches. A quote that does not open a cell is just a letter."""
        mark = re.escape(self.delimiter)
        cell = rf'("([^"\r\n]|"")*")?([^"{mark}\r\n][^{mark}\r\n]*)?'
        return rf"^{cell}({mark}{cell}){{{len(self.names) - 1}{',' * or_longer}}}\r*\n$"


def chunks(
    stream: io.BufferedReader, name: str, layouts: Sequence[Layout], lines: int
) -> Generator[Callable[[], Chunk], None, int]:
    """Yields a function that parses each block. Rows are line numbers, counted on from `lines`; returns the last."""
    header, above = _find_header(stream, name, layouts)
    lines += above
    while stream.peek(1):
        block = np.frombuffer(pa.allocate_buffer(BLOCK_BYTES + LONGEST_LINE + 1), "uint8")
        size = stream.readinto(block[:BLOCK_BYTES].data)
        rest = stream.readline(LONGEST_LINE)
        if not (end := block[:size][-LONGEST_LINE:].tobytes() + rest).endswith(b"\n"):
            if stream.peek(1):
                raise InputError(f"{name} has a line of over {LONGEST_LINE:,} bytes. Download or copy it again.")
            _check_last_line(end.rpartition(b"\n")[2], name, header)
            rest += b"\n"
        block = block[: size + len(rest)]
        block[size:] = np.frombuffer(rest, "uint8")
        # In pieces that stay in the processor's cache.
        count = sum(np.count_nonzero(piece == NEWLINE) for piece in np.array_split(block, (len(block) >> 20) + 1))
        yield partial(_parse, block, header, np.arange(lines + 1, lines + 1 + count))
        lines += int(count)
    return lines


def _find_header(stream: io.BufferedReader, name: str, layouts: Sequence[Layout]) -> tuple[Header, int]:
    first = ""
    for number in range(1, 21):
        line = stream.readline(LONGEST_LINE).decode("utf-8-sig", errors="replace").strip("\r\n")
        first = first or line
        delimiter = max(",;\t|", key=line.count)
        names = tuple(cell.strip(' "') for cell in line.split(delimiter))
        if found := layout_of(names, layouts):
            return Header(*found, names, delimiter), number
    raise unknown_layout(name, first, layouts)


def _check_last_line(line: bytes, name: str, header: Header) -> None:
    text = line.decode(errors="replace")
    is_whole = pc.match_substring_regex(line + b"\n", header.line_pattern(or_longer=True)).as_py()
    if not is_whole and text.strip(f"{header.delimiter} \r\x1a"):
        raise InputError(f"{name} is cut off: it ends in {text[-60:]!r}. Download or copy it again.")


def _parse(block: np.ndarray, header: Header, rows: np.ndarray) -> Chunk:
    with suppress(pa.ArrowInvalid):
        table = _read(pa.py_buffer(block), header, NUMBERS)
        if len(table) == len(rows):  # else a line was empty, or a quote left open took in the next ones
            return Chunk(header.layout, header.names, Cells(table, rows), [])

    # A damaged line must cost only itself, so the block is read again without such lines, and as text.
    offsets = np.append(0, np.flatnonzero(block == NEWLINE) + 1).astype("int32")
    lines = pa.Array.from_buffers(pa.binary(), len(rows), [None, pa.py_buffer(offsets), pa.py_buffer(block)])
    is_whole = pc.match_substring_regex(lines, header.line_pattern()).to_numpy(zero_copy_only=False)
    rejects = [
        Reject(row, "wrong number of fields", line)
        for row, line in zip(rows[~is_whole].tolist(), as_text(lines.filter(~is_whole)).to_pylist(), strict=True)
        if line.strip(f"{header.delimiter} ")
    ]
    # The empty line in front is for Arrow, which refuses a file without a byte.
    table = _read(pa.py_buffer(b"\n" + block[is_whole.repeat(np.diff(offsets))].tobytes()), header, {})
    return Chunk(header.layout, header.names, Cells(table, rows[is_whole]), rejects)


def _read(data: pa.Buffer, header: Header, types: dict[str, pa.DataType]) -> pa.Table:
    columns = {field: str(position) for field, position in header.positions.items()}
    table = csv.read_csv(
        data,
        csv.ReadOptions(column_names=list(map(str, range(len(header.names)))), use_threads=False, block_size=len(data)),
        csv.ParseOptions(delimiter=header.delimiter),
        csv.ConvertOptions(
            column_types={column: types.get(field, pa.binary()) for field, column in columns.items()},
            include_columns=list(columns.values()),
            null_values=[""],
            strings_can_be_null=not types,  # so that numbers read as text can be cast
        ),
    )
    return table.rename_columns(list(columns))
