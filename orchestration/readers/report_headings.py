"""The headings of the safety boards' reports, old and new, and what each says of the passage under it."""

import re
from enum import Enum, auto
from typing import NamedTuple

from nlp.grammar.lines import BULLET
from nlp.grammar.other_accidents import ACCIDENTS, OTHER
from nlp.pipeline.findings import Verdict


class Kind(Enum):
    CONCLUSIONS = auto()
    SUMMARY = auto()
    STORY = auto()
    CONTENTS = auto()
    PREAMBLE = auto()
    ADVICE = auto()
    DIGRESSION = auto()
    BACK_MATTER = auto()


KEPT = (Kind.CONCLUSIONS, Kind.SUMMARY, Kind.STORY)

# Headings are compared without their spaces, which extraction scatters.
_BOARD = "(?:the)?(?:maib|ntsb|atsb|bsu|taic|tsb|commission|board)"
_RULES = "(?:rules|regulations|legislation|guidance|guidelines|requirements)"
_CAUSE = (
    "(?:probable|root|immediate|direct|initiating|underlying|main|primary|significant|contributing|contributory|causal)"
)
_CAUSES = (
    rf"(?:the|other|summaryof)?(?:{_CAUSE}{{0,2}}causes?|{_CAUSE}{{1,2}}(?:(?:and{_CAUSE})|safety)?(?:factors?|causes)"
    rf"|factors(?:contributing|(?:that|which)contributed))(?:(?:of|to)the(?:{ACCIDENTS}|[a-z]{{4,9}}))?"
)
# The first that fits counts. "Findings" alone leaves it to each statement.
_VERDICTS: dict[Verdict | None, str] = {
    "did_not_contribute": r"(?:other)?(?:safety)?(?:issues|factors|findings).*not(?:directly)?contribut.*"
    r"|(?:noncontribut\w+|excluded)(?:safety)?factors|exclusions",
    "contributed": rf"(?:findings?asto)?{_CAUSES}(?:and{_CAUSES})?|(?:other)?safetyissuesdirectly.*",
    "risk": r"findings?(?:as|related|relating)torisks?|otherfactors(?:that|which).*risk"
    r"|othersafety(?:factors?|issues?)(?:identified.*)?",
    "other": r"(?:other|additional)(?:key)?(?:findings?|conclusions?)|findingother",
    None: r"(?:key|main|analysisand|summaryof|investigation|general|ngkitenga)?(?:findings?|conclusions?)"
    r"(?:oftheinvestigation|ngkitenga)?"
    rf"(?:and(?:findings|conclusions?|(?:safety)?recommendations?|{_CAUSES}))?"
    r"|safetyissues(?:identified|arising|that|which).*",
}
_HEADINGS = {
    Kind.CONCLUSIONS: "|".join(_VERDICTS.values()),
    Kind.SUMMARY: rf"(?:executive|safety|investigation)?summary|synopsis|abstract|whathappened|whyithappened"
    rf"|what(?:we|{_BOARD})found",
    Kind.STORY: r"datasummary|introduction|(?:other)?factualinformation|narrative|background|context|discussion"
    r"|(?:the)?(?:facts|occurrence|accident|incident|casualty|investigation)|"
    r"(?:casualty|accident|safety|commentand)?analysis|comment"
    r"|otherfactors.*|safetyissues?(?:description|and(?:remedial)?action.*)?|sequenceofevents|eventsequence"
    r"|(?:accident|casualty)events|courseoftheaccident.*|history.*|(?:the)?voyage|whythe.*"
    r"|(?:ship|vessel)s?(?:particulars|details)|(?:general|occurrence)details|detailsof(?:the)?(?:ship|vessel)",
    Kind.CONTENTS: r"(?:tableof)?contents|(?:(?:list|table)of)?(?:figures|tables|illustrations)",
    Kind.PREAMBLE: r"glossary.*|(?:listof|acronymsand)?abbreviations.*|acronyms|terminologyused.*|importantnotes"
    r"|notesabout.*|conductofthe(?:inquiry|investigation)|(?:report|publishing)information|disclaimer|acknowledge?ments"
    r"|aboutthe.*(?:commission|branch|board|bureau|atsb|ntsb)|purposeofsafetyinvestigations",
    Kind.ADVICE: rf"(?:safety|new|previous(?:ly)?|issued|reiterated|{_BOARD}){{0,3}}recommendations?"
    r"(?:(?:to|reiterated).*)?|whatwerecommend(?:ed)?"
    r"|(?:proactive|additional)?safetyactions?(?:taken.*)?|(?:actions?|measures)taken(?:andrecommendations?)?"
    r"|actions?takenby(?!(?:the)?(?:crew|master|skipper|pilot|bridge|officer)).*"
    r"|(?:post(?:accident|casualty)|corrective|remedial|preventive)(?:actions?|measures)|whath?a?sbeendone.*"
    r"|(?:key|safety)?lessons?(?:learne?[dt])?|safety(?:message|concern)s?|whatwecanlearn|whomaybenefit"
    r"|citations?|references|bibliography|submissions|sources(?:andsubmissions|ofinformation)?",
    Kind.DIGRESSION: rf"(?:{OTHER}|and|or|marine|{_BOARD}){{1,4}}(?:{ACCIDENTS}|investigations)"
    r"(?:(?:investigated|involving|andincidents).*)?"
    rf"|(?:relevant|applicable)?{_RULES}and{_RULES}|(?:relevant|applicable){_RULES}|(?:legal|regulatory)framework",
}
_KINDS = {kind: re.compile(pattern) for kind, pattern in _HEADINGS.items()}
# Not "Annex VI of MARPOL" or "Appendix B shows", which open a sentence.
_BACK_MATTER = re.compile(
    r"(?i:appendix|appendices|annex(?:es)?) ?(?P<id>[A-Z]\b|[IVX]+\b|\d+)?(?! ?(?:,|[a-z]|OF\b))(?![\w])"
    r"|(?i:recent\w* ?.*reports published)"
)
_NUMBER = re.compile(
    r"(?:#+ )?(?P<word>(?:section|part|chapter) (?:(?:[IVX]{1,4}|one|two|three|four|five|six)\b)?)?"
    r"(?:(?P<number>\d{1,2}(?:\.\d{1,2}){0,3})(?!\d)|[IVX]{1,4}\.|[A-H][.)] )?(?P<mark>[ .:)–—-]*)",
    re.I,
)
_HEADING_WORDS = 8
_LONGEST_TITLE = 100


