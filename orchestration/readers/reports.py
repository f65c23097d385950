"""Investigation reports, as PDF or text: one record a file."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from nlp.grammar.characters import normalise
from nlp.grammar.language import is_english_text
from nlp.pipeline.findings import MAX_CHARACTERS, NOT_ENGLISH, Statement
from orchestration.errors import InputError, UnknownLayout
from orchestration.readers.reading import Reading, ReadOptions
from orchestration.readers.report_conclusions import conclusions
from orchestration.readers.report_headings import paragraph
from orchestration.readers.report_pages import paragraphs
from orchestration.readers.report_particulars import accident_days, imo_numbers, particulars, possible_names
from orchestration.readers.report_sections import main_part, own_paragraphs, running_text
from orchestration.readers.report_summary import what_happened
from orchestration.readers.tables import SUFFIXES as TABLE_SUFFIXES
from orchestration.readers.tables import read_text

SUFFIXES = (".pdf", ".txt", ".md")
MAX_BYTES = 200_000_000
MAX_PAGES = 1_000
SCANNED = "scanned, with no text layer"
NOTHING_OF_ITS_OWN = "nothing but contents, advice or other accidents"
NO_CONCLUSIONS = "no findings, probable cause or conclusions were found in it"

_WORDS_OF_A_NARRATIVE = 800
_WORDS_OF_A_TEXT_PAGE = 15
_WORDS_OF_A_COVER = 150
_WORDS_OF_A_REPORT = 1_500
_PICTURES = (".png", ".jpg", ".jpeg", ".tif", ".tiff")
_OTHER_DOCUMENTS = (".doc", ".docx", ".odt", ".rtf", ".htm", ".html", *set(TABLE_SUFFIXES) - {*SUFFIXES, ".gz", ".zip"})


class Report(NamedTuple):
    text: str
    own: str  # the passages on its own accident
    summary: str | None
    conclusions: list[Statement] | None  # None for a narrative, which is short, has no sections, and counts whole
    unread: str | None  # the reason, if it cannot be mined


def read(path: Path, options: ReadOptions) -> Reading:
    report = read_report(path, options.encoding)
    heading, named = particulars(report.text, report.own), path.stem.replace("_", " ")
    statements = report.conclusions
    record = {
        "row": 1,
        "text": None if report.unread else report.own,
        "summary": report.summary,
        "conclusions": None if statements is None else [each.text for each in statements],
        "verdicts": None if statements is None else [each.verdict or "" for each in statements],
        "unread": report.unread,
        "particulars": heading,
        "imo_numbers": imo_numbers(f"{heading}\n{named}"),
        "names": possible_names(f"{heading}, {named.title()}"),
        "dates": accident_days(report.text, options.date_order) or accident_days(named, options.date_order),
    }
    lack = f"{NO_CONCLUSIONS}: it gives no factors" if statements == [] else None
    lack = f"{report.unread}: it gives no findings" if report.unread else lack
    return Reading(f"report ({lack})" if lack else "report", "reports", 1, {"reports": pd.DataFrame([record])})


def read_report(path: Path, encoding: str | None = None) -> Report:
    text, unread = report_text(path, encoding)
    report = parse_report(text)
    return report._replace(summary=None, conclusions=None, unread=unread) if unread else report


def parse_report(text: str) -> Report:
    text = normalise(text)
    days = accident_days(text)
    main = main_part([paragraph(each) for each in paragraphs(text)])
    own = list(own_paragraphs(main, min(days).year if days else None))
    if not (passages := running_text(own)):
        return Report(text, "", None, None, NOTHING_OF_ITS_OWN)
    sections = sum(each.is_title and bool(each.kind) for each in main)
    if sections < 2 and len(text.split()) < _WORDS_OF_A_NARRATIVE:
        return Report(text, passages, None, None, None)
    return Report(text, passages, what_happened(own), conclusions(main), None)


def report_text(path: Path, encoding: str | None = None) -> tuple[str, str | None]:
    """The whole text with a form feed between pages, and the reason if it cannot be mined."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name one file in it.")
    if not path.is_file():
        raise InputError(f"There is no file {path}. Check the path.")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path.name} is over the limit of {MAX_BYTES // 10**6} MB. Leave out its appendices.")
    with path.open("rb") as file:
        is_pdf = b"%PDF-" in file.read(1024)
    if is_pdf:
        from orchestration.readers.report_pdf import pdf_pages

        pages = pdf_pages(path, MAX_PAGES)
        typed = [page.text for page in pages if not page.is_picture]
        if _is_scanned(typed, len(pages)):
            return "\f".join(typed), SCANNED  # the date in a stamp is not the accident's
        text = "\f".join(page.text for page in pages)
    elif path.suffix.lower() in _PICTURES:
        raise UnknownLayout(f"{path.name} is a picture. Run OCR on it, and save the result as PDF or plain text.")
    elif path.suffix.lower() == ".pdf" and path.stat().st_size:
        raise InputError(f"{path.name} is not a PDF, despite its name. Download it again, or save its text as .txt.")
    elif path.suffix.lower() in _OTHER_DOCUMENTS:
        raise UnknownLayout(f"{path.name} cannot be read as a report. Save it as PDF or plain text.")
    else:
        text = read_text(path, encoding)
    if not text.strip():
        raise InputError(f"{path.name} is empty. Save the report's text in it.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{path.name} has over {MAX_CHARACTERS:,} characters. Split it, or leave out its appendices.")
    return text, None if is_english_text(text) else NOT_ENGLISH


def _is_scanned(typed: list[str], pages: int) -> bool:
    """A typed cover does not make a scan readable, and scanned annexes do not make a report unreadable."""
    words = [len(page.split()) for page in typed]
    has_few_text_pages = pages > 2 and sum(count >= _WORDS_OF_A_TEXT_PAGE for count in words) < pages / 4
    is_mostly_pictures = len(words) <= pages / 2
    is_short = sum(words) < min(_WORDS_OF_A_COVER * pages, _WORDS_OF_A_REPORT)
    return not any(words) or ((has_few_text_pages or is_mostly_pictures) and is_short)
