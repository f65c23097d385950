"""Whether a text is English."""

import re
from collections import Counter

from nlp.grammar.tags import group, word_tag

_NOT_LATIN = re.compile(r"[^\W\d_a-zà-ž]")
_LONG_TEXT = 25


def is_english(words: list[str]) -> bool:
    """Weighs English function words and verb forms against those of other languages and words in other scripts.

    A few words with no sign of either, such as "engine failure", pass for English.
    """
    english = foreign = total = 0
    for word, count in Counter(words).items():
        if not word.isalpha():
            continue
        total += count
        if word in group("foreign"):
            foreign += count
        elif not word.isascii():
            foreign += count * (1 + len(word) // 8 if _NOT_LATIN.match(word) else 0)
        elif len(word) > 1 and word_tag(word) not in "NA":
            english += count
    return foreign <= max(english, total // 4 if total < 8 else 0) and (total < _LONG_TEXT or english * 14 > total)
