"""Any table file as a frame of text."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa

from orchestration.errors import InputError
from orchestration.readers.reading import Reject
from orchestration.readers.tables import unpack
from orchestration.readers.tables.clean import clean_frame, find_asides
from orchestration.readers.tables.delimited import read_delimited
from orchestration.readers.tables.grid import Grid, header_key, joined
from orchestration.readers.tables.typed import read_parquet, read_workbook
from orchestration.readers.values import decimal_mark

SUFFIXES = (*unpack.TABLE_SUFFIXES, ".gz", ".zip")
JSON_ROWS = 10_000  # at a time, since a cell takes ten times its size as a Python object


@dataclass(frozen=True)
class Table:
    """`frame` has trimmed text cells, NA where empty, and is indexed by the row numbers that a spreadsheet shows."""

    frame: pd.DataFrame
    rejects: list[Reject]
    header: list[str]  # the frame's columns as delivered
    typed: pd.DataFrame | None = None  # the same cells untouched: text as delivered, or Parquet's own types

    @property
    def records(self) -> int:
        return len(self.frame) + len(self.rejects)

    def find(self, names: Iterable[str]) -> list[str]:
        """The frame's columns for those of the names that it has, in any spelling."""
        spelling = {header_key(column): column for column in reversed(self.frame.columns)}
        found = (name if name in self.frame else spelling.get(header_key(name)) for name in names)
        return list(dict.fromkeys(filter(None, found)))

    def delivered(self, only: Collection[str] | None = None) -> pd.Series:
        """Each row's filled cells, or those of some columns, as a JSON object."""
        wanted = self.frame.columns.isin(self.frame.columns if only is None else self.find(only))
        return _as_json(self.frame.set_axis(self.header, axis="columns").loc[:, wanted])

    def reject(self, reasons: pd.Series) -> list[Reject]:
        """The table's own rejects, and the rows for which a reader gives a reason (NA for the rows that it keeps)."""
        return _with_rejects(self.rejects, self.frame.set_axis(self.header, axis="columns"), reasons.dropna())


def read_table(
    path: Path, expect: Collection[str] = (), repair: Callable[[str], str] | None = None, every_row: bool = False
) -> Table:
    """Read CSV, a workbook or Parquet, known by content and perhaps gzipped or zipped.

    `expect` names columns that the file may have. They show which row is the header, and columns that differ from them
    only in case, spacing or punctuation get their spelling. `repair` mends the text of a CSV file before it is split.
    `every_row` is for callers that answer row by row: it keeps rows of empty cells, and sets `typed`.
    """
    (table,) = _tables(Path(path), expect, repair, every_row, in_parts=False)
    return table


def read_parts(path: Path, expect: Collection[str] = ()) -> Iterator[Table]:
    """`read_table` with `every_row`, a few megabytes at a time. All parts have the same columns, even blank ones."""
    return _tables(Path(path), expect, None, every_row=True, in_parts=True)


def _grids(path: Path, expect: Collection[str], repair: Callable[[str], str] | None, in_parts: bool) -> Iterator[Grid]:
    data = unpack.unpack(path)
    if data.startswith(unpack.PARQUET):
        return read_parquet(data, path.name, in_parts)
    if data.startswith((unpack.ZIP, unpack.OLD_EXCEL)):
        return read_workbook(data, expect, path.name)
    if data.startswith(unpack.PDF):
        raise InputError(
            f"{path.name} is a PDF, not a table. Give the table as CSV or xlsx; "
            "an investigation report goes in with `highsea add reports`."
        )
    text = unpack.decode(data)
    del data
    return read_delimited(repair(text) if repair else text, expect, path.name, in_parts)


def _tables(
    path: Path, expect: Collection[str], repair: Callable[[str], str] | None, every_row: bool, in_parts: bool
) -> Iterator[Table]:
    attrs: dict[str, str | None] = {}
    rejects: list[Reject] = []
    parts = _grids(path, expect, repair, in_parts)
    for grid in parts if in_parts else joined(parts):
        frame, kept = clean_frame(grid, expect, path.name, keep_blank=in_parts)
        rejects = grid.rejects
        if grid.stored is None:
            has_full_column = any(not cells.hasnans for _, cells in frame.items())
            filled = frame if has_full_column else frame.dropna(how="all")
            frame, asides = frame if every_row else filled, find_asides(filled, at_top=not attrs)
            if len(asides):
                rejects, frame = _with_rejects(rejects, frame, asides), frame.drop(index=asides.index)
        if frame.empty and not attrs:
            break
        frame.attrs = attrs = attrs or {"file": path.name, "decimal_mark": decimal_mark(frame)}
        typed = _untouched(grid, list(kept), frame.index) if every_row or grid.stored is not None else None
        yield Table(frame, rejects, list(kept.values()), typed)
    if not attrs:
        cause = f"no usable rows (row {rejects[0].row}: {rejects[0].reason})" if rejects else "a header but no rows"
        raise InputError(f"{path.name} has {cause}. Export it again.")


def _untouched(grid: Grid, positions: list[int], rows: pd.Index) -> pd.DataFrame:
    stored = pa.table(grid.columns, names=grid.header) if grid.stored is None else grid.stored
    cells = stored.select(positions).to_pandas(types_mapper=pd.ArrowDtype, ignore_metadata=True)
    cells = cells.set_axis(pd.Index(grid.rows, dtype="int64", name="row"))
    return cells if len(rows) == len(cells) else cells.loc[rows]


def _with_rejects(rejects: list[Reject], frame: pd.DataFrame, reasons: pd.Series) -> list[Reject]:
    return sorted([*rejects, *map(Reject, reasons.index.tolist(), reasons, _as_json(frame.loc[reasons.index]))])


def _as_json(frame: pd.DataFrame) -> pd.Series:
    names = list(frame.columns)
    encode = json.JSONEncoder(ensure_ascii=False).encode
    parts = (frame.iloc[start : start + JSON_ROWS] for start in range(0, len(frame), JSON_ROWS))
    rows = (row for part in parts for row in part.to_numpy(object, na_value=None).tolist())
    texts = [encode({name: cell for name, cell in zip(names, row, strict=True) if cell}) for row in rows]
    return pd.Series(texts, frame.index, dtype="str")
