"""Workbooks: the visible sheets that hold one table, as the text that a CSV file would hold."""

import io
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from orchestration.errors import InputError
from orchestration.readers.tables.grid import HEAD_ROWS, Grid, check_columns, empty_as_null, find_header, header_key
from orchestration.readers.tables.unpack import ZIP, zip_members

MAX_WORKBOOK_CELLS = 10_000_000  # A cell costs about ten times what it does in CSV.
SHARED_COLUMNS = 2 / 3  # of the wider header, for two sheets to be one table

Column = tuple[str, int]  # a header's key, and how many columns before it have that key


@dataclass
class Sheet:
    cells: CalamineSheet
    header_row: int
    header: dict[Column, str]
    expected: set[str]

    @property
    def names(self) -> set[str]:
        return {key for key, _ in self.header if key}

    @property
    def last_row(self) -> int:
        return (self.cells.end or (0, 0))[0] + 1

    def continues(self, other: "Sheet") -> bool:
        if len(self.names & other.names) >= SHARED_COLUMNS * max(len(self.names), len(other.names)):
            return 2 * len(self.expected) >= len(other.expected)
        return len(other.expected) > 2 and len(self.expected & other.expected) >= SHARED_COLUMNS * len(other.expected)


def open_sheets(data: bytes, name: str, max_cells: int) -> tuple[list[CalamineSheet], list[str]]:
    """The visible worksheets, and the names of the hidden ones.

    Each counts with all its cells from A1 to the last that is filled, since all take memory.
    """
    too_large = f"{name} spans more than the limit of {max_cells:,} cells. Delete other sheets and stray cells far out."
    sheets, cells = [], 0
    try:
        if data.startswith(ZIP):
            zip_members(data, name)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        listed = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        hidden = [sheet.name for sheet in listed if sheet.visible != SheetVisibleEnum.Visible]
        for title in [sheet.name for sheet in listed if sheet.name not in hidden]:
            sheets.append(workbook.get_sheet_by_name(title, load_merged_cells=False))
            last_row, last_column = sheets[-1].end or (0, 0)
            cells += (last_row + 1) * (last_column + 1)
            if cells > max_cells:
                raise InputError(too_large)
    except (CalamineError, BadZipFile) as error:
        if "Cell limit exceeded" in str(error):  # calamine's own, higher limit
            raise InputError(too_large) from error
        raise InputError(f"{name} cannot be read as a workbook ({error}). Save it as .xlsx, unlocked.") from error
    return sheets, hidden


def sheet_rows(sheet: CalamineSheet, count: int | None = None) -> Iterator[list[str]]:
    """The rows from A1 on, as text."""
    return (list(map(_text, row)) for row in _cells(sheet, count))


def _cells(sheet: CalamineSheet, count: int | None = None) -> list[list[Any]]:
    return sheet.to_python(skip_empty_area=False, nrows=count, preserve_errors=True)


def _text(cell: Any) -> str:
    """An error such as #DIV/0! stays text, and a float has the 15 digits that a sheet shows."""
    return f"{cell:.15g}" if isinstance(cell, float) else cell.value if isinstance(cell, CellError) else str(cell)


def read_workbook(data: bytes, expect: Collection[str], name: str, keep_types: bool) -> Iterator[Grid]:
    """The sheet with the most expected names, or else rows, and all that have its columns. Row numbers run on."""
    visible, hidden = open_sheets(data, name, MAX_WORKBOOK_CELLS)
    filled = [sheet for cells in visible if (sheet := _with_header(cells, expect, name))]
    if not filled:
        raise InputError(f"{name} is empty{', but for its hidden sheets' * bool(hidden)}. Export it again.")
    best = max(filled, key=lambda sheet: (sheet.last_row > sheet.header_row, len(sheet.expected), sheet.last_row))
    sheets = [sheet for sheet in filled if sheet is best or sheet.continues(best)]
    header = best.header | {
        key: text for sheet in sheets for key, text in sheet.header.items() if key not in best.header
    }
    check_columns(len(header), name)

    columns: dict[Column, list[Any]] = {key: [] for key in header}
    rows, starts, rows_before = [], {}, 0
    for sheet in sheets:
        records = _cells(sheet.cells)[sheet.header_row :]
        own = dict(zip(sheet.header, zip(*records, strict=True), strict=False))
        for key, cells in columns.items():
            cells += own.get(key) or [""] * len(records)
        rows.append(rows_before + sheet.header_row + np.arange(1, len(records) + 1))
        starts[sheet.cells.name] = rows_before
        rows_before += sheet.last_row
    texts = [
        empty_as_null(pa.chunked_array([list(map(_text, cells))], pa.large_string())) for cells in columns.values()
    ]
    grid = Grid(list(header.values()), texts, np.concatenate(rows), sheets=starts if len(sheets) > 1 else {})
    grid.notes += _notes(name, sheets, best, starts)
    grid.notes += [f"{name}: left out the hidden sheet '{title}'." for title in hidden]
    others = [sheet.cells.name for sheet in filled if sheet.cells.name not in starts]
    grid.notes += [f"{name}: left out the sheet '{title}', which has other columns." for title in others]
    if keep_types:
        grid.typed = pd.concat(map(_typed, columns.values()), axis="columns")
    yield grid


def _with_header(cells: CalamineSheet, expect: Collection[str], name: str) -> Sheet | None:
    head = list(sheet_rows(cells, HEAD_ROWS))
    if not any(cell.strip() for row in head for cell in row):
        return None
    above = find_header(head, expect, name)
    keys = pd.Series(map(header_key, head[above]))
    header = dict(zip(zip(keys, keys.groupby(keys).cumcount(), strict=True), head[above], strict=True))
    return Sheet(cells, above + 1, header, set(keys) & set(map(header_key, expect)))


def _notes(name: str, sheets: list[Sheet], best: Sheet, starts: dict[str, int]) -> Iterator[str]:
    if len(sheets) > 1:
        listed = ", ".join(f"'{title}' (from row {before + 1})" for title, before in starts.items())
        yield f"{name}: read as one table the sheets {listed}."
    for sheet in sheets:
        if absent := [best.header[key, 0] for key in sorted(best.expected - sheet.expected)]:
            yield f"{name}: the sheet '{sheet.cells.name}' has no column {', '.join(absent)}; its rows are empty there."


def _typed(cells: Sequence[Any]) -> pd.Series:
    """A sheet holds every number as a float, and may mix types in a column."""

    def value(cell: Any) -> Any:
        if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
            return int(cell)
        return cell.value if isinstance(cell, CellError) else None if cell == "" else cell

    return pd.Series(map(value, cells), dtype=object)
