"""The one reader and writer of tables, for files as people save them."""

from orchestration.readers.tables.grid import header_key
from orchestration.readers.tables.read import SUFFIXES, Table, read_parts, read_table
from orchestration.readers.tables.unpack import read_text, read_toml_text
from orchestration.readers.tables.write import to_csv, write_parts, write_table

__all__ = [
    "SUFFIXES",
    "Table",
    "header_key",
    "read_parts",
    "read_table",
    "read_text",
    "read_toml_text",
    "to_csv",
    "write_parts",
    "write_table",
]
