"""Which of a report's paragraphs tell of its own accident, going by their headings and openings."""

import math
import re
from collections.abc import Iterator
from itertools import accumulate

from nlp.grammar.lines import BULLET
from nlp.grammar.other_accidents import THIS_ACCIDENT
from orchestration.readers.report_headings import KEPT, Kind, Paragraph, paragraph
from orchestration.readers.report_particulars import ACCIDENT_WORD

YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_DATED_SENTENCE = re.compile(r"(?:^[\d. ]*|(?<=\. ))(?:In|On) [\w ,]{0,22}?\b((?:19|20)\d\d)\b((?:(?!\. ).)*)")
_QUOTED_RULE = re.compile(
    r"(\b(?:rules?|regulations?|code|convention|guidance|guidelines|guide|notice|circular|manual|colregs?|solas|stcw|mgn)\b"
    r"(?:(?!\. )[^\n“\"‘]){0,200}(?::|states?|stated|reads|advise[sd]|warn(?:s|ed)|requires?)(?: that)?[,:]?)"
    r"\s{1,2}(?:[“\"][^“”\"]{20,2000}?|‘[^‘“”\"]{20,2000}?)(?:[.…][”\"’]|[”\"’]\.|[”\"]$)",
    re.I | re.M,
)
_SHORTEST_REPORT = 3_000


def running_text(own: list[Paragraph]) -> str:
    """The paragraphs with a blank line between them, and without quoted rules."""
    return _QUOTED_RULE.sub(r"\1.", "\n\n".join(each.text for each in own)).strip()


def own_paragraphs(paragraphs: list[Paragraph], year: int | None) -> Iterator[Paragraph]:
    """Without advice and other accidents. One told with an earlier year than `year` is another."""
    skipping: Paragraph | None = None
    kept = 0  # characters since the contents
    has_told = False  # the first accident that a report tells of is its own
    blank = paragraph("")
    for last, this, following in zip([blank, *paragraphs], paragraphs, [*paragraphs[1:], blank], strict=False):
        if this.kind is Kind.CONTENTS:
            kept, skipping = 0, None
            continue
        if skipping and (
            _ends(skipping, last, this, following, year) or (not has_told and _opens_story(skipping, this, year))
        ):
            skipping = None
        if this.kind not in (None, Kind.BACK_MATTER, *KEPT) and (not skipping or not skipping.number):
            skipping = this
        if not skipping and this.kind is not Kind.BACK_MATTER and not _is_topic(last, this, following, kept):
            kept += len(this.text)
            own = _before_other_accident(this.text, year, has_told)
            has_told = has_told or (this.is_prose and bool(ACCIDENT_WORD.search(own)))
            yield this._replace(text=own)


def main_part(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Without the table of contents and the appendices.

    These follow the conclusions. Before those, "Annex I" is a topic or an entry in a list.
    """
    paragraphs = list(_without_contents(paragraphs))
    told = accumulate(len(each.text) * each.is_prose for each in paragraphs)
    late = [
        (at, each) for (at, each), length in zip(enumerate(paragraphs), told, strict=True) if length > _SHORTEST_REPORT
    ]
    concluded = next((at for at, each in late if each.kind is Kind.CONCLUSIONS), 0)
    advised = next((at for at, each in late if at > concluded and each.kind is Kind.ADVICE and each.is_title), math.inf)
    ends = (
        at
        for at, each in late
        if at > concluded and each.kind is Kind.BACK_MATTER and (each.opens_appendices or at > advised)
    )
    return paragraphs[: next(ends, None)]


def _without_contents(paragraphs: list[Paragraph]) -> Iterator[Paragraph]:
    """Entries look like headings, so the contents last until the heading that prose follows."""
    held: list[Paragraph] | None = None
    for this in paragraphs:
        if this.kind is Kind.CONTENTS and this.is_title:
            held = []
            yield this
        elif held is None:
            yield this._replace(kind=None) if this.kind is Kind.CONTENTS else this
        elif this.is_prose or (held and held[0].kind in KEPT and this.is_bullet and not held[0].is_bullet):
            if held and (held[0].kind in (*KEPT, Kind.PREAMBLE) or len(held) == 1):
                yield from held
            yield this
            held = None
        elif this.kind:
            held = [this]
        elif held:
            held.append(this)


def _ends(heading: Paragraph, last: Paragraph, this: Paragraph, following: Paragraph, year: int | None) -> bool:
    """Whether the section that is being left out ends before this paragraph."""
    if this.is_within(heading):
        return False
    if this.kind in KEPT:
        return not (heading.number and heading.kind is Kind.DIGRESSION and this.is_labelled)
    if heading.number:
        return this.follows(heading)
    if heading.is_labelled or heading.text.endswith(":"):  # a line of a form takes only its answer along
        return not (last.text.endswith(":") or BULLET.match(this.text))
    if heading.kind is Kind.PREAMBLE:
        return this.is_title and bool(this.number) and (following.is_prose or bool(following.number))
    # Each of the other accidents may have a heading of its own.
    is_dated = any(int(written) != year for written in YEAR.findall(f"{this.text} {following.text[:150]}"))
    return heading.kind is Kind.DIGRESSION and this.is_title and last.text.endswith(".") and not is_dated


def _opens_story(heading: Paragraph, this: Paragraph, year: int | None) -> bool:
    """ "On 3 May 2019 the Tern grounded." needs no heading to end a disclaimer or a list of sources."""
    dated = None if heading.number or heading.kind is Kind.DIGRESSION else _DATED_SENTENCE.match(this.text)
    return bool(dated and int(dated[1]) == year and ACCIDENT_WORD.search(dated[2]))


def _is_topic(last: Paragraph, this: Paragraph, following: Paragraph, kept: int) -> bool:
    """ "Fatigue and stress" over a passage names a topic, whatever the passage finds."""
    if not this.is_title or this.text.endswith(":") or this.kind or not kept:
        return False
    is_over_passage = following.is_prose and len(following.number) != len(this.number)
    is_marked = this.text.startswith("#") or (len(this.number) > 1 and is_over_passage)
    is_likely = kept > _SHORTEST_REPORT and last.text.endswith(".") and not this.text[-1].isdigit()
    return this.is_short and (is_marked or is_likely)


def _before_other_accident(text: str, year: int | None, has_told: bool) -> str:
    """ "In 2011 the Gull grounded. Her mate was asleep." takes the rest of its paragraph along."""
    for dated in _DATED_SENTENCE.finditer(text):
        is_earlier = year and int(dated[1]) < year and ACCIDENT_WORD.search(dated[2])
        if (
            is_earlier
            and not THIS_ACCIDENT.search(dated[2])
            and (has_told or ACCIDENT_WORD.search(text, 0, dated.start()))
        ):
            back = THIS_ACCIDENT.search(text, dated.end())
            return text[: dated.start()] + (text[text.rfind(". ", 0, back.start()) + 2 :] if back else "")
    return text
