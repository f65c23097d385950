"""Cleaning, and the pipeline's tokenizer."""

import re

from spacy.tokens import Doc
from spacy.vocab import Vocab

from nlp.grammar.characters import normalise
from nlp.grammar.lines import BULLET, join_lines

_NUMBERED = r"(?i:no(?:[.:](?= ?\d)| \d+[a-z]?\b(?![-.,:]\w)))"  # so that "No. 2 pump" and "No 2 pump" deny nothing
_TOKEN = re.compile(
    rf"({_NUMBERED}|[^\W\d]{{2,}}+(?![\w'])"
    r"|\d+(?:[.,:]\d+)+|(?:[^\W\d]\.){2,}|(?i:n't\b|'s\b|\w+?(?=n't\b))|\w+|[^ ])( ?)"
)


def clean(text: str) -> str:
    """Single spaces, and a line break only where a paragraph or a list item ends: wrapped lines are joined.

    A space takes the place of an item's bullet or number.
    """
    parts: list[str] = []
    for line in join_lines([" ".join(line.split()) for line in normalise(text).splitlines()]).splitlines():
        bullet = BULLET.match(line)
        if words := line[bullet.end() :] if bullet else line:
            is_broken_word = parts and not bullet and parts[-1][-2:-1].isalpha() and parts[-1][-1] == "-"
            parts += ["" if is_broken_word else "\n " if bullet and bullet["item"] else "\n", words]
    return "".join(parts[1:])


class WordTokenizer:
    """Splits much as spaCy's English tokenizer does, with one regular expression, in a quarter of the time."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        tokens = _TOKEN.findall(text)
        return Doc(self.vocab, [word for word, _ in tokens], [bool(space) for _, space in tokens])
