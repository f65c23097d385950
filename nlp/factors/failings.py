"""Decides whether a sentence says that a duty was left undone, or that a thing fell short."""

import re
from typing import NamedTuple

from nlp.grammar.denials import is_denied, is_dismissed
from nlp.grammar.predicates import finds_fault, is_subject, predicates
from nlp.grammar.scope import governor, is_plain, is_supposed
from nlp.grammar.sentences import Sentence
from nlp.grammar.tags import group
from nlp.lexicon.matching import Run

LACKING = group("negators") | group("shortcomings")
_ADVERSE = LACKING | {"unaware"}
# "Should have kept a lookout" says that none was.
_UNMET = re.compile(r"(?:should|ought to) (?:\w+ )?have\b(?! been enough)")
# "No drills were held" cites a failing; "no drills were required" and "training was not a factor" do not.
_NOT_A_FAILING = re.compile(
    r"\b(?:mandatory|obliged|injured|hurt|damaged|affected"
    r"|(?<= )wearing|something|breached|different)\b|(?:was|were|is|are|be|not) (?:required|necessary|needed)\b"
    r"|^not (?:been )?(?:found|recovered|located)\b"
)
_TOLD_OF = re.compile(r"of (?:the|any|this) (\w+(?: \w+)?)")
_ANSWERED_NO = re.compile(  # on a checklist
    r"(?:\w+ )?(?:posted|kept|worn|held|completed|carried out|conducted|given|fitted|adequate) [:?] no(?= [.,;\n]|$)"
)
_UNBROKEN = re.compile("[^,;:BLW(]*$")
_TOPIC_REACH = 8
_WOULD_HAVE = re.compile(r"\b(?:would|could|might|may) (?:\w+ ){0,2}have\b")
_WOULD_HAVE_HELPED = re.compile(
    rf"{_WOULD_HAVE.pattern} (?:\w+ly )?(?:prevented|avoided|averted|helped|alerted|been (?:better|improved))\b"
)
_HAD_IT_BEEN = re.compile(
    rf"{_WOULD_HAVE.pattern} .* (?:had (?:\w+ ){{1,3}}been|if (?:\w+ ){{1,3}}had(?: been)?)(?: \w+)?$"
    rf"|{_WOULD_HAVE.pattern} been (?:\w+ly )?(?:improved|increased|prevented|avoided) by(?: \w+ing)?(?: an?)?$"
)
_NO_RECORD = re.compile(r"\bno (?:evidence|records?|indication) (?:to \w+ )?(?:that|of)\b[^,;]*$")
_FELL_SHORT = re.compile(
    r"(?:fell|fallen) (?:\w+ )?(?:short|below)|(?:well )?below (?:\w+ ){0,3}(?:standard|practice|level)"
)
_FORGONE = re.compile(
    r"\b(?:highlight|demonstrat|illustrat|underlin|show|emphasi[sz])\w* the (?:\w+ )?(?:importance of|need for)"
    r"(?: \w+){0,2}$|\b(?:rather than|instead of)$"
    r"|\b(?:prevent|preclud)\w+ (?:\w+ ){1,3}from(?: (?:maintaining|keeping|a|an|proper|effective|good|and))*$"
    r"|(?:not|failed to|failure to) ensured? (?:that )?(?:\w+ ){1,3}(?:was|were|had)(?: been| \w+ly)*$"
    r"|not (?:allow|enable|permit) (?:\w+ ){1,3}to (?:\w+ )?(?:an?|adequate|proper|sufficient|enough)?$"
    r"|\b(?:no|little) (?:evidence|record) (?:that|of)(?: an?| any| proper| effective)+$"
)


class Reading(NamedTuple):
    """The words of a sentence that name a concept."""

    start: int
    end: int
    denied: bool


