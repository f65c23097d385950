"""Text with separators: which separator, and the records."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice

import pyarrow as pa
import pyarrow.csv

from orchestration.errors import InputError
from orchestration.readers.reading import Reject
from orchestration.readers.tables.grid import HEAD_ROWS, Grid, find_header, matches, to_columns
from orchestration.readers.tables.unpack import MAX_BYTES

# Commas come last, so that they lose a tie: the other separators are chosen because cells hold commas.
SEPARATORS = "\t;|,"
HEAD_CHARACTERS = 1 << 20
PART_CHARACTERS = 1 << 23

csv.field_size_limit(MAX_BYTES)


def read_delimited(text: str, expect: Collection[str], name: str, in_parts: bool) -> Iterator[Grid]:
    if re.match(r"\s*(<[!?a-zA-Z]|[\[{]\s*[\[{\"]|%PDF)", text):
        raise InputError(f"{name} is a web page, XML, JSON or PDF, not a table. Save the table as CSV or xlsx.")
    if len(re.findall("[\x01-\x08\x0e-\x19]", opening := text[:4096])) > len(opening) / 50:
        raise InputError(f"{name} is no text, workbook or Parquet file. Save the table as CSV or xlsx.")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = _without_fence(text)
    if text.endswith("\n\n"):
        text = text.rstrip("\n") + "\n"
    heads = {separator: list(islice(_reader(text, separator)[1], HEAD_ROWS)) for separator in SEPARATORS}
    separator = max(SEPARATORS, key=lambda candidate: _fit(heads[candidate], expect))
    if _fit(heads[separator], expect)[1] == 0:
        separator = ","
    above = find_header(heads[separator], expect, name)
    lines, top = _reader(text, separator)
    header = next(islice(top, above, None))
    start, first_row = lines.tell(), above + 2
    while start < len(text):
        end = _end_of_part(text, start) if in_parts else len(text)
        body = text[start:end]
        grid, count = _read_regular(body, separator, header, first_row) or _read_records(
            body, separator, header, first_row, name
        )
        yield grid
        start, first_row = end, first_row + count


def _end_of_part(text: str, start: int) -> int:
    """The first line end after a part's length that is outside quotes."""
    end, quotes = start, 0
    while end < len(text) and (end == start or quotes % 2):
        following = text.find("\n", max(end, start + PART_CHARACTERS)) + 1 or len(text)
        quotes += text.count('"', end, following)
        end = following
    return end


def _without_fence(text: str) -> str:
    """Blank Excel's `sep=;` line and a Markdown code fence, which are no part of the table."""
    if text.startswith("```"):
        return re.sub(r"(?m)^```.*$", "", text)
    return text[5:] if re.match(r"sep=.\n", text) else text


def _reader(text: str, separator: str) -> tuple[io.StringIO, Iterator[list[str]]]:
    lines = io.StringIO(text[:HEAD_CHARACTERS])
    return lines, csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _fit(head: list[list[str]], expect: Collection[str]) -> tuple[int, float]:
    """Expected names found, then the share of rows that split into the usual number of cells, if that is several."""
    widths = Counter(len(row) for row in head if row)
    if not widths:
        return 0, 0
    width, count = max(widths.items(), key=lambda item: (item[1], item[0]))
    return max(matches(row, expect) for row in head), count / widths.total() if width > 1 else 0


def _read_regular(text: str, separator: str, header: list[str], first_row: int) -> tuple[Grid, int] | None:
    """Read at Arrow's speed a text with one whole record on every line, and count them; None for any other."""
    last_line = text[text.rfind("\n", 0, -1) + 1 :]
    if '"' in text and (f'{separator} "' in text or last_line.count('"') % 2):
        return None
    names = [str(index) for index in range(len(header))]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(text.encode()),
            pyarrow.csv.ReadOptions(column_names=names),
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
    if table.num_rows != lines:
        return None
    return Grid(header, table.columns, range(first_row, first_row + lines)), lines


def _read_records(text: str, separator: str, header: list[str], first_row: int, name: str) -> tuple[Grid, int]:
    width = len(header)
    named = max(index for index, cell in enumerate(header, 1) if cell.strip())
    records, rows, rejects = [], [], []
    for row, (cells, delivered) in enumerate(_records(text, separator, first_row, name), first_row):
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
    return Grid(header, to_columns(records, width), rows, rejects), row - first_row + 1


def _records(text: str, separator: str, first_row: int, name: str) -> Iterator[tuple[list[str] | None, str]]:
    """Each record's cells and text. A stray quote costs its own line (no cells), not those it would swallow."""
    lines = io.StringIO(text).readlines()
    start, row = 0, first_row
    while start < len(lines):
        first = start
        rest = map(lines.__getitem__, range(first, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield cells, "".join(lines[start : first + reader.line_num])
                start, row = first + reader.line_num, row + 1
        except csv.Error as error:
            if "end of data" in str(error):
                raise InputError(
                    f"{name} is cut off, or a quote is never closed: row {row} has no end. "
                    "Export it again, or close the quote."
                ) from error
            end = first + reader.line_num
            delivered = "".join(lines[start:end])
            if end > start + 1 and delivered.count('"') % 2:
                yield None, lines[start]
                start += 1
            else:
                yield next(csv.reader([delivered], delimiter=separator, skipinitialspace=True)), delivered
                start = end
            row += 1
