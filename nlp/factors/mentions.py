"""Finds the lexicon's concepts in a document, and decides whether each is cited or denied."""

import re
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from nlp.factors.failings import Reading, adverse_topic, faulted_subject, influence, unmet_duty
from nlp.factors.gaps import joins
from nlp.factors.heads import describes_a_host, has_another_subject, is_modifier
from nlp.grammar.denials import denier, is_denied
from nlp.grammar.forms import answer
from nlp.grammar.scope import is_hedged, is_plain, is_supposed
from nlp.grammar.sentences import Sentence, Sentences
from nlp.grammar.tags import group
from nlp.lexicon.concepts import Entries, Lexicon
from nlp.lexicon.matching import PatternMatcher, Run

TURNS_BACK = re.compile(
    r"(?:due|because|owing|after|following|when|while|whilst|since|by|from|through|causes?|reasons?|attributed|had"
    r"|whose|found|revealed|showed|discovered|contribut\w+|(?:result|consequence) of"
    r"|as(?! (?:an? )?(?:result|consequence)))\b|: (?:\w+ ){1,2}failure|, (?:\w+ ){1,4}having"
)


class Mention(NamedTuple):
    """Tokens of the document that name a concept."""

    concept: str
    start: int
    end: int
    denied: bool
    hedged: bool  # worked out for factors only
    is_bare: bool = False  # a name such as "speed", which counts only if it is given as a cause


class MentionFinder:
    def __init__(self, nlp: Language, lexicon: Lexicon) -> None:
        patterns = [
            ((name, kind), pattern)
            for name, concept in lexicon.concepts.items()
            for kind in Entries.model_fields
            for pattern in getattr(concept, kind)
        ]
        self.factors = frozenset(lexicon.factors)
        self._matcher = PatternMatcher(nlp, patterns, lexicon.lists)

    def __call__(self, doc: Doc, sentences: Sentences) -> list[Mention]:
        matches = list(self._matcher(doc, partial(joins, sentences)))
        other_senses = {
            (concept, token)
            for (concept, kind), runs in matches
            if kind == "unless"
            for token in range(runs[0][0], runs[-1][1])
        }
        # A writer keeps to one sense: where "fatigue crack" occurs, "fatigue" alone is the metal's too.
        taken = {(concept, doc[token].lower) for concept, token in other_senses}
        beside = {(concept, sentences.index(runs[0][0])) for (concept, kind), runs in matches if kind == "not_beside"}
        silenced = {
            (concept, token)
            for (concept, kind), runs in matches
            if kind == "not_after"
            for token in _aftermath(sentences.at(runs[0][0]), runs[-1][1])
        }
        mentions = set()
        for (concept, kind), runs in matches:
            if kind == "ambiguous" and (concept, doc[runs[0][0]].lower) in taken:
                continue
            if kind in ("ambiguous", "subjects") and (concept, sentences.index(runs[0][0])) in beside:
                continue
            kind = "phrases" if kind == "ambiguous" else kind
            if kind not in _READERS or (kind == "phrases" and (concept, runs[0][0]) in silenced):
                continue
            sentence = sentences.at(runs[0][0])
            runs = [(start - sentence.start, end - sentence.start) for start, end in runs]
            if runs[-1][1] > len(sentence.words):
                continue
            if any((concept, sentence.start + end - 1) in other_senses for _, end in runs):
                continue
            if concept in self.factors and _speaks_of_another_thing(concept, kind, sentence, runs):
                continue
            if mention := self._read(concept, kind, sentences, sentence, runs):
                mentions.add(mention)
        # "No search and rescue operation" also denies the "rescue operation" inside it, and "free of fatigue" the
        # "mate was free of fatigue" around it.
        denials = {(m.concept, token) for m in mentions if m.denied for token in range(m.start, m.end)}
        mentions = {
            m for m in mentions if m.denied or denials.isdisjoint([(m.concept, m.start), (m.concept, m.end - 1)])
        }
        return sorted(mentions, key=lambda mention: (mention.start, -mention.end, mention))

    def _read(
        self, concept: str, kind: str, sentences: Sentences, sentence: Sentence, runs: list[Run]
    ) -> Mention | None:
        found = _READERS[kind](sentence, runs)
        if not found and kind not in ("phrases", "names"):
            return None
        start, end, denied = found or (runs[0][0], runs[-1][1], False)
        affirmed = answer(sentences, sentence.start + start, sentence.start + end)
        if not found and affirmed is None and (kind != "names" or not _stands_alone(sentence, start, end)):
            return None
        hedged = concept in self.factors and is_hedged(sentence, start, end)
        is_bare = not found and affirmed is None
        return Mention(
            concept, sentence.start + start, sentence.start + end, denied or affirmed is False, hedged, is_bare
        )


def _speaks_of_another_thing(concept: str, kind: str, sentence: Sentence, runs: list[Run]) -> bool:
    if concept != "sar_support" and describes_a_host(sentence, runs):  # a coastguard's boat is the coastguard
        return True
    return is_modifier(sentence, kind, runs) or (kind == "phrases" and has_another_subject(sentence, runs))


def _stands_alone(sentence: Sentence, start: int, end: int) -> bool:
    """ "Her speed" and "the speed of the boat", but not "wind speed", "low speed" or "the speed of events"."""
    if sentence.tags[end : end + 2] == "ON" and sentence.words[end + 1] not in group("ships"):
        return False
    before = sentence.tags[start - 1 : start]
    return before not in ("N", "A", "E") or sentence.words[start - 1] in group("ships")


def _aftermath(sentence: Sentence, token: int) -> range:
    """The document's tokens from this one until the sentence ends or turns back to what came before."""
    if "cause" in sentence.words[: token - sentence.start]:  # "the cause of its running aground was"
        return range(0)
    rest = range(token - sentence.start, len(sentence.words))
    turns = (at for at in rest if TURNS_BACK.match(sentence.phrase(at, at + 6)))
    return range(token, sentence.start + next(turns, rest.stop))


def _negated_within(sentence: Sentence, runs: list[Run]) -> bool:
    gaps = (sentence.words[end:start] for (_, end), (start, _) in pairwise(runs))
    return any(not group("negators").isdisjoint(gap) for gap in gaps)


def _phrase(sentence: Sentence, runs: list[Run]) -> Reading | None:
    start, end = runs[0][0], runs[-1][1]
    if is_plain(sentence):
        return Reading(start, end, False)
    if is_supposed(sentence, start, end):
        return None
    if len(runs) > 1 and (denier(sentence, runs[-1][0], group("dismissing")) or 0) > start:  # "he was free of fatigue"
        return Reading(start, end, is_denied(sentence, *runs[-1]))
    return Reading(start, end, _negated_within(sentence, runs) or is_denied(sentence, start, end))


def _name(sentence: Sentence, runs: list[Run]) -> Reading | None:
    return influence(sentence, runs) if _stands_alone(sentence, *runs[0]) else None


_READERS = {
    "names": _name,
    "phrases": _phrase,
    "duties": unmet_duty,
    "subjects": faulted_subject,
    "topics": adverse_topic,
}
