"""How "due to", "because", "as a result" and the other cues that join an end to a clause find their ends."""

import re

from nlp.grammar.tags import group
from nlp.relations import clauses, phrases
from nlp.relations.cue import NOTHING, SENTENCE_BEFORE, Cue, Ends
from nlp.relations.phrases import Extent

_INFERRING = ("therefore", "thereby", "thus", "hence")
_CAUSING = ("causing", "allowing", "forcing", "leading", "resulting", "preventing")
_UP_TO_VERB = re.compile("[^VXHME]*?(?=R*(?:[VXHM]|E(?![PT][^,]*,)))")
_NEXT_CLAUSE = re.compile(r",(?=R*(?:U|[DNA#S]{1,8}(?:[OP][DNA#S]{1,6})?)R*[VXHME])")


def circumstance(cue: Cue) -> Ends:
    """ "Pain from a burn" and "damage after the blast", but not "a letter from home" or "damage after midnight"."""
    sentence, tags = cue.sentence, cue.sentence.tags
    if not phrases.is_outcome(cue.word_before):
        return _after_complement(cue)
    causes = cue.objects()
    if (
        not causes
        or re.fullmatch("[^P]*#", tags[slice(*causes[0])])
        or cue.any_of(causes[:1], phrases.is_headed_by, "settings")
    ):
        return NOTHING
    if any(word.startswith("prevent") for word in sentence.words[: cue.start]) and tags[cue.end] == "G":
        return NOTHING  # "prevented the smoke from spreading"
    if cue.word == "from" and re.match("[RA]?#|[DNA]+T", tags[cue.end :]):  # "dents from bow to stern"
        return NOTHING
    if cue.word == "after" and re.match("R*[VXHE]", tags[causes[0][1] :]) and phrases.has_verb(tags[: cue.start]):
        causes = cue.clause_after(cue.end)
    elif (cue.word != "from" or cue.word_before in group("escaping") | group("sent")) and not cue.any_of(
        causes, phrases.is_event
    ):
        return NOTHING
    if tags[cue.start - 1] in "NG":
        harms = phrases.phrases_before(sentence, cue.start, links="O")
        if harms and sentence.phrase(harms[0][0] - 1, harms[0][0]) in group("removing"):
            return NOTHING
        return causes, [harm for harm in harms[:-1] if phrases.is_event(sentence, harm)] + harms[-1:]
    return causes, cue.clause_before(cue.start)


def _after_complement(cue: Cue) -> Ends:
    """In "damage to the hull from the blast" the cue might belong to either noun, so its object must be an event."""
    harms = phrases.phrase_before(cue.sentence, cue.start, links="OT")
    causes = cue.objects()[:1] if cue.any_of(harms, phrases.names_outcome) else []
    is_noun_phrase = bool(causes) and not cue.sentence.tags.startswith("G", causes[0][0])
    is_cause = cue.any_of(causes, phrases.is_event) and not cue.any_of(causes, phrases.is_headed_by, "settings")
    return (causes, harms) if is_noun_phrase and is_cause else NOTHING


def _explained(cue: Cue, causes: list[Extent]) -> Ends:
    """Pairs the causes that follow "due to" or "because" with the clause before, or if there is none, after."""
    tags, at = cue.sentence.tags, cue.verb_group
    if not causes:
        return NOTHING
    if cue.follows_be:  # "The cause was due to" belongs to its noun
        effects = cue.left()
        return NOTHING if cue.any_of(effects, phrases.is_headed_by, "roles") else (causes, effects)
    if re.fullmatch("(?:this|that|it) (?:happened|occurred)", cue.sentence.phrase(0, at)):
        return causes, [SENTENCE_BEFORE]
    opening, end = len(tags[:at].rstrip(",R")), causes[-1][1]
    follows = bool(_NEXT_CLAUSE.match("," + tags[end:].removeprefix(",")))
    first = cue.previous if cue.word_before in ("but", "and", "or") and not follows else None
    if first and first.kind in ("preposition", "conjunction") and not _subject_within(cue, causes[-1]):
        return causes, _explained(first, [(first.end, at - 1)])[1]  # "not because of fog but because of rain"
    if not re.search("[NUVEXG]", tags[:opening]) or tags[opening - 1] in "BCW;:" or (opening < at and follows):
        return _fronted(cue, causes, follows)
    if opening < at and not phrases.has_verb(tags[:at]) and re.match(",?R*[VXHE]", tags[end:]):
        # "His fatigue, due to long hours, caused" explains the subject, and "the ship, due to fog, slowed" the verb.
        subject = phrases.phrase_before(cue.sentence, opening)
        is_event = "," not in tags[:opening] and cue.any_of(subject, phrases.is_event)
        return causes, subject if is_event or cue.limit <= end + 2 else cue.clause_after(end)
    effects = [clauses.last_clause(cue.sentence, clause) for clause in cue.clause_before(at)]
    named = phrases.phrase_before(cue.sentence, at)
    is_long = bool(effects) and effects[0][1] - effects[0][0] > phrases.MAX_SPAN_TOKENS * 2 // 3
    return causes, named if is_long and cue.any_of(named, phrases.names_outcome) else effects


