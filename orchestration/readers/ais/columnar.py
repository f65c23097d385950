"""AIS in Parquet, and in GeoParquet, whose positions are points in one column."""

import io
import json
from collections.abc import Callable, Generator, Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from orchestration.errors import InputError
from orchestration.readers.ais.cells import Cells
from orchestration.readers.ais.layouts import Chunk, Layout, layout_of, unknown_layout

BLOCK_ROWS = 150_000
WKB_POINT = np.dtype([("is_little_endian", "u1"), ("kind", "<u4"), ("longitude", "<f8"), ("latitude", "<f8")])
FROM_POINTS = ("longitude", "latitude")


def chunks(
    stream: io.BufferedReader, name: str, layouts: Sequence[Layout], lines: int
) -> Generator[Callable[[], Chunk], None, int]:
    """As `delimited.chunks`; a row is a record's number."""
    file = parquet.ParquetFile(stream, pre_buffer=False, arrow_extensions_enabled=False)
    names, geometry = tuple(file.schema_arrow.names), None
    found = layout_of(names, layouts)
    if not found and (geometry := _geometry_column(file, name)):
        found = layout_of(names + FROM_POINTS, layouts)
    if not found:
        raise unknown_layout(name, ",".join(names), layouts)
    layout, positions = found
    columns = {field: names[position] for field, position in positions.items() if position < len(names)}

    def parse(batch: pa.RecordBatch, rows: np.ndarray) -> Chunk:
        fields = {field: _decoded(batch[column]) for field, column in columns.items()}
        return Chunk(layout, names, Cells(pa.table(fields | (_points(batch[geometry]) if geometry else {})), rows), [])

    for batch in file.iter_batches(BLOCK_ROWS, columns=[*columns.values(), *filter(None, [geometry])]):
        yield partial(parse, batch, np.arange(lines + 1, lines + 1 + len(batch)))
        lines += len(batch)
    return lines


def _geometry_column(file: parquet.ParquetFile, name: str) -> str | None:
    try:
        geo = json.loads((file.metadata.metadata or {})[b"geo"])
        system = geo["columns"][geo["primary_column"]].get("crs") or {}
    except (KeyError, ValueError):
        return "geometry" if "geometry" in file.schema_arrow.names else None
    if isinstance(system, dict) and system.get("type", "GeographicCRS") != "GeographicCRS":
        raise InputError(f"{name} has projected positions ({system.get('name')}). Save them in degrees (EPSG:4326).")
    return str(geo["primary_column"])


def _decoded(column: pa.Array) -> pa.Array:
    return column.dictionary_decode() if pa.types.is_dictionary(column.type) else column


def _points(column: pa.Array) -> dict[str, np.ndarray | pa.Array]:
    """From GeoArrow's x and y, or from well-known binary. Anything but a point is no position."""
    if pa.types.is_struct(column.type):
        return {"longitude": pc.struct_field(column, "x"), "latitude": pc.struct_field(column, "y")}
    size, column = WKB_POINT.itemsize, column.cast(pa.binary())
    whole = pc.if_else(pc.greater_equal(pc.binary_length(column), size), column, None).fill_null(bytes(size))
    points = np.frombuffer(pc.binary_slice(whole, 0, size).cast(pa.binary(size)).buffers()[1], WKB_POINT, len(column))
    points = np.where(points["is_little_endian"], points, points.byteswap())
    return {axis: np.where(points["kind"] % 1000 == 1, points[axis], np.nan) for axis in FROM_POINTS}
