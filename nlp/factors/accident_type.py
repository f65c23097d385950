"""The type of accident that a text tells of."""

import re
from collections.abc import Mapping

from nlp.factors.mentions import TURNS_BACK, Mention
from nlp.grammar.sentences import Sentences

_OPENING_TOKENS = 100  # a long report names its accident first, and many other kinds later
_LATEST_TOKEN = 1_000  # if it has named none by here, its own is of none of the types
_ENDS_THE_SHIP = frozenset(["capsized", "capsizes", "overturned", "sank", "sunk", "foundered"])
_GOES_ON = re.compile(r"\b(?:and|then|later|subsequently|eventually|afterwards|before|wreck|hull|drift\w*|upturned)\b")


def accident_type(sentences: Sentences, cited: list[Mention], ranks: Mapping[str, int]) -> str | None:
    """The first of the lowest rank, so that "sank after a collision" is a collision. What befalls a wreck is none."""
    typed = [mention for mention in cited if mention.concept in ranks and mention.start < _LATEST_TOKEN]
    typed = [mention for mention in typed if mention.start < typed[0].start + _OPENING_TOKENS]
    lost = next((mention for mention in typed if sentences.words[mention.start] in _ENDS_THE_SHIP), None)
    types = [mention.concept for mention in typed if not (lost and _is_sequel(sentences, lost, mention))]
    return min(types, key=ranks.__getitem__, default=None)


def _is_sequel(sentences: Sentences, lost: Mention, mention: Mention) -> bool:
    between = " ".join(sentences.words[max(lost.end, sentences.at(mention.start).start) : mention.start])
    steps = list(_GOES_ON.finditer(between))
    if not steps or between.endswith("the") or sentences.words[mention.start].endswith("ing"):
        return False
    rest = between[steps[-1].end() :]
    return not any(TURNS_BACK.match(rest, word.start()) for word in re.finditer(r"\w+", rest))
