"""Any table file as a frame of text."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from modeling.decoding import encoding_of
from orchestration.errors import InputError
from orchestration.readers.reading import Reject
from orchestration.readers.tables import unpack
from orchestration.readers.tables.clean import clean_frame, find_asides
from orchestration.readers.tables.delimited import read_delimited
from orchestration.readers.tables.grid import Grid, header_key, joined
from orchestration.readers.tables.parquet import read_parquet
from orchestration.readers.tables.workbook import read_workbook
from orchestration.readers.values import decimal_mark

SUFFIXES = (*unpack.TABLE_SUFFIXES, ".gz", ".zip")
JSON_ROWS = 10_000  # at a time, since a cell takes ten times its size as a Python object


@dataclass(frozen=True)
class Table:
    """`frame` has trimmed text cells, NA where empty, and is indexed by the row numbers that a spreadsheet shows."""

    frame: pd.DataFrame
    rejects: list[Reject]
    header: list[str]  # the frame's columns as delivered
    typed: pd.DataFrame | None = None  # the same cells untouched: text as delivered, or the file's own types
    notes: list[str] = field(default_factory=list)  # what the user should know about how the file was read

    @property
    def records(self) -> int:
        return len(self.frame) + len(self.rejects)

    def find(self, names: Iterable[str]) -> list[str]:
        """The frame's columns for those of the names that it has, in any spelling."""
        spelling = {header_key(column): column for column in reversed(self.frame.columns)}
        found = (name if name in self.frame else spelling.get(header_key(name)) for name in names)
        return list(dict.fromkeys(filter(None, found)))

    @property
    def sheets(self) -> pd.Series:
        """Each row's sheet, if the table has several."""
        return _sheet_of(self.frame.index, self.frame.attrs["sheets"])

    def delivered(self, only: Collection[str] | None = None) -> pd.Series:
        """Each row's filled cells, or those of some columns, as a JSON object."""
        wanted = self.frame.columns.isin(self.frame.columns if only is None else self.find(only))
        return _as_json(self.frame.set_axis(self.header, axis="columns").loc[:, wanted])

    def reject(self, reasons: pd.Series, only: Collection[str] | None = None) -> list[Reject]:
        """The table's own rejects, and the rows for which a reader gives a reason (NA for the rows that it keeps).

        With `only`, they show no other columns, which may be about people; a broken line then shows nothing.
        """
        reasons = reasons.dropna()
        cells = replace(self, frame=self.frame.loc[reasons.index]).delivered(only)
        own = self.rejects if only is None else [reject._replace(delivered="") for reject in self.rejects]
        return sorted([*own, *map(Reject, reasons.index.tolist(), reasons, cells)])


def read_table(
    path: Path, expect: Collection[str] = (), repair: Callable[[str], str] | None = None, encoding: str | None = None
) -> Table:
    """Read CSV, a workbook or Parquet, known by content and perhaps gzipped or zipped.

    `expect` names columns that the file may have. They show which row is the header, and columns that differ from them
    only in case, spacing or punctuation get their spelling. `repair` mends the text of a CSV file before it is split.
    """
    grids = joined(_grids(Path(path), expect, repair, encoding, in_parts=False))
    (table,) = _tables(grids, Path(path).name, expect, in_parts=False)
    return table


def read_parts(path: Path, expect: Collection[str] = (), encoding: str | None = None) -> Iterator[Table]:
    """`read_table` a few megabytes at a time, for callers that answer row by row.

    It sets `typed`, and keeps rows and columns of empty cells, so that all parts have the same columns.
    """
    return _tables(_grids(Path(path), expect, None, encoding, in_parts=True), Path(path).name, expect, in_parts=True)


def _grids(
    path: Path, expect: Collection[str], repair: Callable[[str], str] | None, encoding: str | None, in_parts: bool
) -> Iterator[Grid]:
    data = unpack.unpack(path)
    if data.startswith(unpack.PARQUET):
        return read_parquet(data, path.name, in_parts)
    if data.startswith((unpack.ZIP, unpack.OLD_EXCEL)):
        return read_workbook(data, expect, path.name, keep_types=in_parts)
    if data.startswith(unpack.PDF):
        raise InputError(
            f"{path.name} is a PDF, not a table. Give the table as CSV or xlsx; "
            "an investigation report goes in with `highsea add reports`."
        )
    notes = []
    if not encoding and not (guess := encoding_of(data)).lower().startswith("utf"):
        notes.append(f"{path.name} was read as {guess}. If its letters come out wrong, give --encoding.")
    text = unpack.decode(data, path.name, encoding)
    del data
    grids = read_delimited(repair(text) if repair else text, expect, path.name, in_parts)
    return (replace(grid, notes=notes) for grid in grids)


def _tables(grids: Iterable[Grid], name: str, expect: Collection[str], in_parts: bool) -> Iterator[Table]:
    attrs: dict[str, Any] = {}
    rejects: list[Reject] = []
    for grid in grids:
        frame, kept = clean_frame(grid, expect, name, keep_blank=in_parts)
        rejects = grid.rejects
        if not grid.has_only_records:
            has_full_column = any(not cells.hasnans for _, cells in frame.items())
            filled = frame if has_full_column else frame.dropna(how="all")
            sheets = [rows for _, rows in filled.groupby(_sheet_of(filled.index, grid.sheets))] if grid.sheets else []
            asides = pd.concat(find_asides(rows, at_top=not attrs) for rows in sheets or [filled])
            frame = frame if in_parts else filled
            if len(asides):
                rejects, frame = _with_rejects(rejects, frame, asides), frame.drop(index=asides.index)
        if frame.empty and not attrs:
            break
        frame.attrs = attrs = attrs or {"file": name, "decimal_mark": decimal_mark(frame), "sheets": grid.sheets}
        typed = _untouched(grid, list(kept), frame.index) if in_parts else None
        yield Table(frame, rejects, list(kept.values()), typed, grid.notes)
    if not attrs:
        cause = f"no usable rows (row {rejects[0].row}: {rejects[0].reason})" if rejects else "a header but no rows"
        raise InputError(f"{name} has {cause}. Export it again.")


def _sheet_of(rows: pd.Index, sheets: dict[str, int]) -> pd.Series:
    return pd.Series(np.array(list(sheets))[np.searchsorted(list(sheets.values()), rows) - 1], rows, dtype="str")


def _untouched(grid: Grid, positions: list[int], rows: pd.Index) -> pd.DataFrame:
    cells = grid.typed
    if cells is None:
        cells = pa.table(grid.columns, names=grid.header).to_pandas(types_mapper=pd.ArrowDtype)
    cells = cells.set_axis(grid.header, axis="columns").iloc[:, positions]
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
