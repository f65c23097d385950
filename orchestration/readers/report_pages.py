"""Turns the pages of an investigation report into paragraphs, without page furniture and with split words mended."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, product

from nlp.grammar.lines import STOPS, is_unfinished, join_lines
from orchestration.readers.report_headings import is_heading

_PAGE_BREAK = re.compile(r"\f|<< ?Page \d+ ?>>|\| Page (?:\d+|[ivx]+)\b", re.I)
_TOKEN = re.compile(r"[^\W\d]+|\d+|\S")
_NUMERAL = re.compile(r"\d+|[ivx]{1,4}")
_MAX_HEADER_TOKENS = 24
_EDGE_LINES = 5
_OFTEN = 3
_RUNNING_LINE = re.compile(r"\b(?i:page) \d|\b(?:Report|REPORT|Brief)\b")
_FOLIO = re.compile(r"(?:[›–-] ?)?(?:[Pp]age )?\d+(?:(?: of | ?/ ?)\d+)?(?: ?[‹–-])?$")
_CAPTION = re.compile(r"(?:Figure|Fig\.|Table|Photo(?:graph)?) ?\d+ ?(?:$|[:.–-]| [A-Z])")
_DOT_LEADER = re.compile(r"(?:\.{5}|(?:\. ){5}|…{2})[. ]{0,4}(?:\d|[ivx]+\b|$)")
_FOOTNOTE_MARK = re.compile(r"(?<=[a-z]{3})(?<!orce)\d{1,2}\b|(?<=[a-z]{2}[.,)])\d{1,2}\b")
_LOST_BREAK = re.compile(
    r"(?:(?<=[a-z]{2}[.:])|(?<= \d{4}\.))(?=(?:\d{1,2}\.|•) [A-Z]|(?i:conclusions|findings) *$)"
    r"|(?:(?<=Conclusions|CONCLUSIONS)|(?<=Findings|FINDINGS))(?=[A-Z][a-z])",
    re.M,
)
_LONE_MARK = re.compile(
    r"(?m)^ *(?:(•)\s*\n\s*(?=\w)|(\d{1,2}\.|\d{1,2}(?:\.\d{1,2}){1,2}\.?)\s*\n\s*(?=[A-Z]|\w+ \w*[A-Z]))"
)
_GLUED_FOLIO = r"(?:[›–-] ?)?{}(?![.,])(?: ?[‹–|-])? ?"
_SMALL_CAPITALS = re.compile("(?<!Mc)(?<!Mac)(?<=[a-z])[A-Z]")  # "ConClusIons"

_BROKEN_WORD = re.compile(r"(?<![^\W\d_])([^\W\d_]+)-\n(?=([^\W\d_]+))")
_COMPOUND = re.compile(r"(?<![^\W\d_])([^\W\d_]+)-(?=([^\W\d_]+))")
_WORD = re.compile(r"([^\W\d_]+)")
# Pieces that are no words, so they end the word before: "shaft s", "prompt ly".
_ENDING = re.compile(
    r"[b-hj-z]|[a-z]?(?:ed|es|ly|ng)|[a-z]?(?:ing|ions?)(?<![krsw]ing)|ments?|[aeiu]n?ce|ty|ts|er|al|nt"
)
_WORD_LIKE_ENDING = frozenset(["bed", "fed", "led", "red", "yes", "fly", "ply", "ice", "ace", "ion", "ions", "x", "m"])
_STRAY_SPACE = re.compile(r"(?<=\w) (?=-\w|[,.;:)](?!\w)|'s\b)|(?<=\w-) (?!and |or |to )|(?<=\() ")


def paragraphs(text: str) -> list[str]:
    pages = _without_running_lines(_pages(_LONE_MARK.sub(r"\1\2 ", _LOST_BREAK.sub("\n", text))))
    lines = [line for page in pages for line in _trimmed(_without_footnotes(page))]
    lines = [line for line in lines if not (_FOLIO.match(line) or _CAPTION.match(line) or _DOT_LEADER.search(line))]
    lines = [line.upper() if _is_in_small_capitals(line) else line for line in lines]
    joined = _FOOTNOTE_MARK.sub("", join_lines(_without_false_breaks(lines), is_heading))
    return [each for each in _rejoin_words(_STRAY_SPACE.sub("", _dehyphenated(joined))).splitlines() if each]


def _pages(text: str) -> list[list[str]]:
    pages = [_trimmed([" ".join(line.split()) for line in page.splitlines()]) for page in _PAGE_BREAK.split(text)]
    if len(pages) == 1:  # where page breaks were lost, page numbers and headers show them
        lines, pages = pages[0], [[]]
        numbered = Counter(_shape(line) for line in lines if _RUNNING_LINE.search(line))
        for line in lines:
            if _FOLIO.match(line) or (numbered and numbered[_shape(line)] >= _OFTEN):
                pages.append([])
            else:
                pages[-1].append(line)
    return [trimmed for page in _without_glued_folios(pages) if (trimmed := _trimmed(page))]


def _without_glued_folios(pages: list[list[str]]) -> list[list[str]]:
    """In "193.1 Findings", only the other pages can tell that 19 is the page's number."""
    offsets = Counter(
        int(digits[1][:length]) - index
        for index, page in enumerate(pages)
        if page and (digits := re.match(r"\W{0,2}(\d{1,3})", page[0]))
        for length in range(1, len(digits[1]) + 1)
    )
    for offset, count in offsets.most_common(1):
        for index, page in enumerate(pages if count >= max(_OFTEN + 1, len(pages) // 4) else []):
            if page and (folio := re.match(_GLUED_FOLIO.format(index + offset), page[0])) and not _FOLIO.match(page[0]):
                page[0] = page[0][folio.end() :]
    return pages


def _is_in_small_capitals(line: str) -> bool:
    words = _WORD.findall(line) if _SMALL_CAPITALS.search(line) else []
    mixed = sum(bool(_SMALL_CAPITALS.search(word)) for word in words)
    return mixed > len(words) / 2 or mixed > max(2, len(words) / 4)


def _trimmed(lines: list[str]) -> list[str]:
    """Without blank lines at either end, so that a sentence goes on from page to page."""
    return "\n".join(lines).strip().splitlines()


def _shape(line: str) -> str:
    return re.sub(r"\d+", "#", line)


def _openings(line: str) -> Iterator[tuple[tuple[str, ...], int]]:
    """Each start of the line, with page numbers made alike, and the position where it ends."""
    tokens: tuple[str, ...] = ()
    for match, _ in zip(_TOKEN.finditer(line), range(_MAX_HEADER_TOKENS), strict=False):
        tokens += ("#" if _NUMERAL.fullmatch(match[0]) else match[0].lower(),)
        yield tokens, match.end()


def _without_running_lines(pages: list[list[str]]) -> list[list[str]]:
    """Strips what many pages open or close with."""
    often = max(2 if len(pages) <= _OFTEN else _OFTEN, len(pages) // 4)
    for _ in range(_EDGE_LINES):
        pages = _without_glued_headers([page for page in pages if page], max(often, _OFTEN))
        seen = Counter(shape for page in pages if page for shape in {_shape(page[0]), _shape(page[-1])})
        for page, edge in product(pages, (0, -1)):
            is_repeated = page and seen[_shape(page[edge])] >= often
            if (is_repeated and (often >= _OFTEN or page[edge][-1:] != ".")) or (page and _FOLIO.match(page[edge])):
                del page[edge]
        pages = [_trimmed(page) for page in pages]
    return pages


def _without_glued_headers(pages: list[list[str]], often: int) -> list[list[str]]:
    """Extraction may glue a header to the first line of its page. On the first page, such a line is the title."""
    seen = Counter(tokens for page in pages for tokens, _ in _openings(page[0]))
    for page in pages:
        repeated = [(tokens, end) for tokens, end in _openings(page[0]) if seen[tokens] >= often]
        ends = [end for tokens, end in repeated if _is_header(tokens)]
        ends = ends or [end for tokens, end in repeated if _is_boards_name(tokens, page[0][:end])]
        rest = page[0][max(ends, default=0) :].lstrip(" .")
        if ends and not (rest and page is pages[0]):
            page[0] = rest
    return [_trimmed(page) for page in pages]


def _is_header(tokens: tuple[str, ...]) -> bool:
    """It has a number, but does not end in a second one: that is the section's."""
    is_named = "page" in tokens or "report" in tokens
    return is_named and len(tokens) > 3 and "#" in tokens and not re.search("##[.#]*$", "".join(tokens))


def _is_boards_name(tokens: tuple[str, ...], written: str) -> bool:
    is_named = tokens[-1] in ("board", "bureau", "branch", "commission", "tribunal", "report", "brief", "canada")
    return is_named and len(tokens) > 2 and all(word[0].isupper() or word == "of" for word in written.split())


def _without_footnotes(page: list[str]) -> list[str]:
    marks = set(_FOOTNOTE_MARK.findall("\n".join(page)))
    for at in range(max(len(page) - 10, len(page) // 2), len(page)):
        if (note := re.match(r"(\d{1,2}) ?[A-Z]", page[at])) and note[1] in marks:
            return page[:at]
    return page


def _without_false_breaks(lines: list[str]) -> list[str]:
    """Blank lines inside a sentence are left by a figure or by double spacing."""
    kept: list[str] = []
    for line, following in pairwise([*lines, ""]):
        last = kept[-1] if kept else ""
        is_inside = is_unfinished(last) or (following[:1].islower() and not last.endswith(STOPS))
        if line or (last and following and not is_inside):
            kept.append(line)
    return kept


def _dehyphenated(text: str) -> str:
    """Mends "fail-/ure", but keeps "give-/way". The report's own words tell, or else its habit."""
    words = set(_WORD.findall(re.sub(r"(?<!\w)\w+-\n\w+", " ", text).lower()))
    compounds = set(_COMPOUND.findall(text.lower()))
    breaks = _BROKEN_WORD.findall(text.lower())
    splits_words = sum((left + right in words) - ((left, right) in compounds) for left, right in breaks)

    def mended(match: re.Match[str]) -> str:
        left, right = match[1].lower(), match[2].lower()
        looks_compound = len(left) > 2 and left in words and (right in words or splits_words <= 0)
        is_compound = (left, right) in compounds or (left + right not in words and (splits_words < 0 or looks_compound))
        return match[1] + "-" * (is_compound or match[1][-1].islower() != match[2][0].islower())

    return re.sub(r"(?<=\w) ?-\n(?=[a-z\d])", "-", _BROKEN_WORD.sub(mended, text))


def _rejoin_words(text: str) -> str:
    """Mends "penetratin g" where the whole word is at least as common in the text as a piece of it."""
    parts = _WORD.split(text)
    counts = Counter(word.lower() for word in parts[1::2])
    for first, second in pairwise(range(1, len(parts), 2)):
        left, right = parts[first].lower(), parts[second]
        following = parts[second + 2] if second + 2 < len(parts) else None
        if parts[first + 1] == " " and counts[left + right] >= min(counts[left], counts[right.lower()]):
            parts[first + 1] = ""
        elif parts[first + 1] == " " and _ENDING.fullmatch(right) and right not in _WORD_LIKE_ENDING:
            opens_next = following and (parts[second + 1] in ".-" or counts[right + following])  # "e.g.", "o verall"
            parts[first + 1] = " " if opens_next else ""
    return "".join(parts)
