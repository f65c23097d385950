"""The notation of the lexicon's patterns, which the head of maritime.toml explains."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

from nlp.errors import LexiconError

MAX_SPELLINGS = 5_000
_GAP = re.compile(r"\s~(\d)\s")

Lists = Mapping[str, Sequence[str]]


class Pattern(NamedTuple):
    """Runs of adjacent words, and the most words that may stand between each run and the next."""

    runs: tuple[str, ...]
    gaps: tuple[int, ...]


def parse_pattern(text: str) -> Pattern:
    parts = _GAP.split(" ".join(text.lower().split()))
    if any(not run or "~" in run for run in parts[::2]):
        raise LexiconError(f"The pattern {text!r} is empty or has a misplaced gap. Write a gap as `word ~3 word`.")
    return Pattern(tuple(parts[::2]), tuple(map(int, parts[1::2])))


def spellings(run: str, lists: Lists) -> list[str]:
    """Every phrase that a run of adjacent words stands for."""
    slots = [_choices(slot, lists) for slot in run.split()]
    if math.prod(map(len, slots)) > MAX_SPELLINGS:
        raise LexiconError(f"The pattern {run!r} has over {MAX_SPELLINGS:,} spellings. Put `~0` between its parts.")
    return sorted({" ".join(filter(None, words)) for words in product(*slots)} - {""})


def _choices(slot: str, lists: Lists) -> list[str]:
    choices = [""] if slot.endswith("?") else []
    for word in slot.removesuffix("?").split("|"):
        if word.startswith("@"):
            if word[1:] not in lists:
                raise LexiconError(f"{word} names no list that can be used here. Lists cannot hold other lists.")
            choices += [phrase for entry in lists[word[1:]] for phrase in spellings(entry.lower(), {})]
        else:
            choices += inflections(word.replace("_", " "))
    return choices


def inflections(word: str) -> list[str]:
    """`word*` with its plural, `word+` with all its regular endings, any other word alone."""
    stem = word.rstrip("*+")
    if stem == word:
        return [word]
    ends_in_y = bool(re.search("[^aeiou]y$", stem))
    plural = stem[:-1] + "ies" if ends_in_y else stem + ("es" if stem.endswith(("s", "x", "ch", "sh")) else "s")
    if word.endswith("*"):
        return [stem, plural]
    bare = stem.removesuffix("e")
    forms = [stem, plural, stem[:-1] + "ied" if ends_in_y else bare + "ed", bare + "ing"]
    # Whether the last consonant doubles depends on stress and dialect; the wrong spelling never occurs in a text.
    if re.search("[^aeiou][aeiou][bdglmnprt]$", stem):
        forms += [stem + stem[-1] + "ed", stem + stem[-1] + "ing"]
    return forms
