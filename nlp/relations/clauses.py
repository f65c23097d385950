"""The clauses on either side of a cue, and the subject of a verb, read off a sentence's tags."""

import re

from nlp.grammar.sentences import Sentence, without_brackets
from nlp.grammar.tags import group
from nlp.relations.phrases import MAX_SPAN_TOKENS, Extent, has_verb, phrase_before, phrases_after, phrases_before

_VERB = re.compile("[VXHME]")
_END_OF_CLAUSE = re.compile(r"[,;:.BL]|(?<=N)W|C(?=R*(?:U|[DNA#S]{1,8})R*[VXHME])")
# "It was found that", "At noon on Monday"
_LEAD_IN = re.compile(
    r"[^!]*[VEAR]W(?=[DNU])|[,CB]*R*(?:[PL]|B(?=G))[^VXHME]*[,NG#](?=[DU][^,]*[VXHME])|[PL][^VXHME,]*,"
)
# A first clause that no comma closes: "When the rope parted the ship swung"
_CONDITION = re.compile(
    r"[,C]*[BL][^,W]*?[VXE][^,WBC]*?(?<=[NEKG#])(?=(?:U|D[NA#S]+(?:OD?[NA#S]+)?)R*(?:[VXHM]|E(?!P)))"
)
# A clause among times and places that commas set off: "At noon, she sank off Hull, England"
_SET_OFF = re.compile(r",?(?:[^VXHME,]*,)*?([DNAU#][^,]*[VXHME][^,]*)(?:,[^VXHMEGC,]*)*")
# A subject and what commas set off before its verb: "The mate, who was alone,"
INSERTION = re.compile(r"[DNA#SO]+,(?:W|R*[EGPL]|D)[^,:;]+,(?=R*[VXHME])")
_BREAK = re.compile("(?<=N)[PW]|[L,B]|C(?=R*[VXHE])")
_EDGES = ",;:.CBWRLOPT(Q!"
_TIME_CONJUNCTIONS = frozenset(["after", "before", "as", "since", "until"])


def trim(sentence: Sentence, start: int, end: int) -> list[Extent]:
    """The span without conjunctions and punctuation at its edges, or nothing if no content word is left."""
    tags = sentence.tags[start:end]
    start += len(tags) - len(tags.lstrip(_EDGES.replace("!", ")")))
    last = start + len(sentence.tags[start:end].rstrip(_EDGES + "DXHM"))
    manner = re.match("[VEG]R+", sentence.tags[last - 1 : end])  # "was rigged badly"
    return [(start, last + (manner.end() - 1 if manner else 0))] if start < last else []


def subjects(sentence: Sentence, verb: int, floor: int) -> list[Extent]:
    """The subject of the verb group that starts at `verb`. Nothing before `floor` is part of it."""
    tags = sentence.tags
    end = verb
    if tags[end - 1 : end] == "," and "," in tags[: end - 1]:  # an insertion between the subject and its verb
        insertion = re.search(r",(?:[DW][^,]*,[^,]*C[^,]*|[^,]*),$", tags[:end])
        end = insertion.start() if insertion else end
    items = phrases_before(sentence, end)
    start = items[0][0] if items else end
    opening = max(tags.rfind(mark, 0, start) for mark in ",;:B") + 1
    if fact := [at for at in range(opening, end) if sentence.words[at - 1 : at + 1] == ["fact", "that"]]:
        return trim(sentence, fact[-1], end)
    if len(items) > 1 and not re.search("[WLC]R*$", tags[:start]) and has_verb(re.split("[WB;:]", tags[:start])[-1]):
        return items[-1:]  # "hit the quay and the impact caused"
    is_whole = start == opening or re.match("[WCR].|[N#]D", tags[start - 1 : start + 1])
    if items and (is_whole or sentence.words[start - 1] in _TIME_CONJUNCTIONS):
        return items
    # The phrase is only the tail of the subject, as in "the decision to sail in fog" or "the oil that had leaked".
    opening = max(opening, floor if floor < end - 1 else 0, end - MAX_SPAN_TOKENS)
    lead_in = re.match(".*[VE]W|.*NW(?=[DNA])|.*[VXE][^W]*[CL](?=[DNA]+[EGW])|[PL]D?[NA#]+(?=D)", tags[opening:end])
    opening = _reported(sentence, opening + (lead_in.end() if lead_in else 0), end, "D")
    return [] if re.match("[^W]*[NU]R*[XH]|(?:.*W)?P(?!#)", tags[opening:end]) else trim(sentence, opening, end)


def _reported(sentence: Sentence, start: int, end: int, opens: str) -> int:
    """Where what was said begins in "they found the pump had failed", if its tags open so; else `start`."""
    after_saying = (at + 1 for at in range(end - 1, start, -1) if sentence.words[at] in group("saying"))
    return next((at for at in after_saying if re.match(opens, sentence.tags[at:end])), start)


