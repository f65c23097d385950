"""Finds the board's own conclusions in a report."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from nlp.grammar.lines import BULLET
from nlp.pipeline.findings import Statement, Verdict
from orchestration.readers.report_headings import Kind, Paragraph, paragraph

_FRONT_MATTER = 6_000  # characters of prose, within which a list of findings belongs to the summary
_STRAY_PARAGRAPHS = 5
_LONGEST_STATEMENT = 1_500

# What the boards write about their findings in every report.
_STANDING = re.compile(
    r"^(?:these|the following) (?:\w+ ){0,2}(?:findings?|conclusions|safety issues|items|are)\b(?!.*\bnot\b.*:$)"
    r"|^(?:the )?findings (?:and \w+ \w+ )?are|^from the evidence"
    r"|apportion|order of (?:priority|importance|development)|\bin bold\b|report findings focus"
    r"|^(?:an? )?safety (?:issue|factor)s? (?:is|are|include)|^in addition,? .other findings|^note\b",
    re.I,
)
_SIGNING_OFF = re.compile(
    r"This report concludes|NTSB investigators worked|BY THE NATIONAL|The NTSB (?:has authority|does not assign)"
    r"|The National Transportation Safety Board \(NTSB\) is|For more details about|Approved (?:for publication|on)"
    r"|Marine Accident Investigation Branch$|Safety recommendations shall|(?:Adopted|Issued):|\|"
)
_PROBABLE_CAUSE = re.compile(r"determine[sd]? (?:that )?the probable causes? of", re.I)
_HEADLESS = re.compile(  # the ATSB's opening, where extraction has moved or lost the heading
    r"These conclusions (?:identify|should not)|From the evidence available, the following findings"
)
_OPENS_LIST = re.compile(r"\bthe following\b(?! (?:day|morning|night|week|month|year|sea|wind))[^.]*\.$|:$", re.I)
_NOT_CONTRIBUTING = re.compile(r"\b(?:not|none)\b.*\b(?:contribut|factors?\b|caus|relat|relevant)", re.I)
_CONTRIBUTING = re.compile(r"contribut|\bcause[sd]?\b|result of", re.I)
_ALSO_A_CAUSE = re.compile(rf"{_CONTRIBUTING.pattern}|severity|exacerbat", re.I)
_SECTION_MARKS = re.compile(r" ?\[(?:[\d.,;& -]|and)+\]| ?[\[(](?:\w+ )?safety issue[\])]|(?<=\.) \([\d., ]+\)$", re.I)


@dataclass
class _Section:
    heading: Paragraph
    is_late: bool
    paragraphs: list[Paragraph] = field(default_factory=list)
    is_last: bool = True  # nothing but advice and back matter follows it

    @property
    def has_statements(self) -> bool:
        return any(not each.is_title or each.is_bullet for each in self.paragraphs)


def conclusions(paragraphs: list[Paragraph]) -> list[Statement]:
    """The section that closes the report. An annex may have another after it.

    Failing that, the findings that are scattered through it; failing those, what its summary says was found.
    """
    found = [(section, list(_statements(section))) for section in _sections(paragraphs)]
    closing = next(
        (statements for section, statements in found if statements and section.is_late & section.is_last), []
    )
    scattered = [statement for _, statements in found for statement in statements]
    return list(dict.fromkeys(closing or scattered or _found_in_summary(paragraphs)))


def _sections(paragraphs: list[Paragraph]) -> Iterator[_Section]:
    section: _Section | None = None
    prose = 0
    for at, (this, following) in enumerate(pairwise([*paragraphs, paragraph("")])):
        if section and _ends(section, this, following):
            # Extraction may put a page's heading after its text.
            headings = (each for each in paragraphs[at : at + _STRAY_PARAGRAPHS] if each.kind)
            section.is_last = _is_closing(this) or _is_closing(next(headings, this))
            yield section
            section = None
        if not section and this.kind is Kind.CONCLUSIONS:
            section = _Section(this, is_late=prose > _FRONT_MATTER)
        elif not section and _HEADLESS.match(this.text):
            section = _Section(paragraph("Conclusions"), is_late=prose > _FRONT_MATTER)
        if section:
            section.paragraphs.append(this)
        prose += len(this.text) * this.is_prose
    if section:
        yield section


def _ends(section: _Section, this: Paragraph, following: Paragraph) -> bool:
    heading = section.heading
    if this.kind is Kind.CONCLUSIONS:
        # A box of findings may close the analysis, just before the section that gathers them all.
        is_anew = len(heading.number) > 1 or (this.name.startswith("finding") and heading.name.startswith("finding"))
        return is_anew and not this.verdict and section.has_statements and len(this.number) < 2
    if _SIGNING_OFF.match(this.text.lstrip("# ")) or _is_past_probable_cause(section, this):
        return True
    if this.is_within(heading):
        return this.kind is Kind.ADVICE
    if this.kind:
        # With nothing above it, it is a subheading ("Context") or the last line of the heading.
        is_heading = this.is_title or this.kind in (Kind.ADVICE, Kind.BACK_MATTER)
        return is_heading and (section.has_statements or bool(this.number) or this.kind is not Kind.STORY)
    if heading.number and this.number:
        return this.follows(heading)
    if len(this.number) > 1 and not heading.number:  # the analysis goes on, unless the findings are numbered so
        first = next((each for each in section.paragraphs if not (each.is_title or _STANDING.search(each.text))), this)
        return this.is_title or first.number[:1] != this.number[:1]
    is_topic = _is_topic(this) and section.paragraphs[-1].text.endswith(".")
    return is_topic and not BULLET.match(following.text) and len(heading.number) != 1 and any(_statements(section))


def _is_past_probable_cause(section: _Section, this: Paragraph) -> bool:
    """The NTSB's last word is its probable cause, and what contributed. Lessons or the story may follow untitled."""
    last = section.paragraphs[-1].text
    is_stated = last.endswith(".") and any(_PROBABLE_CAUSE.search(each.text) for each in section.paragraphs)
    return is_stated and this.is_prose and not _ALSO_A_CAUSE.search(this.text[:60]) and not BULLET.match(this.text)


