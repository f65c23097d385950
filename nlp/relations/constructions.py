"""How each kind of cue in cues.toml finds its causes and its effects."""

import re
from collections.abc import Callable
from typing import NamedTuple

from nlp.grammar.sentences import Sentence
from nlp.grammar.tags import group
from nlp.relations import spans
from nlp.relations.spans import Extent

# Stand-ins for an end that is not in the cue's sentence.
SENTENCE_BEFORE: Extent = (-1, -1)
THE_ACCIDENT: Extent = (-2, -2)

Ends = tuple[list[Extent], list[Extent]]  # causes, effects
_NOTHING: Ends = ([], [])

_RAISING = frozenset(
    "thought believed considered found likely appears appeared appear seems seemed seem known reported said suspected"
    " determined assumed presumed shown deemed judged understood".split()
)
_POINTERS = frozenset(["this", "that", "these", "it", "which"])
_COPULA = re.compile(r"[RMH!]*X[RX!]*(?:[EA]TH?X)?|R*:")
_INCLUDING = frozenset(["include", "includes", "included"])
_QUALIFIERS = frozenset(
    "contributing contributory causal causative underlying root main primary probable likely immediate direct major"
    " principal possible key significant".split()
)


class Cue(NamedTuple):
    """A cue in its sentence. Its spans lie between `floor` and `limit`, the ends of its neighbours in a chain."""

    sentence: Sentence
    start: int
    end: int
    floor: int
    limit: int

    @property
    def verb_group(self) -> int:
        """Where the auxiliaries and adverbs before the cue begin, as in "is thought to have been caused"."""
        words, tags, at = self.sentence.words, self.sentence.tags, self.start
        while at:
            if tags[at - 1] in "XHMR!":
                at -= 1
            elif at > 1 and (
                (tags[at - 1] == "T" and words[at - 2] in _RAISING)
                or tags[at - 2 : at + 1] == "RCR"
                or words[at - 2 : at] in (["in", "turn"], ["in", "part"])
            ):
                at -= 2
            else:
                break
        return at

    def objects(self, start: int | None = None) -> list[Extent]:
        start = self.end if start is None else start
        if self.sentence.phrase(start, start + 3) == "the fact that":
            return spans.clause_after(self.sentence, start + 3, self.limit)
        if lead_in := re.match(
            r"(?:a combination of|the following \w+ :|both|either) ", self.sentence.phrase(start, start + 5)
        ):
            start += lead_in[0].count(" ")
        found = spans.phrases_after(self.sentence, start, self.limit)
        # "by the brain or by the stomach"
        while found and (again := re.compile(",?CR*[PT]").match(self.sentence.tags, found[-1][1], self.limit)):
            more = spans.phrases_after(self.sentence, again.end(), self.limit)
            if not more or self.sentence.words[again.end() - 1] != self.sentence.words[start - 1]:
                break
            found += more
        return found


def _left(cue: Cue, attaches_to_noun: bool = False) -> list[Extent]:
    """What a verb is said of: its subject, the noun that it qualifies, or the clause that it continues."""
    sentence, at = cue.sentence, cue.verb_group
    tags = sentence.tags
    before = tags[at - 1 : at] if at else ""
    bare = not re.search("[XHM]", tags[at : cue.start])
    if not before:
        return []
    if (
        sentence.words[at - 1] in _POINTERS
        and (at == 1 or tags[at - 2] in ",;CBRW")
        and before != "W"
        or (at, before) == (1, "W")
    ):
        return _pointed_at(cue, at - 1)
    if before == "W":
        if tags[at - 2] == "," or tags[at - 2] not in "NG)":
            return spans.clause_before(sentence, at - 1, cue.floor)
        return _antecedents(cue, at - 1)
    if before == "C" or (bare and sentence.words[cue.start].endswith("ing") and not attaches_to_noun):
        return spans.clause_before(sentence, at, cue.floor)
    if bare and attaches_to_noun:
        if before in "NG)":
            return _antecedents(cue, at)
        return spans.clause_before(sentence, at, cue.floor)
    found = spans.subjects(sentence, at, cue.floor)
    if len(found) == 1 and found[0][1] - found[0][0] == 1 and sentence.words[found[0][0]] in _POINTERS:
        return _pointed_at(cue, found[0][0])
    return found


