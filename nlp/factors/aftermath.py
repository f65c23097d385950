"""Words that name a factor, but in their text tell of what the accident did."""

import re

from nlp.factors.mentions import Mention
from nlp.grammar.sentences import Sentences
from nlp.grammar.tags import group

_IMPACTS = ("collision", "grounding", "contact")
_LOOKS_BACK = re.compile(
    r"\b(?:causes? (?:of|was|were)|caused (?:by|the)|because|contribut\w+|before|prior|earlier|pre - existing"
    r"|factors?)\b"
)
_RESULT = re.compile(r"as a (?:result|consequence) ,|consequently|(?:this|it|which) resulted in")
_UNANSWERED = re.compile(
    r"\b(?:respon|answer|unanswered|repl[yi]|receiv|unsuccess|vain|avail\b|success|lost|loss of|no \w+ with)"
)
_CALLING = re.compile(r"\b(?:attempts?|efforts?|tried|unable|could not)\b.*\b(?:contact|rais|reach|communicat)")
_REACH = 12  # sentences after an impact


def consequences(sentences: Sentences, mentions: list[Mention]) -> set[Mention]:
    impacts = [sentences.index(each.start) for each in mentions if each.concept in _IMPACTS and not each.denied]
    return {
        each
        for each in mentions
        if (each.concept == "equipment_failure" and impacts and _is_damage(sentences, each, impacts[0]))
        or (each.concept == "poor_communication" and _is_sign_of_loss(sentences, each, mentions))
    }


def _is_damage(sentences: Sentences, mention: Mention, impact: int) -> bool:
    """A rudder that is broken after a grounding was broken by it, unless the sentence looks back."""
    sentence, since = sentences.at(mention.start), sentences.index(mention.start) - impact
    if not 0 < since <= _REACH or _LOOKS_BACK.search(sentence.text):
        return False
    words = sentences.words[mention.start : mention.end]
    is_breakage = not group("breakage").isdisjoint(words) and not group("exposed").isdisjoint(words)
    return is_breakage or (since == 1 and bool(_RESULT.match(sentence.text)))


def _is_sign_of_loss(sentences: Sentences, call: Mention, mentions: list[Mention]) -> bool:
    """A call that nobody answers is poor communication between ships that meet, but not with a ship or man now lost."""
    sentence = sentences.at(call.start)
    words = sentence.phrase(call.start - sentence.start - 3, call.end - sentence.start)
    if not (_UNANSWERED.search(words) or _CALLING.search(words)):
        return False
    return not group("lost").isdisjoint(sentences.words) and all(each.concept != "collision" for each in mentions)
