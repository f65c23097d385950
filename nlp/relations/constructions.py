"""Which function finds the causes and effects for each kind of cue in cues.toml."""

import re
from collections.abc import Callable

from nlp.grammar.tags import group
from nlp.relations import connectives, nouns, verbs
from nlp.relations.cue import NOTHING, Cue, Ends

CONSTRUCTIONS: dict[str, Callable[[Cue], Ends]] = {
    "verb": verbs.verb,
    "active": verbs.active,
    "infinitive": verbs.infinitive,
    "hindrance": verbs.hindrance,
    "enabling": verbs.enabling,
    "compound": verbs.compound,
    "ensuing": verbs.ensuing,
    "degree": verbs.degree,
    "clausal": verbs.clausal,
    "affecting": verbs.affecting,
    "backward": verbs.backward,
    "ascribing": verbs.ascribing,
    "making": verbs.making,
    "emitting": verbs.emitting,
    "origin": verbs.origin,
    "circumstance": connectives.circumstance,
    "preposition": connectives.preposition,
    "means": connectives.means,
    "conjunction": connectives.conjunction,
    "reason": connectives.reason,
    "fatal": connectives.fatal,
    "consequence": connectives.consequence,
    "cause_noun": nouns.cause_noun,
    "effect_noun": nouns.effect_noun,
    "bare_noun": nouns.bare_noun,
    "none": lambda cue: NOTHING,
}


def settled(cue: Cue) -> Cue:
    """ "Cause" and "trigger" are verbs too, and "factor" has other uses: the words beside them decide."""
    if cue.sentence.words[cue.end - 1] == "this" and re.match("R*[AE]*N+(?:[,.;CP]|$)", cue.sentence.tags[cue.end :]):
        return cue._replace(kind="preposition", end=cue.end - 1)  # "As a result of this delay,"
    is_noun = cue.word_before in group("causal") or cue.word_before in ("a", "the", "another", "other")
    if cue.word == "contributing":  # "Also contributing was"
        is_noun = cue.sentence.tags[cue.end : cue.end + 1] == "X"
    opens_list = cue.sentence.phrase(cue.end, cue.end + 1) == ":" or cue.sentence.words[1:] == ["\n"]
    if cue.kind != "bare_noun" or is_noun or opens_list:
        return cue
    is_verb = cue.word.startswith(("cause", "trigger")) and not cue.is_no_verb
    return cue._replace(kind="verb" if is_verb else "none")
