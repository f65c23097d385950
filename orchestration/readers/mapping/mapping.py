"""The mapping file itself, for any kind of delivery: a table in, text under the fields' names out."""

import re
import tomllib
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

import pandas as pd
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator

from orchestration.errors import InputError
from orchestration.readers.reading import Reading, ReadOptions
from orchestration.readers.tables import Table, read_table, read_toml_text
from orchestration.readers.values import parse_numbers


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Origin(Strict):
    """Where a field's text comes from: the first of the columns that is filled, or all of them joined."""

    column: Annotated[list[str], BeforeValidator(lambda names: [names] if isinstance(names, str) else names)] = []
    join: str | None = None
    pattern: re.Pattern[str] | None = None
    scale: float | None = None
    default: str | None = None

    @field_validator("pattern")
    @classmethod
    def has_one_group(cls, pattern: re.Pattern[str]) -> re.Pattern[str]:
        if pattern.groups != 1:
            raise ValueError("put exactly one pair of brackets around the part to keep")
        return pattern


def _spelt_out(origin: Any) -> Any:
    return origin if isinstance(origin, dict) else {"column": origin}


Columns = dict[str, Annotated[Origin, BeforeValidator(_spelt_out)]]


class Mapping(Strict):
    source: str = Field(pattern=r"^[a-z][a-z0-9_-]{0,39}$")
    columns: Columns = Field(min_length=1)
    ships: list[Columns] = []
    values: dict[str, dict[str, str]] = {}
    missing: list[str] = []
    date_order: Literal["dmy", "mdy"] | None = None
    time_zone: ZoneInfo | None = None
    layout: str = "mapped"
    recognised_by: list[str] = []

    @property
    def headers(self) -> list[str]:
        origins = [origin for group in (self.columns, *self.ships) for origin in group.values()]
        return list(dict.fromkeys([*self.recognised_by, *(name for origin in origins for name in origin.column)]))

    def read(self, path: Path, encoding: str | None = None) -> Table:
        """The table, which must have every column that the mapping names."""
        table = read_table(path, self.headers, encoding=encoding)
        if absent := [name for name in self.headers if not table.find([name])]:
            raise InputError(
                f"{path.name} lacks the mapping's column {', '.join(map(repr, absent))}. "
                f"Its columns are: {', '.join(table.header[:60])}."
            )
        return table

    def found(self, table: Table) -> set[str]:
        """The fields that have a column in the table."""
        return {field for field, origin in self.columns.items() if table.find(origin.column)}

    def reading(
        self, table: Table, tables: dict[str, pd.DataFrame], reasons: pd.Series, notes: Sequence[str]
    ) -> Reading:
        """Columns that the mapping does not name may be about people, so the rejects do not show them."""
        if len(reasons := reasons.dropna()) == len(table.frame):
            fault = f"{table.frame.attrs['file']} has no usable row. In row {reasons.index[0]}: {reasons.iloc[0]}."
            raise InputError(" ".join([fault, *notes]))
        rejects = table.reject(reasons, only=self.headers)
        return Reading(
            self.layout, self.source, table.records, tables, rejects, tuple(table.header), [*table.notes, *notes]
        )

    def apply(self, table: Table, columns: Columns | None = None) -> pd.DataFrame:
        """A text column for each field of `columns` (by default, the mapping's own) that the table can fill."""
        fields = {
            field: self._text(field, origin, table)
            for field, origin in (self.columns if columns is None else columns).items()
            if origin.default or table.find(origin.column)
        }
        frame = pd.DataFrame(fields, table.frame.index)
        frame.attrs = table.frame.attrs
        return frame

    def given(self, table: Table, text: pd.DataFrame, columns: Columns | None = None) -> pd.DataFrame:
        """`text`, which `apply` made, with the cell itself wherever a pattern or a scale got nothing out of it.

        A column that several fields share need not hold each of them, so there a pattern may find nothing.
        """
        columns = self.columns if columns is None else columns
        uses = Counter(name for origin in columns.values() for name in origin.column)
        cells = {
            field: text[field].fillna(self._text(field, origin, table, keep_unread=True))
            for field, origin in columns.items()
            if field in text and (origin.pattern or origin.scale) and all(uses[name] == 1 for name in origin.column)
        }
        return text.assign(**cells)

    def _text(self, field: str, origin: Origin, table: Table, keep_unread: bool = False) -> pd.Series:
        frame, missing = table.frame, _folded(pd.Series(self.missing, dtype="str"))
        values = self.values.get(field, {})
        meanings = dict(zip(_folded(pd.Series(list(values), dtype="str")), values.values(), strict=True))
        missing = missing[~missing.isin(list(meanings))]  # "No" may be a gap in one column and an answer in another
        text = pd.Series(None, frame.index, dtype="str", name=field)
        for name in table.find(origin.column):
            cells = frame[name].mask(_folded(frame[name]).isin(missing))
            text = (text + origin.join + cells).fillna(text).fillna(cells) if origin.join else text.fillna(cells)
        if origin.pattern:
            found = text.str.extract(origin.pattern.pattern, expand=False).str.strip()
            text = found.fillna(text) if keep_unread else found
        if meanings:
            text = _folded(text).map(meanings).astype("str").fillna(text)
        text = text.mask(text == "").rename(field)
        if origin.scale and not keep_unread:
            text.attrs = frame.attrs
            # In exponent form, so that 1.234 cannot later be taken for a grouped thousand.
            text = (parse_numbers(text) * origin.scale).map("{:.9e}".format, na_action="ignore").astype("str")
        return text.fillna(origin.default) if origin.default else text


