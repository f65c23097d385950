"""Which of a report's paragraphs tell of its own accident, going by their headings and openings."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from orchestration.readers.report_particulars import ACCIDENT_WORD


class Kind(Enum):
    KEPT = auto()
    CONTENTS = auto()
    PREAMBLE = auto()
    ADVICE = auto()
    DIGRESSION = auto()
    BACK_MATTER = auto()


# Headings are compared without their spaces, which extraction scatters.
_BOARD = "(?:the)?(?:maib|ntsb|atsb|bsu|taic|tsb|commission|board)"
_RULES = "(?:rules|regulations|legislation|guidance|guidelines|requirements)"
_HEADINGS = {
    Kind.KEPT: r"(?:executive|safety|investigation|data)?summary|synopsis|abstract|introduction|factualinformation"
    r"|(?:the)?(?:facts|occurrence|accident|incident|casualty|investigation)|narrative|background|context|discussion"
    r"|(?:casualty|accident|safety)?analysis|(?:key|main|other)?findings?(?:asto.*)?|conclusions?|(?:probable|root)?causes?"
    rf"|whathappened|whyithappened|what(?:we|{_BOARD})found|contribut(?:ing|ory)(?:safety)?factors|otherfactors.*"
    r"|safetyissues?(?:description)?|sequenceofevents|eventsequence|(?:accident|casualty)events|courseoftheaccident.*"
    r"|history.*|(?:the)?voyage|whythe.*|(?:ship|vessel)particulars|(?:general|occurrence)details",
    Kind.CONTENTS: r"(?:tableof)?contents|(?:(?:list|table)of)?(?:figures|tables|illustrations)",
    Kind.PREAMBLE: r"glossary.*|(?:listof|acronymsand)?abbreviations.*|acronyms|terminologyused.*|importantnotes"
    r"|notesabout.*|conductofthe(?:inquiry|investigation)|(?:report|publishing)information|disclaimer|acknowledge?ments"
    r"|aboutthe.*(?:commission|branch|board|bureau|atsb|ntsb)|purposeofsafetyinvestigations",
    Kind.ADVICE: rf"(?:safety|new|previous(?:ly)?|issued|reiterated|{_BOARD}){{0,3}}recommendations?"
    r"(?:(?:to|reiterated).*)?|whatwerecommend(?:ed)?"
    r"|(?:proactive|additional)?safetyactions?(?:taken.*)?|(?:actions?|measures)taken"
    r"|actions?takenby(?!(?:the)?(?:crew|master|skipper|pilot|bridge|officer)).*"
    r"|(?:post(?:accident|casualty)|corrective|remedial|preventive)(?:actions?|measures)|whath?a?sbeendone.*"
    r"|(?:key|safety)?lessons?(?:learne?[dt])?|safetymessages?|whatwecanlearn|whomaybenefit"
    r"|citations?|references|bibliography|sources(?:andsubmissions|ofinformation)?",
    Kind.DIGRESSION: rf"(?:previous|similar|other|related|earlier|past|and|or|marine|{_BOARD}){{1,4}}"
    r"(?:accidents?|incidents?|occurrences?|cases|casualties|groundings|collisions|fires|investigations)"
    r"(?:(?:investigated|involving|andincidents).*)?"
    rf"|(?:relevant|applicable)?{_RULES}and{_RULES}|(?:relevant|applicable){_RULES}|(?:legal|regulatory)framework",
}
_KINDS = {kind: re.compile(pattern) for kind, pattern in _HEADINGS.items()}
_BACK_MATTER = re.compile(r"(?:appendix|appendices|annex)(?:es)?(?![a-z]{2})|recent\w* ?.*reports published", re.I)
_NUMBER = re.compile(
    r"(?:#+ )?(?P<word>(?:section|part|chapter) )?"
    r"(?:(?P<number>\d{1,2}(?:\.\d{1,2}){0,3})(?!\d)|[IVX]{1,4}\.|[A-H][.)] )?(?P<mark>[ .:)–—-]*)",
    re.I,
)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_DATED_SENTENCE = re.compile(r"(?:^[\d. ]*|(?<=\. ))(?:In|On) [\w ,]{0,22}?\b((?:19|20)\d\d)\b((?:(?!\. ).)*)")
_THIS_ACCIDENT = re.compile(
    r"\b(?:this|before the|the present) (?:accident|case|occasion|incident|occurrence|casualty)"
)
_SHORTEST_REPORT = 3_000
_HEADING_WORDS = 8
_LONGEST_TITLE = 90


class Paragraph(NamedTuple):
    text: str
    number: tuple[int, ...]
    style: str  # of its number: "SECTION 4" is not followed by the item "5."
    is_title: bool
    is_labelled: bool  # as in "Cause: fog"
    kind: Kind | None

    @property
    def is_prose(self) -> bool:
        return self.text.endswith(".") and len(self.text.split()) > 3

    @property
    def is_bullet(self) -> bool:
        return self.text.startswith(("-", "•", "*"))


def paragraph(text: str) -> Paragraph:
    opening = _NUMBER.match(text)
    assert opening
    title = text[opening.end() :]
    label, _, rest = title.partition(":")
    is_short = title[:1].isupper() and len(label) < _LONGEST_TITLE
    is_title = is_short and not rest and not label.endswith((".", ",", ";"))
    is_labelled = is_short and bool(rest) and len(label.split()) <= _HEADING_WORDS
    kind = None
    if (is_title or is_labelled) and _BACK_MATTER.match(title) and not title.endswith("."):
        kind = Kind.BACK_MATTER
    elif (is_title or is_labelled) and not label[-1].isdigit():  # as an entry of the contents does
        name = re.sub("[^a-z]", "", label.lower())
        kind = next((kind for kind, pattern in _KINDS.items() if pattern.fullmatch(name)), None)
    number = tuple(map(int, opening["number"].split("."))) if opening["number"] else ()
    style = "word" if opening["word"] else opening["mark"].strip()
    return Paragraph(text, number, style, is_title, is_labelled, kind)


def own_paragraphs(texts: list[str], year: int | None) -> Iterator[str]:
    """`year` is the accident's; one told with an earlier year is another."""
    paragraphs = list(_without_contents([paragraph(text) for text in texts]))
    skipping: Paragraph | None = None
    kept = 0  # characters since the contents
    has_told = False  # the first accident that a report tells of is its own
    blank = paragraph("")
    for last, this, following in zip([blank, *paragraphs], paragraphs, [*paragraphs[1:], blank], strict=False):
        if this.kind is Kind.CONTENTS:
            kept, skipping = 0, None
            continue
        if this.kind is Kind.BACK_MATTER and kept > _SHORTEST_REPORT:
            return
        if skipping and (
            _ends(skipping, last, this, following, year) or (not has_told and _opens_story(skipping, this, year))
        ):
            skipping = None
        if this.kind not in (None, Kind.KEPT) and (not skipping or not skipping.number):
            skipping = this
        if not skipping and not _is_topic(last, this, following, kept):
            kept += len(this.text)
            own = _before_other_accident(this.text, year, has_told)
            has_told = has_told or (this.is_prose and bool(ACCIDENT_WORD.search(own)))
            yield own


