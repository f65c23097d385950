"""Cleaning, and the pipeline's tokenizer."""

import html
import math
import re
import unicodedata
from itertools import pairwise

from spacy.tokens import Doc
from spacy.vocab import Vocab

_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*[A-Za-z]|[\u00ad\u200b-\u200f\u2060\ufeff\ud800-\udfff\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]"
)
_MARKUP = re.compile(r"</?(?:b|i|u|em|strong|span)>|\*\*")
_BREAK_TAG = re.compile(r"</?(?:p|br|li|ul|div) ?/?>")
_SENTENCE_END = tuple(".!?:;")
_OPEN_END = re.compile(r"(?:,|\b(?:the|an?|of|to|by|and|or|in|on|with|was|were|that|from))$")
_BULLET = re.compile(
    r"(?:([-–•*·▪●\uf0b7\uf0a7]|\(?(?:\d{1,2}|[a-z])[.)](?= ))|\d{1,2}(?:\.\d{1,2}){1,3}\.?(?= [A-Z])) ?"
)
_NEW_ITEM = re.compile("(?:the|an?|no|there|it) ")
_PAGE_WIDTHS = range(55, 121)
_NUMBERED = r"(?i:no(?:[.:](?= ?\d)| \d+[a-z]?\b(?![-.,:]\w)))"  # so that "No. 2 pump" and "No 2 pump" deny nothing
_TOKEN = re.compile(
    rf"({_NUMBERED}|[^\W\d]{{2,}}+(?![\w'’])"
    r"|\d+(?:[.,:]\d+)+|(?:[^\W\d]\.){2,}|(?i:n['’]t\b|['’`]s\b|\w+?(?=n['’]t\b))|\w+|[^ ])( ?)"
)


def clean(text: str) -> str:
    """Single spaces, and a line break only where a paragraph or a list item ends: wrapped lines are joined.

    A space takes the place of an item's bullet or number.
    """
    text = html.unescape(_BREAK_TAG.sub("\n", _MARKUP.sub("", text)))
    lines = [" ".join(line.split()) for line in unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).splitlines()]
    margin = _margin(lines)
    is_unwrapped = margin == math.inf and max(map(len, lines), default=0) >= _PAGE_WIDTHS.stop
    parts: list[str] = []
    for last, line in pairwise(["", *lines]):
        bullet = _BULLET.match(line)
        if words := line[bullet.end() :] if bullet else line:
            goes_on = _OPEN_END.search(last[-6:]) if is_unwrapped else _is_wrapped(last, line, margin)
            parts += [" " if last and not bullet and goes_on else "\n " if bullet and bullet[1] else "\n", words]
    return "".join(parts[1:])


def _margin(lines: list[str]) -> float:
    """The length from which a line counts as full, in a text whose lines were wrapped at a fixed width."""
    lengths = sorted(filter(None, map(len, lines)))
    width = lengths[len(lengths) * 9 // 10] if len(lengths) > 3 else 0
    return width * 0.8 if width in _PAGE_WIDTHS else math.inf


def _is_wrapped(line: str, following: str, margin: float) -> bool:
    if line.endswith(_SENTENCE_END):
        return False
    if len(line) >= margin or _OPEN_END.search(line[-6:]):
        return True
    return following[0].islower() and not _NEW_ITEM.match(following)


class WordTokenizer:
    """Splits much as spaCy's English tokenizer does, with one regular expression, in a quarter of the time."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        tokens = _TOKEN.findall(text)
        return Doc(self.vocab, [word for word, _ in tokens], [bool(space) for _, space in tokens])
