"""The noun phrases and clauses on either side of a cue, read off a sentence's tags."""

import re

from nlp.grammar.sentences import Sentence
from nlp.grammar.tags import group

Extent = tuple[int, int]

MAX_SPAN_TOKENS = 24

# A noun phrase without its prepositional phrases. "Cold and wet weather" is one; "engine cooling water" is too.
_BASE = r"D{0,2}(?:[NA#S]|(?<=A)[C,](?=A)|(?<=[NA])R(?=[AN]N)|(?<=N)G(?![DUPTKER])|\([^()]{1,10}\))++"
_PHRASE = rf"(?:R*[EG](?=[NA]))?{_BASE}"
_DOING = rf"!?R*GR*[EKAV]?(?:{_PHRASE}|U(?!R*[VXHME]))?K?"
_LINKED = rf"K?[OPT]{{1,2}}(?:{_PHRASE}|{_DOING})"
_TO_DO = rf"!?TR*(?:[XH]{{1,2}}R*[EGAK]|[VNXHE])K?(?:{_PHRASE}|U(?!R*[VXHME]))?K?"
_NOUN_PHRASE = re.compile(
    rf"(?:{_PHRASE}|{_DOING}|U)(?:{_TO_DO}|{_LINKED}|{_DOING}(?:C{_DOING})?|(?<=N)R*E(?=K?[PT])|(?<=N)EN++(?![VXHE]))*+K?"
)
_LIST_JOINT = re.compile(r"(?:[,;]+(?:#[.)]|\(?[N#]\))?;*C?|C)R*")
_FINITE = re.compile(r"R*[VHMXE]")
_VERB = re.compile("[VXHME]")
_EDGES = ",;:.CBWRLOPT(Q!"
_TIME_CONJUNCTIONS = frozenset(["after", "before", "as", "since", "until"])
_ABSTRACT = re.compile(r"(?:[st]ion|ure|ment|ness|ity|ities|[ae]nce|ncy|ing|age|ism|sis)s?$")


def trim(sentence: Sentence, start: int, end: int) -> list[Extent]:
    """The span without conjunctions and punctuation at its edges, or nothing if no content word is left."""
    tags = sentence.tags[start:end]
    start += len(tags) - len(tags.lstrip(_EDGES.replace("!", ")")))
    end = start + len(sentence.tags[start:end].rstrip(_EDGES + "DXHM"))
    return [(start, end)] if start < end else []


def phrases_after(sentence: Sentence, start: int, limit: int) -> list[Extent]:
    """The noun phrase that begins at `start`, or each phrase of a list."""
    tags = sentence.tags[:limit]
    start += len(tags[start:]) - len(re.sub("^(?:,R+,|[R:;Q])*", "", tags[start:]))
    after_verb = has_verb(re.sub("(?<=N)EP$", "", tags[:start]))  # "damage caused by" has none yet
    items: list[Extent] = []
    closed = 0  # phrases after a comma belong to the list only if "and" or "or" follows
    joint = ""
    while match := _NOUN_PHRASE.match(tags, start, start + MAX_SPAN_TOKENS):
        is_subject = after_verb and _FINITE.match(sentence.tags, match.end())
        if items and (is_subject or _opens_predicate(sentence, start)):
            break
        following = _LIST_JOINT.match(tags, match.end())
        if joint == "," and not following:
            break
        if items and _is_one_phrase(sentence, items[-1], match.span(), joint):
            items[-1] = (items[-1][0], match.end())
        else:
            items.append(match.span())
        if joint.strip("R") != ",":
            closed = len(items)
        if not following or (";" in following[0] and ":" not in tags[:start]):
            break
        if "C" in joint and following[0].strip("R") == ",":
            break
        joint, start = following[0], following.end()
    return items[:closed]


def _opens_predicate(sentence: Sentence, start: int) -> bool:
    """After "and" or a comma, "damaged equipment" and "leaving the ship" go on with the verb, not with its object."""
    tags = sentence.tags[start : start + 2]
    if tags[0] == "E":
        return sentence.words[start] not in group("degrees")
    if tags[0] == "G" and sentence.tags[start - 1] == ",":
        return tags != "GO"
    return tags[0] == "U" or tags in ("GD", "GU", "GP", "GT", "GK")


def _is_one_phrase(sentence: Sentence, first: Extent, second: Extent, joint: str) -> bool:
    """True if "and" lies inside a phrase, as in "damage to the hull and the rudder" and "port and stern doors"."""
    if second[1] - first[0] > MAX_SPAN_TOKENS:
        return False
    if "," in joint or ";" in joint:  # "damage to the bow, quay and ladder"
        return "T" in sentence.tags[first[0] : first[1]] and "C" not in joint and not is_event(sentence, second)
    if (
        re.search("T[VN]K?$|TV", sentence.tags[first[0] : first[1]])
        and sentence.tags[second[0]] == "N"
        and not is_event(sentence, first)
    ):
        return not _ABSTRACT.search(_head(sentence, second))  # "him to trip and fall"
    if _head(sentence, first) in ("lack", "absence") and sentence.tags[second[0]] == "N":
        return _head(sentence, second) not in group("failings")
    if re.search("[OPT]", sentence.tags[first[0] : first[1]]):
        return not is_event(sentence, second)
    return _shares_head(sentence, first, second)


def _shares_head(sentence: Sentence, first: Extent, second: Extent) -> bool:
    if not re.match("D?[NA]C(?:N[NOPT]|[GE]N)", sentence.tags[first[0] : second[1]]):
        return False
    return sentence.tags[second[0] + 1] != "N" or not is_event(sentence, first)


def is_headed_by(sentence: Sentence, extent: Extent, words: str) -> bool:
    """Whether the phrase is about a word of that group in english.toml."""
    return _head(sentence, extent) in group(words)