def _without_contents(paragraphs: list[Paragraph]) -> Iterator[Paragraph]:
    """Entries look like headings, so the contents last until the heading that prose follows."""
    held: list[Paragraph] | None = None
    for this in paragraphs:
        if this.kind is Kind.CONTENTS and this.is_title:
            held = []
            yield this
        elif held is None:
            yield this._replace(kind=None) if this.kind is Kind.CONTENTS else this
        elif this.is_prose or (held and held[0].kind is Kind.KEPT and this.is_bullet and not held[0].is_bullet):
            if held and (held[0].kind in (Kind.KEPT, Kind.PREAMBLE) or len(held) == 1):
                yield from held
            yield this
            held = None
        elif this.kind:
            held = [this]
        elif held:
            held.append(this)


def _ends(heading: Paragraph, last: Paragraph, this: Paragraph, following: Paragraph, year: int | None) -> bool:
    """Whether the section that is being left out ends before this paragraph."""
    if heading.number and this.number[: len(heading.number)] == heading.number and this.number != heading.number:
        return False
    if this.kind is Kind.KEPT:
        return not (heading.number and heading.kind is Kind.DIGRESSION and this.is_labelled)
    if heading.number:
        return _is_next(heading, this)
    if heading.is_labelled and heading.kind is not Kind.BACK_MATTER:
        return this.is_title or this.is_labelled or len(this.number) > 1
    if heading.kind is Kind.PREAMBLE:
        return this.is_title and bool(this.number) and (following.is_prose or bool(following.number))
    # Each of the other accidents may have a heading of its own.
    is_dated = any(int(written) != year for written in _YEAR.findall(f"{this.text} {following.text[:150]}"))
    return heading.kind is Kind.DIGRESSION and this.is_title and last.text.endswith(".") and not is_dated


def _opens_story(heading: Paragraph, this: Paragraph, year: int | None) -> bool:
    """ "On 3 May 2019 the Tern grounded." needs no heading to end a disclaimer or a list of sources."""
    dated = None if heading.number or heading.kind is Kind.DIGRESSION else _DATED_SENTENCE.match(this.text)
    return bool(dated and int(dated[1]) == year and ACCIDENT_WORD.search(dated[2]))


def _is_next(heading: Paragraph, this: Paragraph) -> bool:
    """1.10 and 2 follow 1.9. One heading may have been lost, and the items of a list are no headings."""
    if len(this.number) == 1 and not (this.is_title and (len(heading.number) > 1 or this.style == heading.style)):
        return False
    steps = (new - old for old, new in zip(heading.number, this.number, strict=False) if new != old)
    is_item = len(this.number) == 1 < len(heading.number) and this.style in (".", ")") and heading.style != "."
    return next(steps, 0) in (1, 2) and (not is_item or this.kind is not None or this.text.isupper())


def _is_topic(last: Paragraph, this: Paragraph, following: Paragraph, kept: int) -> bool:
    """ "Fatigue and stress" over a passage names a topic, whatever the passage finds."""
    if not this.is_title or this.text.endswith(":") or this.kind or not kept:
        return False
    is_over_passage = following.is_prose and len(following.number) != len(this.number)
    is_marked = this.text.startswith("#") or (len(this.number) > 1 and is_over_passage)
    is_likely = kept > _SHORTEST_REPORT and last.text.endswith(".") and not this.text[-1].isdigit()
    return len(this.text.split()) <= _HEADING_WORDS and (is_marked or is_likely)


def _before_other_accident(text: str, year: int | None, has_told: bool) -> str:
    """ "In 2011 the Gull grounded. Her mate was asleep." takes the rest of its paragraph along."""
    for dated in _DATED_SENTENCE.finditer(text):
        is_earlier = year and int(dated[1]) < year and ACCIDENT_WORD.search(dated[2])
        if (
            is_earlier
            and not _THIS_ACCIDENT.search(dated[2])
            and (has_told or ACCIDENT_WORD.search(text, 0, dated.start()))
        ):
            back = _THIS_ACCIDENT.search(text, dated.end())
            return text[: dated.start()] + (text[text.rfind(". ", 0, back.start()) + 2 :] if back else "")
    return text
