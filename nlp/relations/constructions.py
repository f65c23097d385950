"""How each kind of cue in cues.toml finds its causes and its effects."""

import re
from collections.abc import Callable

from nlp.grammar.tags import group
from nlp.relations import spans
from nlp.relations.cue import POINTERS, SENTENCE_BEFORE, THE_ACCIDENT, Cue
from nlp.relations.spans import Extent

Ends = tuple[list[Extent], list[Extent]]  # causes, effects
_NOTHING: Ends = ([], [])
_INFERRING = ("therefore", "thereby", "thus", "hence")
_NEXT_CLAUSE = re.compile(r",(?=R*(?:U|[DNA#S]{1,8}(?:[OP][DNA#S]{1,6})?)R*[VXHME])")


def verb(cue: Cue) -> Ends:
    if cue.is_no_verb:
        return _NOTHING
    if cue.agent is not None:
        return cue.objects(cue.agent), cue.left(qualifies_noun=True)
    if cue.follows_be and not cue.word.endswith("ing"):
        is_explained = cue.sentence.phrase(cue.end, cue.end + 1) == "when"
        return (cue.clause_after(cue.end + 1), cue.left()) if is_explained else _NOTHING
    if cue.word_before == "to":  # "combined to cause"
        return cue.clause_before(cue.start), cue.objects()
    return cue.left(), cue.objects()


def active(cue: Cue) -> Ends:
    effects = [] if cue.is_no_verb else cue.objects()
    if not effects:
        return _NOTHING
    # "Contributing to the accident was X", "The factors that led to the accident were X and Y"
    opening = cue.sentence.phrase(0, cue.verb_group)
    if not opening or re.search(r"\b(?:factors?|causes?|circumstances|events)(?: that| which)?$", opening):
        return cue.complement(effects[-1][1]) or (cue.left() if opening.endswith("factors") else []), effects
    if cue.follows_be and cue.word.endswith("ed"):  # "the line was led to the winch"
        return _NOTHING
    return cue.left(), effects


def _complemented(cue: Cue, link: str) -> Ends:
    effects = [] if cue.is_no_verb or cue.follows_be else cue.objects()[:1]
    if effects and re.search(link, cue.sentence.phrase(effects[0][0] + 1, effects[0][1] + 1)):
        return cue.left(), effects
    return _NOTHING


def infinitive(cue: Cue) -> Ends:
    """A person who allows something gives leave; an event that allows it is its cause."""
    causes, effects = _complemented(cue, r"\bto \w")
    if cue.word == "allowed" and cue.word_before not in POINTERS and not _any(cue, causes, spans.is_event):
        return _NOTHING
    return causes, effects


def hindrance(cue: Cue) -> Ends:
    causes, effects = _complemented(cue, r"\bfrom \w+ing\b")
    return causes, [(cue.start, end) for _, end in effects]


def clausal(cue: Cue) -> Ends:
    return _NOTHING if cue.is_no_verb or cue.follows_be else (cue.left(), cue.clause_after(cue.end))


def affecting(cue: Cue) -> Ends:
    causes, effects = verb(cue)
    if cue.agent is None:
        return causes, [(cue.start, end) for _, end in effects[-1:]]
    return causes, [(start, cue.end) for start, _ in effects[:1] if start >= 0]


def backward(cue: Cue) -> Ends:
    is_participle = cue.word.endswith(("ing", "able")) or cue.word in ("attributed", "emitted", "generated", "produced")
    return _NOTHING if cue.is_no_verb else (cue.objects(), cue.left(qualifies_noun=is_participle))


def _any(cue: Cue, extents: list[Extent], test: Callable[..., bool], *arguments: str) -> bool:
    return any(extent[0] >= 0 and test(cue.sentence, extent, *arguments) for extent in extents)


def making(cue: Cue) -> Ends:
    """ "Friction produces heat" and "the merger created jobs", but not "the yard produces ferries"."""
    if cue.word == "started" and cue.sentence.phrase(cue.end, cue.end + 1).endswith("ing"):  # "started flooding"
        return _NOTHING
    causes, effects = active(cue) if cue.word == "responsible" else verb(cue)
    if _any(cue, effects, spans.is_headed_by, "outcomes"):
        return causes, effects
    return (causes, effects) if _any(cue, causes, spans.is_event) and cue.word != "started" else _NOTHING


def emitting(cue: Cue) -> Ends:
    causes, effects = verb(cue)
    return (causes, effects) if _any(cue, effects, spans.is_headed_by, "emissions") else _NOTHING


