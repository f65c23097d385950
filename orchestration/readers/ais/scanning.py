"""Compiled loops over the bytes of CSV. They read what is plainly written, and point out the rest.

`edges[c, r]` and `edges[c + 1, r]` are the places of the separators around cell c of record r; the loops that read one
column get those two rows. Arrow's reader makes a string of every cell, though a ship's particulars repeat in each
report, and took three times as long.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

from modeling.inference.compiling import inlined, kernel

NEWLINE, RETURN, SPACE, QUOTE, MINUS, POINT, COLON, ZERO = b'\n\r "-.:0'
WINDOW = 64
EXACT_DIGITS = 15
"""A whole number of this length and a power of ten are exact floats, so their quotient is rounded correctly."""
POWERS_OF_TEN = np.array([float(10**power) for power in range(EXACT_DIGITS + 1)])
CLOCK_BYTES = len("23:59:59")


@kernel
def count_lines(data: np.ndarray) -> int:
    count = 0
    for window in range(0, len(data), WINDOW):
        marks = _marks(data, window, NEWLINE)
        while marks:
            marks &= marks - np.uint64(1)
            count += 1
    return count


@kernel
def split_lines(data: np.ndarray, delimiter: int, edges: np.ndarray, widths: np.ndarray) -> None:
    """Counts each line's cells, as 0 if a quote is left open. A line that does not fit `edges` gets the outer two."""
    width = len(edges) - 1
    line = column = cell_start = line_start = 0
    is_quoted, closed_at = False, -2
    for window in range(0, len(data), WINDOW):
        marks = _marks(data, window, delimiter) | _marks(data, window, QUOTE) | _marks(data, window, NEWLINE)
        while marks:
            at = window + np.int64(trailing_zeros(marks))  # type: ignore[call-arg]
            marks &= marks - np.uint64(1)
            if _byte(data, at) == delimiter:
                if not is_quoted:
                    column, cell_start = column + 1, at + 1
                    edges[np.uintp(min(column, width)), np.uintp(line)] = at
            elif _byte(data, at) == QUOTE:
                if is_quoted:
                    is_quoted, closed_at = False, at
                else:  # it opens a cell, or is the second of a doubled one; any other is just a letter
                    is_quoted = at == cell_start or at == closed_at + 1
            else:
                end = at
                while end > cell_start and data[end - 1] == RETURN:
                    end -= 1
                edges[0, line], edges[width, line] = line_start - 1, end
                widths[line] = 0 if is_quoted else column + 1
                line, column, cell_start, is_quoted = line + 1, 0, at + 1, False
                line_start = at + 1


@kernel
def read_decimals(data: np.ndarray, edges: np.ndarray, point: int, values: np.ndarray) -> None:
    """Cells such as -12.5, or with another decimal `point`. NaN for an empty one, and infinity for any other."""
    for row in range(edges.shape[1]):
        start, end = _cell(data, edges, row)
        is_negative = _byte(data, start) == MINUS
        point_at, whole = _digits(data, start + is_negative, end, 0)
        has_point = point_at < end and (_byte(data, point_at) == POINT or _byte(data, point_at) == point)
        stop, whole = _digits(data, point_at + has_point, end, whole)
        if stop == end and 0 < end - start - is_negative - has_point <= EXACT_DIGITS:
            values[row] = whole / POWERS_OF_TEN[end - point_at - has_point] * (1 - 2 * is_negative)
        else:
            values[row] = np.nan if start == end else np.inf


@kernel
def read_clocks(data: np.ndarray, edges: np.ndarray, clocks: np.ndarray, is_new: np.ndarray) -> None:
    """The seconds of the HH:MM:SS that a cell ends in, or -1. A cell is new unless only that differs from the last."""
    date_start = date_end = -1
    for row in range(edges.shape[1]):
        start, end = _cell(data, edges, row)
        end -= CLOCK_BYTES
        clocks[row] = _clock(data, end) if end > start else -1
        is_new[row] = clocks[row] < 0 or not _equal(data, start, end, data, date_start, date_end)
        date_start, date_end = (start, end) if clocks[row] >= 0 else (-1, -1)