def _folded(words: pd.Series) -> pd.Series:
    """Words are compared without case or a final point, and 12.0 is 12."""
    return words.str.strip().str.lower().str.replace(r"\.0*$", "", regex=True)


def load_mapping(
    path: Path, fields: Collection[str] | None, ship_fields: Collection[str] = (), advice: str = ""
) -> Mapping:
    """Read a mapping file that may fill `fields`, and `ship_fields` in each of its `[[ships]]`; or any, if None."""
    try:
        mapping = Mapping.model_validate(tomllib.loads(read_toml_text(path)))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"The mapping {path.name} is not valid TOML: {error}.") from error
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()]
        raise InputError(f"Correct the mapping {path.name}. {'; '.join(faults)}.") from error
    if fields is None:
        return mapping
    mapped = [field for group in (mapping.columns, *mapping.ships) for field in group]
    sections = [("[columns]", list(mapping.columns), fields), ("[values]", list(mapping.values), mapped)]
    sections += [("[[ships]]", list(ship), ship_fields) for ship in mapping.ships]
    for section, used, allowed in sections:
        if unknown := [field for field in used if field not in allowed]:
            raise InputError(
                f"The mapping {path.name} has '{unknown[0]}' under {section}, which takes: "
                f"{', '.join(dict.fromkeys(allowed)) or 'nothing for this kind of file'}.{advice}"
            )
    return mapping


@cache
def built_in(kind: str) -> list[Mapping]:
    files = sorted((Path(__file__).parent / "built_in" / kind).glob("*.toml"))
    return [Mapping.model_validate(tomllib.loads(file.read_text("utf-8"))) for file in files]


def recognise(table: Table, mappings: Sequence[Mapping]) -> Mapping | None:
    """Of the mappings whose marks the table has, the one that reads most of its columns; on a tie, the most marked."""
    fitting = [mapping for mapping in mappings if len(table.find(mapping.recognised_by)) == len(mapping.recognised_by)]
    return max(fitting, key=lambda m: (len(table.find(m.headers)), len(m.recognised_by)), default=None)


def open_table(path: Path, options: ReadOptions, kind: str, fields: Collection[str]) -> tuple[Table, Mapping]:
    """The table with the user's mapping, or else a built-in one. The kind's plain layout has no marks, and fits any."""
    if options.mapping:
        mapped = load_mapping(options.mapping, fields)
        return mapped.read(path, options.encoding), mapped
    table = read_table(path, [name for known in built_in(kind) for name in known.headers], encoding=options.encoding)
    mapping = recognise(table, built_in(kind))
    assert mapping
    return table, mapping
