"""A call that nobody answers is poor communication between ships that meet. Otherwise it is a sign of a loss."""

import re
from collections.abc import Iterator

from nlp.factors.mentions import Mention
from nlp.grammar.sentences import Sentences

_UNANSWERED = re.compile(
    r"\b(?:respon|answer|unanswered|repl[yi]|receiv|unsuccess|vain|avail\b|success|lost|loss of|no \w+ with)"
)
_CALLING = re.compile(r"\b(?:attempts?|efforts?|tried|unable|could not)\b.*\b(?:contact|rais|reach|communicat)")
_LOST = frozenset(
    [
        "missing",
        "disappeared",
        "disappearance",
        "search",
        "searching",
        "sank",
        "sunk",
        "foundered",
        "wreck",
        "wreckage",
        "body",
        "unconscious",
        "overdue",
    ]
)


def signs_of_loss(sentences: Sentences, mentions: list[Mention]) -> Iterator[Mention]:
    calls = [mention for mention in mentions if mention.concept == "poor_communication"]
    if not calls or _LOST.isdisjoint(sentences.words) or any(mention.concept == "collision" for mention in mentions):
        return
    for call in calls:
        sentence = sentences.at(call.start)
        words = sentence.phrase(call.start - sentence.start - 3, call.end - sentence.start)
        if _UNANSWERED.search(words) or _CALLING.search(words):
            yield call