def unmet_duty(sentence: Sentence, runs: list[Run]) -> Reading | None:
    """A duty counts only with the word that says it was lacking, and the mention reaches to that word."""
    start, end = runs[0][0], runs[-1][1]
    if answered := _ANSWERED_NO.match(sentence.phrase(end - 1, end + 5)):
        return Reading(start, end + answered[0].count(" "), False)
    if is_plain(sentence) and LACKING.isdisjoint(sentence.words):
        return None
    before = governor(sentence, start, LACKING, group("doing") | _own_verb(sentence, start))
    after = _lacking_after(sentence, end) if sentence.tags[start] in "NAG" else None
    if before is not None:
        denied = sentence.words[before] != "nor" and is_denied(sentence, before, end)  # "neither a log nor a plan"
        denied |= sentence.words[before] in group("negators") and _names_shortcoming(sentence, end)
        if sentence.phrase(before + 1, before + 3) in ("have to", "required to"):
            return None
        start = before
    elif after is not None:
        if sentence.words[after + 1 : after + 2] == ["only"]:
            return None
        denied = sentence.words[after] in group("negators") and _names_shortcoming(sentence, after + 1)
        end = after + 1
    elif inner := [at for at in range(runs[0][1], runs[-1][0]) if sentence.words[at] in LACKING]:
        denied = len(inner) > 1
    else:
        is_unmet = _is_wished_for(sentence, start, end) or "should have" in sentence.phrase(start, end)
        return Reading(start, end, False) if is_unmet else None
    if _is_of_harm(sentence, min(start, runs[0][0]), runs[-1][1]):
        return None
    if (
        sentence.phrase(start - 1, start) == ":"
        and sentence.phrase(end, end + 1) in ("", ".", "\n")
        and sentence.words[start] == "not"
    ):
        return None  # "Fatigue: not assessed" is an answer
    if is_supposed(sentence, start, end) or _NOT_A_FAILING.search(sentence.phrase(end - 1, end + 2)):
        return None
    return Reading(start, end, denied or is_dismissed(sentence, start, runs[-1][1], is_duty=True))


def faulted_subject(sentence: Sentence, runs: list[Run]) -> Reading | None:
    """A subject counts with whatever finds fault with it, so the verb needs no place in the lexicon."""
    start, end = runs[0][0], runs[-1][1]
    if sentence.words[end : end + 1] and sentence.words[end] in group("aspects"):  # "the winch arrangement"
        end += 1
    if not is_subject(sentence, start) and "W" not in sentence.tags[end : end + 2]:
        return None
    for predicate in predicates(sentence, end):
        last = predicate.head + 1
        if finds_fault(sentence, predicate) and not is_supposed(sentence, start, last):
            return Reading(start, last, is_denied(sentence, start, end))
    return None


def adverse_topic(sentence: Sentence, runs: list[Run]) -> Reading | None:
    """A topic counts wherever it stands in a clause that tells of something not done, or done badly."""
    start, end = runs[0][0], runs[-1][1]
    opening, closing = sentence.clause(start)
    near = _UNBROKEN.search(sentence.tags, max(opening, start - _TOPIC_REACH), start)
    before = range(start - 1, (near.start() if near else start) - 1, -1)
    after = _predicate_words(sentence, end) if is_subject(sentence, start) else []
    if sentence.tags[end : end + 1] == "N":
        after.append(end)
    adverse = [at for at in (*before, *after) if at < closing and sentence.words[at] in _ADVERSE]
    if len(adverse) != 1:  # two cancel out: "no problems with the briefing"
        return None
    first, last = min(start, adverse[0]), max(end, adverse[0] + 1)
    is_excused = not group("excusing").isdisjoint(sentence.words[adverse[0] + 1 : adverse[0] + 3])
    is_excused |= _is_news_of_harm(sentence, end)
    if is_excused or is_supposed(sentence, first, last) or is_dismissed(sentence, first, end, is_duty=True):
        return None
    return Reading(first, last, False)


def influence(sentence: Sentence, runs: list[Run]) -> Reading | None:
    """A bare name counts as the subject of a verb of influence: "her speed left no time", "alcohol played no part"."""
    start, end = runs[0][0], runs[-1][1]
    if is_dismissed(sentence, start, end):
        return Reading(start, end, True)
    said = next(predicates(sentence, end), None) if is_subject(sentence, start) else None
    if (
        not said
        or sentence.words[said.head] not in group("influencing")
        or "X" in sentence.tags[said.start : said.head]
    ):
        return None
    if sentence.tags[said.head + 1 : said.head + 2] not in ("D", "N", "U", "A", "T"):  # "the speed increased."
        return None
    is_negated = "!" in sentence.tags[said.start : said.head] or is_denied(sentence, start, end)
    return None if is_supposed(sentence, start, said.head + 1) else Reading(start, end, is_negated)


