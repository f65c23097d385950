"""The noun phrases on either side of a cue, read off a sentence's tags, and what they are about."""

import re

from nlp.grammar.sentences import Sentence
from nlp.grammar.tags import group

Extent = tuple[int, int]

MAX_SPAN_TOKENS = 22

# A noun phrase without its prepositional phrases. "Cold and wet weather" is one; "engine cooling water" is too.
_BASE = r"D{0,2}(?:[NA#S]|(?<=A)[C,](?=A)|(?<=A),(?=NN)|(?<=[NA])R(?=[AN]N)|(?<=N)G(?![DUPTKER])|\([^()]{1,10}\))++"
_PHRASE = rf"(?:R*[EG](?=[NA]))?{_BASE}"
_DOING = rf"!?R*GR*[EKAV]?(?:{_PHRASE}|U(?!R*[VXHME]))?K?"
_LINKED = rf"K?[OPT]{{1,2}}(?:{_PHRASE}|{_DOING}|U(?!R*[VXHME]))"
_TO_DO = rf"!?TR*(?:[XH]{{1,2}}R*[EGAK]|[VNXHE])K?(?:{_PHRASE}|U(?!R*[VXHME]))?K?"
_NOUN_PHRASE = re.compile(
    rf"(?:{_PHRASE}|{_DOING}|U)(?:{_TO_DO}(?:CT?R*(?:V|X[EA])K?(?:{_PHRASE})?)?|{_LINKED}|{_DOING}(?:C{_DOING})?|(?<=G)C{_DOING}|(?<=N)R*E(?=K?[PT])|(?<=N)EN++(?![VXHE]))*+"
    r"(?:K|(?<=[EG])R++(?![VXHEGAP]))?"
)
_LIST_JOINT = re.compile(r"(?:[,;]+(?:#[.)]|\(?[N#]\))?;*C?|C(?:\(?#\))?)R*")
_FINITE = re.compile(r"R*[VHMXE]")
_FINITE_AFTER_PAIR = re.compile(r"(?:C[DNA#S]+)?R*[VHMXE]")  # ", and the mate and the cook were hurt"
_EXEMPLIFYING = ("as", "like", "including")
_AILMENT = re.compile(r"\w{3}(?:itis|osis|a?emia|algia|pathy|plegia|rrho?ea|ache|omas?|phobia|ness)$")
_ABSTRACT = re.compile(r"(?:[st]ion|ure|ment|ness|ity|ities|[ae]nce|ncy|ing|age|ism|sis)s?$")


def phrases_after(sentence: Sentence, start: int, limit: int) -> list[Extent]:
    """The noun phrase that begins at `start`, or each phrase of a list."""
    tags = sentence.tags[:limit]
    start += len(tags[start:]) - len(re.sub(r"^(?:,R+,|[R:;Q]|\(?#\))*", "", tags[start:]))
    # "Damage caused by" has no verb yet, and "resulting in" comes after one.
    after_verb = has_verb(re.sub("(?<=N)EP$", "", tags[:start])) or sentence.phrase(start - 1, start) == "in"
    # After these, "worn steps" and "missing guards" are more causes, and no verbs with their objects.
    is_enumeration = sentence.phrase(start - 1, start) in ("were", "was", "are", "included", "include", "by", ":")
    items: list[Extent] = []
    closed = 0  # phrases after a comma belong to the list only if "and" or "or" follows
    joint = ""
    while match := _NOUN_PHRASE.match(tags, start, start + MAX_SPAN_TOKENS):
        verb = _FINITE_AFTER_PAIR if joint.startswith(",C") else _FINITE
        is_subject = after_verb and (verb.match(sentence.tags, match.end()) or re.match("D[NA#]+R*E", match[0]))
        is_item = is_enumeration and re.match("[EG][NA]|G[TK]", match[0])
        is_due = items and _awaits_and(sentence, items[-1])
        if items and not is_due and (is_subject or (not is_item and _opens_predicate(sentence, start))):
            break
        following = _LIST_JOINT.match(tags, match.end())
        if joint == "," and not (following and "C" in tags[match.end() :]):
            break
        is_series = bool(re.search("[,;]", tags[items[0][0] : start])) if items else False
        if items and ";" not in joint and _is_one_phrase(sentence, items[-1], match.span(), is_series):
            items[-1] = (items[-1][0], match.end())
        else:
            items.append(match.span())
        if joint.strip("R") != ",":
            closed = len(items)
        if not following or (";" in following[0] and not re.search(":|;.*;C", tags)):
            break
        if "C" in joint and following[0].strip("R") == "," and tags[start - 2] != "A":
            break
        joint, start = following[0], following.end()
    return items[:closed]


