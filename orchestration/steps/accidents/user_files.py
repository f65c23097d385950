"""The analyst's variables, corrections and vocabularies, checked line by line and handed to dbt."""

import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from orchestration.errors import InputError
from orchestration.home.variables import COMPUTED, Declaration, built_in
from orchestration.readers.dates import parse_dates, parse_times
from orchestration.readers.tables import SUFFIXES, header_key, read_table
from orchestration.readers.values import locate, parse_imo_numbers, parse_mmsis, parse_numbers, parse_tonnages
from orchestration.warehouse.database import Warehouse
from orchestration.warehouse.states import flag_codes

SHIP_FIELDS = ("name", "imo", "mmsi", "year_built")
LINKS = ("same_as", "different_from")
# Fields that are no variables, and so have no declared bounds.
POSITIONS = {"latitude": (-90, 90), "longitude": (-180, 180)}
WHOLE_NUMBERS = {
    "year_built": (1800, 2200),
    "deaths": (0, 9_999),
    "injuries": (0, 9_999),
}

Variables = Mapping[str, Declaration]
Parser = tuple[Callable[[pd.Series], pd.Series], str]
"""Turns a column into the warehouse's spelling, empty where it cannot; and what a value must be."""


def load_user_files(
    warehouse: Warehouse, variables: Variables, corrections_file: Path, vocabularies_folder: Path
) -> dict[str, Any]:
    """The declared variables, and the home's corrections and vocabularies, which outrank what is shipped."""
    corrections = read_corrections(corrections_file, variables)
    files = [path for path in vocabularies_folder.glob("[!.~]*") if path.suffix.lower() in SUFFIXES]
    vocabularies = [read_vocabulary(path, variables) for path in sorted(files)]
    warehouse.write("derived.user_corrections", corrections)
    warehouse.write("derived.user_vocabulary", *vocabularies)
    warehouse.write("derived.variables", variable_table(variables))
    return {"corrections": len(corrections), "terms": sum(map(len, vocabularies))}


def variable_table(variables: Variables) -> pd.DataFrame:
    ours = built_in()
    rows = [
        {
            "name": name,
            "kind": variable.kind,
            "built_in": name in ours,
            "own": variable.own,
            "states": list(ours[name].states) if name in ours else [],
            "own_states": list(variable.states) if variable.own else [],
            "low": variable.bounds and variable.bounds[0],
            "high": variable.bounds and variable.bounds[1],
            "of_ship": variable.of_ship,
            "from_text": variable.from_text,
        }
        for name, variable in variables.items()
    ]
    return pd.DataFrame(rows).reset_index(names="position")


def read_corrections(path: Path, variables: Variables) -> pd.DataFrame:
    lines = _lines(path, required=["record", "field", "value"], optional=["ship", "reason"])
    parsers = _parsers(variables)
    _require(lines, "record")
    _require(lines, "field")
    lines["field"] = _parsed(lines["field"], _one_of([*parsers, *LINKS, "exclude"]))
    _require(lines[lines["field"].isin(LINKS)], "value")
    for field in sorted(parsers.keys() & set(lines["field"])):
        chosen = lines["field"] == field
        lines.loc[chosen, "value"] = _parsed(lines.loc[chosen, "value"], parsers[field])
    kept = (lines["field"] == "exclude") & lines["value"].str.lower().isin(["no", "false", "0"])
    lines = lines[~kept].fillna({"reason": "no reason given"})
    of_ship = [*SHIP_FIELDS, *(name for name, variable in variables.items() if variable.of_ship)]
    return lines.assign(is_about_ship=lines["field"].isin(of_ship)).reset_index(names="line")