def _pointed_at(cue: Cue, pointer: int) -> list[Extent]:
    """What "this" stands for: the clause before it, or else the sentence before."""
    if re.search("[VXE]", cue.sentence.tags[: max(pointer - 2, 0)]) and cue.sentence.tags[pointer - 1] != "W":
        return spans.clause_before(cue.sentence, pointer, cue.floor)
    return [SENTENCE_BEFORE]


def _antecedents(cue: Cue, end: int) -> list[Extent]:
    sentence = cue.sentence
    found = spans.phrases_before(sentence, end)
    if not found:
        return []
    start = found[0][0]
    before = sentence.tags[start - 1 : start]
    if before == "X" and sentence.words[start] in ("a", "an"):  # "Rust is a decay that causes" speaks of rust
        named = spans.subjects(sentence, start - 1, 0)
        if named and sentence.tags[named[0][0]] != "U":
            return [(named[0][0], end)]
    if before in ("P", "T") and re.search("[VEK]$", sentence.tags[: start - 1]):  # "water leaked into the hold which"
        return found if _is_outcome(sentence, found) else spans.clause_before(sentence, end, cue.floor)
    return found


def _is_noun(cue: Cue) -> bool:
    """True for "the cause", "the resulting fire" and "a leading role"."""
    tags = cue.sentence.tags
    if cue.start == 0 or cue.sentence.words[cue.start - 1] in ("this", "these", "all", "both"):
        return False
    return tags[cue.start - 1] in "DSO" or (
        tags[cue.start - 1] in "AP" and not cue.sentence.words[cue.start].endswith("ed")
    )


def _agent(cue: Cue) -> int | None:
    """Where the agent of a passive begins."""
    agent = re.match(
        r"(?:\w+ly |in part |either |both )?(?:by|due to|through|from) ", cue.sentence.phrase(cue.end, cue.end + 5)
    )
    if agent and not cue.sentence.phrase(cue.end, cue.end + 2) == "by far":
        return cue.end + agent[0].count(" ")
    return None


def verb(cue: Cue) -> Ends:
    if _is_noun(cue):
        return _NOTHING
    if (agent := _agent(cue)) is not None:
        return cue.objects(agent), _left(cue, attaches_to_noun=True)
    tags = cue.sentence.tags
    if "X" in tags[cue.verb_group : cue.start] and not cue.sentence.words[cue.start].endswith("ing"):
        if cue.sentence.phrase(cue.end, cue.end + 1) == "when":
            return spans.clause_after(cue.sentence, cue.end + 1, cue.limit), _left(cue)
        return _NOTHING
    if tags[cue.start - 1 : cue.start] == "T":  # "combined to cause"
        return spans.clause_before(cue.sentence, cue.start, cue.floor), cue.objects()
    return _left(cue), cue.objects()


def active(cue: Cue) -> Ends:
    sentence = cue.sentence
    if _is_noun(cue):
        return _NOTHING
    effects = cue.objects()
    if sentence.words[cue.start] == "contributing" and effects:
        # "Contributing to the accident was X", "Factors contributing to the accident were X and Y"
        named = cue.verb_group == 0 or sentence.words[cue.start - 1].startswith("factor")
        if named and (causes := _complement(cue, effects[-1][1])):
            return causes, effects
    if effects and re.search(r"\bfactors? (?:that|which)$", sentence.phrase(0, cue.verb_group)):
        return _complement(cue, effects[-1][1]), effects
    return _left(cue), effects


def _with_complement(link: str) -> Callable[[Cue], Ends]:
    def construction(cue: Cue) -> Ends:
        if _is_noun(cue) or "X" in cue.sentence.tags[cue.verb_group : cue.start]:
            return _NOTHING
        effects = cue.objects()[:1]
        if not effects or not re.search(link, cue.sentence.phrase(effects[0][0] + 1, effects[0][1] + 1)):
            return _NOTHING
        return _left(cue), effects if link.startswith(r"\bto") else [(cue.start, effects[0][1])]

    return construction


