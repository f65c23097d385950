"""AIS in CSV, read a block at a time so that a file of any size takes little memory."""

import io
from collections.abc import Callable, Generator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from orchestration.errors import InputError, UnknownLayout
from orchestration.readers.ais.cells import is_cut_short, split
from orchestration.readers.ais.layouts import Chunk, Layout
from orchestration.readers.ais.scanning import count_lines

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
    while stream.peek(1):
        block = np.empty(BLOCK_BYTES + LONGEST_LINE + 1, "uint8")
        size = stream.readinto(block[:BLOCK_BYTES].data)
        rest = stream.readline(LONGEST_LINE)
        if not (end := block[:size][-LONGEST_LINE:].tobytes() + rest).endswith(b"\n"):
            if stream.peek(1):
                raise InputError(f"{name} has a line of over {LONGEST_LINE:,} bytes. Download or copy it again.")
            last_line, rest = end.rpartition(b"\n")[2], rest + b"\n"
            if is_cut_short(last_line, header.delimiter, len(header.names)):
                ending = last_line[-60:].decode(errors="replace")
                raise InputError(f"{name} is cut off: it ends in {ending!r}. Download or copy it again.")
        block = block[: size + len(rest)]
        block[size:] = np.frombuffer(rest, "uint8")
        count = count_lines(block)
        yield partial(_parse, block, header, np.arange(lines + 1, lines + 1 + count))
        lines += count
    return lines


def _find_header(stream: io.BufferedReader, name: str, layouts: Sequence[Layout]) -> tuple[Header, int]:
    first = ""
    for number in range(1, 21):
        line = stream.readline(LONGEST_LINE).decode("utf-8-sig", errors="replace").strip("\r\n")
        first = first or line
        delimiter = max(",;\t|", key=line.count)
        names = tuple(cell.strip(' "') for cell in line.split(delimiter))
        for layout in layouts:
            if positions := layout.positions(names):
                return Header(layout, names, delimiter, positions), number
    if layouts[0].name == "mapped":
        wanted = ", ".join(layouts[0].columns.values())
        raise InputError(f"{name} has no header with all of the mapping's columns: {wanted}.")
    raise UnknownLayout(
        f"{name} is no known AIS layout: it starts with {first[:100]!r}. Highsea reads NOAA's and the Danish "
        "Maritime Authority's CSV files in UTF-8, and NMEA. For other columns, describe them with --mapping."
    )


def _parse(block: np.ndarray, header: Header, rows: np.ndarray) -> Chunk:
    return Chunk(
        header.layout, header.names, *split(block, rows, header.delimiter, len(header.names), header.positions)
    )