def _is_topic(this: Paragraph) -> bool:
    return this.is_title and this.is_short and not this.text.endswith(":") and not BULLET.match(this.text)


def _is_closing(this: Paragraph) -> bool:
    is_particulars = this.name.startswith("safetyissues") or re.search("particulars|details", this.name)
    is_heading = this.kind is Kind.ADVICE or (this.is_title and this.kind is Kind.STORY and is_particulars)
    return bool(is_heading or this.kind is Kind.BACK_MATTER or _SIGNING_OFF.match(this.text))


def _statements(section: _Section) -> Iterator[Statement]:
    """Where the board names its causes under a heading of their own, its plain findings are no causes."""
    has_causes = any(each.kind is Kind.CONCLUSIONS and each.verdict == "contributed" for each in section.paragraphs)
    under_heading: Verdict | None = None
    verdict: Verdict | None = None
    is_context = False
    for this in _items(_without_footnotes(section.paragraphs)):
        text = _SECTION_MARKS.sub("", this.text)
        if this.kind is Kind.CONCLUSIONS:
            verdict = under_heading = this.verdict or ("other" if has_causes else None)
            text = text.partition(":")[2].strip()
        is_context = this.name == "context" or (is_context and this.kind is not Kind.CONCLUSIONS)
        if is_context:  # the ATSB tells the story again
            continue
        if bullet := BULLET.match(text):
            text = text[bullet.end() :]
        elif _OPENS_LIST.search(text) and not _PROBABLE_CAUSE.search(text):
            verdict = under_heading or _verdict_of_list(text)
            continue
        elif _STANDING.search(text) and not _PROBABLE_CAUSE.search(text):
            continue
        is_subheading = this.is_title and this.is_short and (not bullet or len(this.number) > 1)
        if text.endswith(":"):
            verdict = under_heading or _verdict_of_list(text)
        elif re.search("[A-Za-z]{3}", text) and not is_subheading:
            yield Statement(text, verdict)


def _without_footnotes(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Among items with bullets or dotted numbers, a sentence after a bare number is a footnote."""
    if not any(BULLET.match(each.text) for each in paragraphs if each.is_prose):
        return paragraphs
    return [each for each in paragraphs if not (each.is_prose and re.match(r"\d{1,2} ?[A-Z]", each.text))]


def _verdict_of_list(opening: str) -> Verdict | None:
    opening = re.sub(r"\bnot (?:be read|listed|presented|in (?:any )?order)", "", opening)
    if _NOT_CONTRIBUTING.search(opening):
        return "did_not_contribute"
    return "contributed" if _CONTRIBUTING.search(opening) else None


def _items(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Puts each statement together again, with its further sentences and the list that it opens."""
    items: list[Paragraph] = []
    for this in paragraphs:
        last = items[-1] if items else this
        is_open = items and last.kind is not Kind.CONCLUSIONS and len(last.text) < _LONGEST_STATEMENT
        if is_open and this.kind is not Kind.CONCLUSIONS and (joint := _joint(last.text, this)):
            items[-1] = last._replace(text=last.text + joint + this.text, is_title=False)
        else:
            items.append(this)
    return items


def _joint(statement: str, this: Paragraph) -> str:
    """What stands between a statement and a paragraph that belongs to it; nothing if it does not."""
    outer, inner = BULLET.match(statement), BULLET.match(this.text)
    if not inner:
        is_new = _OPENS_LIST.search(this.text) or _is_topic(this) or _STANDING.search(this.text)
        return " " if this.text[0].islower() or (outer and not is_new) else ""
    is_fragment = this.text[inner.end() :][:1].islower()
    is_nested = outer and outer[0][0].isdigit() and not inner[0][0].isdigit()
    return "\n" if is_nested or (is_fragment and re.search(":(?:\n|$)", statement)) else ""


def _found_in_summary(paragraphs: list[Paragraph]) -> Iterator[Statement]:
    is_under_heading = False
    for this in paragraphs:
        if is_under_heading and _OPENS_LIST.search(this.text):
            continue
        if this.is_title or this.kind:
            is_under_heading = bool(this.kind) and this.name.endswith(("found", "whyithappened", "safetyissues"))
        elif _PROBABLE_CAUSE.search(this.text):
            yield Statement(this.words, "contributed")
        elif is_under_heading:
            yield Statement(this.words, None)