def origin(cue: Cue) -> Ends:
    causes, effects = backward(cue)
    is_causal = _any(cue, effects, spans.is_headed_by, "outcomes") and not _any(
        cue, causes, spans.is_headed_by, "settings"
    )
    is_source = _any(cue, effects, spans.is_headed_by, "escaping") and not _any(cue, causes, spans.is_event)
    return (causes, effects) if is_causal and not is_source else _NOTHING


def circumstance(cue: Cue) -> Ends:
    """ "Pain from a burn" and "damage after the blast", but not "a letter from home" or "damage after midnight"."""
    sentence, tags = cue.sentence, cue.sentence.tags
    causes = cue.objects() if cue.word_before in group("outcomes") else []
    if not causes or tags[causes[0][1] - 1] == "#" or _any(cue, causes[:1], spans.is_headed_by, "settings"):
        return _NOTHING
    if cue.word == "from" and re.match("[DNA]+T", tags[cue.end :]):  # "dents from bow to stern"
        return _NOTHING
    if cue.word == "after" and re.match("R*[VXHE]", tags[causes[0][1] :]) and spans.has_verb(tags[: cue.start]):
        causes = cue.clause_after(cue.end)
    elif (cue.word != "from" or cue.word_before in group("escaping") | group("sent")) and not _any(
        cue, causes, spans.is_event
    ):
        return _NOTHING
    if tags[cue.start - 1] in "NG":
        harms = spans.phrases_before(sentence, cue.start, links="O")
        if harms and sentence.phrase(harms[0][0] - 1, harms[0][0]) in group("removing"):
            return _NOTHING
        return causes, [harm for harm in harms[:-1] if spans.is_event(sentence, harm)] + harms[-1:]
    return causes, cue.clause_before(cue.start)


def _explained(cue: Cue, causes: list[Extent]) -> Ends:
    """Pairs the causes that follow "due to" or "because" with the clause before, or if there is none, after."""
    tags, at = cue.sentence.tags, cue.verb_group
    if not causes:
        return _NOTHING
    if cue.follows_be:  # "The cause was due to" belongs to its noun
        effects = cue.left()
        return _NOTHING if _any(cue, effects, spans.is_headed_by, "roles") else (causes, effects)
    opening, end = len(tags[:at].rstrip(",R")), causes[-1][1]
    follows = _NEXT_CLAUSE.match("," + tags[end:].removeprefix(","))
    is_fronted = (
        not re.search("[NUVEXG]", tags[:opening]) or tags[opening - 1] in "BCW;:" or (opening < at and bool(follows))
    )
    if not is_fronted:
        if (
            opening < at and not spans.has_verb(tags[:at]) and re.match(",?R*[VXHE]", tags[end:])
        ):  # "The ship, due to fog, slowed"
            return causes, cue.clause_after(end)
        effects = [spans.last_clause(cue.sentence, clause) for clause in cue.clause_before(at)]
        named = spans.phrase_before(cue.sentence, at)
        is_long = bool(effects) and effects[0][1] - effects[0][0] > spans.MAX_SPAN_TOKENS * 2 // 3
        return causes, named if is_long and _any(cue, named, spans.is_headed_by, "outcomes") else effects
    if not follows and (comma := _NEXT_CLAUSE.search(tags, end, cue.limit)):
        end = comma.start()
    elif not follows and tags[end : end + 1] != ",":
        # No comma marks where the cause ends and the subject begins: "due to the blast 2 men were hurt".
        end = tags.find("N#", causes[0][0], end) + 1
        causes = [(causes[0][0], end)]
        if not end:
            return _NOTHING
    return causes, cue.clause_after(end) if re.search("[VXE]", tags[end:]) else []


def preposition(cue: Cue) -> Ends:
    return _explained(cue, cue.objects())


def means(cue: Cue) -> Ends:
    """ "Fell asleep through fatigue", but not "fell through the hatch"."""
    causes = cue.objects()
    return _explained(cue, causes) if _any(cue, causes[:1], spans.is_headed_by, "failings") else _NOTHING


def conjunction(cue: Cue) -> Ends:
    causes = cue.clause_after(cue.end)
    return _explained(cue, causes) if causes and re.search("[VXHE]", cue.sentence.tags[slice(*causes[0])]) else _NOTHING


