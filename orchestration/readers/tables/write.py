"""A frame as CSV, a workbook or Parquet, in which text stays text."""

import io
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from orchestration.errors import InputError
from orchestration.home.files import staged, write_atomically

SHEET_ROWS = 1_048_575
CELL_CHARACTERS = 32_767
FORMULA_START = r"^\s*[=+\-@]"
SIGNED_NUMBER = r"^[+-][\d.,]+([eE][+-]?\d+)?$"


def write_table(frame: pd.DataFrame, path: Path) -> None:
    """Write the columns, not the index, in the format that the suffix names. The file appears whole or not at all."""
    write_parts([frame], path)


def write_parts(frames: Iterable[pd.DataFrame], path: Path, notes: Sequence[str] = ()) -> None:
    """The same for a table that comes as one or more frames with the same columns.

    `notes` leave its cells alone: they go into Parquet's metadata, onto a workbook's second sheet, or beside CSV.
    """
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".tsv", ".xlsx", ".parquet"):
        raise InputError(f"Cannot tell a format from the name {path.name}. End it in .csv, .tsv, .xlsx or .parquet.")
    try:
        with staged(path) as draft, draft.open("wb") as sink:
            if suffix == ".parquet":
                _write_parquet(iter(frames), sink, path.name, notes)
            elif suffix == ".xlsx":
                _write_workbook(_fitting_a_sheet(frames, path.name), sink, notes)
            else:
                for number, frame in enumerate(frames):
                    sink.write(to_csv(frame, "," if suffix == ".csv" else "\t", header=number == 0))
                _write_beside(path, notes)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def to_csv(frame: pd.DataFrame, separator: str = ",", header: bool = True) -> bytes:
    """UTF-8, with an apostrophe before any text that a spreadsheet would run as a formula."""
    names = _defused(pa.array([str(name) for name in frame.columns], pa.string())).to_pylist()
    table = pa.table([_csv_column(column) for _, column in frame.items()], names=names)
    sink = io.BytesIO()
    pyarrow.csv.write_csv(table, sink, pyarrow.csv.WriteOptions(include_header=header, delimiter=separator))
    return sink.getvalue()


def _csv_column(column: pd.Series) -> pa.Array:
    if pd.api.types.is_numeric_dtype(column):
        return pa.array(column, from_pandas=True)
    return _defused(pa.array(column.astype("str"), from_pandas=True))


def _defused(text: pa.Array) -> pa.Array:
    if not pc.any(pc.match_substring_regex(pc.unique(text), FORMULA_START)).as_py():
        return text
    risky = pc.and_not(pc.match_substring_regex(text, FORMULA_START), pc.match_substring_regex(text, SIGNED_NUMBER))
    return pc.if_else(risky, pc.utf8_replace_slice(text, 0, 0, "'"), text)


def _write_beside(path: Path, notes: Sequence[str]) -> None:
    beside = path.with_name(f"{path.name}.notes.txt")
    if notes:
        write_atomically(beside, "".join(f"{note}\n" for note in notes))
    else:
        beside.unlink(missing_ok=True)  # it spoke of the file that this one replaces


def _write_parquet(frames: Iterator[pd.DataFrame], sink: BinaryIO, name: str, notes: Sequence[str]) -> None:
    frames = (frame.apply(_of_one_type) if object in frame.dtypes.tolist() else frame for frame in frames)
    first = next(frames)
    if first.columns.has_duplicates:
        raise InputError(f"{name}: Parquet cannot hold two columns of one name. Rename one, or write .csv.")
    # Without pandas' notes on its types, some of which it cannot read back.
    schema = pa.Schema.from_pandas(first, preserve_index=False).remove_metadata()
    if notes:
        schema = schema.with_metadata({"notes": "\n".join(notes)})
    with pyarrow.parquet.ParquetWriter(sink, schema) as writer:
        for frame in chain([first], frames):
            writer.write_table(pa.Table.from_pandas(frame, preserve_index=False).cast(schema))


def _of_one_type(column: pd.Series) -> pd.Series:
    """As text, if it mixes types, as a sheet's column can."""
    kinds = {float if type(cell) is int else type(cell) for cell in column.dropna()} if column.dtype == object else ()
    return column.astype("str") if len(kinds) > 1 else column


def _fitting_a_sheet(frames: Iterable[pd.DataFrame], name: str) -> list[pd.DataFrame]:
    """Checked before the first cell is written, which is the slow part. openpyxl would cut a long text in silence."""
    kept, rows = [], 0
    for frame in frames:
        kept.append(frame)
        rows += len(frame)
        if rows > SHEET_ROWS:
            raise InputError(f"{name}: a sheet has a limit of {SHEET_ROWS:,} rows. Write .csv or .parquet.")
        for column, cells in frame.items():
            if not pd.api.types.is_numeric_dtype(cells) and cells.astype("str").str.len().max() > CELL_CHARACTERS:
                raise InputError(
                    f"{name}: a text in {column} is over a sheet's limit of {CELL_CHARACTERS:,} characters. "
                    "Write .csv or .parquet."
                )
    return kept


def _write_workbook(frames: list[pd.DataFrame], sink: BinaryIO, notes: Sequence[str]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()

    def cell(value: object) -> object:
        is_moment = isinstance(value, date | time | timedelta) and not getattr(value, "tzinfo", None)
        if value is None or is_moment or isinstance(value, int | float | Decimal):  # a sheet knows no time zones
            return value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", str(value)))
        text.data_type = "s"  # or openpyxl stores text that starts with "=" as a formula
        return text

    sheet.append([cell(name) for name in frames[0].columns])
    for frame in frames:
        for row in frame.astype(object).where(frame.notna(), None).itertuples(index=False):
            sheet.append([cell(value) for value in row])
    if notes:
        workbook.create_sheet("Notes").append([cell(" ".join(notes))])
    workbook.save(sink)
