"""Workbooks and Parquet, whose cells have types, as the text that a CSV file would hold."""

import io
from collections.abc import Collection, Iterator
from itertools import chain, islice
from zipfile import BadZipFile

import numpy as np
import pyarrow as pa
import pyarrow.compute
import pyarrow.parquet
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum

from orchestration.errors import InputError
from orchestration.readers.tables.grid import (
    HEAD_ROWS,
    PART_CELLS,
    Grid,
    check_cells,
    check_columns,
    empty_as_null,
    find_header,
    matches,
    to_columns,
)
from orchestration.readers.tables.unpack import ZIP, check_size, zip_members

MAX_WORKBOOK_CELLS = 10_000_000  # A cell costs about ten times what it does in CSV.
PART_ROWS = 65_536


def open_sheets(data: bytes, name: str, max_cells: int) -> list[CalamineSheet]:
    """The worksheets. Each counts with all its cells from A1 to the last that is filled, since all take memory."""
    too_large = f"{name} spans more than the limit of {max_cells:,} cells. Delete other sheets and stray cells far out."
    sheets, cells = [], 0
    try:
        if data.startswith(ZIP):
            zip_members(data, name)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for title in [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]:
            sheets.append(workbook.get_sheet_by_name(title, load_merged_cells=False))
            last_row, last_column = sheets[-1].end or (0, 0)
            cells += (last_row + 1) * (last_column + 1)
            if cells > max_cells:
                raise InputError(too_large)
    except (CalamineError, BadZipFile) as error:
        if "Cell limit exceeded" in str(error):  # calamine's own, higher limit
            raise InputError(too_large) from error
        raise InputError(f"{name} cannot be read as a workbook ({error}). Save it as .xlsx, unlocked.") from error
    return sheets


def sheet_rows(sheet: CalamineSheet, count: int | None = None) -> Iterator[list[str]]:
    """The rows from A1 on. An error such as #DIV/0! stays text, and a float has the 15 digits that a sheet shows."""
    for row in sheet.to_python(skip_empty_area=False, nrows=count, preserve_errors=True):
        yield [
            f"{cell:.15g}" if isinstance(cell, float) else cell.value if isinstance(cell, CellError) else str(cell)
            for cell in row
        ]


def read_workbook(data: bytes, expect: Collection[str], name: str) -> Iterator[Grid]:
    """The sheet with the most expected names; among equals, the one with the most rows."""

    def fit(sheet: CalamineSheet) -> tuple[int, tuple[int, ...]]:
        return max(matches(list(sheet_rows(sheet, HEAD_ROWS)), expect), default=0), (sheet.end or ())[:1]

    sheet = max(open_sheets(data, name, MAX_WORKBOOK_CELLS), key=fit, default=None)
    rows = sheet_rows(sheet) if sheet else iter(())
    head = list(islice(rows, HEAD_ROWS))
    above = find_header(head, expect, name)
    header, first_row, rows = head[above], above + 2, chain(head[above + 1 :], rows)
    while part := list(islice(rows, PART_CELLS // len(header))):
        yield Grid(header, to_columns(part, len(header)), np.arange(first_row, first_row + len(part)))
        first_row += len(part)


def read_parquet(data: bytes, name: str, in_parts: bool) -> Iterator[Grid]:
    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        columns = len(file.schema_arrow)
        check_columns(columns, name)
        if not in_parts:
            check_cells(file.metadata.num_rows, columns, name)
        first_row, size = 1, 0
        for part in file.iter_batches(min(PART_ROWS, PART_CELLS // max(1, columns))):
            # A value that repeats is stored once, so the size shows only as the parts are unpacked.
            size = part.nbytes + (0 if in_parts else size)
            check_size(size, name)
            table = pa.table(part)
            table = table.drop_columns([column for column in table.column_names if column.startswith("__index_level_")])
            cells = [empty_as_null(_text_column(column)) for column in table.columns]
            yield Grid(table.column_names, cells, np.arange(first_row, first_row + len(table)), stored=table)
            first_row += len(table)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{name} is cut off or damaged ({error}). Write it again.") from error


def _text_column(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_floating(column.type):
        column = pa.compute.if_else(pa.compute.is_nan(column), None, column)
    elif pa.types.is_boolean(column.type):
        column = pa.compute.if_else(column, "True", "False")
    try:
        return column.cast(pa.large_string())
    except pa.ArrowException:  # lists, structs and bytes
        cells = [None if cell is None else str(cell) for cell in column.to_pylist()]
        return pa.chunked_array([cells], pa.large_string())
