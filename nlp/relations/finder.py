"""Finds the cues in a document and turns each into directed pairs of spans."""

import re
from collections.abc import Iterator
from itertools import groupby, product
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from nlp.grammar.scope import is_conditional, is_doubted, is_hedged, is_supposed, is_unreal
from nlp.grammar.sentences import Sentence, Sentences
from nlp.grammar.tags import group
from nlp.lexicon.concepts import read_data
from nlp.lexicon.matching import PatternMatcher
from nlp.relations.constructions import CONSTRUCTIONS, settled
from nlp.relations.cue import SENTENCE_BEFORE, THE_ACCIDENT, Cue, Ends
from nlp.relations.phrases import Extent
from nlp.relations.soundness import is_sound, sole_event

MAX_LIST_ITEMS = 8

# These cues are common words, so they end no other cue's span.
_WEAK = {"circumstance", "means", "reason", "fatal", "emitting", "making", "origin", "hindrance", "affecting"}
_WEAK |= {"compound", "degree", "bare_noun", "none"}
_OF_CLAUSES = frozenset(["preposition", "means", "conjunction", "reason", "consequence", "clausal", "degree"])
_CONTRAST = re.compile(r"(?:, )?but (?:rather |instead )?(?:to|by|from)\b")


class Link(NamedTuple):
    """Token ranges in the document. No effect means the accident that the text is about."""

    cause: Extent
    effect: Extent | None
    cue: Extent
    hedged: bool


class RelationFinder:
    def __init__(self, nlp: Language) -> None:
        data = read_data("cues.toml")
        patterns = [(kind, pattern) for kind, patterns in data["cues"].items() for pattern in patterns]
        self._matcher = PatternMatcher(nlp, patterns, data["lists"])

    def __call__(self, doc: Doc, sentences: Sentences) -> list[Link]:
        links: list[Link] = []
        for index, found in groupby(self._cues(doc), key=lambda cue: sentences.index(cue[0])):
            sentence = sentences.all[index]
            length = len(sentence.words)
            cues = [
                settled(Cue(sentence, kind, start - sentence.start, end - sentence.start, length, None))
                for start, end, kind in found
                if end - sentence.start <= length
            ]
            strong = [cue.start for cue in cues if cue.kind not in _WEAK]
            previous: Cue | None = None
            for alone in cues:
                limit = next((start for start in strong if start > alone.end), length)
                cue = alone._replace(limit=limit, previous=previous)
                ends = CONSTRUCTIONS[cue.kind](cue)
                links += _links(cue, ends, sentences.before(index))
                previous = previous if cue.kind in _WEAK or not any(ends) else cue
        return links

    def _cues(self, doc: Doc) -> Iterator[tuple[int, int, str]]:
        """The longest cue wins where several overlap."""
        matches = [(*runs[0], kind) for kind, runs in self._matcher(doc, lambda *gap: False)]
        reached = 0
        for start, end, kind in sorted(matches, key=lambda match: (match[0], -match[1], match[2])):
            if start >= reached:
                reached = end
                yield start, end, kind


def _links(cue: Cue, ends: Ends, before: Sentence | None) -> Iterator[Link]:
    sentence = cue.sentence
    causes, effects = ([span for span in side if is_sound(sentence, span)] for side in ends)
    if cue.word == "therefore" and before and len(before.clause_starts) > 1:  # a conclusion from any part of it
        causes = [cause for cause in causes if cause != SENTENCE_BEFORE]
    if causes and _is_negated(cue):
        causes = _instead(cue, causes[-1])
    if not causes or not effects or not _is_asserted(cue, causes, effects):
        return
    hedged = is_hedged(sentence, cue.start, cue.end)
    here = (sentence.start + cue.start, sentence.start + cue.end)
    for cause, effect in product(causes[:MAX_LIST_ITEMS], effects[:MAX_LIST_ITEMS]):
        cause_at, effect_at = _locate(cause, sentence, before), _locate(effect, sentence, before)
        if cause_at and (effect == THE_ACCIDENT or (effect_at and _are_apart(cause_at, effect_at))):
            yield Link(cause_at, effect_at, here, hedged)


def _are_apart(first: Extent, second: Extent) -> bool:
    return first[1] <= second[0] or second[1] <= first[0]


def _first_verb(cue: Cue) -> int:
    if cue.kind.endswith("noun"):  # "was not a factor"
        return cue._replace(start=len(cue.sentence.tags[: cue.start].rstrip("DANRGE"))).verb_group
    return cue.verb_group


def _is_negated(cue: Cue) -> bool:
    verbs = slice(_first_verb(cue), cue.start)
    return cue.kind != "consequence" and "!" in cue.sentence.tags[verbs] and "only" not in cue.sentence.words[verbs]


def _instead(cue: Cue, denied: Extent) -> list[Extent]:
    """The true causes in "was not due to fatigue but to a steering failure"."""
    contrast = _CONTRAST.match(cue.sentence.phrase(denied[1], denied[1] + 4)) if denied[0] >= cue.end else None
    found = cue.objects(denied[1] + len(contrast[0].split())) if contrast else []
    return [span for span in found if is_sound(cue.sentence, span)]


def _is_asserted(cue: Cue, causes: list[Extent], effects: list[Extent]) -> bool:
    sentence, kind, verbs = cue.sentence, cue.kind, _first_verb(cue)
    # "Caused no damage" and "no damage was caused by" deny the link; "no lookout was kept because" does not.
    absent = effects if kind not in _OF_CLAUSES else []
    for start, end in absent + (causes if kind not in _OF_CLAUSES and cue.agent is None else []):
        if (
            start >= 0
            and sentence.words[start] in group("negators")
            and not set("VXEG") & set(sentence.tags[start:end])
        ):
            return False
    if kind in _OF_CLAUSES and any(_is_harm_denied(sentence, effect) for effect in effects):
        return False
    if causes[0][0] >= 0 and sentence.words[causes[0][0]] == "any":  # "checked for any fault that may have caused it"
        return False
    if is_doubted(sentence, verbs):
        return False
    if kind in _OF_CLAUSES or (kind == "circumstance" and sentence.tags[cue.start - 1] != "N"):
        return not is_supposed(sentence, cue.start, cue.end)
    # "The damage caused by the fire must be repaired" asserts its cause; "smoke, causing" shares its clause's mood.
    opening = sentence.clause(max(verbs - 2, 0))[0] if cue.word.endswith("ing") or cue.word_before == "and" else verbs
    return not is_conditional(sentence, cue.start) and not is_unreal(sentence, opening, cue.start)


def _is_harm_denied(sentence: Sentence, effect: Extent) -> bool:
    """ "Nobody was injured as a result of the fire" states no effect of the fire."""
    words = sentence.words[slice(*effect)]
    return not group("unharmed").isdisjoint(words) or any(
        word in group("negators") and not group("harms").isdisjoint(words[at + 1 : at + 7])
        for at, word in enumerate(words)
    )


def _locate(extent: Extent, sentence: Sentence, before: Sentence | None) -> Extent | None:
    if extent == SENTENCE_BEFORE and before:
        told = sole_event(before)
        return _locate(told, before, None) if told else None
    return (sentence.start + extent[0], sentence.start + extent[1]) if extent[0] >= 0 else None
