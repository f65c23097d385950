"""How far a word such as "no" reaches, and whether words are asserted, hedged or only supposed."""

import re

from nlp.grammar.sentences import Sentence
from nlp.grammar.tags import group, words_tagged

_REACH = 10

_IDIOM = re.compile(r" only$|\b(?:a little|likely (?:than|as) not) \S+$")  # these deny nothing
_PURPOSE = re.compile(
    r"\b(?:to (?:prevent|avoid|reduce|minimi[sz]e|mitigate|ensure|simulate)|designed to|intended to)\b(?!.* , )"
)
_CONDITION = re.compile(r"\b(?:if|unless|whether|in case|in the event|lest)\b(?!.* , )")
_PROSPECT = re.compile(
    r"\b(?:(?:risks?|dangers?|possibility|likelihood|chances?|threat|fear|probability|prevention|potential|hazards?"
    r"|hypothesis) (?:of|for)|associated with|fear(?:ed|ing)|(?:trained|practised|prepared) (?:to deal with|for)"
    r"|(?:inspected|examined|checked|screened) for"
    r"|(?:prevent|avoid|avert)(?:s|ed|ing)?|simulat(?:e|ed|ing)|potential|(?:im)?pending|nearly|near|almost|against"
    r"|request(?:ed|ing|s)?(?: for)?|manag(?:e|ing)|to (?:identify|recogni[sz]e|combat))$"
)
_FORESEEN = re.compile(r"(?:was|were|is|had been) (?:forecast|predicted|expected|feared)\b")
_REAL = re.compile(
    r"(?:may|might|must) (?:\w+ ){0,2}have|(?:could|would) (?:not|n't|no longer|only) (?!have)"
    r"|could (?:\w+ )?have (?:contributed|played|caused the|been (?:avoided|prevented|an? (?:\w+ )?factor))"
    r"|[cw]ould (?:\w+ )?have (?:\w+ly )?(?:affected|influenced|impaired|been (?:suffering|feeling|tired|fatigued))"
    r"|\w+ (?:\w+ )?(?:be (?:attributed|traced|explained|ruled|excluded|discounted)|appear|seem)|may (?:the|\d|,)"
)
_HEDGE = re.compile(
    r"\b(?:may|might|[cw]ould have|possibl[ey]|probabl[ey]|likely|perhaps|apparently|presumabl[ey]|presumed|suspected"
    r"|believed|thought|appears?|appeared|seems?|seemed|reportedly|allegedly|(?<=is )assumed"
    r"|(?:cannot|not)(?: be)? (?:ruled|excluded|discounted))\b"
)
NOBODY = re.compile(
    r"(?:neither|none|nobody|not? (?:- )?one|not a single"
    r"|no (?:\w+ )?(?:members?|persons?|officers?|crewm\w+|crew(?= wa| we| ha)|watchkeepers?))\b"
)
DENYING = group("negators") | group("dismissing")
_QUALIFYING = DENYING | group("qualifying") | words_tagged("M")


def is_plain(sentence: Sentence) -> bool:
    """True if nothing here can be denied or supposed. Most sentences are plain, and this spares tagging them."""
    return sentence.words[0] != "had" and _QUALIFYING.isdisjoint(sentence.words)


