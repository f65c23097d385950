"""Reduces an investigation report to the passages that tell of its own accident, one paragraph a line."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, product

from orchestration.readers.report_particulars import accident_days
from orchestration.readers.report_sections import own_paragraphs, paragraph

_PAGE_BREAK = re.compile(r"\f|<< ?Page \d+ ?>>|\| Page (?:\d+|[ivx]+)\b", re.I)
_TOKEN = re.compile(r"[^\W\d]+|\d+|\S")
_NUMERAL = re.compile(r"\d+|[ivx]{1,4}")
_MAX_HEADER_TOKENS = 24
_EDGE_LINES = 5
_OFTEN = 3
_PAGE_NUMBER = re.compile(r"\bpage \d", re.I)
_FOLIO = re.compile(r"(?:[›–-] ?)?(?:[Pp]age )?\d+(?:(?: of | ?/ ?)\d+)?(?: ?[‹–-])?$")
_CAPTION = re.compile(r"(?:Figure|Fig\.|Table|Photo(?:graph)?) ?\d+ ?(?:$|[:.–-]| [A-Z])")
_DOT_LEADER = re.compile(r"(?:\.{5}|(?:\. ){5}|…{2})[. ]{0,4}(?:\d|[ivx]+\b|$)")
_FOOTNOTE_MARK = re.compile(r"(?<=[a-z]{3})(?<!orce)\d{1,2}\b|(?<=[a-z]{2}[.,)])\d{1,2}\b")
_EMPHASIS = re.compile(r"\*\*|__+|^> ", re.M)

_BROKEN_WORD = re.compile(r"(?<![^\W\d_])([^\W\d_]+)-\n(?=([^\W\d_]+))")
_COMPOUND = re.compile(r"(?<![^\W\d_])([^\W\d_]+)-(?=([^\W\d_]+))")
_WORD = re.compile(r"([^\W\d_]+)")
_ITEM = re.compile(
    r"[-–•*·▪●#\uf0b7\uf0a7]|\(?(?:\d{1,2}|[a-z])[.)] |\d{1,2}(?:\.\d{1,2}){1,3}\.? [A-Z]|[A-Z][\w ]{0,25}: "
)
_UNFINISHED = re.compile(r"(?:,|\b(?:the|(?-i:an?)|of|to|by|and|or|in|on|with|from|see))$", re.I)
_NEW_SENTENCE = re.compile("(?:the|an?|no|there|it|this|(?-i:On|At|In|We|After|During)) ", re.I)
_STOPS = tuple(".!?:;")
_COLUMN_WIDTHS = range(28, 141)
_QUOTED_RULE = re.compile(
    r"(\b(?:rules?|regulations?|code|convention|guidance|guidelines|guide|notice|circular|manual|colregs?|solas|stcw|mgn)\b"
    r"(?:(?!\. )[^\n“\"‘]){0,200}(?::|states?|stated|reads|advise[sd]|warn(?:s|ed)|requires?)(?: that)?[,:]?)"
    r"\s{1,2}(?:[“\"][^“”\"]{20,2000}?|‘[^‘“”\"]{20,2000}?)(?:[.…][”\"’]|[”\"’]\.|[”\"]$)",
    re.I | re.M,
)
# Pieces that are no words, so they end the word before: "shaft s", "prompt ly".
_ENDING = re.compile(
    r"[b-hj-z]|[a-z]?(?:ed|es|ly|ng)|[a-z]?(?:ing|ions?)(?<![krsw]ing)|ments?|[aeiu]n?ce|ty|ts|er|al|nt"
)
_WORD_LIKE_ENDING = frozenset(["bed", "fed", "led", "red", "yes", "fly", "ply", "ice", "ace", "ion", "ions", "x", "m"])
_STRAY_SPACE = re.compile(r"(?<=\w) (?=-\w|[,.;:)](?!\w)|['’]s\b)|(?<=\w-) (?!and |or |to )|(?<=\() ")


def body(text: str) -> str:
    """The text without page furniture, contents, advice, quoted rules, appendices and passages on other accidents."""
    pages = _without_running_lines(_pages(re.sub("[‐‑]|\u00ad(?=\r?\n)", "-", _EMPHASIS.sub("", text))))
    lines = [line for page in pages for line in _trimmed(_without_footnotes(page))]
    lines = [line for line in lines if not (_FOLIO.match(line) or _CAPTION.match(line) or _DOT_LEADER.search(line))]
    paragraphs = _rejoin_words(_STRAY_SPACE.sub("", _dehyphenated(_unwrapped(lines)))).splitlines()
    days = accident_days(text)
    own = own_paragraphs([each for each in paragraphs if each], min(days).year if days else None)
    return _QUOTED_RULE.sub(r"\1.", "\n\n".join(own)).strip()


def _pages(text: str) -> list[list[str]]:
    pages = [_trimmed([" ".join(line.split()) for line in page.splitlines()]) for page in _PAGE_BREAK.split(text)]
    if len(pages) == 1:  # where page breaks were lost, the page numbers show them
        lines, pages = pages[0], [[]]
        numbered = Counter(_shape(line) for line in lines if _PAGE_NUMBER.search(line))
        for line in lines:
            if _FOLIO.match(line) or (numbered and numbered[_shape(line)] >= _OFTEN):
                pages.append([])
            else:
                pages[-1].append(line)
    return [trimmed for page in pages if (trimmed := _trimmed(page))]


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
    pages = _without_glued_headers(pages, max(often, _OFTEN))
    for _ in range(_EDGE_LINES):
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
        ends = [end for tokens, end in _openings(page[0]) if seen[tokens] >= often and _is_header(tokens)]
        rest = page[0][max(ends, default=0) :].lstrip(" .")
        if ends and not (rest and page is pages[0]):
            page[0] = rest
    return [_trimmed(page) for page in pages]


def _is_header(tokens: tuple[str, ...]) -> bool:
    """It has a number, but does not end in a second one: that is the section's."""
    is_named = "page" in tokens or "report" in tokens
    return is_named and len(tokens) > 3 and "#" in tokens and not re.search("##[.#]*$", "".join(tokens))


