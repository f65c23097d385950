"""How "the cause of", "a factor in" and the other cues that are nouns find their ends."""

import re

from nlp.grammar.tags import group
from nlp.relations import phrases
from nlp.relations.cue import NOTHING, THE_ACCIDENT, Cue, Ends
from nlp.relations.phrases import Extent


def _predicated(cue: Cue) -> list[Extent]:
    """The subject in "X was one of the main causes" and "X, a common cause"."""
    sentence, tags = cue.sentence, cue.sentence.tags
    start = len(tags[: cue.start].rstrip("DANRGS#"))
    if sentence.phrase(start - 1, start) == "as" and (named := phrases.phrases_before(sentence, start - 1)):
        before = sentence.phrase(named[0][0] - 1, named[0][0])  # "identified X as the cause", "with X as a factor"
        return named if before == "with" or before in group("reporting") | group("saying") else []
    if sentence.phrase(start - 2, start) == "one of" or sentence.phrase(start - 1, start) in ("among", "amongst", "as"):
        start = len(tags[: start - 1].rstrip("NRE"))
    if not start or "no" in sentence.words[start : cue.start]:
        return []
    if tags[start - 1] == "X":
        subjects = cue._replace(start=start).left()
        return [extent for extent in subjects if sentence.words[extent[0]] != "there"]
    if sentence.words[start - 1] in group("reporting") and cue._replace(start=start - 1).follows_be:
        return cue._replace(start=start - 1).left()
    is_apposition = tags[start - 1 : start + 1] == ",D" and sentence.words[start] in ("a", "an")
    return phrases.phrase_before(sentence, start - 1) if is_apposition else []


def cause_noun(cue: Cue) -> Ends:
    effects = cue.objects()
    if effects and (to_be := cue.sentence.tags.find("TX", *effects[-1])) > 0:  # "found the cause of X to be Y"
        return cue.complement(to_be + 1), [*effects[:-1], (effects[-1][0], to_be)]
    if not effects:
        return NOTHING
    return _predicated(cue) or cue.complement(effects[-1][1]) or _after_long_subject(cue), effects


def _after_long_subject(cue: Cue) -> list[Extent]:
    """The cause in "The cause of the contact of the tug and its tow with the pier, on 3 May, was X"."""
    tags = cue.sentence.tags
    subject = re.compile("[^VXHMWB;:]*[^VXHMWB;:C](?=X)").match(tags, cue.end)
    return cue.complement(subject.end()) if subject and re.fullmatch("(?:.*W)?D[AR]*", tags[: cue.start]) else []


def effect_noun(cue: Cue) -> Ends:
    causes = cue.objects()
    if not causes or cue.any_of(causes, phrases.is_headed_by, "inquiries"):
        return NOTHING
    return causes, _predicated(cue) or cue.complement(causes[-1][1])


def bare_noun(cue: Cue) -> Ends:
    is_question = "what" in cue.sentence.words[max(cue.start - 2, 0) : cue.start]
    if is_question or re.search(r"\b(?:by|to|from) the following\b", cue.sentence.phrase(cue.start - 4, cue.start)):
        return NOTHING
    if cue.sentence.tags[cue.end : cue.end + 1] in ("D", "U"):  # "The reason she sank was that"
        effect = re.compile("[^,;:WB]+(?=X[WB])").match(cue.sentence.tags, cue.end)
        return (cue.complement(effect.end()), [effect.span()]) if effect and cue.word == "reason" else NOTHING
    return _predicated(cue) or cue.complement(cue.end), [THE_ACCIDENT]
