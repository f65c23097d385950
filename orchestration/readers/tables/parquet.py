"""Parquet, as the text that a CSV file would hold."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute
import pyarrow.parquet

from orchestration.errors import InputError
from orchestration.readers.tables.grid import Grid, check_cells, check_columns, empty_as_null
from orchestration.readers.tables.unpack import check_size

PART_ROWS = 65_536
PART_CELLS = 2_000_000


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
            typed = table.to_pandas(types_mapper=pd.ArrowDtype, ignore_metadata=True) if in_parts else None
            rows = np.arange(first_row, first_row + len(table))
            yield Grid(table.column_names, cells, rows, typed=typed, has_only_records=True)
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
