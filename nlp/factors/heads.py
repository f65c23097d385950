"""Whether the lexicon's words are what a sentence speaks of, or only describe something else."""

import re

from nlp.grammar.sentences import Sentence
from nlp.grammar.tags import group
from nlp.lexicon.matching import Run

_HOSTS = group("craft") | group("people") | {"room", "rooms"}
_ABSTRACT = group("paperwork") | group("activities")


def is_modifier(sentence: Sentence, kind: str, runs: list[Run]) -> bool:
    """In "fatigue policy", "fog signal" and "fractured thumb" the last noun says what the words are about."""
    end = runs[-1][1]
    head, is_one_word = sentence.phrase(end, end + 1), end - runs[0][0] == 1
    if any(_is_an_injury(sentence, end) for _, end in runs):
        return True
    if kind == "duties" and head in group("arrangements"):  # a duty is done through these
        return False
    if head in group("paperwork"):
        return sentence.tags[end - 1] in "NG" and (is_one_word or kind == "phrases")
    return head in group("instruments") and is_one_word and kind != "subjects" and sentence.tags[end - 1] in "NG"


def _is_an_injury(sentence: Sentence, end: int) -> bool:
    part = end + (sentence.phrase(end, end + 1) in ("left", "right"))
    is_compound = sentence.tags[part + 1 : part + 2] == "N"  # "foot wire"
    return sentence.tags[end - 1] in "AE" and sentence.phrase(part, part + 1) in group("body") and not is_compound


def describes_a_host(sentence: Sentence, runs: list[Run]) -> bool:
    """No equipment is judged in "the engine room was unfit" or "the crane driver collapsed"."""
    starts = {start for start, _ in runs}
    heads = {end: sentence.phrase(end, end + 1) for _, end in runs if end not in starts}
    return any(
        (head in _HOSTS or (head in group("places") and end < runs[-1][1])) and sentence.tags[end - 1] in "NG"
        for end, head in heads.items()
    )


def has_another_subject(sentence: Sentence, runs: list[Run]) -> bool:
    """In "the use of the radar was inadequate", the verb belongs to "use"."""
    start, end = runs[0]
    if len(runs) < 2 or sentence.tags[end - 1] != "N" or not re.search("[XH]|^E$", sentence.tags[end : runs[-1][1]]):
        return False
    owners = re.finditer("[NG](?=(?:[OP]|TV|TN)[DNAGS#OPC]*$)", sentence.tags[:start])
    return any(sentence.words[owner.start()] in _ABSTRACT for owner in owners)