@kernel
def find_last(
    data: np.ndarray,
    edges: np.ndarray,
    groups: np.ndarray,
    words: np.ndarray,
    word_starts: np.ndarray,
    last: np.ndarray,
) -> None:
    """Replace each group's -1 by its last row whose cell is neither blank nor one of the words. Group -1 is none."""
    for row in range(edges.shape[1] - 1, -1, -1):
        # One test, rarely true, so that the processor can predict it.
        if (groups[row] >= 0) & (last[groups[row]] < 0) & (edges[1, row] - edges[0, row] > 1):
            start, end = _cell(data, edges, row)
            while start < end and data[start] == SPACE:
                start += 1
            is_known = start < end
            for word in range(len(word_starts) - 1):
                is_known &= not _equal(data, start, end, words, word_starts[word], word_starts[word + 1])
            if is_known:
                last[groups[row]] = row


@kernel
def copy_text(data: np.ndarray, edges: np.ndarray, rows: np.ndarray, text: np.ndarray, offsets: np.ndarray) -> None:
    """The cells of these rows without their quoting, end to end as Arrow keeps strings. Row -1 is empty."""
    offsets[0] = size = 0
    for place, row in enumerate(rows):
        if row >= 0:
            at, end = _cell(data, edges, row)
            is_quoted = at > edges[0, row] + 1
            while at < end:
                text[np.uintp(size)] = byte = _byte(data, at)
                size += 1
                is_doubled = is_quoted and byte == QUOTE and at + 1 < end and _byte(data, at + 1) == QUOTE
                at += 2 if is_doubled else 1
        offsets[place + 1] = size


@inlined
def _byte(data: np.ndarray, at: int) -> int:
    return data[np.uintp(at)]  # An unsigned index spares Numba the test for a negative one.


@inlined
def _marks(data: np.ndarray, window: int, byte: int) -> np.uint64:
    """A bit for each place in the window that holds the byte."""
    if window + WINDOW <= len(data):
        return _compare_at_once(data, window, np.uint8(byte))  # type: ignore[call-arg]
    marks = np.uint64(0)
    for at in range(window, len(data)):
        marks |= np.uint64(data[at] == byte) << np.uint64(at - window)
    return marks


@intrinsic
def _compare_at_once(_: Any, data: Any, window: Any, byte: Any) -> Any:
    """The loop of `_marks` as one vector comparison, which halves the time of splitting. LLVM does not find it."""

    def emit(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> Any:
        array, start, wanted = arguments
        vector = ir.VectorType(ir.IntType(8), WINDOW)
        address = builder.gep(context.make_array(data)(context, builder, array).data, [start])
        found = builder.load(builder.bitcast(address, vector.as_pointer()), align=1)
        first = builder.insert_element(vector(None), wanted, ir.IntType(32)(0))
        repeated = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WINDOW)(None))
        return builder.bitcast(builder.icmp_unsigned("==", found, repeated), ir.IntType(WINDOW))

    return types.uint64(data, types.int64, types.uint8), emit


@inlined
def _cell(data: np.ndarray, edges: np.ndarray, row: int) -> tuple[int, int]:
    start, end = edges[0, np.uintp(row)] + 1, edges[1, np.uintp(row)]
    if _byte(data, start) == QUOTE and _byte(data, end - 1) == QUOTE:
        return start + 1, end - 1
    return start, end


@inlined
def _digits(data: np.ndarray, at: int, end: int, number: int) -> tuple[int, int]:
    """Where the digits stop, and the number with them appended."""
    while at < end and ZERO <= _byte(data, at) <= ZERO + 9:
        number = number * 10 + _byte(data, at) - ZERO
        at += 1
    return at, number


@inlined
def _clock(data: np.ndarray, at: int) -> int:
    seconds = 0
    for start, limit in ((at, 24), (at + 3, 60), (at + 6, 60)):
        stop, number = _digits(data, start, start + 2, 0)
        if stop < start + 2 or number >= limit:
            return -1
        seconds = seconds * 60 + number
    return seconds if _byte(data, at + 2) == COLON and _byte(data, at + 5) == COLON else -1


@inlined
def _equal(data: np.ndarray, start: int, end: int, other: np.ndarray, other_start: int, other_end: int) -> bool:
    if end - start != other_end - other_start:
        return False
    while start < end and _byte(data, start) == _byte(other, other_start):
        start, other_start = start + 1, other_start + 1
    return start == end
