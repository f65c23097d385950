"""Whether a text is English."""

import re
from collections import Counter
from functools import lru_cache

from nlp.grammar.tags import group, word_tag

_NOT_LATIN = re.compile(r"[^\W\d_a-zà-ž]")
_ENOUGH_WORDS = 25


@lru_cache(maxsize=200_000)
def _sign(word: str) -> str | None:
    if not word.isalpha():
        return None
    if word in group("foreign") or not word.isascii():
        return "script" if _NOT_LATIN.match(word) else "foreign"
    return "english" if len(word) > 1 and word_tag(word) not in "NA" else "neutral"


def is_english_text(text: str) -> bool:
    return is_english(re.findall(r"\w+", text.lower()))


def is_english(words: list[str]) -> bool:
    """Weighs English function words and verb forms against those of other languages, and words that English lacks.

    A few words with no sign of either, such as "engine failure", pass for English; so does a text with its translation.
    """
    signs = Counter(map(_sign, words))
    english, foreign = signs["english"], signs["foreign"] + signs["script"]
    total = english + foreign + signs["neutral"]
    if total < _ENOUGH_WORDS:
        return foreign <= english or foreign * 5 < total
    return english * 2 > foreign and english * 12 > total