def clausal(cue: Cue) -> Ends:
    if _is_noun(cue) or "X" in cue.sentence.tags[cue.verb_group : cue.start]:
        return _NOTHING
    return _left(cue), spans.clause_after(cue.sentence, cue.end, cue.limit)


def affecting(cue: Cue) -> Ends:
    causes, effects = verb(cue)
    if _agent(cue) is None:
        return causes, [(cue.start, end) for _, end in effects[-1:]]
    return causes, [(start, cue.end) for start, _ in effects[:1] if start >= 0]


def backward(cue: Cue) -> Ends:
    return _NOTHING if _is_noun(cue) else (cue.objects(), _left(cue, attaches_to_noun=_is_participle(cue)))


def _is_participle(cue: Cue) -> bool:
    return cue.sentence.words[cue.start].endswith(("ing", "able", "attributed", "emitted", "generated", "produced"))


def _is_outcome(sentence: Sentence, extents: list[Extent], words: str = "outcomes") -> bool:
    return any(extent[0] >= 0 and spans.head(sentence, extent) in group(words) for extent in extents)


def _of_outcomes(construction: Callable[[Cue], Ends], words: str = "outcomes") -> Callable[[Cue], Ends]:
    def restricted(cue: Cue) -> Ends:
        causes, effects = construction(cue)
        return (causes, effects) if _is_outcome(cue.sentence, effects, words) else _NOTHING

    return restricted


def circumstance(cue: Cue) -> Ends:
    """ "Pain from a burn" and "damage after the blast", but not "a letter from home" or "damage after midnight"."""
    sentence = cue.sentence
    if not cue.start or sentence.words[cue.start - 1] not in group("outcomes"):
        return _NOTHING
    causes = cue.objects()
    if not causes or spans.head(sentence, causes[0]) in group("settings") or sentence.tags[causes[0][1] - 1] == "#":
        return _NOTHING
    if sentence.words[cue.start] != "from" and re.match("R*[VXHE]", sentence.tags[causes[0][1] :]):
        if re.search("[VXE]", sentence.tags[sentence.clause(cue.start - 1)[0] : cue.start]):
            causes = spans.clause_after(sentence, cue.end, cue.limit)
    effects = spans.phrases_before(sentence, cue.start) if sentence.tags[cue.start - 1] in "NG" else []
    return causes, effects or spans.clause_before(sentence, cue.start, cue.floor)


def _explained(cue: Cue, causes: list[Extent]) -> Ends:
    """Pairs the causes that follow "due to" or "because" with the clause before, or if there is none, after."""
    sentence, at = cue.sentence, cue.verb_group
    tags = sentence.tags
    if not causes:
        return _NOTHING
    if "X" in tags[at : cue.start]:
        return causes, _left(cue)
    opening = len(tags[:at].rstrip(",R"))
    fronted = not opening or tags[opening - 1] in "BCW;:" or (opening < at and not re.search("[VXE]", tags[:at]))
    if not fronted:
        return causes, spans.clause_before(sentence, at, cue.floor)
    end = causes[-1][1]
    if tags[end : end + 1] != ",":  # "Due to fog the ship slowed": the second determiner opens the clause
        comma = re.compile(r",(?=R*(?:U|[DNA#S]{1,8}(?:[OP][DNA#S]{1,6})?)R*[VXHME])").search(tags, end, cue.limit)
        end = comma.start() if comma and tags[end] not in "DU" else end
    return causes, spans.clause_after(sentence, end, cue.limit) if re.search("[VXE]", tags[end:]) else []


def preposition(cue: Cue) -> Ends:
    return _explained(cue, cue.objects())


def conjunction(cue: Cue) -> Ends:
    return _explained(cue, spans.clause_after(cue.sentence, cue.end, cue.limit))


