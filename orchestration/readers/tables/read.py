"""Any table file as a frame of text."""

import json
import re
import string
import unicodedata
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from orchestration.errors import InputError
from orchestration.readers.reading import Reject
from orchestration.readers.tables import unpack
from orchestration.readers.tables.delimited import read_delimited
from orchestration.readers.tables.grid import Grid, header_key
from orchestration.readers.tables.typed import parquet_grid, read_parquet, read_workbook
from orchestration.readers.values import decimal_mark

SUFFIXES = (*unpack.TABLE_SUFFIXES, ".gz", ".zip")
# No-break spaces, zero-width characters, and the full-width letters and digits of East Asian keyboards.
LOOK_ALIKES = {0xA0: " ", 0x202F: " ", 0x200B: "", 0xFEFF: ""}
LOOK_ALIKES |= {ord(plain) + 0xFEE0: plain for plain in string.ascii_letters + string.digits}
NUMERALS = r"[-+\d.,e ]+"
UNIT = r"[(\[].{0,20}[)\]]|\D{1,12}[23]?"
NO_VALUE = r"(?i)n/?a|nan|null|none|unknown|\?"
TOTAL = re.compile(r"(grand )?(totals?|sum)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Table:
    """`frame` has trimmed text cells, NA where empty, and is indexed by the row numbers that a spreadsheet shows."""

    frame: pd.DataFrame
    rejects: list[Reject]
    header: list[str]  # the frame's columns as delivered
    typed: pd.DataFrame | None = None  # the same cells untouched: text as delivered, or Parquet's own types

    @property
    def records(self) -> int:
        return len(self.frame) + len(self.rejects)

    def find(self, names: Iterable[str]) -> list[str]:
        """The frame's columns for those of the names that it has, in any spelling."""
        spelling = {header_key(column): column for column in reversed(self.frame.columns)}
        found = (name if name in self.frame else spelling.get(header_key(name)) for name in names)
        return list(dict.fromkeys(filter(None, found)))

    def delivered(self, only: Collection[str] | None = None) -> pd.Series:
        """Each row's filled cells, or those of some columns, as a JSON object."""
        wanted = self.frame.columns.isin(self.frame.columns if only is None else self.find(only))
        return _as_json(self.frame.set_axis(self.header, axis="columns").loc[:, wanted])

    def reject(self, reasons: pd.Series) -> list[Reject]:
        """The table's own rejects, and the rows for which a reader gives a reason (NA for the rows that it keeps)."""
        return _with_rejects(self.rejects, self.frame.set_axis(self.header, axis="columns"), reasons.dropna())


def read_table(
    path: Path, expect: Collection[str] = (), repair: Callable[[str], str] | None = None, every_row: bool = False
) -> Table:
    """Read CSV, a workbook or Parquet, known by content and perhaps gzipped or zipped.

    `expect` names columns that the file may have. They show which row is the header, and columns that differ from them
    only in case, spacing or punctuation get their spelling. `repair` mends the text of a CSV file before it is split.
    `every_row` is for callers that answer row by row: it keeps rows of empty cells, and sets `typed`.
    """
    path = Path(path)
    data = unpack.unpack(path)
    stored = None
    if data.startswith(unpack.PARQUET):
        stored = read_parquet(data, path.name)
        grid = parquet_grid(stored)
    elif data.startswith((unpack.ZIP, unpack.OLD_EXCEL)):
        grid = read_workbook(data, expect, path.name)
    else:
        text = unpack.decode(data).replace("\0", "")
        del data
        grid = read_delimited(repair(text) if repair else text, expect, path.name)
        del text

    frame, kept = _frame(grid, expect, path.name)
    rejects = grid.rejects
    if stored is None:
        filled = frame.dropna(how="all")
        frame, asides = frame if every_row else filled, _asides(filled)
        if len(asides):
            rejects, frame = _with_rejects(rejects, frame, asides), frame.drop(index=asides.index)
    if frame.empty:
        cause = f"no usable rows (row {rejects[0].row}: {rejects[0].reason})" if rejects else "a header but no rows"
        raise InputError(f"{path.name} has {cause}. Export it again.")
    frame.attrs = {"file": path.name, "decimal_mark": decimal_mark(frame)}
    typed = _untouched(grid, stored, list(kept), frame.index) if every_row or stored is not None else None
    return Table(frame, rejects, list(kept.values()), typed)


def _untouched(grid: Grid, stored: pa.Table | None, positions: list[int], rows: pd.Index) -> pd.DataFrame:
    if stored is None:
        stored = pa.table([pc.if_else(pc.equal(cells, ""), None, cells) for cells in grid.columns], names=grid.header)
    cells = stored.select(positions).to_pandas(types_mapper=pd.ArrowDtype, ignore_metadata=True)
    cells = cells.set_axis(pd.Index(grid.rows, dtype="int64", name="row"))
    return cells if len(rows) == len(cells) else cells.loc[rows]


def _frame(grid: Grid, expect: Collection[str], file: str) -> tuple[pd.DataFrame, dict[int, str]]:
    """The cleaned cells, and the delivered names of their columns by position. A blank column is left out."""
    header = [name or "" for name in _tidy(pa.chunked_array([grid.header], pa.large_string())).to_pylist()]
    spelling = {header_key(name): name for name in expect if name not in header}
    columns: dict[str, pa.ChunkedArray] = {}
    kept = {}
    for position, (delivered, cells) in enumerate(zip(header, grid.columns, strict=True), 1):
        cells = _tidy(cells)
        if not delivered and cells.null_count == len(cells):
            continue
        name = delivered if delivered in expect else spelling.get(header_key(delivered), delivered)
        if name in columns and name in expect and not cells.equals(columns[name]):
            raise InputError(f"{file} has two different columns named '{delivered}'. Remove or rename one.")
        while not name or name in columns:
            name = f"{name or 'column'}_{position}"
        columns[name] = cells
        kept[position - 1] = delivered
    index = pd.Index(grid.rows, dtype="int64", name="row")
    return pd.DataFrame(
        {name: pd.array(cells, dtype="str") for name, cells in columns.items()}, index, copy=False
    ), kept


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", text).translate(LOOK_ALIKES)


def _tidy(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Cleaning is done on the distinct values, and a column that needs none is not copied."""
    distinct = pc.unique(cells)
    clean = distinct
    if pc.all(pc.string_is_ascii(clean)).as_py() is False:
        clean = pa.array([text and _plain(text) for text in clean.to_pylist()], clean.type)
    # The apostrophe is the one that `write_table` puts before text that looks like a formula.
    clean = pc.replace_substring_regex(pc.utf8_trim_whitespace(clean), r"^'([=+\-@])", r"\1")
    clean = pc.if_else(pc.equal(clean, ""), None, clean)
    return cells if clean.equals(distinct) else clean.take(pc.index_in(cells, distinct))


def _asides(frame: pd.DataFrame) -> pd.Series:
    """Reasons to set aside a row of units under the header and a row of totals at the end."""
    if len(frame) < 2:
        return pd.Series()
    reasons = {}
    if _has_units(frame):
        reasons[frame.index[0]] = "a row of units"
    last = frame.iloc[-1].dropna()
    label, sums = last.iloc[0], last.iloc[1:]
    only_once = TOTAL.fullmatch(label.rstrip(":")) and (frame[last.index[0]] == label).sum() == 1
    if only_once and sums.str.fullmatch(NUMERALS).all():
        reasons[frame.index[-1]] = "a row of totals"
    return pd.Series(reasons)


def _has_units(frame: pd.DataFrame) -> bool:
    """Whether the first row holds nothing but a few short words, each in brackets or above a column of numbers."""
    first = frame.iloc[0].dropna()
    if len(first) < 2 or not first.str.fullmatch(UNIT).all() or first.str.fullmatch(NO_VALUE).any():
        return False
    below = frame.iloc[1:50]
    numbers = {name: below[name].dropna().str.fullmatch(NUMERALS) for name in first.index}
    return all(unit[0] in "([" or numbers[name].mean() > 0.9 for name, unit in first.items())


def _with_rejects(rejects: list[Reject], frame: pd.DataFrame, reasons: pd.Series) -> list[Reject]:
    return sorted([*rejects, *map(Reject, reasons.index.tolist(), reasons, _as_json(frame.loc[reasons.index]))])


def _as_json(frame: pd.DataFrame) -> pd.Series:
    names = list(frame.columns)
    encode = json.JSONEncoder(ensure_ascii=False).encode
    rows = frame.to_numpy(object, na_value=None).tolist()
    texts = [encode({name: cell for name, cell in zip(names, row, strict=True) if cell}) for row in rows]
    return pd.Series(texts, frame.index, dtype="str")
