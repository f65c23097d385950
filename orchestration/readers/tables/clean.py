"""From a grid to a frame: tidy cells, unique column names, and the rows that are no records."""

import re
import string
import unicodedata
from collections.abc import Collection

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from orchestration.errors import InputError
from orchestration.readers.tables.grid import Grid, header_key

# No-break spaces, zero-width characters, and the full-width letters and digits of East Asian keyboards.
LOOK_ALIKES = {0xA0: " ", 0x202F: " ", 0x200B: "", 0xFEFF: ""}
LOOK_ALIKES |= {ord(plain) + 0xFEE0: plain for plain in string.ascii_letters + string.digits}
NUMERALS = r"[-+\d.,e ]+"
UNIT = r"[(\[].{0,20}[)\]]|\D{1,12}[23]?"
NO_VALUE = r"(?i)n/?a|nan|null|none|unknown|\?"
TOTAL = re.compile(r"(grand )?(totals?|sum)\b", re.IGNORECASE)


def clean_frame(
    grid: Grid, expect: Collection[str], file: str, keep_blank: bool
) -> tuple[pd.DataFrame, dict[int, str]]:
    """The cleaned cells, and the delivered names of their columns by position."""
    header = [name or "" for name in _tidy(pa.chunked_array([grid.header], pa.large_string())).to_pylist()]
    spelling = {header_key(name): name for name in expect if name not in header}
    columns: dict[str, pa.ChunkedArray] = {}
    kept = {}
    for position, (delivered, cells) in enumerate(zip(header, grid.columns, strict=True), 1):
        cells = _tidy(cells)
        if not keep_blank and not delivered and cells.null_count == len(cells):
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


def _is_plain(cells: pa.Array) -> bool:
    """Whether the bytes show that there is nothing to clean: all ASCII, with no space or apostrophe."""
    content = np.frombuffer(cells.buffers()[2] or b"", np.int8)  # signed, so that what is not ASCII is negative
    return bool(content.min(initial=127) > ord("'"))


def _tidy(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Cleaning is done on the distinct values, and a column that needs none is not copied."""
    if all(map(_is_plain, cells.chunks)):
        return cells
    distinct = pc.unique(cells)
    clean = distinct
    if pc.all(pc.string_is_ascii(clean)).as_py() is False:
        clean = pa.array([text and _plain(text) for text in clean.to_pylist()], clean.type)
    # The apostrophe is the one that `write_table` puts before text that looks like a formula.
    clean = pc.replace_substring_regex(pc.utf8_trim_whitespace(clean), r"^'([=+\-@])", r"\1")
    clean = pc.if_else(pc.equal(clean, ""), None, clean)
    return cells if clean.equals(distinct) else clean.take(pc.index_in(cells, distinct))


def find_asides(frame: pd.DataFrame, at_top: bool) -> pd.Series:
    """Reasons to set aside a row of units under the header and a row of totals at the end."""
    if len(frame) < (2 if at_top else 1):
        return pd.Series()
    reasons = {}
    if at_top and _has_units(frame):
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
