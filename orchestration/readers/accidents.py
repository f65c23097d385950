"""Accident exports: the header tells the layout, unless a mapping file describes it."""

from pathlib import Path

from orchestration.errors import UnknownLayout
from orchestration.readers.gisis.layouts import HEADERS, recognise
from orchestration.readers.gisis.quotes import escape_stray_quotes
from orchestration.readers.gisis.records import read_gisis
from orchestration.readers.mapping import KNOWN_HEADERS, read_built_in, read_mapped
from orchestration.readers.reading import Reading, ReadOptions
from orchestration.readers.tables import SUFFIXES, read_table

__all__ = ["SUFFIXES", "read"]

GISIS_COLUMNS = [name for header in HEADERS.values() for name in header]
COLUMNS_SHOWN = 6


def read(path: Path, options: ReadOptions) -> Reading:
    if options.mapping:
        return read_mapped(path, options)
    table = read_table(path, [*GISIS_COLUMNS, *KNOWN_HEADERS], repair=escape_stray_quotes, encoding=options.encoding)
    if layout := recognise(table.header):
        return read_gisis(table, layout, options)
    if reading := read_built_in(table, options):
        return reading
    shown = ", ".join(name[:40] for name in table.header[:COLUMNS_SHOWN])
    raise UnknownLayout(
        f"{path.name} has no known accident layout (GISIS, MAIB or HELCOM): its header begins {shown}. "
        "Check the kind of delivery, or describe the columns in a file given as --mapping."
    )