def consequence(cue: Cue) -> Ends:
    sentence, tags = cue.sentence, cue.sentence.tags
    opening = sentence.clause(cue.start)[0]
    if not re.search("[VXE]", tags[: cue.verb_group]):  # "As a result, the ship", "The ship was therefore"
        start = cue.end if cue.verb_group == 0 or tags[cue.start - 1] in ",C" else 0
        return [SENTENCE_BEFORE], spans.clause_after(sentence, start, cue.limit)
    if tags[cue.verb_group - 1] in ",;C":
        effects = spans.clause_after(sentence, cue.end, cue.limit)
        return spans.clause_before(sentence, cue.verb_group, cue.floor), effects
    causes = spans.clause_before(sentence, opening) if opening else [SENTENCE_BEFORE]
    return causes, spans.clause_after(sentence, opening + bool(opening), cue.limit)


def _complement(cue: Cue, subject_end: int) -> list[Extent]:
    """What follows "was", "were", "included" or a colon."""
    sentence = cue.sentence
    limit = len(sentence.words) if cue.limit <= subject_end + 3 else cue.limit
    copula = _COPULA.match(sentence.tags, subject_end)
    if not copula and sentence.phrase(subject_end, subject_end + 1) not in _INCLUDING:
        return []
    start = copula.end() if copula else subject_end + 1
    if "!" in sentence.tags[subject_end:start]:
        return []
    if lead_in := re.match(
        r"(?:(?:identified|found|given|determined) as|as follows|due to|attributed to) ",
        sentence.phrase(start, start + 3),
    ):
        start += 2
        del lead_in
    if sentence.tags[start : start + 1] == "W" or sentence.phrase(start, start + 1) == "because":
        return spans.clause_after(sentence, start + 1, limit)
    found = cue._replace(limit=limit).objects(start)
    unknown = found and (
        "N" not in sentence.tags[found[0][0] : found[0][1]] or sentence.words[found[0][0]] in group("unknown")
    )
    return [] if unknown else found


def _predicated(cue: Cue) -> list[Extent]:
    """The subject in "X was one of the main causes" and "X, a common cause"."""
    sentence = cue.sentence
    start = len(sentence.tags[: cue.start].rstrip("DANRGS#"))
    while sentence.phrase(start - 2, start) == "one of" or sentence.phrase(start - 1, start) in ("among", "as"):
        start = len(sentence.tags[: start - 1].rstrip("NRE"))
    if "no" in sentence.words[start : cue.start]:
        return []
    if sentence.tags[start - 1 : start] == "X" or (start > 1 and sentence.words[start - 1] in _RAISING):
        return _left(cue._replace(start=start - 1 if sentence.tags[start - 1] != "X" else start))
    return (
        spans.phrase_before(sentence, start - 1) if sentence.tags[start - 1 : start + 1] == ",D" and start < 7 else []
    )


def cause_noun(cue: Cue) -> Ends:
    effects = cue.objects()
    if not effects:
        return _NOTHING
    return _predicated(cue) or _complement(cue, effects[-1][1]), effects


def effect_noun(cue: Cue) -> Ends:
    effects, causes = cause_noun(cue)
    return causes, effects


def bare_noun(cue: Cue) -> Ends:
    sentence = cue.sentence
    if not cue.start or not (sentence.words[cue.start - 1] in _QUALIFIERS or sentence.tags[cue.start - 1] == "D"):
        return verb(cue) if sentence.words[cue.start].startswith(("cause", "trigger")) else _NOTHING
    if sentence.words[cue.start - 1] in ("this", "these"):
        return verb(cue) if sentence.words[cue.start].startswith(("cause", "trigger")) else _NOTHING
    return _predicated(cue) or _complement(cue, cue.end), [THE_ACCIDENT]


CONSTRUCTIONS: dict[str, Callable[[Cue], Ends]] = {
    "verb": verb,
    "active": active,
    "infinitive": _with_complement(r"\bto \w"),
    "hindrance": _with_complement(r"\bfrom \w+ing\b"),
    "clausal": clausal,
    "making": _of_outcomes(verb),
    "emitting": _of_outcomes(verb, "emissions"),
    "affecting": affecting,
    "backward": backward,
    "origin": _of_outcomes(backward),
    "preposition": preposition,
    "circumstance": circumstance,
    "conjunction": conjunction,
    "consequence": consequence,
    "cause_noun": cause_noun,
    "bare_noun": bare_noun,
    "effect_noun": effect_noun,
    "none": lambda cue: _NOTHING,
}
