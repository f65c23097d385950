"""Sentences, and the view of one that the rules work on."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from nlp.grammar.tags import group, tag_words

if TYPE_CHECKING:  # a run with no new text does not load spaCy
    from spacy.tokens import Doc

# No rule looks beyond its sentence and the one before, so this cap keeps the work linear in the length of any text.
MAX_SENTENCE_TOKENS = 150

_ENDINGS = frozenset(".!?\n")
_CLOSERS = frozenset("\"”’')")
_BRACKETS = re.compile(r"\([^()]{1,20}\)")
_NEW_CLAUSE = re.compile(
    r"[B;:]|[,CL](?=(?:(?<=C)W)?R*(?:U|[DNA#S]{1,8}(?:O[DNA#S]{1,5}|PD[NA#S]{1,4}|(?<=D.)C[NA]{1,3}|(?<=D..)C[NA]{1,3})?)R*[VXHME])"
)


def without_brackets(tags: str) -> str:
    """The tags with whatever is in brackets taken for part of a noun."""
    return _BRACKETS.sub(lambda match: "N" * len(match[0]), tags)


class Sentence:
    """Lower-case words and their tags. Positions count from the start of the sentence."""

    def __init__(self, start: int, words: list[str]) -> None:
        self.start, self.end, self.words = start, start + len(words), words

    @cached_property
    def tags(self) -> str:
        return tag_words(self.words)

    @cached_property
    def text(self) -> str:
        return " ".join(self.words)

    @cached_property
    def clause_starts(self) -> list[int]:
        """Where each clause opens: at its conjunction or punctuation, if it has any."""
        outside_brackets = without_brackets(self.tags)
        starts = [0]
        for match in _NEW_CLAUSE.finditer(outside_brackets):
            # Before any verb, "and" joins the parts of a subject: "the liner and the piston were worn".
            if (
                match[0] != "C"
                or re.search("[VXHME]", re.split("(?<=[VEA])W", outside_brackets[starts[-1] : match.start()])[-1])
                or not match.start()
            ):
                starts.append(match.start())
        return starts

    def clause(self, position: int) -> tuple[int, int]:
        following = bisect_right(self.clause_starts, position)
        return self.clause_starts[following - 1], [*self.clause_starts, len(self.words)][following]

    def phrase(self, start: int, end: int) -> str:
        """The words with one space between each two, for regular expressions."""
        return " ".join(self.words[max(start, 0) : end])


class Sentences:
    """The sentences of a document."""

    def __init__(self, doc: "Doc", words: list[str]) -> None:
        self._doc, self.words = doc, words
        self.starts = list(_starts(doc, words))
        ends = [*self.starts[1:], len(words)]
        self.all = [Sentence(start, words[start:end]) for start, end in zip(self.starts, ends, strict=False)]

    def index(self, token: int) -> int:
        return bisect_right(self.starts, token) - 1

    def before(self, index: int) -> Sentence | None:
        return self.all[index - 1] if index else None

    def at(self, token: int) -> Sentence:
        return self.all[self.index(token)]

    def is_bullet(self, token: int) -> bool:
        """Whether this token is the line break before an item of a list."""
        return self.words[token] == "\n" and bool(self._doc[token].whitespace_)

    def list_items(self, token: int) -> Iterator[Sentence]:
        """The first sentence of each item in the list that opens after this token, if it is a line break."""
        words = self.words
        while token + 1 < len(words) and self.is_bullet(token):
            start = token + 1
            token = next((at for at in range(start, len(words)) if words[at] == "\n"), len(words))
            sentence = self.at(start)
            yield Sentence(start, words[start : min(token, sentence.end)])


def _starts(doc: "Doc", words: list[str]) -> Iterator[int]:
    start = 0
    for stop in [at for at, word in enumerate(words) if word in _ENDINGS]:
        end = stop + 1
        if end < len(words) and words[end] in _CLOSERS and not doc[stop].whitespace_:
            end += 1
        if end < len(words) and words[end] not in _ENDINGS and _ends_sentence(doc, words, stop):
            yield from range(start, end, MAX_SENTENCE_TOKENS)
            start = end
    yield from range(start, len(words), MAX_SENTENCE_TOKENS)


def _ends_sentence(doc: "Doc", words: list[str], stop: int) -> bool:
    before = words[stop - 1]
    if words[stop] == "\n":
        return before not in (":", ";", ",")  # a list goes on
    if words[stop] != ".":
        return True
    if before in group("abbreviations") or (len(before) == 1 and before.isalpha()):
        return doc[stop + 1].text in ("The", "It", "There", "This", "At", "As")
    if not doc[stop].whitespace_ and words[stop + 1] not in _CLOSERS:
        is_footnote = len(words[stop + 1]) < 3 and words[stop + 1].isdigit() and stop + 2 < len(words)
        return doc[stop + 1 + is_footnote].text.istitle()  # "drift.The ship" and "drift.3 The ship", but not "0321.LT"
    return words[stop + 1] not in (",", ";")
