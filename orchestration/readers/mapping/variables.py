"""The fields of an accident mapping that name declared variables, and the counts of dead and injured.

A reading does not depend on `variables.toml`, so editing that file never makes a stored delivery unreadable. Each cell
is kept as words and as a number, and dbt takes whichever the declaration asks for.
"""

from collections.abc import Collection, Mapping

import pandas as pd

from orchestration.errors import InputError
from orchestration.home.variables import Declaration
from orchestration.readers.reading import Reading
from orchestration.readers.values import parse_numbers

CASUALTIES = ("deaths", "injuries")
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


def accident_total(stated: pd.Series, of_ships: list[pd.Series], references: pd.Series) -> pd.Series:
    """The dead or injured of each row's accident.

    Rows that share a reference either repeat the accident's figure or each give their ship's. It is the latter if the
    mapping has the column under [[ships]], or if the rows of any one accident differ.
    """
    if stated.groupby(references).nunique().gt(1).any():
        stated = stated.groupby(references).transform("sum", min_count=1)
    if not of_ships:
        return stated
    of_rows = pd.concat(of_ships, axis="columns").sum(axis="columns", min_count=1)
    return stated.fillna(of_rows.groupby(references).transform("sum", min_count=1))


def refuse_ambiguous_numbers(reading: Reading, variables: Mapping[str, Declaration]) -> None:
    for field, fault in reading.tables[TABLE][["field", "fault"]].dropna().drop_duplicates().to_numpy():
        if variables[field].kind == "number":
            raise InputError(fault)
