"""Which words may fill the gap in a pattern such as `engine ~3 failed`."""

import re

from nlp.factors.failings import LACKING
from nlp.grammar.predicates import is_subject, predicates
from nlp.grammar.sentences import Sentence, Sentences

_BREAK = re.compile(r"[,;:.BWU]|(?<!N)C|C(?!D?[NA])")
# These take up no room: "a hose THAT burst", "WAS WORN AND burst", "HAD NOT BEEN PROPERLY kept", "make IT clear".
_FREE = re.compile(",?W(?=[XHR!]*$)|[XH][XHR!]*(?:[ANE]C$)?|^U$")
_WIDE = 3  # a gap of this size is taken to stand for "whatever comes between a subject and its verb"


def joins(sentences: Sentences, start: int, end: int, size: int) -> bool:
    """Whether the document's tokens from `start` to `end` may fill a gap of this size."""
    sentence = sentences.at(start - 1)
    start, end = start - sentence.start, end - sentence.start
    if end >= len(sentence.words) or start == end:
        return end < len(sentence.words)
    gap = _FREE.sub("", sentence.tags[start:end])
    # "And" may join two nouns, but not two clauses.
    if len(gap) <= size and not _BREAK.search(gap) and ("C" not in gap or sentence.clause(end)[0] < start):
        return True
    return size >= _WIDE and _reaches_own_verb(sentence, start, end)


def _reaches_own_verb(sentence: Sentence, start: int, end: int) -> bool:
    """ "The lashings, many of them old, broke"; "the weld at the foot of the aft post was cracked"."""
    if sentence.tags[start - 1] != "N" or not is_subject(sentence, start - 1):
        return False
    own = next((found for found in predicates(sentence, start) if found.start <= end <= found.head), None)
    # A failing on the way belongs to another verb: "the ship took no action and maintained her course".
    return own is not None and LACKING.isdisjoint(sentence.words[start : own.start])