def _without_footnotes(page: list[str]) -> list[str]:
    marks = set(_FOOTNOTE_MARK.findall("\n".join(page)))
    for at in range(max(len(page) - 10, len(page) // 2), len(page)):
        if (note := re.match(r"(\d{1,2}) ?[A-Z]", page[at])) and note[1] in marks:
            return page[:at]
    return page


def _unwrapped(lines: list[str]) -> str:
    """Joins the lines of a paragraph. Columns differ in width, so a line is judged beside its neighbours."""
    lines = _without_false_breaks(lines)
    parts = []
    for at, (line, following) in enumerate(pairwise([*lines, ""])):
        near = [each for each in lines[max(at - 3, 0) : at + 4] if each]
        parts += [line, " " if _goes_on(line, following, near) else "\n"]
    return _FOOTNOTE_MARK.sub("", "".join(parts))


def _without_false_breaks(lines: list[str]) -> list[str]:
    """Blank lines inside a sentence are left by a figure or by double spacing."""
    kept: list[str] = []
    for line, following in pairwise([*lines, ""]):
        last = kept[-1] if kept else ""
        is_inside = _UNFINISHED.search(last[-6:]) or (following[:1].islower() and not last.endswith(_STOPS))
        if line or (last and following and not is_inside):
            kept.append(line)
    return kept


def _goes_on(line: str, following: str, near: list[str]) -> bool:
    if not line or not following or line.endswith((*_STOPS, "-")) or line[0] == "#" or _ITEM.match(following):
        return False
    width = sorted(map(len, near))[len(near) * 2 // 3]
    is_full = len(line) >= width * 0.75 and width in _COLUMN_WIDTHS and any(each[0].islower() for each in near)
    if _UNFINISHED.search(line[-6:]):
        return True
    if following[0].islower():
        return is_full or not (_NEW_SENTENCE.match(following) or paragraph(line).kind)
    this = paragraph(line) if is_full and not _NEW_SENTENCE.match(following) else None
    return bool(this and not (this.kind or paragraph(following).kind or (this.number and line.isupper())))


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
