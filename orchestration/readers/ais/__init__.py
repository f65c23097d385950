"""AIS files. They are too big for landing tables, so `read` only checks and counts; `by_day` writes the Parquet."""

from pathlib import Path

from orchestration.readers.reading import Reading, ReadOptions

SUFFIXES = (".csv", ".tsv", ".parquet", ".geoparquet", ".gz", ".bz2", ".zst", ".zip", ".nm4", ".nmea", ".txt", ".log")


def read(path: Path, options: ReadOptions) -> Reading:
    from orchestration.readers.ais.by_day import check

    return check(path, options)
