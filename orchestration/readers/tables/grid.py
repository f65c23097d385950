"""Cells as a file holds them, and where their header is."""

import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from orchestration.errors import InputError
from orchestration.readers.reading import Reject

HEAD_ROWS = 100
MAX_COLUMNS = 5_000
MAX_ROWS = 2_000_000
MAX_CELLS = 100_000_000


@dataclass
class Grid:
    """A header and the text columns below it, null where empty. `rows` numbers them as a spreadsheet would."""

    header: list[str]
    columns: list[pa.ChunkedArray]
    rows: np.ndarray
    rejects: list[Reject] = field(default_factory=list)
    typed: pd.DataFrame | None = None  # the cells in the types that a workbook or Parquet gives them
    has_only_records: bool = False  # no rows of units or totals, as in Parquet
    sheets: dict[str, int] = field(default_factory=dict)  # if there are several, how many rows come before each
    notes: list[str] = field(default_factory=list)


def joined(parts: Iterable[Grid]) -> Iterator[Grid]:
    """The parts as one grid, without copying their cells; nothing if there is no part."""
    if not (grids := list(parts)):
        return
    columns = [
        pa.chunked_array([chunk for part in column for chunk in part.chunks], pa.large_string())
        for column in zip(*(grid.columns for grid in grids), strict=True)
    ]
    rows, rejects = np.concatenate([grid.rows for grid in grids]), [each for grid in grids for each in grid.rejects]
    yield replace(grids[0], columns=columns, rows=rows, rejects=rejects)


def check_cells(rows: int, columns: int, name: str) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"{name} has more than the limit of {MAX_ROWS:,} rows. Split it.")
    if rows * columns > MAX_CELLS:
        raise InputError(f"{name} has more than the limit of {MAX_CELLS:,} cells. Split it.")


def check_columns(columns: int, name: str) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"{name} has more than the limit of {MAX_COLUMNS:,} columns. Keep those you need.")


@lru_cache(maxsize=4096)
def header_key(name: str) -> str:
    """What the spellings of a column name share: `Gross Tonnage`, `gross_tonnage` and `GrossTonnage` are one."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def matches(rows: Sequence[Sequence[str]], expect: Collection[str]) -> list[int]:
    """How many of the expected names each row holds."""
    keys = set(map(header_key, expect))
    names = {cell for cell in set().union(*rows) if 0 < len(cell) < 200 and header_key(cell) in keys}
    return [len(set(map(header_key, names.intersection(row)))) for row in rows]


def find_header(head: Sequence[Sequence[str]], expect: Collection[str], name: str) -> int:
    """The header's index: the row with the most expected names, else the first that is too full to be a title."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in head]
    if not any(filled):
        raise InputError(f"{name} is empty. Export it again.")
    check_columns(max(map(len, head)), name)
    found = matches(head, expect)
    if any(found):
        return max(range(len(head)), key=lambda index: (found[index], filled[index], -index))
    widest = max(filled)
    for index, row in enumerate(head):
        unnamed_index = filled[index] > 0 and not row[0].strip() and filled[index] == widest - 1
        if unnamed_index or filled[index] > max(widest / 2, min(2, widest - 1)):
            return index
    raise AssertionError("the fullest row always qualifies")


def empty_as_null(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.if_else(pc.equal(cells, ""), None, cells)
