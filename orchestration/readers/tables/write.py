"""A frame as CSV, a workbook or Parquet, in which text stays text."""

import io
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from orchestration.errors import InputError
from orchestration.home.files import write_atomically

SHEET_ROWS = 1_048_575
FORMULA_START = r"^\s*[=+\-@]"
SIGNED_NUMBER = r"^[+-][\d.,]+([eE][+-]?\d+)?$"


def write_table(frame: pd.DataFrame, path: Path) -> None:
    """Write the columns, not the index, in the format that the suffix names. The file appears whole or not at all."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix in (".csv", ".tsv"):
        data = to_csv(frame, "," if suffix == ".csv" else "\t")
    elif suffix == ".parquet":
        data = _to_parquet(frame, path.name)
    elif suffix == ".xlsx":
        data = _to_workbook(frame, path.name)
    else:
        raise InputError(f"Cannot tell a format from the name {path.name}. End it in .csv, .tsv, .xlsx or .parquet.")
    try:
        write_atomically(path, data)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def to_csv(frame: pd.DataFrame, separator: str = ",") -> bytes:
    """UTF-8, with an apostrophe before any text that a spreadsheet would run as a formula."""
    names = _defused(pa.array([str(name) for name in frame.columns], pa.string())).to_pylist()
    table = pa.table([_csv_column(column) for _, column in frame.items()], names=names)
    sink = io.BytesIO()
    pyarrow.csv.write_csv(table, sink, pyarrow.csv.WriteOptions(delimiter=separator))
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


def _to_parquet(frame: pd.DataFrame, name: str) -> bytes:
    if frame.columns.has_duplicates:
        raise InputError(f"{name}: Parquet cannot hold two columns of one name. Rename one, or write .csv.")
    sink = io.BytesIO()
    # Without pandas' notes on its types, some of which it cannot read back.
    pyarrow.parquet.write_table(pa.Table.from_pandas(frame, preserve_index=False).replace_schema_metadata(), sink)
    return sink.getvalue()


def _to_workbook(frame: pd.DataFrame, name: str) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    if len(frame) > SHEET_ROWS:
        raise InputError(f"{name}: a sheet holds {SHEET_ROWS:,} rows, not {len(frame):,}. Write .csv or .parquet.")
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()

    def cell(value: object) -> object:
        if value is None or isinstance(value, int | float):
            return value
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", str(value)))
        text.data_type = "s"  # or openpyxl stores text that starts with "=" as a formula
        return text

    sheet.append([cell(name) for name in frame.columns])
    for row in frame.astype(object).where(frame.notna(), None).itertuples(index=False):
        sheet.append([cell(value) for value in row])
    sink = io.BytesIO()
    workbook.save(sink)
    return sink.getvalue()
