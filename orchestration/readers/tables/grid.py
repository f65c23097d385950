"""Cells as a file holds them, and where their header is."""

import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import pyarrow as pa

from orchestration.errors import InputError
from orchestration.readers.reading import Reject

HEAD_ROWS = 100
MAX_COLUMNS = 5_000


@dataclass
class Grid:
    """A header and the text columns below it. `rows` numbers their cells as a spreadsheet would."""

    header: list[str]
    columns: list[pa.ChunkedArray]
    rows: Sequence[int]
    rejects: list[Reject] = field(default_factory=list)
    stored: pa.Table | None = None  # Parquet's columns in their own types


@lru_cache(maxsize=4096)
def header_key(name: str) -> str:
    """What the spellings of a column name share: `Gross Tonnage`, `gross_tonnage` and `GrossTonnage` are one."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def matches(row: Sequence[str], expect: Collection[str]) -> int:
    """How many of the expected names the row holds."""
    return len({header_key(name) for name in expect} & {header_key(cell) for cell in row if 0 < len(cell) < 200})


def find_header(head: Sequence[Sequence[str]], expect: Collection[str], name: str) -> int:
    """The header's index: the row with the most expected names, else the first that is too full to be a title."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in head]
    if not any(filled):
        raise InputError(f"{name} is empty. Export it again.")
    if max(map(len, head)) > MAX_COLUMNS:
        raise InputError(f"{name} has more than the limit of {MAX_COLUMNS:,} columns. Keep those you need.")
    found = [matches(row, expect) for row in head]
    if any(found):
        return max(range(len(head)), key=lambda index: (found[index], filled[index], -index))
    widest = max(filled)
    for index, row in enumerate(head):
        unnamed_index = filled[index] > 0 and not row[0].strip() and filled[index] == widest - 1
        if unnamed_index or filled[index] > max(widest / 2, min(2, widest - 1)):
            return index
    raise AssertionError("the fullest row always qualifies")


def to_columns(records: Sequence[Sequence[str]], width: int) -> list[pa.ChunkedArray]:
    cells = zip(*records, strict=True) if records else [()] * width
    return [pa.chunked_array([pa.array(column, pa.large_string())]) for column in cells]