def governor(sentence: Sentence, start: int, triggers: frozenset[str], light: frozenset[str]) -> int | None:
    """The nearest trigger before `start` that reaches it: only modifiers and light words stand between them."""
    words, tags = sentence.words, sentence.tags
    in_phrase = True
    for at in range(start - 1, max(start - _REACH, 0) - 1, -1):
        word, tag = words[at], tags[at]
        if word in triggers:
            return None if _IDIOM.search(sentence.phrase(at - 2, at + 2)) else at
        if word in ("or", "nor") and (listed := re.search("(?:[EV],)*[EV]$", tags[:at])):
            return governor(sentence, listed.start(), triggers, light)  # "not planned, agreed or briefed"
        if word == "to" and (agent := _agent(sentence, at, triggers)) is not None:
            return agent
        if (
            word in ("or", "nor")
            or tags[at - 1 : at + 2] == "RCR"
            or (tag in ",C" and in_phrase and _continues_list(sentence, at))
        ):
            in_phrase = True
        elif word in ("in", "with") and at and words[at - 1] in triggers and tags[at - 1] in "NGA":
            return at - 1  # "a breakdown in communication"
        elif not (tag in "DARXHOK" or word in light or (in_phrase and tag in "NS#")):
            return _negative_subject(sentence, at)
        elif tag not in "NAS#":
            in_phrase = False
    return None


def _agent(sentence: Sentence, to: int, triggers: frozenset[str]) -> int | None:
    """Finds "failure" in "the failure of the pilots on both ships to communicate"."""
    nouns = re.finditer("N(?=(?:[OP][DNA#SC]+){1,3},?$)", sentence.tags[:to])
    return next((noun.start() for noun in nouns if sentence.words[noun.start()] in triggers), None)


def _negative_subject(sentence: Sentence, last: int) -> int | None:
    """The first word of a subject like "none of the men on deck" or "no one" that runs up to `last`."""
    subject = re.search("(?:^|(?<=[,;:BWC]))[!UDN](?:OW|[DNAS#OPC]*)$", sentence.tags[: last + 1])
    is_negative = subject and NOBODY.match(sentence.phrase(subject.start(), subject.start() + 3))
    return subject.start() if subject and is_negative else None


def _continues_list(sentence: Sentence, at: int) -> bool:
    """True in "no fire, flooding or injury" and "lack of training and drills"; a new clause is no list item."""
    if at in sentence.clause_starts or sentence.tags[at + 1] in "DVXHE":
        return False
    return sentence.tags[at] == "C" or bool(re.match("[NAG,]+C", sentence.tags[at + 1 :]))


def is_conditional(sentence: Sentence, start: int) -> bool:
    if sentence.words[0] in ("if", "had", "should") and sentence.tags[1:2] in ("D", "U", "N", "A", "S"):
        return True
    return bool(_CONDITION.search(sentence.phrase(max(sentence.clause(start)[0], start - 15), start) + " "))


def is_supposed(sentence: Sentence, start: int, end: int) -> bool:
    """True under a condition, a purpose, a risk, or a modal verb that does not speak of what happened."""
    opening, closing = sentence.clause(start)
    tags = sentence.tags
    if is_conditional(sentence, start):
        return True
    is_owned = "S" in tags[start:end] + tags[start - 1 : start]  # "to reduce the mate's fatigue" grants it
    if not is_owned and _PURPOSE.search(sentence.phrase(max(opening, start - 8), start) + " "):
        return True
    phrase_start = len(tags[:start].rstrip("DAN"))
    if tags[start] != "L" and any(
        _PROSPECT.search(sentence.phrase(at - 4, at)) for at in range(phrase_start, start + 1)
    ):
        return True
    if _FORESEEN.match(sentence.phrase(end, end + 3)):
        return True
    opening = max(opening, tags.rfind("W", opening, start))
    if not re.search("[VEXM]", tags[opening:start]) and (verb := re.match("[NAGS#CODPR]*M", tags[end:closing])):
        end += verb.end()
    return is_unreal(sentence, opening, end)


def is_unreal(sentence: Sentence, start: int, end: int) -> bool:
    """By the last modal here: "may have failed" is a hedge and "could not see" a fact, but "can fail" is neither."""
    modal = sentence.tags.rfind("M", start, end)
    return modal >= 0 and not _REAL.match(sentence.phrase(modal, modal + 6))


def is_hedged(sentence: Sentence, start: int, end: int) -> bool:
    return bool(_HEDGE.search(sentence.phrase(max(sentence.clause(start)[0], start - 12), end + 4)))