def read_vocabulary(path: Path, variables: Variables) -> pd.DataFrame:
    lines = _lines(path, required=["words", "state"], optional=["field", "match"])
    fields = [name for name, variable in variables.items() if variable.kind != "number" and name not in COMPUTED]
    if path.stem in fields:
        lines = lines.fillna({"field": path.stem})
    _require(lines, "field")
    _require(lines, "words")
    lines["field"] = _parsed(lines["field"], _one_of(fields))
    parsers = _parsers(variables)
    for field in sorted(set(lines["field"])):
        chosen = lines["field"] == field
        lines.loc[chosen, "state"] = _parsed(lines.loc[chosen, "state"], parsers[field])
    is_keyword = _parsed(lines.pop("match"), _one_of(["whole", "keyword"])) == "keyword"
    return lines.assign(is_keyword=is_keyword, file_name=path.name)


def _lines(path: Path, required: Sequence[str], optional: Sequence[str]) -> pd.DataFrame:
    """The file's lines; none if it is absent, or if only its header is left."""
    columns = [*required, *optional]
    words = re.findall(rb"[a-z0-9]+", path.read_bytes().lower()) if path.exists() else []
    if set(words) <= {name.encode() for name in columns}:
        return pd.DataFrame(columns=columns, dtype="str")
    table = read_table(path, columns)
    if lacking := [name for name in required if name not in table.frame]:
        raise InputError(f"{path.name} has no column '{lacking[0]}'. Its header must name {', '.join(required)}.")
    if table.rejects:
        first = table.rejects[0]
        raise InputError(f"{path.name}, row {first.row}: {first.reason}. Put quotes around a cell that holds a comma.")
    return table.frame.reindex(columns=columns).astype("str")


def _require(lines: pd.DataFrame, column: str) -> None:
    if (empty := lines[column].isna()).any():
        raise InputError(f"{lines.attrs['file']}, row {empty.idxmax()}: the {column} is empty. Fill it in.")


def _parsed(column: pd.Series, parser: Parser) -> pd.Series:
    parse, expected = parser
    values = parse(column).astype("str")
    if len(wrong := column[column.notna() & values.isna()]):
        raise InputError(f"{locate(column, wrong.iloc[0])} must be {expected}.")
    return values


def _parsers(variables: Variables) -> dict[str, Parser]:
    return {
        "occurred_on": (lambda column: parse_dates(column).dt.strftime("%Y-%m-%d"), "a date such as 2024-01-31"),
        "local_time": (
            lambda column: (pd.Timestamp(0) + parse_times(column)).dt.strftime("%T"),
            "a time such as 14:30",
        ),
        "name": (lambda column: column, "a name"),
        "imo": (parse_imo_numbers, "an IMO number with its check digit"),
        "mmsi": (parse_mmsis, "a ship's MMSI of nine digits"),
        **{field: _number(field, *bounds) for field, bounds in (POSITIONS | WHOLE_NUMBERS).items()},
        **{name: _of_variable(variable) for name, variable in variables.items() if name not in COMPUTED},
    }


def _of_variable(variable: Declaration) -> Parser:
    if variable.kind == "number":
        return _number(variable.name, *(variable.bounds or (-math.inf, math.inf)))
    if variable.kind == "name":
        return _one_of(list(flag_codes()))[0], "a three-letter ISO country code such as PAN"
    return _one_of(variable.states) if variable.states else (lambda column: column, "a state")


def _one_of(names: Collection[str]) -> Parser:
    spelling = {header_key(name): name for name in names}

    def parse(column: pd.Series) -> pd.Series:
        return column.where(column.isin(list(names)), column.map(header_key, na_action="ignore").map(spelling))

    return parse, f"one of {', '.join(names)}"


def _number(field: str, low: float, high: float) -> Parser:
    def parse(column: pd.Series) -> pd.Series:
        numbers = parse_tonnages(column) if field == "gross_tonnage" else parse_numbers(column, field in WHOLE_NUMBERS)
        numbers = numbers.where(numbers.between(low, high))
        return numbers.round().astype("Int64") if field in WHOLE_NUMBERS else numbers

    return parse, f"a number from {low} to {high} for {field}"
