"""Text with separators, cut between records and made safe for Arrow, which would let a stray quote swallow rows."""

import re
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

PART_CHARACTERS = 1 << 23
STRAY = "\0"  # stands for the quotes of a line on which one is never closed
QUOTED_CELL = re.compile(r'"(?:[^"]++|"")*+"')


class OpenQuote(Exception):
    def __init__(self, line: int) -> None:
        self.line = line


def parts(text: str, separator: str, width: int, is_whole: bool = True) -> Iterator[str]:
    """Whole records, some megabytes at a time.

    A blank line, and one with a stray quote, get `width` more cells, so that Arrow counts them and sets them aside.
    """
    start = 0
    while start < len(text):
        end = _line_end(text, start + PART_CHARACTERS) + 1
        if _is_regular(part := text[start:end], separator):
            yield part
        else:
            part, end = _mended(text, start, end, separator, separator * width, is_whole)
            yield part
        start = end


def _line_end(text: str, position: int) -> int:
    return end if (end := text.find("\n", position)) >= 0 else len(text)


def _is_regular(part: str, separator: str) -> bool:
    if part.startswith("\n") or "\n\n" in part:
        return False
    cell = f'(?:"(?:[^"]|"")*"|[^"\\n{separator}]*)'
    return '"' not in part or pc.match_substring_regex(pa.scalar(part), f"^{cell}(?:[\\n{separator}]{cell})*$").as_py()


def _mended(text: str, start: int, end: int, separator: str, padding: str, is_whole: bool) -> tuple[str, int]:
    """The text up to `end`, or on to the end of a record that is open there; and where it ends."""
    edge = f"\\n{separator}"
    sound = re.compile(
        rf'(?:[^"\n]++|(?<=[^\n])\n|(?<=[^{edge} ])"|(?<![^{edge}]){QUOTED_CELL.pattern}(?![^{edge}]))*+'
    )
    pieces = []
    while (found := sound.match(text, start, end)) and (at := found.end()) < min(end, len(text)):
        before = text[start:at].rstrip(" ")  # Arrow does not see a quote after a space
        previous = start + len(before) - 1
        if text[at] == "\n":
            piece, start = f"{found[0]}{padding}\n", at + 1
        elif previous >= 0 and text[previous] not in f"\n{separator}":  # inches, or a quotation in an unquoted cell
            piece, start = f'{found[0]}"', at + 1
        elif (cell := QUOTED_CELL.match(text, at)) and not _swallows_rows(text, cell, separator):
            piece, start = before + cell[0], cell.end()
            end = max(end, _line_end(text, start) + 1)
        elif cell or not is_whole:
            start = _line_end(text, at)
            piece = before + text[at:start].replace('"', STRAY) + padding
        else:
            raise OpenQuote(text.count("\n", 0, at) + 1)
        pieces.append(piece)
    return "".join([*pieces, text[start:end]]), end


def _swallows_rows(text: str, cell: re.Match[str], separator: str) -> bool:
    """Whether the quote that seems to close a cell of several lines opens another cell."""
    is_closed = text[cell.end() : cell.end() + 1] in ("", "\n", separator)
    return "\n" in cell[0] and not is_closed and text.count('"', cell.start(), _line_end(text, cell.end())) % 2 == 1
