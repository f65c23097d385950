"""Workbooks and Parquet, whose cells have types, as the text that a CSV file would hold."""

import io
from collections.abc import Collection, Iterator

import pyarrow as pa
import pyarrow.compute
import pyarrow.parquet
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from orchestration.errors import InputError
from orchestration.readers.tables.grid import HEAD_ROWS, Grid, find_header, matches, to_columns

MAX_CELLS = 100_000_000  # also calamine's own limit for a sheet
PART_CELLS = 2_000_000


def read_workbook(data: bytes, expect: Collection[str], name: str) -> Grid:
    """The sheet with the most expected names; among equals, the one with the most rows."""
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        sheets = [
            workbook.get_sheet_by_name(sheet, load_merged_cells=False).to_python(skip_empty_area=False)
            for sheet in names
        ]
    except CalamineError as error:
        raise InputError(
            f"{name} is no readable workbook ({error}). Save the table alone, with no password."
        ) from error

    def fit(sheet: list[list]) -> tuple[int, int]:
        return max((matches(row, expect) for row in _as_text(sheet[:HEAD_ROWS])), default=0), len(sheet)

    rows = _as_text(max(sheets, key=fit, default=[]))
    above = find_header(rows[:HEAD_ROWS], expect, name)
    return Grid(rows[above], to_columns(rows[above + 1 :], len(rows[above])), range(above + 2, len(rows) + 1))


def _as_text(rows: list[list]) -> list[list[str]]:
    # A workbook keeps whole numbers as floats, and shows 15 digits.
    return [[f"{cell:.15g}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows]


def read_parquet(data: bytes, name: str, in_parts: bool) -> Iterator[Grid]:
    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        rows, columns = file.metadata.num_rows, file.metadata.num_columns
        if rows * columns > MAX_CELLS:
            raise InputError(f"{name} holds more than the limit of {MAX_CELLS:,} cells. Split it.")
        first_row = 1
        for part in file.iter_batches(max(1, PART_CELLS // max(1, columns))) if in_parts else [file.read()]:
            table = pa.table(part)
            table = table.drop_columns([column for column in table.column_names if column.startswith("__index_level_")])
            cells = [_text_column(column) for column in table.columns]
            yield Grid(table.column_names, cells, range(first_row, first_row + len(table)), stored=table)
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