def _fronted(cue: Cue, causes: list[Extent], subject_follows: bool) -> Ends:
    """Finds the clause after "Due to X"."""
    tags, end = cue.sentence.tags, causes[-1][1]
    has_comma = tags[end : end + 1] == ","
    if not has_comma and "," in tags[causes[0][0] : end]:  # the list has run on into the subject
        return NOTHING
    if subject_follows:
        return causes, cue.clause_after(end)
    if subject := _subject_within(cue, causes[-1]):
        return [*causes[:-1], (causes[-1][0], subject)], cue.clause_after(subject)
    if re.search("[BC][,R]*$", tags[: cue.start]) and re.match("R*[VXHM]", tags[end:]):
        return causes, cue.clause_after(end)  # "but due to the swell could not land"
    if comma := _NEXT_CLAUSE.search(tags, end, cue.limit):
        return causes, cue.clause_after(comma.start())
    return (causes, cue.clause_after(end)) if has_comma and re.search("[VXHE]", tags[end:]) else NOTHING


def _subject_within(cue: Cue, cause: Extent) -> int | None:
    """Where the subject begins if no comma parts it from the cause: "due to the blast two men were hurt"."""
    sentence, tags = cue.sentence, cue.sentence.tags
    words = _UP_TO_VERB.match(tags, cause[0])
    for at in range(cause[0] + 1, words.end() if words and words.end() <= cause[1] else 0):
        ends_event = phrases.is_event(sentence, (at - 1, at)) and not phrases.is_event(sentence, (at, at + 1))
        if tags[at - 1] == "N" and (tags[at] == "#" or (tags[at] in "NA" and ends_event)):
            return at
    return None


def preposition(cue: Cue) -> Ends:
    if cue.word_before == "caused":  # "was caused due to" belongs to its verb
        return NOTHING
    causes, tags = cue.objects(), cue.sentence.tags
    if len(causes) == 1 and phrases.has_verb(tags[: cue.start]) and re.match("R*[XH]", tags[causes[0][1] : cue.limit]):
        causes = cue.clause_after(cue.end)  # "sank due to the hatch was open", as many non-native writers put it
    return _explained(cue, causes)


def means(cue: Cue) -> Ends:
    """ "Fell asleep through fatigue", but not "fell through the hatch"."""
    causes = cue.objects()
    return _explained(cue, causes) if cue.any_of(causes[:1], phrases.is_headed_by, "failings") else NOTHING


def conjunction(cue: Cue) -> Ends:
    is_fronted = not phrases.has_verb(cue.sentence.tags[: cue.start])
    causes = clauses.joined_clauses(cue.sentence, cue.end, cue.limit) if is_fronted else []
    causes = causes if len(causes) > 1 else cue.clause_after(cue.end)
    return _explained(cue, causes) if causes and re.search("[VXHE]", cue.sentence.tags[slice(*causes[0])]) else NOTHING


def reason(cue: Cue) -> Ends:
    """ "As" and "since" may tell the time, but not of what did not happen or was already over."""
    verbs = "[XHM]!|HX?E|X[AK]" if cue.word == "since" else "[XHM]!|HX?E"
    clause = re.match(f"(?:U|[DNAS]{{1,5}})(?:{verbs})", cue.sentence.tags[cue.end :])
    is_comparison = cue.word_before in ("such", "soon", "long", "far", "well", "same", "just", "ever", "much")
    opens_clause = not cue.start or phrases.has_verb(cue.sentence.tags[: cue.start])
    if cue.word == "since" and re.search("H!R*X?E", cue.sentence.tags[: cue.start]):  # "had not been seen since"
        return NOTHING
    is_manner = re.match("[^,;.]*?(?:TH|HXET?)[,;.]", cue.sentence.tags[cue.end :])  # "as he had been told to do"
    return conjunction(cue) if clause and opens_clause and not is_comparison and not is_manner else NOTHING


def fatal(cue: Cue) -> Ends:
    causes = cue.objects()
    if cue.word.startswith("death") and not cue.any_of(causes, phrases.is_event):
        return NOTHING
    subject = phrases.phrase_before(cue.sentence, cue.start) if cue.word == "died" else []
    return causes, [(subject[0][0] if subject else cue.start, cue.start + 1)]


def consequence(cue: Cue) -> Ends:
    # After another cue it may follow from either end of that, and in "thereby causing" the verb says it all.
    if cue.word in _INFERRING and (cue.previous or cue.sentence.phrase(cue.end, cue.end + 1) in _CAUSING):
        return NOTHING
    cue = cue._replace(previous=None)  # it follows from the whole clause before, whatever cause that gives
    tags, at = cue.sentence.tags, cue.verb_group
    opening = cue.sentence.clause(cue.start)[0]
    if cue.word in _INFERRING and not group("reporting").isdisjoint(cue.sentence.words[cue.end : cue.end + 6]):
        return NOTHING  # "Therefore it is thought that"
    if not re.search("[NUVEXG]", tags[:at]):
        return NOTHING if cue.word in ("thus", "hence") else ([SENTENCE_BEFORE], cue.clause_after(cue.end))
    if cue.word == ",":  # ", so"
        return cue.clause_before(cue.start), cue.clause_after(cue.end) if phrases.has_verb(tags[cue.end :]) else []
    if tags[at - 1] in ",;CW" and phrases.has_verb(tags[:at]):
        causes = [clauses.last_clause(cue.sentence, clause) for clause in cue.clause_before(at)]
        return causes, cue.clause_after(cue.end if tags[at - 1] != "W" else at)
    # Inside a clause "therefore" mostly draws a conclusion, and the clause before "but" is no cause of the one after.
    if cue.word in _INFERRING or cue.sentence.words[opening] == "but":
        return NOTHING
    if tags[cue.end : cue.end + 1] in ("", ".", ","):  # "He was injured as a result."
        effects = cue.clause_before(cue.start)
    else:
        effects = cue.clause_after(opening + bool(opening))
    return cue.clause_before(opening) if phrases.has_verb(tags[:opening]) else [SENTENCE_BEFORE], effects
