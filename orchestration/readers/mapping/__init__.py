"""Mapping files: a few lines of TOML that say which columns of a table hold which fields."""

from orchestration.readers.mapping.accidents import KNOWN_HEADERS, check_fields, read_built_in, read_mapped
from orchestration.readers.mapping.mapping import Mapping, built_in, load_mapping, open_table

__all__ = [
    "KNOWN_HEADERS",
    "Mapping",
    "built_in",
    "check_fields",
    "load_mapping",
    "open_table",
    "read_built_in",
    "read_mapped",
]
