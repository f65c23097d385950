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

csv.field_size_limit(MAX_BYTES)


def read_delimited(text: str, expect: Collection[str], name: str) -> Grid:
    if re.match(r"\s*(<[!?a-zA-Z]|[\[{]\s*[\[{\"]|%PDF)", text):
        raise InputError(f"{name} is a web page, XML, JSON or PDF, not a table. Save the table as CSV or xlsx.")
    if len(re.findall("[\x01-\x08\x0e-\x19]", start := text[:4096])) > len(start) / 50:
        raise InputError(f"{name} is no text, workbook or Parquet file. Save the table as CSV or xlsx.")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = _without_fence(text)
    if text.endswith("\n\n"):
        text = text.rstrip("\n") + "\n"
    heads = {separator: _head(text, separator) for separator in SEPARATORS}
    separator = max(SEPARATORS, key=lambda candidate: _fit(heads[candidate], expect))
    if _fit(heads[separator], expect)[1] == 0:
        separator = ","
    head = heads[separator]
    above = find_header(head, expect, name)
    header = head[above]
    return _read_regular(text, separator, header, above) or _read_records(text, separator, header, above, name)


def _without_fence(text: str) -> str:
    """Blank Excel's `sep=;` line and a Markdown code fence, which are no part of the table."""
    if text.startswith("```"):
        return re.sub(r"(?m)^```.*$", "", text)
    return text[5:] if re.match(r"sep=.\n", text) else text


def _head(text: str, separator: str) -> list[list[str]]:
    lines = io.StringIO(text[:HEAD_CHARACTERS])
    return list(islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), HEAD_ROWS))


def _fit(head: list[list[str]], expect: Collection[str]) -> tuple[int, float]:
    """Expected names found, then the share of rows that split into the usual number of cells, if that is several."""
    widths = Counter(len(row) for row in head if row)
    if not widths:
        return 0, 0
    width, count = max(widths.items(), key=lambda item: (item[1], item[0]))
    return max(matches(row, expect) for row in head), count / widths.total() if width > 1 else 0


def _read_regular(text: str, separator: str, header: list[str], above: int) -> Grid | None:
    """Read at Arrow's speed a file with one whole record on every line; None for any other."""
    last_line = text[text.rfind("\n", 0, -1) + 1 :]
    if '"' in text and (f'{separator} "' in text or last_line.count('"') % 2):
        return None
    top = "".join(islice(io.StringIO(text[:HEAD_CHARACTERS]), above + 1))
    if any(line.count('"') % 2 for line in top.split("\n")):
        return None
    names = [str(index) for index in range(len(header))]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(text.encode()),
            pyarrow.csv.ReadOptions(column_names=names, skip_rows=above + 1),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    lines = text.count("\n") + (not text.endswith("\n"))
    if table.num_rows != lines - above - 1:
        return None
    return Grid(header, table.columns, range(above + 2, lines + 1))


def _read_records(text: str, separator: str, header: list[str], above: int, name: str) -> Grid:
    width = len(header)
    named = max(index for index, cell in enumerate(header, 1) if cell.strip())
    records, rows, rejects = [], [], []
    for row, (cells, delivered) in islice(enumerate(_records(text, separator, name), 1), above + 1, None):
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
    return Grid(header, to_columns(records, width), rows, rejects)


def _records(text: str, separator: str, name: str) -> Iterator[tuple[list[str] | None, str]]:
    """Each record's cells and text. A stray quote costs its own line (no cells), not those it would swallow."""
    lines = io.StringIO(text).readlines()
    start = 0
    while start < len(lines):
        first = start
        rest = map(lines.__getitem__, range(first, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield cells, "".join(lines[start : first + reader.line_num])
                start = first + reader.line_num
        except csv.Error as error:
            if "end of data" in str(error):
                raise InputError(
                    f"{name} is cut off, or a quote is never closed: the record from line {start + 1} has no end. "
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
