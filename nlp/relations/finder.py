"""Finds the cues in a document and turns each into directed pairs of spans."""

import re
from collections.abc import Iterator
from itertools import groupby, islice, product
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from nlp.grammar.denials import denier, is_doubted
from nlp.grammar.scope import is_conditional, is_hedged, is_supposed, is_unreal
from nlp.grammar.sentences import Sentence, Sentences
from nlp.grammar.tags import group
from nlp.lexicon.concepts import read_data
from nlp.lexicon.matching import PatternMatcher
from nlp.relations.constructions import CONSTRUCTIONS, settled
from nlp.relations.cue import SENTENCE_BEFORE, THE_ACCIDENT, Cue, Ends
from nlp.relations.phrases import Extent
from nlp.relations.soundness import is_sound, sole_event

MAX_LIST_ITEMS = 8
_NOT_SO = re.compile(r"\bthere (?:was|were) no(?: \w+){1,3}$|\bto (?:prevent|avoid) [^,]*ing [^,]*and$")

# These cues are common words, so they end no other cue's span.
_WEAK = {"circumstance", "means", "reason", "fatal", "emitting", "making", "origin", "hindrance", "affecting"}
_WEAK |= {"compound", "degree", "bare_noun", "ascribing", "ensuing", "none"}
_OF_CLAUSES = frozenset(["preposition", "means", "conjunction", "reason", "consequence", "clausal", "degree"])
_NEGATORS = group("negators")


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
                if listed := list(_listed_links(cue, sentences)):
                    links += listed
                    previous = cue
                    continue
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


def _listed_links(cue: Cue, sentences: Sentences) -> Iterator[Link]:
    """Reads each item of a list as if it alone ended the cue's line: "The causes were:", "Contributing factors"."""
    sentence = cue.sentence
    if "\n" not in sentence.words[cue.end :]:
        return
    line_end = sentence.words.index("\n", cue.end)
    is_heading = cue.kind.endswith("noun") and re.fullmatch("[DAGNO]+P?[DAN]*", sentence.tags[:line_end])
    if not is_heading and sentence.words[line_end - 1] != ":":
        return
    opening = [*sentence.words[:line_end], ":"]
    for item in islice(sentences.list_items(sentence.start + line_end), MAX_LIST_ITEMS):
        joined = Sentence(sentence.start, opening + item.words)
        alone = cue._replace(sentence=joined, limit=len(joined.words), previous=None)
        causes, effects = CONSTRUCTIONS[cue.kind](alone)
        ends = [span for span in causes if span[0] > line_end], [span for span in effects if span[1] <= line_end]
        shift = item.start - sentence.start - len(opening)
        for link in _links(alone, ends, None):
            yield link._replace(cause=(link.cause[0] + shift, link.cause[1] + shift))


def _links(cue: Cue, ends: Ends, before: Sentence | None) -> Iterator[Link]:
    sentence = cue.sentence
    causes, effects = ([span for span in side if is_sound(sentence, span)] for side in ends)
    if cue.word == "therefore" and before and len(before.clause_starts) > 1:  # a conclusion from any part of it
        causes = [cause for cause in causes if cause != SENTENCE_BEFORE]
    if causes and _is_negated(cue):
        instead = cue.instead(causes[0][0]) if causes[0][0] >= cue.end else []
        causes = [span for span in instead if is_sound(sentence, span)]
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
    """True for "was not caused by", "was caused not by" and "resulted not from"."""
    verbs = slice(_first_verb(cue), cue.agent or cue.end)
    return cue.kind != "consequence" and "!" in cue.sentence.tags[verbs] and "only" not in cue.sentence.words[verbs]


def _is_asserted(cue: Cue, causes: list[Extent], effects: list[Extent]) -> bool:
    sentence, kind, verbs = cue.sentence, cue.kind, _first_verb(cue)
    if any(_is_absent(cue, effect) for effect in effects if effect[0] >= 0):
        return False
    if kind not in _OF_CLAUSES and cue.agent is None and cue.any_of(causes, _opens_with_no):
        return False
    if causes[0][0] >= 0 and sentence.words[causes[0][0]] == "any":  # "checked for any fault that may have caused it"
        return False
    if is_doubted(sentence, verbs) or _is_under_denial(cue):
        return False
    if kind in _OF_CLAUSES or (kind == "circumstance" and sentence.tags[cue.start - 1] != "N"):
        return not is_supposed(sentence, cue.start, cue.end)
    # "The damage caused by the fire must be repaired" asserts its cause; "smoke, causing" shares its clause's mood.
    opening = sentence.clause(max(verbs - 2, 0))[0] if cue.word.endswith("ing") or cue.word_before == "and" else verbs
    return not is_conditional(sentence, cue.start) and not is_unreal(sentence, opening, cue.start)


def _is_under_denial(cue: Cue) -> bool:
    """With no comma before it, a participle shares the denial or the purpose: "there was no leak causing a list"."""
    if not cue.word.endswith("ing") or cue.kind in _OF_CLAUSES:
        return False
    opening = cue.sentence.clause(max(cue.start - 1, 0))[0]
    return bool(_NOT_SO.search(cue.sentence.phrase(opening, cue.start)))


def _opens_with_no(sentence: Sentence, extent: Extent) -> bool:
    is_free = re.search("(?:^|and )free (?:of|from) ", sentence.phrase(*extent))
    return bool(is_free or sentence.words[extent[0]] in _NEGATORS) and not re.search(
        "[VXEG]", sentence.tags[slice(*extent)]
    )


def _is_absent(cue: Cue, effect: Extent) -> bool:
    """ "Caused no damage", "free of damage from" and "did not suffer any harm from" deny the link."""
    sentence = cue.sentence
    is_indefinite = sentence.words[effect[0]] != "the" and sentence.tags[effect[0]] in "DNA"
    if effect[0] < cue.start and is_indefinite and denier(sentence, effect[0], _NEGATORS) is not None:
        return True
    return _is_harm_denied(cue, effect) if cue.kind in _OF_CLAUSES else _opens_with_no(sentence, effect)


def _is_harm_denied(cue: Cue, effect: Extent) -> bool:
    """ "Nobody was hurt due to the fire" and "no oil escaped as a result" state no effect."""
    words, tags = cue.sentence.words[slice(*effect)], cue.sentence.tags[slice(*effect)]
    is_state = re.search("M|XR*A", tags)  # "no power was available as a result"
    if cue.word == "as" and cue.kind != "reason" and effect[0] < cue.start and words[0] in _NEGATORS and not is_state:
        return True
    return not group("unharmed").isdisjoint(words) or any(
        word in _NEGATORS and not group("harms").isdisjoint(words[at + 1 : at + 7]) for at, word in enumerate(words)
    )


def _locate(extent: Extent, sentence: Sentence, before: Sentence | None) -> Extent | None:
    if extent == SENTENCE_BEFORE and before:
        told = sole_event(before)
        return _locate(told, before, None) if told else None
    return (sentence.start + extent[0], sentence.start + extent[1]) if extent[0] >= 0 else None
