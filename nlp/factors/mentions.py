"""Finds the lexicon's concepts in a document, and decides whether each is cited or denied."""

import re
from itertools import pairwise
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from nlp.grammar.scope import governor, is_denied, is_dismissed, is_hedged, is_plain, is_supposed
from nlp.grammar.sentences import Sentence, Sentences
from nlp.grammar.tags import group
from nlp.lexicon.concepts import Entries, Lexicon
from nlp.lexicon.matching import PatternMatcher, Run

_LACKING = group("negators") | group("shortcomings")
_UNMET = re.compile(r"(?:should|ought to) (?:\w+ )?have\b")  # "should have kept a lookout" says that none was
# "No drills were held" cites a failing; "no drills were required" and "training was not a factor" do not.
_NOT_A_FAILING = re.compile(
    r"\b(?:required|necessary|needed|mandatory|obliged|injured|hurt|damaged|affected|wearing|something)\b"
)
_PREDICATE = re.compile(r"(?:[NAGS#]|C(?=[NAG]))*(?:[OP]{1,2}[DNAGS#C]*){0,4}(?=[RXHMVE])")
_SEEMING = ("found", "considered", "appeared", "proved", "judged", "seemed", "became")
_BREAKS_GAP = re.compile(r"[,;:.BCWU]")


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
        def joins(start: int, end: int) -> bool:
            sentence = sentences.at(start - 1)
            start, end = start - sentence.start, end - sentence.start
            return end < len(sentence.words) and (start == end or not _BREAKS_GAP.search(sentence.tags, start, end))

        matches = list(self._matcher(doc, joins))
        other_senses = {
            (concept, token)
            for (concept, kind), runs in matches
            if kind == "unless"
            for token in range(runs[0][0], runs[-1][1])
        }
        # A writer keeps to one sense: where "fatigue crack" occurs, "fatigue" alone is the metal's too.
        taken = {(concept, doc[token].lower) for concept, token in other_senses}
        mentions = set()
        for (concept, kind), runs in matches:
            if kind == "ambiguous" and (concept, doc[runs[0][0]].lower) in taken:
                continue
            sentence = sentences.at(runs[0][0])
            runs = [(start - sentence.start, end - sentence.start) for start, end in runs]
            if kind == "unless" or runs[-1][1] > len(sentence.words):
                continue
            if any((concept, sentence.start + end - 1) in other_senses for _, end in runs):
                continue
            if found := (_duty if kind == "duties" else _phrase)(sentence, runs):
                start, end, denied = found
                hedged = concept in self.factors and is_hedged(sentence, start, end)
                mentions.add(Mention(concept, sentence.start + start, sentence.start + end, denied, hedged))
        # "No search and rescue operation" also denies the "rescue operation" inside it.
        denials = {(m.concept, token) for m in mentions if m.denied for token in range(m.start, m.end)}
        mentions = {
            mention for mention in mentions if mention.denied or (mention.concept, mention.start) not in denials
        }
        return sorted(mentions, key=lambda mention: (mention.start, -mention.end, mention))


def _negated_within(sentence: Sentence, runs: list[Run]) -> bool:
    gaps = (sentence.words[end:start] for (_, end), (start, _) in pairwise(runs))
    return any(not group("negators").isdisjoint(gap) for gap in gaps)


def _phrase(sentence: Sentence, runs: list[Run]) -> tuple[int, int, bool] | None:
    start, end = runs[0][0], runs[-1][1]
    if is_plain(sentence):
        return start, end, False
    if is_supposed(sentence, start, end):
        return None
    return start, end, _negated_within(sentence, runs) or is_denied(sentence, start, end)


def _duty(sentence: Sentence, runs: list[Run]) -> tuple[int, int, bool] | None:
    """A duty counts only with the word that says it was lacking, and the mention reaches to that word."""
    start, end = runs[0][0], runs[-1][1]
    if is_plain(sentence) and _LACKING.isdisjoint(sentence.words):
        return None
    before = governor(sentence, start, _LACKING, group("doing"))
    after = _lacking_after(sentence, end) if sentence.tags[start] in "NAG" else None
    if before is not None:
        denied = is_denied(sentence, before, end)
        denied |= sentence.words[before] in group("negators") and _names_shortcoming(sentence, end)
        start = before
    elif after is not None:
        if sentence.words[after + 1 : after + 2] == ["only"]:
            return None
        denied = sentence.words[after] in group("negators") and _names_shortcoming(sentence, after + 1)
        end = after + 1
    elif inner := [at for at in range(runs[0][1], runs[-1][0]) if sentence.words[at] in _LACKING]:
        denied = len(inner) > 1
    else:
        should = governor(sentence, start, frozenset(["should", "ought"]), group("doing"))
        is_unmet = should is not None and bool(_UNMET.match(sentence.phrase(should, should + 3)))
        is_unmet = is_unmet or sentence.phrase(end, end + 3) == "should have been"
        return (start, end, False) if is_unmet else None
    if is_supposed(sentence, start, end) or _NOT_A_FAILING.search(sentence.phrase(end, end + 2)):
        return None
    return start, end, denied or is_dismissed(sentence, start, runs[-1][1])


def _names_shortcoming(sentence: Sentence, start: int) -> bool:
    """The second half of a double negative: "no communication problems", "the lookout was not inadequate"."""
    return not group("shortcomings").isdisjoint(sentence.words[start : start + 1])


def _lacking_after(sentence: Sentence, end: int) -> int | None:
    """Finds "problems" in "communication problems", and "poor" in "communication on the bridge was very poor"."""
    if sentence.tags[end : end + 1] == "N" and _names_shortcoming(sentence, end):
        return end
    subject = _PREDICATE.match(sentence.tags, end)
    if not subject or sentence.tags[end - 1] not in "NG":
        return None
    for at in range(subject.end(), min(subject.end() + 6, len(sentence.words))):
        word = sentence.words[at]
        if word in _LACKING and at > subject.end():
            return at
        if sentence.tags[at] not in "RXHMT" and word not in _SEEMING:
            break
    return None
