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
from nlp.relations.cue import SENTENCE_BEFORE, THE_ACCIDENT, Cue
from nlp.relations.spans import Extent, clause_before, has_verb, is_event, is_headed_by

MAX_LIST_ITEMS = 8
_LONG_SENTENCE, _RUN_ON_SENTENCE, _LONGEST_SPAN = 40, 60, 20  # in tokens

# These cues are common words, so they end no other cue's span.
_WEAK = frozenset(
    ["circumstance", "means", "emitting", "making", "origin", "none", "bare_noun", "hindrance", "affecting"]
)


_UNFINISHED = frozenset(["having", "considered", "coming"])
_OF_CLAUSES = frozenset(["preposition", "means", "conjunction", "consequence", "clausal"])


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
                links += _links(cue, sentences.before(index))
                previous = previous if cue.kind in _WEAK else cue
        return links

    def _cues(self, doc: Doc) -> Iterator[tuple[int, int, str]]:
        """The longest cue wins where several overlap."""
        matches = [(*runs[0], kind) for kind, runs in self._matcher(doc, lambda start, end: False)]
        reached = 0
        for start, end, kind in sorted(matches, key=lambda match: (match[0], -match[1], match[2])):
            if start >= reached:
                reached = end
                yield start, end, kind


def _links(cue: Cue, before: Sentence | None) -> Iterator[Link]:
    sentence = cue.sentence
    causes, effects = CONSTRUCTIONS[cue.kind](cue)
    causes, effects = ([end for end in ends if _is_sound(sentence, end)] for ends in (causes, effects))
    if not causes or not effects or not _is_asserted(cue, causes, effects):
        return
    hedged = is_hedged(sentence, cue.start, cue.end)
    here = (sentence.start + cue.start, sentence.start + cue.end)
    for cause, effect in product(causes[:MAX_LIST_ITEMS], effects[:MAX_LIST_ITEMS]):
        cause_at, effect_at = _locate(cause, sentence, before), _locate(effect, sentence, before)
        if cause_at and cause_at != effect_at and (effect_at or effect == THE_ACCIDENT):
            yield Link(cause_at, effect_at, here, hedged)


def _is_sound(sentence: Sentence, extent: Extent) -> bool:
    """False for the marks of a span that was cut wrongly: no relation is better than a misleading one."""
    if extent[0] < 0:
        return True
    tags = sentence.tags[slice(*extent)]
    if len(tags) > _LONGEST_SPAN or sentence.phrase(*extent) in ("what", "this", "that"):
        return False
    if sentence.words[extent[1] - 1] in _UNFINISHED or "=" in sentence.phrase(*extent):
        return False
    if re.search("[VXHE]", tags):  # a clause that runs over a comma, opens with a time, or lies in a run-on sentence
        return "," not in tags and not re.match("#N{0,2}[,PD]", tags) and len(sentence.words) <= _RUN_ON_SENTENCE
    return bool(re.search("[NUG]", tags)) and not is_headed_by(sentence, extent, "times")


def _is_asserted(cue: Cue, causes: list[Extent], effects: list[Extent]) -> bool:
    sentence, kind = cue.sentence, cue.kind
    verbs = cue.verb_group
    if kind.endswith("noun"):  # "was not a factor"
        verbs = cue._replace(start=len(sentence.tags[: cue.start].rstrip("DANRGE"))).verb_group
    if (
        kind != "consequence"
        and "!" in sentence.tags[verbs : cue.start]
        and "only" not in sentence.words[verbs : cue.start]
    ):
        return False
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
    opening = sentence.clause(max(verbs - 2, 0))[0] if cue.word.endswith("ing") else verbs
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
        # Which part of a long sentence "this" points to is anyone's guess, and a heading is no event.
        last = clause_before(before, len(before.words)) if len(before.words) <= _LONG_SENTENCE else []
        tells = (
            last
            and _is_sound(before, last[0])
            and (has_verb(before.tags[slice(*last[0])]) or is_event(before, last[0]))
        )
        return _locate(last[0], before, None) if tells else None
    return (sentence.start + extent[0], sentence.start + extent[1]) if extent[0] >= 0 else None