def consequence(cue: Cue) -> Ends:
    if cue.sentence.words[cue.end - 1] == "this" and re.match("R*[AE]*N+,", cue.sentence.tags[cue.end :]):
        return preposition(cue._replace(end=cue.end - 1))  # "As a result of this delay,"
    cue = cue._replace(previous=None)  # it follows from the whole clause before, whatever cause that gives
    tags, at = cue.sentence.tags, cue.verb_group
    opening = cue.sentence.clause(cue.start)[0]
    if cue.word in _INFERRING and not group("reporting").isdisjoint(cue.sentence.words[cue.end : cue.end + 6]):
        return _NOTHING  # "Therefore it is thought that"
    if not re.search("[NUVEXG]", tags[:at]):
        return _NOTHING if cue.word in ("thus", "hence") else ([SENTENCE_BEFORE], cue.clause_after(cue.end))
    if cue.word == ",":  # ", so"
        return cue.clause_before(cue.start), cue.clause_after(cue.end) if spans.has_verb(tags[cue.end :]) else []
    if tags[at - 1] in ",;CW" and spans.has_verb(tags[:at]):
        return cue.clause_before(at), cue.clause_after(cue.end if tags[at - 1] != "W" else at)
    # Inside a clause "therefore" mostly draws a conclusion, and the clause before "but" is no cause of the one after.
    if cue.word in _INFERRING or cue.sentence.words[opening] == "but":
        return _NOTHING
    if tags[cue.end : cue.end + 1] in ("", ".", ","):  # "He was injured as a result."
        effects = cue.clause_before(cue.start)
    else:
        effects = cue.clause_after(opening + bool(opening))
    return cue.clause_before(opening) if spans.has_verb(tags[:opening]) else [SENTENCE_BEFORE], effects


def _predicated(cue: Cue) -> list[Extent]:
    """The subject in "X was one of the main causes" and "X, a common cause"."""
    sentence, tags = cue.sentence, cue.sentence.tags
    start = len(tags[: cue.start].rstrip("DANRGS#"))
    if sentence.phrase(start - 2, start) == "one of" or sentence.phrase(start - 1, start) in ("among", "as"):
        start = len(tags[: start - 1].rstrip("NRE"))
    if not start or "no" in sentence.words[start : cue.start]:
        return []
    if tags[start - 1] == "X":
        subjects = cue._replace(start=start).left()
        return [extent for extent in subjects if sentence.words[extent[0]] != "there"]
    if sentence.words[start - 1] in group("reporting") and cue._replace(start=start - 1).follows_be:
        return cue._replace(start=start - 1).left()
    is_apposition = tags[start - 1 : start + 1] == ",D" and sentence.words[start] in ("a", "an")
    return spans.phrase_before(sentence, start - 1) if is_apposition else []


def cause_noun(cue: Cue) -> Ends:
    effects = cue.objects()
    if effects and (to_be := cue.sentence.tags.find("TX", *effects[-1])) > 0:  # "found the cause of X to be Y"
        return cue.complement(to_be + 1), [*effects[:-1], (effects[-1][0], to_be)]
    return (_predicated(cue) or cue.complement(effects[-1][1]), effects) if effects else _NOTHING


def effect_noun(cue: Cue) -> Ends:
    causes = cue.objects()
    if not causes or _any(cue, causes, spans.is_headed_by, "inquiries"):
        return _NOTHING
    return causes, _predicated(cue) or cue.complement(causes[-1][1])


def bare_noun(cue: Cue) -> Ends:
    return _predicated(cue) or cue.complement(cue.end), [THE_ACCIDENT]


def settled(cue: Cue) -> Cue:
    """ "Cause" and "trigger" are verbs too, and "factor" has other uses: the words beside them decide."""
    is_noun = cue.word_before in group("causal") or cue.word_before in ("a", "the", "another", "other")
    if cue.kind != "bare_noun" or is_noun or cue.sentence.phrase(cue.end, cue.end + 1) == ":":
        return cue
    is_verb = cue.word.startswith(("cause", "trigger")) and not cue.is_no_verb
    return cue._replace(kind="verb" if is_verb else "none")


CONSTRUCTIONS: dict[str, Callable[[Cue], Ends]] = {
    construction.__name__: construction
    for construction in (
        *(verb, active, infinitive, hindrance, clausal, making, emitting, affecting, backward, origin),
        *(preposition, circumstance, means, conjunction, consequence, cause_noun, bare_noun, effect_noun),
    )
} | {"none": lambda cue: _NOTHING}
