"""Typed reports in Parquet. A day's ships are dealt into shards, which can be read apart."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from orchestration.readers.ais.values import NOTES, Columns
from orchestration.readers.dates import DAY_SECONDS

SHARDS = 17
"""A prime, since many MMSIs end in 000."""
SMALL_FILE_ROWS = 20_000
"""Such a file is one row group. Any other has one for each shard."""
SCHEMA = pa.schema(
    [
        pa.field("row", pa.int64(), nullable=False),
        pa.field("mmsi", pa.int32(), nullable=False),
        pa.field("reported_at", pa.timestamp("ms"), nullable=False),
        pa.field("note", pa.dictionary(pa.int8(), pa.string()), nullable=False),
        *dict.fromkeys(["latitude", "longitude"], pa.float64()).items(),
        *dict.fromkeys(["speed", "course"], pa.float32()).items(),
    ]
)
ENCODING = {
    "use_dictionary": ["note"],
    "column_encoding": dict.fromkeys(["row", "reported_at"], "DELTA_BINARY_PACKED"),
    "write_batch_size": 1 << 16,
    "compression": "none",  # coordinates hardly shrink, and trying costs a tenth of the day's work
}


def encode_by_day(reports: Columns) -> Iterator[tuple[date, pa.Buffer]]:
    shards, days = _shards(reports["mmsi"]), reports["second"] // DAY_SECONDS
    by_shard = np.argsort(shards, kind="stable")
    for day in np.flatnonzero(np.bincount(days)).tolist():
        rows = by_shard[(days == day).take(by_shard)]
        columns = {field: values.take(rows) for field, values in reports.items()}
        columns["reported_at"] = (columns.pop("second") * 1000).view("M8[ms]")
        table = as_table(columns, note=NOTES).select(SCHEMA.names).cast(SCHEMA)
        edges = np.searchsorted(shards.take(rows), range(SHARDS + 1)) if len(rows) > SMALL_FILE_ROWS else [0, len(rows)]
        groups = [table[start:end] for start, end in pairwise(edges)]
        yield np.datetime64(day, "D").item(), as_parquet(*groups, **ENCODING)


def read_shards(files: Sequence[tuple[Path, parquet.FileMetaData]], shards: list[int]) -> Columns:
    """The reports of these shards' ships. Each ship's are in the order of the files and their lines."""

    def read(path: Path, metadata: parquet.FileMetaData) -> pa.Table:
        with parquet.ParquetFile(path, metadata=metadata, memory_map=True, pre_buffer=False) as file:
            if metadata.num_row_groups == SHARDS:
                return file.read_row_groups(shards, use_threads=False)
            table = file.read(use_threads=False)
            return table.filter(np.isin(_shards(table["mmsi"].to_numpy()), shards))

    tables = [read(*file) for file in files]
    table = pa.concat_tables(tables)
    notes = table["note"].combine_chunks()
    codes = np.array([NOTES.index(note) for note in notes.dictionary.to_pylist()], "int8")
    return {name: table[name].to_numpy() for name in ("row", "mmsi", "latitude", "longitude", "speed", "course")} | {
        "second": table["reported_at"].to_numpy().view("int64") // 1000,
        "note": codes.take(notes.indices.to_numpy()),
        "file": np.repeat(np.arange(len(tables), dtype="int32"), [len(each) for each in tables]),
    }


def as_table(columns: Columns, **words: Sequence[str]) -> pa.Table:
    """NaN becomes NULL, and a column for which words are given is an index to them."""

    def as_array(name: str, values: np.ndarray) -> pa.Array:
        if name in words:
            return pa.DictionaryArray.from_arrays(values, words[name], safe=False)
        if values.dtype.kind != "f":
            return pa.array(values)
        is_known = np.packbits(values == values, bitorder="little")  # ten times as quick as Arrow's own search
        buffers = [pa.py_buffer(is_known), pa.py_buffer(values)]
        return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)

    return pa.table({name: as_array(name, values) for name, values in columns.items()})


def as_parquet(*row_groups: pa.Table, **encoding: Any) -> pa.Buffer:
    file, options = pa.BufferOutputStream(), {"use_dictionary": False, "write_statistics": False} | encoding
    with parquet.ParquetWriter(file, row_groups[0].schema, **options) as writer:
        for group in row_groups:
            writer.write_table(group)
    return file.getvalue()


def _shards(mmsi: np.ndarray) -> np.ndarray:
    return (mmsi % SHARDS).astype("int8")
