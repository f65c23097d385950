"""Investigation reports, as PDF or text: one record a file."""

import re
from datetime import date
from pathlib import Path

import pandas as pd

from nlp.grammar.language import is_english
from nlp.pipeline.findings import MAX_CHARACTERS, NOT_ENGLISH
from orchestration.errors import InputError, UnknownLayout
from orchestration.readers.reading import Reading, ReadOptions
from orchestration.readers.report_body import body
from orchestration.readers.tables import SUFFIXES as TABLE_SUFFIXES
from orchestration.readers.tables import read_text
from orchestration.readers.values import parse_dates

SUFFIXES = (".pdf", ".txt", ".md")
MAX_BYTES = 200_000_000
MAX_PAGES = 1_000
SCANNED = "scanned, with no text layer"

_WORDS_OF_A_TEXT_PAGE = 15  # a scan may carry a stamp or a page number as text
_OTHER_DOCUMENTS = (".doc", ".docx", ".odt", ".rtf", ".htm", ".html", *set(TABLE_SUFFIXES) - {*SUFFIXES, ".gz", ".zip"})
_OPENING = 2_500
_PARTICULARS = re.compile(
    r"^[ \t]*(?:(?:ship|vessel)(?:'s)? )?(?:name\b|imo\b|date (?:and time|of (?:the )?(?:acc|inc|occ|cas))).*\s*.*",
    re.I | re.M,
)
_IMO = re.compile(r"\bIMO\b\D{0,20}(\d{7})\b", re.I)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DATE = re.compile(
    rf"\b(?:\d\d?[ -]{_MONTH},?[ -]\d{{4}}|{_MONTH} \d\d?,? \d{{4}}|\d{{4}}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d{{4}})\b",
    re.I,
)


def read(path: Path, options: ReadOptions) -> Reading:
    text, unread = report_text(path)
    particulars = " ".join(" ".join([text.lstrip()[:_OPENING], *_PARTICULARS.findall(text)[:20]]).split())
    record = {
        "row": 1,
        "text": None if unread else body(text),
        "unread": unread,
        "particulars": particulars,
        "imo_numbers": sorted(set(map(int, _IMO.findall(particulars)))),
        "dates": _dates(particulars, options),
    }
    layout = f"report ({unread}: it gives no findings)" if unread else "report"
    return Reading(layout, "reports", 1, {"reports": pd.DataFrame([record])})


def report_text(path: Path) -> tuple[str, str | None]:
    """The whole text with a form feed between pages, and the reason if it cannot be mined."""
    if not path.is_file():
        raise InputError(f"There is no file {path}. Check the path.")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path.name} is over the limit of {MAX_BYTES // 10**6} MB. Leave out its appendices.")
    with path.open("rb") as file:
        is_pdf = b"%PDF-" in file.read(1024)
    if is_pdf:
        pages = _pdf_pages(path)
        text = "\f".join(pages)
        with_text = sum(len(page.split()) >= _WORDS_OF_A_TEXT_PAGE for page in pages)
        if not text.strip() or (len(pages) > 2 and with_text < len(pages) / 4):
            return text, SCANNED
    elif path.suffix.lower() == ".pdf":
        raise InputError(f"{path.name} is not a PDF, despite its name. Download it again, or save its text as .txt.")
    elif path.suffix.lower() in _OTHER_DOCUMENTS:
        raise UnknownLayout(f"{path.name} cannot be read as a report. Save it as PDF or plain text.")
    else:
        text = read_text(path)
    if not text.strip():
        raise InputError(f"{path.name} is empty. Save the report's text in it.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{path.name} has over {MAX_CHARACTERS:,} characters. Split it, or leave out its appendices.")
    return text, None if is_english(re.findall(r"\w+", text.lower())) else NOT_ENGLISH


def _pdf_pages(path: Path) -> list[str]:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(path) as document:
            if len(document) > MAX_PAGES:
                raise InputError(f"{path.name} has over {MAX_PAGES:,} pages. Leave out its appendices.")
            # PDFium marks a hyphen at the end of a line with U+FFFE and joins the lines.
            return [page.get_textpage().get_text_range().replace("\ufffe", "-\n") for page in document]
    except pypdfium2.PdfiumError as error:
        raise InputError(
            f"{path.name} is cut off, damaged or locked ({error}) Get a whole copy with no password."
        ) from None


def _dates(particulars: str, options: ReadOptions) -> list[date]:
    """In order of appearance. 03/04/2019 counts as both its readings, the later first, unless an order is given."""
    written = pd.Series(_DATE.findall(re.sub(r"(?<=\d)(?:st|nd|rd|th)(?: of)?\b", "", particulars)), dtype="str")
    orders = [options.date_order] if options.date_order else ["dmy", "mdy"]
    readings = zip(*(parse_dates(written, order) for order in orders), strict=True)
    days = [day.date() for found in readings for day in sorted(filter(pd.notna, found), reverse=True)]
    return list(dict.fromkeys(days))
