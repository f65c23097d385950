"""Joins lines that were wrapped, and leaves a break only where a paragraph, a heading or a list item ends."""

import re
from collections.abc import Callable
from itertools import pairwise

from nlp.grammar.characters import EMPTY_BOX, TICKED_BOX

STOPS = tuple(".!?:;")
BULLET = re.compile(
    r"(?:(?P<item>[-–•*·]|(?:o|\.\d{1,2})(?= [A-Z])|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)](?= ))|\d{1,2}"
    r"(?:\.\d{1,2}){1,3}\.?(?= [A-Z])) ?"
)

_OWN_LINE = re.compile(rf"[#|{EMPTY_BOX}{TICKED_BOX}]|[A-Z][\w ]{{0,25}}: ")  # Markdown, or a line of a form
_UNFINISHED = re.compile(r"(?:,|\b(?:the|(?-i:an?)|of|to|by|and|or|in|on|with|was|were|that|from|see))$", re.I)
_NEW_SENTENCE = re.compile("(?:the|an?|no|there|it|this|(?-i:On|At|In|We|After|During)) ", re.I)
_NARROWEST_PAGE = 55
_COLUMN_WIDTHS = range(28, 141)


def is_unfinished(line: str) -> bool:
    return bool(_UNFINISHED.search(line[-6:]))


def join_lines(lines: list[str], is_heading: Callable[[str], bool] = lambda line: False) -> str:
    """Columns differ in width, so a line is judged beside its neighbours. A hyphen keeps the break after it."""
    parts = []
    for at, (line, following) in enumerate(pairwise([*lines, ""])):
        near = [each for each in lines[max(at - 3, 0) : at + 4] if each]
        parts += [line, " " if _goes_on(line, following, near, is_heading) else "\n"]
    return "".join(parts[:-1])


def _goes_on(line: str, following: str, near: list[str], is_heading: Callable[[str], bool]) -> bool:
    if not line or not following or line.endswith((*STOPS, "-")) or line[0] == "#":
        return False
    is_listed_in_line = following[0] == "(" and line.endswith(",")
    if (BULLET.match(following) and not is_listed_in_line) or _OWN_LINE.match(following):
        return False
    if is_unfinished(line):
        return True
    long_lines = [each for each in near if len(each) >= _COLUMN_WIDTHS.stop]
    if long_lines and all(each.endswith(STOPS) for each in long_lines):  # whole paragraphs: few were wrapped
        return line[0].isupper() and following[0].islower() and not (_NEW_SENTENCE.match(following) or is_heading(line))
    width = sorted(map(len, near))[len(near) * 2 // 3]
    is_full = len(line) >= width * 0.75 and width in _COLUMN_WIDTHS
    is_new = _NEW_SENTENCE.match(following) or is_heading(line)
    if following[0].islower():
        return is_full or not is_new
    return is_full and not _is_table(near) and not is_new and not is_heading(following)


def _is_table(lines: list[str]) -> bool:
    """Its rows are as even as wrapped lines, but short, and none goes on with a sentence."""
    return max(map(len, lines)) < _NARROWEST_PAGE and not any(each[0].islower() for each in lines)
