"""Finds the lexicon's concepts in a document, and decides whether each is cited or denied."""

import re
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from nlp.factors.failings import Reading, adverse_topic, faulted_subject, unmet_duty
from nlp.factors.gaps import joins
from nlp.grammar.scope import is_denied, is_hedged, is_plain, is_supposed
from nlp.grammar.sentences import Sentence, Sentences
from nlp.grammar.tags import group
from nlp.lexicon.concepts import Entries, Lexicon
from nlp.lexicon.matching import PatternMatcher, Run

_TURNS_BACK = re.compile(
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
            if kind not in _READERS or (kind == "phrases" and (concept, runs[0][0]) in silenced):
                continue
            sentence = sentences.at(runs[0][0])
            runs = [(start - sentence.start, end - sentence.start) for start, end in runs]
            if runs[-1][1] > len(sentence.words):
                continue
            if any((concept, sentence.start + end - 1) in other_senses for _, end in runs):
                continue
            if found := _READERS[kind](sentence, runs):
                start, end, denied = found
                hedged = concept in self.factors and is_hedged(sentence, start, end)
                mentions.add(Mention(concept, sentence.start + start, sentence.start + end, denied, hedged))
        # "No search and rescue operation" also denies the "rescue operation" inside it.
        denials = {(m.concept, token) for m in mentions if m.denied for token in range(m.start, m.end)}
        mentions = {
            mention for mention in mentions if mention.denied or (mention.concept, mention.start) not in denials
        }
        return sorted(mentions, key=lambda mention: (mention.start, -mention.end, mention))


def _aftermath(sentence: Sentence, token: int) -> range:
    """The document's tokens from this one until the sentence ends or turns back to what came before."""
    if "cause" in sentence.words[: token - sentence.start]:  # "the cause of its running aground was"
        return range(0)
    rest = range(token - sentence.start, len(sentence.words))
    turns = (at for at in rest if _TURNS_BACK.match(sentence.phrase(at, at + 6)))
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
    return Reading(start, end, _negated_within(sentence, runs) or is_denied(sentence, start, end))


_READERS = {
    "phrases": _phrase,
    "ambiguous": _phrase,
    "duties": unmet_duty,
    "subjects": faulted_subject,
    "topics": adverse_topic,
}