def _awaits_and(sentence: Sentence, extent: Extent) -> bool:
    """True for "between the tug", but not for "between the ships"."""
    words = sentence.words[slice(*extent)]
    return "between" in words and "C" not in sentence.tags[slice(*extent)] and not words[-1].endswith("s")


def _opens_predicate(sentence: Sentence, start: int) -> bool:
    """After "and" or a comma, "damaged equipment" and "leaving the ship" go on with the verb, not with its object."""
    tags = sentence.tags[start : start + 2]
    if tags[0] == "E":
        return sentence.words[start] not in group("degrees")
    if tags[0] == "G" and sentence.tags[start - 1] == ",":
        return tags != "GO"
    return tags[0] == "U" or tags in ("GD", "GU", "GP", "GT", "GK")


def _is_one_phrase(sentence: Sentence, first: Extent, second: Extent, is_series: bool) -> bool:
    """Whether a joint may lie inside a phrase: "damage to the hull and the rudder", "a broken hip and wrist".

    One span over two causes is still true, and half a phrase is not, so they part only where each stands alone.
    """
    if second[1] - first[0] > MAX_SPAN_TOKENS:
        return False
    before, after = sentence.tags[slice(*first)], sentence.tags[slice(*second)]
    if before[-1] in "AS" or ("between" in sentence.words[slice(*first)] and "C" not in before):
        return True
    if re.search("T[VN]K?$|TV|T[VN][PK]", before) and not is_event(sentence, first):  # "him to trip and fall"
        return after[0] != "D" and not is_series
    has_tail, stands_alone = bool(re.search("[OPT]", before)), is_event(sentence, second)
    if is_series:
        return has_tail and not stands_alone and (bool(re.search("[T,]", before)) or len(after) == 1 or after[0] == "D")
    if has_tail:
        return not stands_alone or (after[0] not in "DA" and _head(sentence, second) not in group("failings"))
    if after[0] == "D":
        return bool(re.search("T[VN]|G", after)) and not is_event(sentence, first)  # "the man and his dog to fall"
    return not (stands_alone and is_event(sentence, first)) or bool(re.match("N+O", after))


def is_headed_by(sentence: Sentence, extent: Extent, words: str) -> bool:
    """Whether the phrase is about a word of that group in english.toml."""
    return _head(sentence, extent) in group(words)


def is_outcome(word: str) -> bool:
    """Whether the word names a harm, a state or an emission."""
    return word in group("outcomes") or (bool(_AILMENT.search(word)) and word not in group("concrete"))


def names_outcome(sentence: Sentence, extent: Extent) -> bool:
    return is_outcome(_head(sentence, extent))


def is_event(sentence: Sentence, extent: Extent) -> bool:
    """Whether the phrase names something that happens or holds, rather than a person or a thing."""
    head = _head(sentence, extent)
    if head in group("concrete"):
        return False
    return bool(_ABSTRACT.search(head)) or is_outcome(head) or head in group("failings") | group("events")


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
        if not earlier:
            break
        opener = earlier[0][0] - 1  # "In the morning, fog and rain", but "hazards such as ice, fog and rain"
        if joint[0] == "," and tags[opener : opener + 1] in ("P", "L") and sentence.words[opener] not in _EXEMPLIFYING:
            break
        items = earlier + items
    phrases = items[:1]
    for item in items[1:]:
        is_one = _is_one_phrase(sentence, phrases[-1], item, is_series="," in tags[items[0][0] : end])
        phrases[-1:] = [(phrases[-1][0], item[1])] if is_one else [phrases[-1], item]
    return phrases


def has_verb(tags: str) -> bool:
    """Whether the tags hold a verb with its subject."""
    return bool(re.search("[NU#)ADW]R*[VXHM]|(?:[NU#)]|NA)R*E", tags))
