"""The fields of an accident mapping that name declared variables.

A reading does not depend on `variables.toml`, so editing that file never makes a stored delivery unreadable. Each cell
is kept as words and as a number, and dbt takes whichever the declaration asks for.
"""

from collections.abc import Collection, Mapping

import pandas as pd

from orchestration.errors import InputError
from orchestration.home.variables import Declaration
from orchestration.readers.reading import Reading
from orchestration.readers.values import parse_numbers

TABLE = "accident_record_values"
_COLUMNS = {"row": "int64", "ship_no": "Int64", "field": "str", "words": "str", "number": "float64", "fault": "str"}


def variable_cells(text: pd.DataFrame, fixed_fields: Collection[str], ship_no: int | None = None) -> pd.DataFrame:
    """A row for each filled cell of the fields that have no column of their own in the landing tables."""
    parts = [pd.DataFrame(columns=list(_COLUMNS)).astype(_COLUMNS)]
    for field in text.columns.difference(list(fixed_fields)):
        cells = pd.DataFrame({"row": text.index, "ship_no": ship_no, "field": field, "words": text[field]})
        try:
            cells = cells.assign(number=parse_numbers(text[field]), fault=None)
        except InputError as error:  # ambiguous, which matters only if the variable is a number
            cells = cells.assign(number=None, fault=str(error))
        parts.append(cells.dropna(subset="words").astype(_COLUMNS))
    return pd.concat(parts, ignore_index=True)


def refuse_ambiguous_numbers(reading: Reading, variables: Mapping[str, Declaration]) -> None:
    for field, fault in reading.tables[TABLE][["field", "fault"]].dropna().drop_duplicates().to_numpy():
        if variables[field].kind == "number":
            raise InputError(fault)