def clause_before(sentence: Sentence, end: int, floor: int = 0) -> list[Extent]:
    """The last clause before `end`, from its subject if that is near enough."""
    end = len(sentence.tags[:end].rstrip(_EDGES))
    tags = without_brackets(sentence.tags[:end])
    starts = [at for at in sentence.clause_starts if at < end and not _is_setting(sentence, at)] or [0]
    start = next((start for start in reversed(starts) if _VERB.search(tags, start, end)), starts[-1])
    is_fronted = not _VERB.search(tags, 0, start) or tags[start - 1] in "C,"
    if is_fronted and (condition := _CONDITION.match(tags, start, end)):
        start = condition.end()
    if lead_in := _LEAD_IN.match(tags[start:end]):
        start += lead_in.end()
    start = _reported(sentence, start, end, "(?:U|D[NA]+)R*[VXHE]")
    if sentence.tags[end : end + 1] == "," and (relative := re.search(",W[^,]*$", tags[start:end])):
        end = start + relative.start() if floor <= start + relative.start() else end
    if start < floor < end and tags[floor:end] != "U":
        start = floor
    if last_part := re.match(r".*[VXHE].*(,)(?:CR*[VXHMEG]|R*G)[^,]*$", tags[start:end]):  # "rolled, throwing him down"
        start += last_part.end(1)
    if core := _SET_OFF.fullmatch(tags, start, end):
        start, end = core.span(1)
    if end - start > MAX_SPAN_TOKENS // 2:
        joints = [match.start() for match in re.compile("[C,]R*(?:[VXH]|E(?!N))").finditer(tags, start, end)]
        start = next(
            (joint for joint in joints if end - joint <= MAX_SPAN_TOKENS // 2), joints[-1] if joints else start
        )
    if end - start > MAX_SPAN_TOKENS:
        verb = _VERB.search(tags, start, end)
        subject = phrase_before(sentence, verb.start(), "O") if verb else []
        if not subject or not re.fullmatch("D?[NA]+P", tags[start : subject[0][0]]):  # "the pump on the tug failed"
            start = subject[0][0] if subject else verb.start() if verb else start
        end = _cut(tags, start, end)
    return trim(sentence, start, end)


def _is_setting(sentence: Sentence, opening: int) -> bool:
    """True for a clause that tells when or where something happened: the event itself is in the clause before."""
    word = sentence.words[opening]
    if word == "when":  # "when the ship was at anchor", "when it was turning"
        return bool(re.match("B(?:U|[DNA#S]+)XR*[PG#]", sentence.tags[opening:])) and has_verb(sentence.tags[:opening])
    return word in group("completing") or word in ("while", "whilst", "before", "until", "after", "as")


def last_clause(sentence: Sentence, extent: Extent) -> Extent:
    """The last of several clauses in a span, subordinate or not: the one that a reason after it explains."""
    start, end = extent
    inner = re.match(r".*[VXHE].*(?:N,?(W)R*[VXHE]|([BL,])(?:U|[DNA#S]{1,6}(?:OU)?)R*[VXHE])", sentence.tags[start:end])
    if inner and inner[2]:
        word = sentence.words[start + inner.start(2)]
        is_part = word in group("completing") or (inner[2] == "L" and word != "as")
        return extent if is_part else (start + inner.end(2), end)
    if inner and (named := phrase_before(sentence, len(sentence.tags[: start + inner.start(1)].rstrip(",")), "O")):
        return (named[0][0] if sentence.words[start + inner.start(1)] == "who" else start + inner.end(1)), end
    return extent


def clause_after(sentence: Sentence, start: int, limit: int) -> list[Extent]:
    """The clause that begins at `start`, up to the first break after its verb."""
    tags = sentence.tags
    start += len(tags[start:limit]) - len(tags[start:limit].lstrip(",:;W"))
    if aside := re.match("[BL][^,]+,", tags[start:limit]):  # "As a result, while turning, she grounded"
        start += aside.end()
    subject = INSERTION.match(tags, start, limit)
    outside_brackets = without_brackets(tags)
    verb = _VERB.search(outside_brackets, subject.end() if subject else start, limit)
    if not verb:
        return phrases_after(sentence, start, limit)
    stops = (stop.start() for stop in _END_OF_CLAUSE.finditer(outside_brackets, verb.end(), limit))
    end = next((stop for stop in stops if not _goes_on(sentence, stop)), limit)
    return trim(sentence, start, _cut(tags, start, end))


def joined_clauses(sentence: Sentence, start: int, limit: int) -> list[Extent]:
    """The clause at `start`, and a second one if a comma closes it: "Because it was dark and the radar was off,"."""
    first = clause_after(sentence, start, limit)
    second = clause_after(sentence, first[0][1] + 1, limit) if first and sentence.tags[first[0][1] :][:1] == "C" else []
    return first + second if second and sentence.tags[second[0][1] :][:1] == "," else first


def _goes_on(sentence: Sentence, joint: int) -> bool:
    """True at "knew that", "knew whether", and an "and" in the subject of such a clause."""
    in_subject = sentence.tags[joint] == "C" and re.search("W[DNAS#O]+$", sentence.tags[:joint])
    return bool(in_subject) or sentence.words[joint] in group("completing") | {"that"}


def _cut(tags: str, start: int, end: int) -> int:
    """Shortens a long span at a preposition or a comma."""
    if end - start <= MAX_SPAN_TOKENS:
        return end
    breaks = _BREAK.finditer(tags, start + MAX_SPAN_TOKENS // 3, start + MAX_SPAN_TOKENS - 2)
    cut = max((found.start() for found in breaks), default=end)
    return cut if re.search("[VXHM]", tags[start:cut]) or not re.search("[XHM]", tags[cut:end]) else end
