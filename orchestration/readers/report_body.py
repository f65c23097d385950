"""Reduces an investigation report to the passages that tell of its own accident."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

_PAGE_BREAK = re.compile(r"\f|<< ?Page \d+ ?>>")
_TOKEN = re.compile(r"[^\W\d]+|\d+|\S")
_NUMERAL = re.compile(r"\d+|[ivx]{1,4}")
_MAX_HEADER_TOKENS = 24
_OFTEN = 3
_PAGE_NUMBER = re.compile(r"\bpage \d", re.I)
_FURNITURE = re.compile(
    r"(?:Figure|Fig\.|Table|Photo(?:graph)?) ?\d+ ?(?:$|[:.–-]| [A-Z])|(?:[Pp]age )?\d+(?: of \d+)?$"
)
_DOT_LEADER = re.compile(r"\.{5}|(?:\. ){5}|…{2}")
_FOOTNOTE_MARK = re.compile(r"(?<=[a-z]{3})\d{1,2}\b|(?<=[a-z]{2}[.,)])\d{1,2}\b")
_SECTION_NUMBER = re.compile(
    r"(?:#+ )?(?:(?:section|part|chapter) )?(\d{1,2}(?:\.\d{1,2}){0,3}|[IVX]{1,4}\.)?[ .:–-]*", re.I
)

# Headings are compared without their spaces, which extraction scatters.
_LEFT_OUT = re.compile(
    r"(?:tableof)?contents|(?:listof)?(?:figures|tables)|glossary.*|abbreviations.*|(?:safety|new|previous)?recommendations?"
    r"|safetyactions?(?:taken)?|actions?taken|(?:key|safety)?lessons?(?:learne?[dt])?|whatwecanlearn|whomaybenefit"
    r"|citations?|references|bibliography|conductofthe(?:inquiry|investigation)|reportinformation|importantnotes"
    r"|aboutthe.*(?:commission|branch|board|bureau)|notesabout.*|disclaimer|acknowledge?ments|(?:relevant|applicable)(?:rules|regulations|legislation)"
)
_OTHER_ACCIDENTS = re.compile(
    r"(?:previous|similar|other|related|earlier|and|or){1,3}(?:accidents?|incidents?|occurrences?|cases)"
)
_BACK_MATTER = re.compile(r"(?:appendix|appendices|annex|annexes)(?![a-z]{2})|recent\w* ?.*reports published", re.I)
_KEPT = re.compile(
    r"(?:executive)?summary|synopsis|abstract|introduction|factualinformation|(?:the)?facts|narrative|background"
    r"|(?:casualty|accident)?analysis|(?:key|main)?findings?|conclusions?|(?:probable|root)?causes?|whathappened"
    r"|whyithappened|contribut(?:ing|ory)factors|safetyissues?|sequenceofevents|discussion|datasummary"
)
# Pieces that are no words, so they end the word before: "shaft s", "prompt ly".
_ENDING = re.compile(
    r"[b-hj-z]|[a-z]?(?:ed|es|ly|ng)|[a-z]?(?:ing|ions?)(?<![krsw]ing)|ments?|[aeiu]n?ce|ty|ts|er|al|nt"
)
_WORD_LIKE_ENDING = frozenset(["bed", "fed", "led", "red", "yes", "fly", "ply", "ice", "ace", "ion", "ions", "x", "m"])
_STRAY_SPACE = re.compile(r"(?<=\w) (?=-\w|[,.;:)](?!\w)|['’]s\b)|(?<=\w-) (?!and |or |to )|(?<=\() ")
_SHORTEST_REPORT = 3_000
_HEADING_WORDS = 8


def body(text: str) -> str:
    """The text without page furniture, contents, recommendations, appendices and sections on other accidents."""
    pages = [[" ".join(line.split()) for line in page.strip().splitlines()] for page in _PAGE_BREAK.split(text)]
    pages = _without_running_lines([page for page in pages if page])
    lines = [line for page in pages for line in _without_footnotes(page)]
    # Where page breaks were lost, a header shows by its page number and by coming again and again.
    numbered = Counter(re.sub(r"\d+", "#", line) for line in lines if _PAGE_NUMBER.search(line))
    lines = [line for line in lines if not numbered or numbered[re.sub(r"\d+", "#", line)] < _OFTEN]
    lines = [line for line in lines if not _FURNITURE.match(line) and not _DOT_LEADER.search(line)]
    return _rejoin_words(_STRAY_SPACE.sub("", _FOOTNOTE_MARK.sub("", "\n".join(_kept_sections(lines))))).strip()


def _openings(line: str) -> Iterator[tuple[tuple[str, ...], int]]:
    """Each start of the line, with page numbers made alike, and the position where it ends."""
    tokens: tuple[str, ...] = ()
    for match, _ in zip(_TOKEN.finditer(line), range(_MAX_HEADER_TOKENS), strict=False):
        tokens += ("#" if _NUMERAL.fullmatch(match[0]) else match[0].lower(),)
        yield tokens, match.end()


def _without_running_lines(pages: list[list[str]]) -> list[list[str]]:
    """Strips what many pages open or close with. Extraction may glue a header to the first line of its page."""
    often = max(_OFTEN, len(pages) // 4)
    for edge in (0, 0, -1, -1):  # a header or footer has up to two lines
        seen = Counter(tokens for page in pages if page for tokens, _ in _openings(page[edge]))
        for page in filter(None, pages):
            line = page[edge]
            tokens, end = max((found for found in _openings(line) if seen[found[0]] >= often), default=((), 0))
            if end == len(line):
                del page[edge]
            elif "#" in tokens and len(tokens) > 4 and ("page" in tokens or "report" in tokens):
                page[edge] = line[end:].strip(" .")
    return pages


def _without_footnotes(page: list[str]) -> list[str]:
    marks = set(_FOOTNOTE_MARK.findall("\n".join(page)))
    for at in range(max(len(page) - 10, len(page) // 2), len(page)):
        if (note := re.match(r"(\d{1,2}) ?[A-Z]", page[at])) and note[1] in marks:
            return page[:at]
    return page


def _kept_sections(lines: list[str]) -> Iterator[str]:
    skipping: int | None = None  # the depth of the heading that is being left out; 0 if it has no number
    brief = False  # that heading is a minor one, which any other ends
    kept, last = 0, ""
    for line, following in pairwise([*lines, ""]):
        number = _SECTION_NUMBER.match(line)
        assert number
        depth = number[1].rstrip(".").count(".") + 1 if number[1] else 0
        title = line[number.end() :]
        name = re.sub("[^a-z]", "", title.partition(":")[0].lower()) if title[:1].isupper() else ""
        is_title = bool(name) and len(title) < 70 and not title.endswith((".", ",", ";")) and not title[-1].isdigit()
        if (
            is_title
            and kept > _SHORTEST_REPORT
            and _BACK_MATTER.match(title)
            and not last.endswith((" in", " see", "(see"))
        ):
            return
        if (is_title or ":" in title) and (_LEFT_OUT.fullmatch(name) or _OTHER_ACCIDENTS.fullmatch(name)):
            if skipping is None or depth:
                skipping, brief = depth, not depth and not _LEFT_OUT.fullmatch(name)
        elif skipping is not None:
            is_next_section = is_title and (0 < depth <= skipping or (brief and last.endswith(".")))
            if is_next_section or ((is_title or ":" in title) and _KEPT.fullmatch(name)):
                skipping = None
        # "Fatigue and stress" over a passage names a topic, whatever the passage finds.
        is_heading = is_title and len(title.split()) <= _HEADING_WORDS and ":" not in title
        is_topic = is_heading and kept > _SHORTEST_REPORT and last.endswith(".") and not following[:1].islower()
        if skipping is None and not is_topic:
            kept += len(line)
            yield line
        last = line or last


def _rejoin_words(text: str) -> str:
    """Mends "penetratin g" and "fail-/ure" where the whole word is at least as common in the text as a piece of it."""
    parts = re.split(r"([^\W\d_]+)", text)
    counts = Counter(word.lower() for word in parts[1::2])
    for first, second in pairwise(range(1, len(parts), 2)):
        left, right = parts[first].lower(), parts[second]
        following = parts[second + 2] if second + 2 < len(parts) else None
        if parts[first + 1] == "-\n" and right.islower():
            parts[first + 1] = "-" if counts[left] > 1 and not counts[left + right] else ""
        elif parts[first + 1] == " " and counts[left + right] >= min(counts[left], counts[right.lower()]):
            parts[first + 1] = ""
        elif parts[first + 1] == " " and _ENDING.fullmatch(right) and right not in _WORD_LIKE_ENDING:
            opens_next = following and (parts[second + 1] in ".-" or counts[right + following])  # "e.g.", "o verall"
            parts[first + 1] = " " if opens_next else ""
    return "".join(parts)
