"""Checks a span against the words on both sides of its edges. No relation is better than a misleading one."""

import re

from nlp.grammar.sentences import Sentence
from nlp.grammar.tags import group
from nlp.relations.clauses import INSERTION, clause_before
from nlp.relations.phrases import MAX_SPAN_TOKENS, Extent, has_verb, is_event, is_headed_by

_LONG_SENTENCE, _RUN_ON_SENTENCE, _SHORT_SPAN = 40, 55, 8  # in tokens
_MOST_CLAUSES = 3

_EMPTY = (["occurred"], ["happened"])
_UNFINISHED = frozenset(["having", "considered", "coming", "being", "expected", "required", "able", "unable"])
# Two clauses with nothing to join them, the end of another phrase or a time before the subject, or a comma
_RUNS_ON = re.compile("[XH][^CWBL;]*[NU]R*[XH]|^[^VXHEG]*[N#]D|^#N{0,2}[,PD]|[,:]")


def is_sound(sentence: Sentence, extent: Extent) -> bool:
    if extent[0] < 0:
        return True
    tags = re.sub(r"\([^()]*\)", "", sentence.tags[slice(*extent)])
    if not tags or "(" in tags or ")" in tags or sentence.phrase(extent[0] - 1, extent[0]) in ("if", "unless"):
        return False
    if len(tags) > MAX_SPAN_TOKENS or _names_nothing(sentence, extent) or _is_cut_short(sentence, extent):
        return False
    if tags[0] == "E" and re.search("XR*$", sentence.tags[: extent[0]]):  # a passive that has lost its subject
        return False
    if re.search("[VXHE]", tags):
        tags = "N" + tags[subject.end() :] if (subject := INSERTION.match(tags)) else tags
        return not _RUNS_ON.search(tags) and len(sentence.words) <= _RUN_ON_SENTENCE
    is_time = is_headed_by(sentence, extent, "times") and not tags.startswith("A")  # "long hours" is no time
    return bool(re.search("[NG]", tags)) and not is_time


def _names_nothing(sentence: Sentence, extent: Extent) -> bool:
    words = sentence.words[slice(*extent)]
    return is_headed_by(sentence, extent, "roles") or words[-1] == "factors" or "=" in words or words in _EMPTY


def _is_cut_short(sentence: Sentence, extent: Extent) -> bool:
    """True if the words that follow are needed to complete the span."""
    end = extent[1]
    last, following = sentence.tags[end - 1], sentence.tags[end : end + 1]
    if sentence.words[end - 1] in _UNFINISHED or (
        following in ("S", "O") and last != "E" and end - extent[0] < _SHORT_SPAN
    ):
        return True
    if (
        sentence.words[end - 1] in group("shells")
        and sentence.tags[end - 2] in "DAS"
        and (following in ("W", "D") or sentence.phrase(end, end + 1) == "where")
    ):
        return True
    if last == "E" and re.match("as (?!a result|a consequence|the|it|they|he|she)", sentence.phrase(end, end + 3)):
        return True  # "were listed as missing"
    if re.match(",W[^,]+,(?:G[EA]|T[VN])", sentence.tags[end:]):  # "the line, which was old, being lost"
        return True
    if re.search("[VE]W[^VXHME]*$", sentence.tags[slice(*extent)]):  # "decided that a turn"
        return True
    return last in "VG" and (following == "W" or sentence.phrase(end, end + 1) in group("completing") | {"where", "if"})


def sole_event(sentence: Sentence) -> Extent | None:
    """What "this" in the next sentence stands for. In a long sentence that is anyone's guess; a heading is no event."""
    is_simple = len(sentence.words) <= _LONG_SENTENCE and len(set(sentence.clause_starts)) <= _MOST_CLAUSES
    last = clause_before(sentence, len(sentence.words)) if is_simple else []
    if not last or not is_sound(sentence, last[0]) or sentence.words[last[0][0]] in ("it", "this", "we"):
        return None
    return last[0] if has_verb(sentence.tags[slice(*last[0])]) or is_event(sentence, last[0]) else None
