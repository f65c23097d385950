"""What a clause says of its subject, and whether that finds fault with it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from nlp.grammar.sentences import Sentence
from nlp.grammar.tags import group

_IN_PHRASE = "(?:[DNAS#]|G(?!K[OPTL]))"
# From a noun to its verb: the rest of a list, prepositional and participial phrases, brackets, and a relative clause.
# Each phrase can be matched in one way only, or a long subject with no verb would take exponential time.
_TO_VERB = re.compile(
    rf"(?:C[OP]?{_IN_PHRASE}++E?|#|(?:G|ET[VN])[DA][DNAS]*|\([^()]*\)|PP(?!{_IN_PHRASE}|C[DNAG])"
    rf"|(?:R?[EG]K?)?[OPTL]{{1,2}}(?:{_IN_PHRASE}|C(?=[DNAG]))++|E(?=R?[XHM]))*"
    r"(?:,[^,;:]+,|W[DNAS]*[RXH]*[EVG][DNAS#OPT]*(?=R*[XH])|,?W(?=R*[XHMVE]))?(?=R*[XHMVE])"
)
_VERB_GROUP = re.compile("[RXHM!]*")
_NEXT_VERB = re.compile(r"(?:,?[CB]|,W|,?BU)(?=R*[XHMVE])")
_SAME_SUBJECT = ("but it", "but this", "but they")
_REACH = 14


class Predicate(NamedTuple):
    """The auxiliaries run from `start` to `head`, which is the main verb or what follows "was" or "had"."""

    start: int
    head: int


def is_subject(sentence: Sentence, start: int) -> bool:
    """True for "the pump" and "the design of the pump", but not for "the driver of the crane"."""
    tags = sentence.tags
    opening = len(tags[:start].rstrip("DNAS#"))
    if opening > 1 and tags[opening - 1] == "O" and sentence.words[opening - 2] in group("aspects"):
        return is_subject(sentence, opening - 2)
    return not opening or tags[opening - 1] not in "OPTVEGXHK"


def predicates(sentence: Sentence, end: int) -> Iterator[Predicate]:
    """Each thing that is said of the noun that ends at `end`: "was open" and "could not hold the line"."""
    tags = sentence.tags
    found = _TO_VERB.match(tags, end)
    while found:
        start = found.end()
        verbs = _VERB_GROUP.match(tags, start)
        assert verbs
        head = verbs.end()
        if sentence.phrase(head, head + 2) == "no longer":
            head += 2
        elif head + 2 < len(tags) and sentence.words[head] in group("reporting"):  # "was found to be"
            later = re.compile("R*!?T[RXH!]+|(?=R*A[^N])").match(tags, head + 1)
            head = later.end() if later else head
        if tags[head : head + 1] in ("", ".", ",", ";"):
            return
        yield Predicate(start, head)
        found = _NEXT_VERB.search(tags, head, min(head + _REACH, sentence.clause(head)[1] + 4))
        if found and found[0].endswith("U") and sentence.phrase(found.end() - 2, found.end()) not in _SAME_SUBJECT:
            return
        if found and re.search("[VXHMW]|[NU]E", tags[head + 1 : found.start()]):
            return


def finds_fault(sentence: Sentence, predicate: Predicate) -> bool:
    """True if the subject did not do or have something, or was wanting. "Was not used" or "not running" is neither."""
    start, head = predicate
    auxiliaries, word = sentence.tags[start:head], sentence.words[head]
    following = sentence.words[head : head + 5]
    if "!" in auxiliaries or word == "no" or "longer" in sentence.words[start:head]:
        is_stuck = auxiliaries.startswith("M") and word in group("operating")  # "could not be started"
        is_idle = "X" in auxiliaries and (sentence.tags[head] in "EG" or word == "re") and not is_stuck
        # "Was not suitable" judges the subject; "was not the source" or "was not upright" only describes it.
        is_complement = auxiliaries.rstrip("R!").endswith("X") and sentence.tags[head] not in "EG" and word != "no"
        is_description = is_complement and not is_stuck and group("fitness").isdisjoint(following[:3])
        return not (is_idle or is_description) and all(
            group(name).isdisjoint(following[:3]) for name in ("excusing", "shortcomings")
        )
    if word in group("failing") or (sentence.words[head - 1] == "too" and word not in ("heavy", "hot", "high", "far")):
        return True
    if sentence.phrase(head, head + 3) == "unable to be":
        return not group("operating").isdisjoint(following)
    if word == "unable" and not group("excusing").isdisjoint(following[:3]):
        return False
    if "X" in auxiliaries or ("H" in auxiliaries and sentence.tags[head] != "E"):
        return word in group("shortcomings") or word in group("wanting")
    supplied = sentence.phrase(head + 1, head + 2)  # "gave no warning", "provided little help"
    return word in group("supplying") and (supplied == "no" or supplied in group("shortcomings"))
