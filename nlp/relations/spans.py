"""The noun phrases and clauses on either side of a cue, read off a sentence's tags."""

import re

from nlp.grammar.sentences import Sentence

Extent = tuple[int, int]

MAX_SPAN_TOKENS = 24

# A noun phrase without its prepositional phrases. "Cold and wet weather" is one; "engine cooling water" is too.
_BASE = r"D{0,2}(?:[NA#S]|(?<=A)[C,](?=A)|(?<=N)G(?![DUPTK])|\([^()]{1,10}\))++"
_PHRASE = rf"(?:R*[EG](?=[NA]))?{_BASE}"
_DOING = rf"!?R*G[EK]?(?:{_PHRASE}|U)?K?"
_LINKED = rf"K?[OPT]{{1,2}}(?:{_PHRASE}|{_DOING})"
_TO_DO = rf"!?TR*(?:[XH]{{1,2}}R*[EGA]|[VNXH])K?(?:{_PHRASE}|U)?K?"
_NOUN_PHRASE = re.compile(rf"(?:{_PHRASE}|{_DOING}|U)(?:{_TO_DO}|{_LINKED}|{_DOING}|XR*[EAK])*+")
_LIST_JOINT = re.compile(r"(?:[,;:]+(?:#[.)]|\(?[N#]\))?;*C?|C)R*")
_FINITE = re.compile(r"R*(?:[VHM]|X(?![EA]?$)|E(?![PT]))")
_VERB = re.compile("[VXHME]")
_EDGES = ",;:.CBWRLOPT(Q!"
_ABSTRACT = re.compile(r"(?:ion|ure|ment|ness|ity|[ae]nce|ncy|ing|age|lack|loss|error|fatigue|use|th|ies)s?$")


def trim(sentence: Sentence, start: int, end: int) -> list[Extent]:
    """The span without conjunctions and punctuation at its edges, or nothing if no content word is left."""
    tags = sentence.tags[start:end]
    start += len(tags) - len(tags.lstrip(_EDGES.replace("!", ")")))
    end = start + len(sentence.tags[start:end].rstrip(_EDGES + "DXHM"))
    return [(start, end)] if start < end else []


def phrases_after(sentence: Sentence, start: int, limit: int) -> list[Extent]:
    """The noun phrase that begins at `start`, or each phrase of a list."""
    tags = sentence.tags[:limit]
    start += len(tags[start:]) - len(tags[start:].lstrip("R:;,Q"))
    items: list[Extent] = []
    closed = 0  # phrases after a comma belong to the list only if "and" or "or" follows
    joint = ""
    while match := _NOUN_PHRASE.match(tags, start, start + MAX_SPAN_TOKENS):
        if items and (_FINITE.match(sentence.tags, match.end()) or _opens_predicate(tags, start)):
            break
        if joint == "C" and _joins_objects(sentence, items[-1], match.span()):
            items[-1] = (items[-1][0], match.end())
        else:
            items.append(match.span())
        if joint.strip("R") != ",":
            closed = len(items)
        following = _LIST_JOINT.match(tags, match.end())
        if not following or (following[0][0] == "," and "C" in joint and "C" not in following[0]):
            break
        joint, start = following[0], following.end()
    return items[:closed]


def _opens_predicate(tags: str, start: int) -> bool:
    """After "and" or a comma, "damaged equipment" and "leaving the ship" go on with the verb, not with its object."""
    return tags[start] in "EU" or tags[start : start + 2] in ("GD", "GU", "GP", "GT")


def _joins_objects(sentence: Sentence, first: Extent, second: Extent) -> bool:
    """True if "and" joins the two ends of "damage to the hull and the rudder", rather than two whole phrases."""
    if not re.search("[OPT]", sentence.tags[first[0] : first[1]]):
        return False
    return second[1] - first[0] <= MAX_SPAN_TOKENS and not _ABSTRACT.search(head(sentence, second))


def head(sentence: Sentence, extent: Extent) -> str:
    """The last word of the phrase before its first preposition."""
    base = re.match(_PHRASE, sentence.tags[extent[0] : extent[1]])
    return sentence.words[extent[0] + (base.end() - 1 if base else 0)]


def _base_start(tags: str, end: int) -> int:
    if tags[end - 1 : end] == ")" and "(" in tags[:end]:
        end = tags.rindex("(", 0, end)
    start = end
    while start and (
        tags[start - 1] in "NA#S"
        or (tags[start - 1] == "G" and (start == end or tags[start - 2 : start - 1] in ("N", "", "C", ",")))
        or (tags[start - 2 : start + 1] in ("ACA", "A,A"))
    ):
        start -= 1
    return len(tags[:start].rstrip("D"))


