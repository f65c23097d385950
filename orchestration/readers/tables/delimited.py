"""Text with separators: which separator, and the records."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from orchestration.errors import InputError
from orchestration.readers.reading import Reject
from orchestration.readers.tables.grid import HEAD_ROWS, PART_CELLS, Grid, check_cells, find_header, matches, to_columns

# Commas come last, so that they lose a tie: the other separators are chosen because cells hold commas.
SEPARATORS = "\t;|,"
HEAD_CHARACTERS = 1 << 20
PART_CHARACTERS = 1 << 23
BLOCK_BYTES = 1 << 22  # Read on one thread: with several, Arrow does nearly twice the work.
MAX_ROW_CHARACTERS = 10_000_000
LINE = re.compile(r".+\n?|\n")

csv.field_size_limit(MAX_ROW_CHARACTERS)


class Part(NamedTuple):
    grid: Grid
    rows: int  # blank and rejected ones too
    end: int


def read_delimited(text: str, expect: Collection[str], name: str, in_parts: bool) -> Iterator[Grid]:
    """The table in parts. Unless the caller takes them one at a time, `in_parts`, their cells are limited."""
    if re.match(r"\s*(<[!?a-zA-Z]|[\[{]\s*[\[{\"])", text):
        raise InputError(f"{name} is a web page, XML or JSON, not a table. Save the table as CSV or xlsx.")
    if len(re.findall("[\x00-\x08\x0e-\x19]", opening := text[:4096])) > len(opening) / 50:
        raise InputError(f"{name} is no text, workbook or Parquet file. Save the table as CSV in UTF-8, or xlsx.")
    text = text.replace("\0", "")  # the padding of some database exports
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = _without_fence(text)
    if text.endswith("\n\n"):
        text = text.rstrip("\n") + "\n"
    lines = io.StringIO(text[:HEAD_CHARACTERS])
    heads = {separator: list(islice(_reader(lines, separator), HEAD_ROWS)) for separator in SEPARATORS}
    fits = {separator: _fit(head, expect) for separator, head in heads.items()}
    separator = max(fits, key=fits.__getitem__)
    if fits[separator][1] == 0:
        separator = ","
    above = find_header(heads[separator], expect, name)
    header = next(islice(_reader(lines, separator), above, None))
    start, first_row = lines.tell(), above + 2
    if not in_parts:
        check_cells(text.count("\n", start), len(header), name)
    while start < len(text):
        end = text.find("\n", start + PART_CHARACTERS) + 1 or len(text)
        grid, count, start = _read_regular(text, start, end, separator, header, first_row) or _read_records(
            text, start, end, separator, header, first_row, name
        )
        yield grid
        first_row += count


def _without_fence(text: str) -> str:
    """Blank Excel's `sep=;` line and a Markdown code fence, which are no part of the table."""
    if text.startswith("```"):
        return re.sub(r"(?m)^```.*$", "", text)
    return text[5:] if re.match(r"sep=.\n", text) else text


def _reader(lines: io.StringIO, separator: str) -> Iterator[list[str]]:
    lines.seek(0)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _fit(head: list[list[str]], expect: Collection[str]) -> tuple[int, float]:
    """Expected names found, then the share of rows that split into the usual number of cells, if that is several."""
    widths = Counter(len(row) for row in head if row)
    if not widths:
        return 0, 0
    width, count = max(widths.items(), key=lambda item: (item[1], item[0]))
    return max(matches(head, expect)), count / widths.total() if width > 1 else 0


def _read_regular(text: str, start: int, end: int, separator: str, header: list[str], first_row: int) -> Part | None:
    """Read at Arrow's speed a part of whole records and no blank lines; None for any other."""
    if end - start > MAX_ROW_CHARACTERS:
        return None
    text = text[start:end]
    if '"' in text and f'{separator} "' in text:
        return None
    data = text.encode()
    names = [str(index) for index in range(len(header))]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=BLOCK_BYTES),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.large_string()),
                check_utf8=False,
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
    except pa.ArrowInvalid:
        return None
    lines = text.count("\n") + (not text.endswith("\n"))
    last_line = text[text.rfind("\n", 0, -1) + 1 :]
    may_be_open = '"' in last_line and not _is_strict(last_line.removesuffix("\n").encode() + b"\n", separator)
    if (len(table) != lines or may_be_open) and not _is_strict(data, separator):
        return None
    return Part(Grid(header, table.columns, np.arange(first_row, first_row + len(table))), len(table), end)


def _is_strict(data: bytes, separator: str) -> bool:
    """Whether every quote is in its place. Arrow is lenient, and would let a stray one swallow the next lines."""
    cell = f'(?:"(?:[^"]|"")*"|[^"\\n{separator}]*)'
    records = f"^(?:{cell}(?:[{separator}]{cell})+\\n)*$"
    return pc.match_substring_regex(pa.scalar(data), records).as_py()


def _read_records(
    text: str, start: int, end: int, separator: str, header: list[str], first_row: int, name: str
) -> Part:
    """Read record by record, up to the first that reaches `end` or fills a part."""
    width = len(header)
    named = max(index for index, cell in enumerate(header, 1) if cell.strip())
    records, rows, rejects = [], [], []
    for row, (cells, delivered) in enumerate(_records(text, start, separator, first_row, name), first_row):
        if cells is None:
            rejects.append(Reject(row, "a quote is opened and never closed", delivered.rstrip("\n")))
        elif len(cells) >= named and not "".join(cells[width:]).strip():
            records.append(cells if len(cells) == width else (cells + [""] * width)[:width])
            rows.append(row)
        elif "".join(cells).strip():
            if len(cells) < named and not delivered.endswith("\n"):
                raise InputError(
                    f"{name} is cut off: its last row, {row}, has {len(cells)} of {named} cells. Export it again."
                )
            rejects.append(Reject(row, f"{len(cells)} cells, but the header has {named}", delivered.rstrip("\n")))
        start += len(delivered)
        if start >= end or len(records) * width >= PART_CELLS:
            break
    grid = Grid(header, to_columns(records, width), np.array(rows, "int64"), rejects)
    return Part(grid, row - first_row + 1, start)


def _records(text: str, start: int, separator: str, row: int, name: str) -> Iterator[tuple[list[str] | None, str]]:
    """Each record's cells and text. A stray quote costs its own line (no cells), not those it would swallow."""
    end = start

    def lines() -> Iterator[str]:
        nonlocal end
        for line in LINE.finditer(text, start):
            end = line.end()
            if end - start > MAX_ROW_CHARACTERS:
                raise InputError(
                    f"{name}, row {row}, is over the limit of {MAX_ROW_CHARACTERS:,} characters. "
                    "Shorten it, or close its quote."
                )
            yield line[0]

    while start < len(text):
        try:
            for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True):
                yield cells, text[start:end]
                start, row = end, row + 1
        except csv.Error as error:
            if "end of data" in str(error):
                raise InputError(
                    f"{name} is cut off, or a quote is never closed: row {row} has no end. "
                    "Export it again, or close the quote."
                ) from error
            delivered = text[start:end]
            first_line, line_end, others = delivered.partition("\n")
            if others and delivered.count('"') % 2:
                delivered = first_line + line_end
                yield None, delivered
            else:
                yield next(csv.reader([delivered], delimiter=separator, skipinitialspace=True)), delivered
            start, row = start + len(delivered), row + 1
