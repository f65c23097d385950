"""Lines of CSV, split but not copied. A cell becomes a number or a string only when it is asked for."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from orchestration.readers.ais import scanning
from orchestration.readers.reading import Reject


@dataclass(frozen=True)
class Cells:
    data: np.ndarray
    edges: np.ndarray
    rows: np.ndarray
    """Each record's line in the file."""
    columns: dict[str, int]
    """By field. A field that is not here is empty in every record."""
    decimal_comma: bool

    def __len__(self) -> int:
        return len(self.rows)

    def filter(self, keep: np.ndarray) -> Self:
        return replace(self, edges=self.edges.compress(keep, axis=1), rows=self.rows[keep])

    def text(self, field: str, places: np.ndarray | None = None) -> pa.Array:
        """The cells of all records, or of those at these places. NULL for an empty cell, and for place -1."""
        places = np.arange(len(self)) if places is None else places
        if field not in self.columns:
            return pa.nulls(len(places), pa.string())
        edges = self._around(field)
        room = (edges[1].take(places) - edges[0].take(places)).sum()
        text, offsets = np.empty(room, "uint8"), np.empty(len(places) + 1, "int32")
        scanning.copy_text(self.data, edges, places, text, offsets)
        is_filled = np.packbits(np.diff(offsets) > 0, bitorder="little")
        cells = pa.Array.from_buffers(pa.binary(), len(places), list(map(pa.py_buffer, (is_filled, offsets, text))))
        try:
            return cells.cast(pa.string())
        except pa.ArrowInvalid:
            return pa.array([cell and cell.decode(errors="replace") for cell in cells.to_pylist()], pa.string())

    def numbers(self, field: str) -> np.ndarray:
        """NaN for a cell that is no number."""
        if field not in self.columns:
            return np.full(len(self), np.nan)
        values, point = np.empty(len(self)), ord("," if self.decimal_comma else ".")
        scanning.read_decimals(self.data, self._around(field), point, values)
        if len(others := np.flatnonzero(values == np.inf)):
            text = pc.utf8_trim_whitespace(pc.replace_substring(self.text(field, others), chr(point), "."))
            try:
                values[others] = text.cast(pa.float64())
            except pa.ArrowInvalid:  # Arrow is quick, but gives up a whole column for one bad cell
                values[others] = pd.to_numeric(text.to_pandas(), errors="coerce").to_numpy(float, na_value=np.nan)
        return values

    def runs_of_dates(self, field: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Runs of cells that differ only in a last HH:MM:SS: their starts, their lengths, and each clock's seconds."""
        clocks, is_new = np.empty(len(self), "int32"), np.empty(len(self), bool)
        scanning.read_clocks(self.data, self._around(field), clocks, is_new)
        starts = np.flatnonzero(is_new)
        return starts, np.diff(starts, append=len(self)), clocks

    def last_known(self, field: str, groups: np.ndarray, count: int, unknown: tuple[str, ...]) -> pa.Array:
        """For each of `count` groups of records, its last cell that is neither blank nor a word for unknown."""
        places = np.full(count, -1)
        if field in self.columns:
            words, starts = np.frombuffer("".join(unknown).encode(), "uint8"), np.cumsum([0, *map(len, unknown)])
            scanning.find_last(self.data, self._around(field), groups, words, starts, places)
        return self.text(field, places)

    def _around(self, field: str) -> np.ndarray:
        return self.edges[self.columns[field] :][:2]


def split(
    data: np.ndarray, rows: np.ndarray, delimiter: str, width: int, columns: dict[str, int]
) -> tuple[Cells, list[Reject]]:
    """`data` is one line for each of `rows`, each with its newline. A line without `width` cells is rejected."""
    edges, widths = _edges_and_widths(data, len(rows), delimiter, width)
    is_whole = widths == width
    broken = {at: data[edges[0, at] + 1 : edges[-1, at]].tobytes() for at in np.flatnonzero(~is_whole)}
    rejects = [
        Reject(int(rows[at]), "wrong number of fields", line.decode(errors="replace"))
        for at, line in broken.items()
        if not _is_blank(line, delimiter)
    ]
    cells = Cells(data, edges, rows, columns, decimal_comma=delimiter != ",")
    return cells.filter(is_whole) if broken else cells, rejects


def is_cut_short(line: bytes, delimiter: str, width: int) -> bool:
    """Whether a line, without its newline, stops inside quotes or before its last cell."""
    _, widths = _edges_and_widths(np.frombuffer(bytearray(line + b"\n"), "uint8"), 1, delimiter, width)
    return widths[0] < width and not _is_blank(line, delimiter)


def _edges_and_widths(data: np.ndarray, lines: int, delimiter: str, width: int) -> tuple[np.ndarray, np.ndarray]:
    edges, widths = np.empty((width + 1, lines), "int32"), np.empty(lines, "int32")
    scanning.split_lines(data, ord(delimiter), edges, widths)
    return edges, widths


def _is_blank(line: bytes, delimiter: str) -> bool:
    return not line.strip(f"{delimiter} \r".encode())
