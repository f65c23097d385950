"""How "caused", "led to", "resulted from" and the other cues that are verbs find their ends."""

import re

from nlp.grammar.tags import group
from nlp.relations import clauses, phrases
from nlp.relations.cue import NOTHING, POINTERS, Cue, Ends
from nlp.relations.phrases import Extent

_PARTICIPLES = ("attributed", "emitted", "generated", "instigated", "produced")


def _is_infinitive(cue: Cue) -> bool:
    return cue.sentence.phrase(cue.verb_group - 1, cue.verb_group) == "to"


def _combined(cue: Cue) -> list[Extent]:
    """ "Wind and tide combined to cause" states a cause; "the force needed to cause" states none."""
    at = cue.verb_group - 2
    return cue._replace(start=at).left() if cue.sentence.phrase(at, at + 1) in group("combining") else []


def verb(cue: Cue) -> Ends:
    if cue.is_no_verb:
        return NOTHING
    if cue.agent is not None:
        return _before_main_verb(cue, cue.agent).objects(cue.agent), cue.left(qualifies_noun=True)
    if cue.word == "caused" and (agent := _agent_after_victim(cue)):
        return cue.objects(agent), cue.left(qualifies_noun=True)
    if cue.follows_be and not cue.word.endswith("ing"):
        is_explained = cue.sentence.phrase(cue.end, cue.end + 1) == "when"
        return (cue.clause_after(cue.end + 1), cue.left()) if is_explained else NOTHING
    if _is_infinitive(cue):
        return _combined(cue), cue.objects()
    return cue.left(), cue.objects() or _fronted_object(cue)


def _before_main_verb(cue: Cue, agent: int) -> Cue:
    """In "the fear caused by the raid lasted for years" the only other verb is no part of the agent."""
    tags = cue.sentence.tags
    subject = re.fullmatch("([^VXHME]+N)R*E[^VXHME]*", tags[agent:])
    is_only_verb = subject and not re.search("[VXHME]", tags[: cue.start])
    return cue._replace(limit=min(cue.limit, agent + subject.end(1))) if subject and is_only_verb else cue


def _agent_after_victim(cue: Cue) -> int | None:
    """Where the agent begins in "the damage caused to the roof by the storm"."""
    victim = re.compile("T[DNA#SOCP]+").match(cue.sentence.tags, cue.end)
    return next((at + 1 for at in range(*victim.span()) if cue.sentence.words[at] == "by"), None) if victim else None


def _fronted_object(cue: Cue) -> list[Extent]:
    """The object that stands before the subject in "the pain that the injury caused"."""
    subject = cue.left()
    start = subject[0][0] if subject else 0
    if start < 2 or not re.match(
        "[NG]D|NW[DNA]", cue.sentence.tags[start - 1 - (cue.sentence.tags[start - 1] == "W") :]
    ):
        return []
    return phrases.phrase_before(cue.sentence, len(cue.sentence.tags[:start].rstrip("W")), "O")


def active(cue: Cue) -> Ends:
    effects = [] if cue.is_no_verb else cue.objects()
    if not effects:
        return NOTHING
    # "Contributing to the accident was X", "The factors that led to the accident were X and Y"
    opening = cue.sentence.phrase(0, cue.verb_group)
    if not opening or re.search(r"\b(?:factors?|causes?|circumstances|events)(?: that| which)?$", opening):
        return cue.complement(effects[-1][1]) or (cue.left() if opening.endswith("factors") else []), effects
    if cue.word == "contributing" and cue.word_before == "and" and (causes := cue.complement(effects[-1][1])):
        return causes, effects
    if cue.follows_be and cue.word.endswith("ed"):  # "the line was led to the winch"
        return NOTHING
    is_way = not group("places").isdisjoint(
        cue.sentence.words[max(cue.start - 2, 0) : cue.start]
    )  # "a door that leads"
    if cue.word.startswith("lead") and (
        cue.any_of(effects[:1], phrases.is_headed_by, "places")
        or (is_way and not cue.any_of(effects, phrases.is_event))
    ):
        return NOTHING
    if cue.word_before in POINTERS and re.match("R*[XH]", cue.sentence.tags[effects[0][1] :]) and cue.start < 2:
        effects = cue.clause_after(cue.end)  # "This resulted in the ship was holed"
    return _combined(cue) if _is_infinitive(cue) else cue.left(), effects