def phrase_before(sentence: Sentence, end: int, links: str = "OPT") -> list[Extent]:
    """The noun phrase that ends at `end`, reaching back over the prepositions in `links`."""
    tags = sentence.tags
    start = _base_start(tags, end)
    if start == end:
        return [(end - 1, end)] if tags[end - 1 : end] == "U" else []
    while start > 1 and tags[start - 1] in links and tags[start - 2] in "NG)":
        earlier = _base_start(tags, start - 1)
        if end - earlier > MAX_SPAN_TOKENS:
            break
        start = earlier
    return [(start, end)]


def phrases_before(sentence: Sentence, end: int) -> list[Extent]:
    """The noun phrase that ends at `end`, or each phrase of a list that does."""
    tags = sentence.tags
    items = phrase_before(sentence, end)
    while items and (joint := re.search(",?C$" if len(items) == 1 else ",?C$|,$", tags[: items[0][0]])):
        earlier = phrase_before(sentence, joint.start())
        if not earlier or (joint[0] == "," and tags[earlier[0][0] - 1 : earlier[0][0]] in ("P", "L")):
            break
        items = earlier + items
    return items


def subjects(sentence: Sentence, verb: int, floor: int) -> list[Extent]:
    """The subject of the verb group that starts at `verb`. Nothing before `floor` is part of it."""
    tags = sentence.tags
    end = verb
    if tags[end - 1 : end] == "," and "," in tags[: end - 1]:  # an insertion between the subject and its verb
        end = tags.rindex(",", 0, end - 1)
        while "," in tags[:end] and not phrase_before(sentence, end):
            end = tags.rindex(",", 0, end)
    items = phrases_before(sentence, end)
    start = items[0][0] if items else end
    opening = max(tags.rfind(mark, 0, start) for mark in ",;:B") + 1
    if (
        items
        and tags[start - 1 : start] in ("V", "E", "T", "P", "K")
        and len(items) > 1
        and _has_verb(tags[opening:start])
    ):
        return items[-1:]  # "hit the quay and the impact caused"
    if items and (start == opening or tags[start - 1] in "WCLR"):
        return items
    # The phrase is only the tail of the subject, as in "the decision to sail in fog" or "the oil that had leaked".
    opening = max(opening, floor if floor < end else 0, end - MAX_SPAN_TOKENS)
    reported = re.search(".*[VE]W", tags[opening:end])
    return trim(sentence, opening + (reported.end() if reported else 0), end)


def _has_verb(tags: str) -> bool:
    return bool(re.search("[NU]R*[VXHE]", tags))


def clause_before(sentence: Sentence, end: int, floor: int = 0) -> list[Extent]:
    """The last clause before `end`, from its subject if that is near enough."""
    tags = sentence.tags
    end = len(tags[:end].rstrip(_EDGES))
    starts = [start for start in sentence.clause_starts if start < end] or [0]
    start = next((start for start in reversed(starts) if _VERB.search(tags, start, end)), starts[-1])
    if reported := re.search(".*[VEA]W(?=[DNU])", tags[start:end]):
        start += reported.end()
    if start < floor < end - 1:
        start = floor
    if end - start > MAX_SPAN_TOKENS // 2:
        joints = [match.start() for match in re.compile("[C,W]R*[VXHE]").finditer(tags, start, end)]
        start = next(
            (joint for joint in joints if end - joint <= MAX_SPAN_TOKENS // 2), joints[-1] if joints else start
        )
    if end - start > MAX_SPAN_TOKENS:
        verb = _VERB.search(tags, start, end)
        subject = phrase_before(sentence, verb.start(), "O") if verb else []
        start = subject[0][0] if subject else verb.start() if verb else start
        end = _cut(tags, start, end)
    return trim(sentence, start, end)


def clause_after(sentence: Sentence, start: int, limit: int) -> list[Extent]:
    """The clause that begins at `start`, up to the first break after its verb."""
    tags = sentence.tags
    start += len(tags[start:limit]) - len(tags[start:limit].lstrip(",:;W"))
    verb = _VERB.search(tags, start, limit)
    if not verb:
        return phrases_after(sentence, start, limit)
    stop = re.compile(r"[,;:.BL]|(?<=N)W|C(?=R*(?:U|[DNA#S]{1,8})R*[VXHME])").search(tags, verb.end(), limit)
    return trim(sentence, start, _cut(tags, start, stop.start() if stop else limit))


def _cut(tags: str, start: int, end: int) -> int:
    """Shortens a long span at a preposition or a comma."""
    if end - start <= MAX_SPAN_TOKENS:
        return end
    last = max(tags.rfind(mark, start + MAX_SPAN_TOKENS // 3, start + MAX_SPAN_TOKENS) for mark in "PLC,B")
    return last if last > 0 else start + MAX_SPAN_TOKENS