def is_event(sentence: Sentence, extent: Extent) -> bool:
    """Whether the phrase names something that happens or holds, rather than a person or a thing."""
    head = _head(sentence, extent)
    return bool(_ABSTRACT.search(head)) or any(head in group(words) for words in ("outcomes", "failings", "events"))


def _head(sentence: Sentence, extent: Extent) -> str:
    """The last word of the phrase before its first preposition."""
    base = re.match(_PHRASE, sentence.tags[extent[0] : extent[1]])
    at = extent[0] + (base.end() - 1 if base else 0)
    if sentence.words[at] in group("portions") and sentence.tags[at + 1 : extent[1] - 1].startswith("O"):
        return _head(sentence, (at + 2, extent[1]))
    return sentence.words[at]


def _base_start(tags: str, end: int) -> int:
    if tags[end - 1 : end] == ")" and "(" in tags[:end]:
        end = tags.rindex("(", 0, end)
    start = end
    while start and (
        tags[start - 1] in "NA#S"
        or (tags[start - 1] == "G" and (start == end or tags[start - 2 : start - 1] in ("N", "", "C", ",", "A")))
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
    while link := re.search(f"(?<=[NG#)])[{links}]{{1,2}}$", tags[:start]):
        earlier = _base_start(tags, link.start())
        if end - earlier > MAX_SPAN_TOKENS:
            break
        start = earlier
    return [(start, end)]


def phrases_before(sentence: Sentence, end: int, links: str = "OPT") -> list[Extent]:
    """The noun phrase that ends at `end`, or each phrase of a list that does."""
    tags = sentence.tags
    items = phrase_before(sentence, end, links)
    while items and (joint := re.search(",?CC?R?$" if len(items) == 1 else ",?C$|,$", tags[: items[0][0]])):
        earlier = phrase_before(sentence, joint.start(), links)
        if not earlier or (joint[0] == "," and tags[earlier[0][0] - 1 : earlier[0][0]] in ("P", "L")):
            break
        is_one = _shares_head(sentence, earlier[0], items[0]) or "between" in sentence.words[slice(*earlier[0])]
        items = [(earlier[0][0], items[0][1]), *items[1:]] if is_one else earlier + items
    return items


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
    if len(items) > 1 and not re.search("[WLC]R*$", tags[:start]) and has_verb(re.split("[WB;:]", tags[:start])[-1]):
        return items[-1:]  # "hit the quay and the impact caused"
    is_whole = start == opening or re.match("[WCR].|[N#]D", tags[start - 1 : start + 1])
    if items and (is_whole or sentence.words[start - 1] in _TIME_CONJUNCTIONS):
        return items
    # The phrase is only the tail of the subject, as in "the decision to sail in fog" or "the oil that had leaked".
    opening = max(opening, floor if floor < end - 1 else 0, end - MAX_SPAN_TOKENS)
    lead_in = re.match(".*[VE]W|.*[VXE][^W]*[CL](?=[DNA]+[EGW])|[PL]D?[NA#]+(?=D)", tags[opening:end])
    return trim(sentence, opening + (lead_in.end() if lead_in else 0), end)


def has_verb(tags: str) -> bool:
    """Whether the tags hold a verb with its subject."""
    return bool(re.search("[NU#)ADW]R*[VXHM]|(?:[NU#)]|NA)R*E", tags))


def clause_before(sentence: Sentence, end: int, floor: int = 0) -> list[Extent]:
    """The last clause before `end`, from its subject if that is near enough."""
    tags = sentence.tags
    end = len(tags[:end].rstrip(_EDGES))
    # What happened "while" something else went on is in the clause before.
    starts = [at for at in sentence.clause_starts if at < end and sentence.words[at] not in ("while", "whilst")] or [0]
    start = next((start for start in reversed(starts) if _VERB.search(tags, start, end)), starts[-1])
    if lead_in := re.match(r".*[VEA]W(?=[DNU])|[,C]?[PL][^VXHME]*[,N#](?=[DU][^,]*[VXHME])", tags[start:end]):
        start += lead_in.end()  # "It was found that", "At noon on Monday"
    if tags[end : end + 1] == "," and (relative := re.search(",W[^,]*$", tags[start:end])):
        end = start + relative.start()
    if start < floor < end and tags[floor:end] != "U":
        start = floor
    if end - start > MAX_SPAN_TOKENS // 2:
        joints = [match.start() for match in re.compile("[C,]R*(?:[VXH]|E(?!N))").finditer(tags, start, end)]
        start = next(
            (joint for joint in joints if end - joint <= MAX_SPAN_TOKENS // 2), joints[-1] if joints else start
        )
    if end - start > MAX_SPAN_TOKENS:
        verb = _VERB.search(tags, start, end)
        subject = phrase_before(sentence, verb.start(), "O") if verb else []
        start = subject[0][0] if subject else verb.start() if verb else start
        end = _cut(tags, start, end)
    return trim(sentence, start, end)


def last_clause(sentence: Sentence, extent: Extent) -> Extent:
    """The last of several clauses in a span, subordinate or not: the one that a reason after it explains."""
    start, end = extent
    inner = re.match(r".*[VXHE].*(?:N,?(W)R*[VXHE]|(B|,)(?:U|[DNA#S]{1,6}(?:OU)?)R*[VXHE])", sentence.tags[start:end])
    if inner and inner[2]:
        return start + inner.end(2), end
    if inner and (named := phrase_before(sentence, len(sentence.tags[: start + inner.start(1)].rstrip(",")), "O")):
        return (named[0][0] if sentence.words[start + inner.start(1)] == "who" else start + inner.end(1)), end
    return extent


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
