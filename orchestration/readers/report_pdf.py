"""The text of a PDF, page by page and in reading order."""

import re
import zlib
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import NamedTuple

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_PAGEOBJ_IMAGE

from orchestration.errors import InputError

_WORDS_OF_A_STAMP = 40  # a scan may carry one, or a page number, as text
_MARGIN = 0.08  # of the page's height
_LONGEST_STREAM = 50_000_000  # bytes, when unpacked; a longer one is a picture, and is checked that far
_PACKED_STREAM = re.compile(rb"/Filter\s*\[?\s*/FlateDecode(?:(?!endobj|/Filter).){0,400}?>>\s*stream\r?\n", re.S)


class Page(NamedTuple):
    text: str
    is_picture: bool  # a scan, or a photograph with a title or a few lines


@dataclass
class _Run:
    """Words that stand close together on one line."""

    left: float
    bottom: float
    right: float
    top: float

    def is_beside(self, other: "_Run") -> bool:
        return self.bottom < other.top and other.bottom < self.top and self.left < other.left


def pdf_pages(path: Path, max_pages: int) -> list[Page]:
    try:
        with pypdfium2.PdfDocument(path) as document:
            if len(document) > max_pages:
                raise InputError(f"{path.name} has over {max_pages:,} pages. Leave out its appendices.")
            if not _is_damaged(path.read_bytes()):
                return [_read_page(page) for page in document]
    except pypdfium2.PdfiumError as error:
        if error.err_code == FPDF_ERR_PASSWORD:
            raise InputError(f"{path.name} is locked by a password. Open it, and save a copy without one.") from None
    raise InputError(f"{path.name} is cut off or damaged. Download it again.")


def _is_damaged(data: bytes) -> bool:
    """PDFium shows what it can of a damaged file and says nothing, so the lost pages would pass for blank ones."""
    if b"endobj" in data[data.rfind(b"%%EOF") + 1 :]:
        return True
    streams = [] if b"/Encrypt" in data else [found.end() for found in _PACKED_STREAM.finditer(data)]
    try:
        for start, end in pairwise([*streams, len(data)]):  # each ends in a checksum
            if not data[start : start + 12].lstrip().startswith(b"endstream"):
                zlib.decompressobj().decompress(data[start:end], _LONGEST_STREAM)
    except zlib.error:
        return True
    return False


def _read_page(page: pypdfium2.PdfPage) -> Page:
    characters = page.get_textpage()
    text = characters.get_text_range()
    is_picture = len(text.split()) < _WORDS_OF_A_STAMP and _is_picture(page)
    runs = _runs(characters)
    if gutter := _gutter(runs, page.get_width()):
        ordered = _by_column(runs, gutter, page.get_height())
        text = "\n".join(characters.get_text_bounded(r.left, r.bottom, r.right, r.top).strip() for r in ordered)
    # PDFium marks a hyphen at the end of a line, in one of two ways, and drops the line break.
    return Page(text.replace("\x02\n", "-\n").replace("\ufffe", "-\n"), is_picture)


def _is_picture(page: pypdfium2.PdfPage) -> bool:
    boxes = (image.get_bounds() for image in page.get_objects([FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(covered > page.get_width() * page.get_height() / 2)


def _runs(characters: pypdfium2.PdfTextPage) -> list[_Run]:
    runs: list[_Run] = []
    for index in range(characters.count_rects()):
        new = _Run(*characters.get_rect(index))
        if runs and (last := runs[-1]).is_beside(new) and new.left - last.right < last.top - last.bottom:
            runs[-1] = _Run(last.left, min(last.bottom, new.bottom), new.right, max(last.top, new.top))
        else:
            runs.append(new)
    return runs


def _gutter(runs: list[_Run], width: float) -> float | None:
    """Where the second column starts, if two were drawn row by row. Most programs draw one after the other.

    Both sides must be wide, and about equally so, or the labels and values of a table would be parted.
    """
    starts = [
        right.left
        for left, right in pairwise(runs)
        if left.is_beside(right) and all(width * 0.3 < run.right - run.left < width * 0.48 for run in (left, right))
    ]
    return median(starts) - 3 if starts else None


def _by_column(runs: list[_Run], gutter: float, height: float) -> list[_Run]:
    """The second column waits for the end of the first: a line across both, or the page's margin."""
    ordered: list[_Run] = []
    waiting: list[_Run] = []
    for run in runs:
        if run.left < gutter < run.right or not _MARGIN < run.top / height < 1 - _MARGIN:
            ordered += [*waiting, run]
            waiting = []
        else:
            (ordered if run.left < gutter else waiting).append(run)
    return ordered + waiting