def _complemented(cue: Cue, link: str) -> Ends:
    effects = [] if cue.is_no_verb or cue.follows_be else cue.objects()[:1]
    if effects and re.search(link, cue.sentence.phrase(effects[0][0] + 1, effects[0][1] + 1)):
        return cue.left(), effects
    return NOTHING


def infinitive(cue: Cue) -> Ends:
    """A person who allows something gives leave; an event that allows it is its cause."""
    causes, effects = _complemented(cue, r"\bto \w")
    if cue.word == "allowed" and cue.word_before not in POINTERS and not cue.any_of(causes, phrases.is_event):
        return NOTHING
    return causes, effects


def hindrance(cue: Cue) -> Ends:
    if cue.sentence.phrase(cue.end, cue.end + 1).endswith(("self", "selves")):
        return NOTHING
    causes, effects = _complemented(cue, r"\bfrom \w+ing\b")
    return causes, [(cue.start, end) for _, end in effects]


def enabling(cue: Cue) -> Ends:
    rest = re.match("(?:P[DNAU]+)?T[^,;:.BCLW]+", cue.sentence.tags[cue.end : cue.limit])
    return (cue.left(), clauses.trim(cue.sentence, cue.start, cue.end + rest.end())) if rest else NOTHING


def compound(cue: Cue) -> Ends:
    return ([(cue.start - 1, cue.start)], cue.objects()[:1]) if cue.start else NOTHING


def ensuing(cue: Cue) -> Ends:
    """ "The leak and the resulting fire"."""
    joint = re.search(",?CD?$", cue.sentence.tags[: cue.start])
    causes = phrases.phrase_before(cue.sentence, joint.start(), links="O") if joint else []
    return (causes, cue.objects()[:1]) if cue.any_of(causes, phrases.is_event) else NOTHING


def degree(cue: Cue) -> Ends:
    """ "The fog was so thick that"."""
    found = re.match("R?[AENR]W", cue.sentence.tags[cue.end :])
    subject = cue.left() if found else []
    if not found or not subject or subject[0][0] < 0:
        return NOTHING
    return [(subject[0][0], cue.end + found.end() - 1)], cue.clause_after(cue.end + found.end())


def clausal(cue: Cue) -> Ends:
    return NOTHING if cue.is_no_verb or cue.follows_be else (cue.left(), cue.clause_after(cue.end))


def affecting(cue: Cue) -> Ends:
    causes, effects = NOTHING if cue.sentence.tags[cue.end : cue.end + 1] in ";:" else verb(cue)
    if cue.agent is None:
        return causes, [(cue.start, end) for _, end in effects[-1:]]
    return causes, [(start, cue.end) for start, _ in effects[:1] if start >= 0]


def backward(cue: Cue) -> Ends:
    is_participle = cue.word.endswith(("ing", "able")) or cue.word in _PARTICIPLES
    return NOTHING if cue.is_no_verb else (cue.objects(), cue.left(qualifies_noun=is_participle))


def ascribing(cue: Cue) -> Ends:
    """ "They attributed the fire to a leak" and "they blamed the fire on a leak"."""
    link, words = "on" if cue.word.startswith("blame") else "to", cue.sentence.words
    at = next((at for at in range(cue.end + 1, cue.limit) if words[at] == link), None)
    if at is None or cue.follows_be or phrases.has_verb(cue.sentence.tags[cue.end : at]):
        return NOTHING
    return cue.objects(at + 1), cue._replace(limit=at).objects()


def making(cue: Cue) -> Ends:
    """ "Friction produces heat" and "the merger created jobs", but not "the yard produces ferries"."""
    if cue.word == "started" and cue.sentence.phrase(cue.end, cue.end + 1).endswith("ing"):  # "started flooding"
        return NOTHING
    causes, effects = active(cue) if cue.word == "responsible" else verb(cue)
    if cue.any_of(effects, phrases.names_outcome):
        return causes, effects
    is_causal = cue.any_of(causes, phrases.is_event) and cue.word not in ("started", "responsible")
    return (causes, effects) if is_causal else NOTHING


def emitting(cue: Cue) -> Ends:
    causes, effects = verb(cue)
    return (causes, effects) if cue.any_of(effects, phrases.is_headed_by, "emissions") else NOTHING


def origin(cue: Cue) -> Ends:
    causes, effects = backward(cue)
    is_causal = cue.any_of(effects, phrases.names_outcome) and not cue.any_of(causes, phrases.is_headed_by, "settings")
    is_source = cue.any_of(effects, phrases.is_headed_by, "escaping") and not cue.any_of(causes, phrases.is_event)
    return (causes, effects) if is_causal and not is_source else NOTHING
