"""Text with separators: which separator, and the records. Arrow splits the cells."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from pyarrow.csv import InvalidRow

from orchestration.errors import InputError
from orchestration.readers.reading import Reject
from orchestration.readers.tables.grid import HEAD_ROWS, MAX_COLUMNS, Grid, check_cells, find_header, matches
from orchestration.readers.tables.parts import STRAY, OpenQuote, parts

# Commas come last, so that they lose a tie: the other separators are chosen because cells hold commas.
SEPARATORS = "\t;|,"
HEAD = re.compile(r"(?:.*\n?){0,300}")
HEAD_CHARACTERS = 1 << 20


def read_delimited(text: str, expect: Collection[str], name: str, in_parts: bool) -> Iterator[Grid]:
    """The table in parts. Unless the caller takes them one at a time, `in_parts`, their cells are limited."""
    text = _plain_lines(text, name)
    opening = HEAD.findall(text[:HEAD_CHARACTERS])[0]
    heads = {separator: _head(opening, separator) for separator in SEPARATORS}
    fits = {separator: _fit(head, expect) for separator, head in heads.items()}
    separator = max(fits, key=fits.__getitem__)
    if fits[separator][1] == 0:
        separator = ","
    header_row = find_header(heads[separator], expect, name) + 1
    header = heads[separator][header_row - 1]
    if not in_parts:
        check_cells(text.count("\n", 0, -1) + 1 - header_row, len(header), name)
    rows_before = 0
    try:
        for part in parts(text, separator, len(header)):
            grid, rows_before = _grid(part, separator, header, header_row, rows_before, name)
            if rows_before > header_row:
                yield grid
    except OpenQuote as error:
        raise InputError(
            f"{name} is cut off, or a quote is never closed: line {error.line} has no end. "
            "Export it again, or close the quote."
        ) from None


def _plain_lines(text: str, name: str) -> str:
    if re.match(r"\s*(<[!?a-zA-Z]|[\[{]\s*[\[{\"])", text):
        raise InputError(f"{name} is a web page, XML or JSON, not a table. Save the table as CSV or xlsx.")
    if len(re.findall("[\x00-\x08\x0e-\x19]", opening := text[:4096])) > len(opening) / 50:
        raise InputError(f"{name} is no text, workbook or Parquet file. Save the table as CSV in UTF-8, or xlsx.")
    text = text.replace("\0", "")  # the padding of some database exports
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    # A Markdown code fence and Excel's `sep=;` are no part of the table. Their lines stay, blank.
    if text.startswith("```"):
        text = re.sub(r"(?m)^```.*$", "", text)
    elif re.match(r"sep=.\n", text):
        text = text[5:]
    return text.rstrip("\n") + "\n" if text.endswith("\n\n") else text


def _split(text: str, separator: str, width: int) -> tuple[pa.Table, list[InvalidRow]]:
    """The records that have `width` cells, and the others."""
    ragged: list[InvalidRow] = []

    def set_aside(row: InvalidRow) -> str:
        ragged.append(row)
        return "skip"

    data, names = text.encode(), [str(index) for index in range(width)]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data),
        # On several threads Arrow does nearly twice the work, and does not number the rows.
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
        pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True, invalid_row_handler=set_aside),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.large_string()),
            check_utf8=False,
            null_values=[""],
            strings_can_be_null=True,
        ),
    )
    return table, ragged


def _head(opening: str, separator: str) -> list[list[str]]:
    """The cells of the first rows, each as many as it has."""
    text = "".join(parts(opening, separator, 1, is_whole=False)) or "\n"
    single, ragged = _split(text, separator, 1)
    numbers = _other_rows(len(single), ragged).tolist()
    rows = {number: [cell or ""] for number, cell in zip(numbers, single[0].to_pylist(), strict=True)}
    # A quote that the opening does not close may hold any number of separators.
    rows |= {row.number: ["?"] * (1 if STRAY in row.text else row.actual_columns) for row in ragged[:HEAD_ROWS]}
    if ragged := [row for row in ragged if row.number <= HEAD_ROWS and row.actual_columns <= MAX_COLUMNS]:
        width = max(row.actual_columns for row in ragged)
        padded = "".join(f"{row.text}{separator * (width - row.actual_columns)}\n" for row in ragged)
        columns = [column.to_pylist() for column in _split(padded, separator, width)[0].columns]
        for row, *cells in zip(ragged, *columns, strict=True):
            rows[row.number] = [cell or "" for cell in cells[: row.actual_columns]] if any(cells) else []
    return [rows[number] for number in sorted(rows)[:HEAD_ROWS]]


def _other_rows(count: int, ragged: list[InvalidRow]) -> np.ndarray:
    return np.delete(np.arange(1, count + len(ragged) + 1), [row.number - 1 for row in ragged])


def _fit(head: list[list[str]], expect: Collection[str]) -> tuple[int, float]:
    """Expected names found, then the share of rows that split into the usual number of cells, if that is several."""
    widths = Counter(len(row) for row in head if row)
    if not widths:
        return 0, 0
    width, count = max(widths.items(), key=lambda item: (item[1], item[0]))
    return max(matches(head, expect)), count / widths.total() if width > 1 else 0


def _grid(
    part: str, separator: str, header: list[str], header_row: int, rows_before: int, name: str
) -> tuple[Grid, int]:
    """A part's records below the header, and the number of its last row."""
    width = len(header)
    named = max(index for index, cell in enumerate(header, 1) if cell.strip())
    table, ragged = _split(part, separator, width)
    rows, last = rows_before + _other_rows(len(table), ragged), rows_before + len(table) + len(ragged)
    mended, rejects = {}, []
    for row in ragged:
        number = rows_before + row.number
        if number <= header_row or not row.text.strip(f'{separator}" \t'):
            continue
        if STRAY in row.text:
            delivered = row.text.removesuffix(separator * width).replace(STRAY, '"')
            rejects.append(Reject(number, "a quote is opened and never closed", delivered))
        elif row.actual_columns >= named and (text := _resized(row, separator)):
            mended[number] = text
        elif row.actual_columns < named and number == last and not part.endswith("\n"):
            raise InputError(
                f"{name} is cut off: its last row, {number}, has {row.actual_columns} of {named} cells. "
                "Export it again."
            )
        else:
            rejects.append(Reject(number, f"{row.actual_columns} cells, but the header has {named}", row.text))
    if mended:
        rows = np.append(rows, list(mended))
        table = pa.concat_tables([table, _split("\n".join(mended.values()), separator, width)[0]])
        table, rows = pc.take(table, rows.argsort()), np.sort(rows)
    above = np.searchsorted(rows, header_row, "right")
    return Grid(header, table[above:].columns, rows[above:], rejects), last


def _resized(row: InvalidRow, separator: str) -> str | None:
    """The row's text with as many cells as the header, unless that would drop a filled one."""
    spare = row.actual_columns - row.expected_columns
    if spare < 0:
        return row.text + separator * -spare
    kept, *dropped = row.text.rsplit(separator, spare)
    return kept if all(cell.strip() in ("", '""') for cell in dropped) else None