class Paragraph(NamedTuple):
    text: str
    number: tuple[int, ...]
    style: str  # of its number: "SECTION 4" is not followed by the item "5."
    name: str  # the letters of its title or label
    is_title: bool
    is_labelled: bool  # as in "Cause: fog"
    kind: Kind | None

    @property
    def words(self) -> str:
        """Without its bullet or number."""
        return self.text[bullet.end() :] if (bullet := BULLET.match(self.text)) else self.text

    @property
    def is_prose(self) -> bool:
        return self.text.endswith(".") and len(self.text.split()) > 3

    @property
    def is_bullet(self) -> bool:
        return self.text.startswith(("-", "•", "*"))

    @property
    def is_short(self) -> bool:
        return len(self.text.split()) <= _HEADING_WORDS

    @property
    def verdict(self) -> Verdict | None:
        """What a heading among the conclusions says of the statements under it."""
        return next((verdict for verdict, pattern in _VERDICTS.items() if re.fullmatch(pattern, self.name)), None)

    @property
    def opens_appendices(self) -> bool:
        """A later one, such as MARPOL's Annex VI, is a topic unless others came before it."""
        found = _BACK_MATTER.search(self.text) if self.kind is Kind.BACK_MATTER else None
        return bool(found and found["id"] in (None, "A", "1", "I"))

    def is_within(self, heading: "Paragraph") -> bool:
        return len(self.number) > len(heading.number) > 0 and self.number[: len(heading.number)] == heading.number

    def follows(self, heading: "Paragraph") -> bool:
        """1.10 and 2 follow 1.9. One heading may have been lost, and the items of a list are no headings."""
        if len(self.number) == 1 and not (self.is_title and (len(heading.number) > 1 or self.style == heading.style)):
            return False
        steps = (new - old for old, new in zip(heading.number, self.number, strict=False) if new != old)
        is_item = len(self.number) == 1 < len(heading.number) and self.style in (".", ")") and heading.style != "."
        return next(steps, 0) in (1, 2) and (not is_item or self.kind is not None or self.text.isupper())


def paragraph(text: str) -> Paragraph:
    opening = _NUMBER.match(text)
    assert opening
    title = text[opening.end() :]
    label, _, rest = title.partition(":")
    name = re.sub("[^a-z]", "", label.lower().replace("&", "and"))
    # The MAIB's headings over its conclusions take up to three lines.
    is_long_title = name.startswith(("safetyissues", "othersafetyissues")) and len(label) < 2 * _LONGEST_TITLE
    is_short = title[:1].isupper() and (len(label) < _LONGEST_TITLE or is_long_title)
    is_title = is_short and not rest and (not label.endswith((".", ",", ";")) or (label.isupper() and is_long_title))
    is_labelled = is_short and bool(rest) and len(label.split()) <= _HEADING_WORDS
    is_entry = label[-1:].isdigit() and not (is_long_title and label.isupper())  # of the contents; or a footnote's mark
    kind = None
    if (is_title or is_labelled) and _BACK_MATTER.match(title) and not title.endswith("."):
        kind = Kind.BACK_MATTER
    elif (is_title or is_labelled) and not is_entry:
        kind = next((kind for kind, pattern in _KINDS.items() if pattern.fullmatch(name)), None)
    number = tuple(map(int, opening["number"].split("."))) if opening["number"] else ()
    number = number[:1] if number[1:] == (0,) else number  # the TSB's 3.0 holds 3.1
    style = "word" if opening["word"] else opening["mark"].strip()
    return Paragraph(text, number, style, name, is_title, is_labelled, kind)


def is_heading(line: str) -> bool:
    this = paragraph(line)
    return bool(this.kind or (this.number and line.isupper()))