def _is_of_harm(sentence: Sentence, start: int, end: int) -> bool:
    """ "The damage was not assessed" and "the office was not told of the accident" tell of the aftermath."""
    subject = re.search("N(?=[XH][R!XH]*$)", sentence.tags[:start])
    nouns = [*sentence.words[start : min(start + 2, end)], sentence.words[subject.start()] if subject else ""]
    return not group("aftermath").isdisjoint(nouns) or _is_news_of_harm(sentence, end)


def _is_news_of_harm(sentence: Sentence, end: int) -> bool:
    told = _TOLD_OF.match(sentence.phrase(end, end + 4))
    return bool(told and not group("aftermath").isdisjoint(told[1].split()))


def _own_verb(sentence: Sentence, start: int) -> set[str]:
    """The verb whose object starts here, unless its denial clears anyone: "did not share", but not "did not affect"."""
    verb = re.search("[VEG][DAN]*$", sentence.tags[:start]) if sentence.tags[start] in "NA" else None
    return {sentence.words[verb.start()]} - group("excusing") - group("stating") if verb else set()


def _predicate_words(sentence: Sentence, end: int) -> list[int]:
    return [at for predicate in predicates(sentence, end) for at in range(predicate.start, predicate.head + 1)]


def _is_wished_for(sentence: Sentence, start: int, end: int) -> bool:
    """What should have been done, or would have helped, or left no record, was not done."""
    should = governor(sentence, start, frozenset(["should", "ought"]), group("doing"))
    if should is not None and _UNMET.match(sentence.phrase(should, should + 4)):
        return True
    if sentence.phrase(end, end + 3) == "should have been" or _FORGONE.search(sentence.phrase(start - 8, start)):
        return True
    verbs = next(predicates(sentence, end), None) if is_subject(sentence, start) else None
    if verbs and _WOULD_HAVE_HELPED.match(sentence.phrase(verbs.start, verbs.head + 2)):
        return True
    is_indefinite = sentence.words[max(len(sentence.tags[:start].rstrip("ANG")) - 1, 0)] in ("a", "an")
    if verbs and is_indefinite and _WOULD_HAVE.match(sentence.phrase(verbs.start, verbs.head)):
        return True
    if _HAD_IT_BEEN.search(sentence.phrase(0, start)):
        return True
    own_verbs = {*_own_verb(sentence, start), sentence.words[verbs.head] if verbs else ""}
    if own_verbs & group("doing") and _NO_RECORD.search(sentence.phrase(start - 14, start)):
        return True
    condition = sentence.phrase(0, end + 3)  # "Had he been told", "If a lookout had been kept"
    is_counterfactual = re.match(r"had |if .*\bhad ", condition) and not re.search("[,!]", sentence.tags[:end])
    return bool(is_counterfactual and _WOULD_HAVE.search(sentence.phrase(end, len(sentence.words))))


def _names_shortcoming(sentence: Sentence, start: int) -> bool:
    """The second half of a double negative: "no communication problems", "the lookout was not inadequate"."""
    return not group("shortcomings").isdisjoint(sentence.words[start : start + 1])


def _lacking_after(sentence: Sentence, end: int) -> int | None:
    """Finds "problems" in "communication problems", and "poor" in "communication on the bridge was very poor"."""
    tags = sentence.tags
    if tags[end : end + 1] == "N" and _names_shortcoming(sentence, end):
        return end
    if tags[end - 1] not in "NG" or re.search("NGD[NA]+$", tags[:end]):  # "the man giving the advice was not"
        return None
    noun_end = len(tags) - len(tags[end:].lstrip("NAGS#"))
    first = next(predicates(sentence, noun_end), None)
    if not first or sentence.words[first.head] in ("determined", "established"):  # by the investigators
        return None
    if _FELL_SHORT.match(sentence.phrase(first.head, first.head + 6)):
        return first.head
    said = list(range(first.start + 1, first.head + 1))
    if re.match("[AN]C[AE]", tags[first.head :]):  # "was generic and inadequate"
        said.append(first.head + 2)
    return next((at for at in said if sentence.words[at] in LACKING), None)
