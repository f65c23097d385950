"""Whether words are asserted, denied, hedged or only supposed."""

import re

from nlp.grammar.sentences import Sentence
from nlp.grammar.tags import group, words_tagged

_REACH = 10

_NO_EVIDENCE = re.compile(
    r"\b(?:(?:no|insufficient|inadequate|scant|little|(?:not|n't) (?:\w+ )?(?:enough|sufficient|any)|without"
    r"|(?:lack|absence) of) (?:\w+ ){0,2}(?:evidence|indications?|signs?|suggestion|reason to|proof"
    r"|(?:basis|grounds) (?:to|for)|(?:information|data) to (?:conclude|say|show|determine|establish))"
    r"|evidence (?:\w+ ){1,3}(?:insufficient|inconclusive|lacking)|evidence (?:\w+ )?(?:not|n't) support"
    r"|(?:not|n't|cannot|never|unable|impossible) (?:(?:be|been|possible|able|to|\w+ly) )*(?:conclud|determin|establish"
    r"|confirm|pro[ov]|substantiat|ascertain|demonstrat|show|known|said|say)\w* (?:with \w+ )?(?=that|whether|if)\w+"
    r"|nothing (?:\w+ ){0,3}(?:suggest|indicate)\w*|at no (?:time|point|stage)"
    r"|(?:mistakenly|wrongly) (?:thought|thinking|believ\w+|assum\w+) that|wrong to (?:say|conclude)|(?:not|n't) (?:recall|remember)(?= any)"
    r"|unlikely|improbable|(?:doubtful|questionable) (?:that|whether|if)"
    r"|(?:not|n't) (?:\w+ )?(?:believed?|considered|thought|think|likely|appear|suggest"
    r"|indicate|(?:show|prove)(?= that))|unclear (?:whether|how many)"
    r"|(?<!not )(?<!not be )rul(?:ed?|es|ing) out|(?<!not )(?<!not be )(?:excluded?|discounted|denied) (?:that|being"
    r"|having|the possibility))\b(?!.* (?:but|however|although|because|and the|;) )"
)
_DISMISSED = re.compile(
    r"(?:(?:was|were|is|are|has|have|had|did|does|do|could|can) (?:\w+ )?(?:not|n't|never) "
    r"(?:(?:been|be|to|have|an?|the|any|as|\w+ly|considered|thought|believed|deemed|found|seem|appear|seen|identified"
    r"|shown|proven?|said|regarded|judged|significant|major|causal|causative|direct) )*"
    r"(?:factors?|causes?|caused(?! by)|causal|contribut\w+|(?:at )?issues?|play\w*|involved|evident|present|apparent"
    r"|relevant|to blame|at fault|(?:considered|thought|believed) to|suspected|confirmed|occur|a problem|a barrier"
    r"|lead|result(?! from| of)|affect|influence|impair|affected|established|proven?|substantiated|implicated"
    r"|corroborated|borne out|supported(?= by (?:\w+ ){0,2}(?:evidence|data|facts|record))"
    r"|(?:reported|found|observed|detected|identified|indicated|noted|shown|recorded|seen)"
    r"(?= [.,;\n]| (?:in|by|as) |$))\b"
    r"|(?:was|were|is|are|proved|came back|returned) (?:(?:\w+ly|all|both|found|to|be|considered|deemed) )*"
    r"(?:absent(?! from)|nil|negative|negligible|irrelevant|immaterial|non - ?existent|nonexistent|unproven"
    r"|inconclusive|(?:no|by no means a) factor)"
    r"|(?:was|were|is|are|has|have|had|can|could) (?:(?:been|be|\w+ly|also|therefore|considered (?:and|but)) )*"
    r"(?:ruled out|excluded|discounted|unlikely|eliminated|avoided|averted|prevented|simulated|disproved"
    r"|(?:dismissed|rejected)(?= as| [.,;]|$))|(?:was|were|proved) unfounded|had nothing to do"
    r"|(?:was|were) (?:\w+ed (?:and|but) )(?:\w+ed|found) not to (?:be an? \w* ?factor|have (?:contributed|been))"
    r"|(?:played|had|made) (?:no|any|little) (?:\w+ )?(?:part|role|bearing|effect|influence|contribution|difference))"
)
_NOT_THERE = re.compile(
    r"(?:\w+ ){1,4}(?:absent|nil|non|negligible|established|observed|identified|noted|shown|seen|detected)"
)
_UNNOTICED = re.compile(
    r"\w+ (?:not|never) (?:been |\w+ly )*(?:reported|found|observed|detected|identified|noted|seen)"
)
_THE_EFFECT = re.compile(
    r"\b(?:contribut\w+ to|(?:part|role|factor) in|cause of|caused|led to) (?:the|its)(?: \S+){0,3}$"
)
_DISOWNED = re.compile(
    r"\b(?:(?:not|n't) (?:the|an?) (?:result|consequence|case|matter) of"
    r"|nothing to do with|(?:free|clear|devoid) (?:of|from)|negative for|absence of|unrelated to|unaffected by"
    r"|rather than)(?:(?: the)? (?:effects?|influence|impairment) (?:of|from|by))?"
    r"(?: \w+ ,)*(?: \w+ (?:n?or|and))?(?: an?| any)?$"
    r"|\b(?:far from|anything but|not at all)$"
)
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
_REAL = re.compile(
    r"(?:may|might|must) (?:\w+ ){0,2}have|(?:could|would) (?:not|n't|no longer|only) (?!have)"
    r"|could (?:\w+ )?have (?:contributed|played|caused the|been an? (?:\w+ )?factor)"
    r"|[cw]ould (?:\w+ )?have (?:\w+ly )?(?:affected|influenced|impaired|been (?:suffering|feeling|tired|fatigued))"
    r"|\w+ (?:\w+ )?(?:be (?:attributed|traced|explained|ruled|excluded|discounted)|appear|seem)|may (?:the|\d|,)"
)
_HEDGE = re.compile(
    r"\b(?:may|might|[cw]ould have|possibl[ey]|probabl[ey]|likely|perhaps|apparently|presumabl[ey]|presumed|suspected"
    r"|believed|thought|appears?|appeared|seems?|seemed|reportedly|allegedly|(?<=is )assumed"
    r"|(?:cannot|not)(?: be)? (?:ruled|excluded|discounted))\b"
)
_GRANTED = re.compile(r"\bthe (?!effects?\b|influence\b)")
_UNEVIDENCED = re.compile("^(?:evidence|proof|signs?|indications?) (?:of|for) .* (?:was|were|is) (?:lacking|missing)$")
_NOBODY = re.compile(
    r"(?:neither|none|nobody|not? (?:- )?one"
    r"|no (?:\w+ )?(?:members?|persons?|officers?|crewm\w+|crew(?= wa| we| ha)|watchkeepers?))\b"
)
_DENYING = group("negators") | group("dismissing")
_QUALIFYING = _DENYING | group("qualifying") | words_tagged("M")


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
            return None if words[at + 1] == "only" or words[at - 1 : at + 1] == ["a", "little"] else at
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
    subject = re.search("(?:^|(?<=[,;:BWC]))[!UDN][DNAS#OPC]*$", sentence.tags[: last + 1])
    is_negative = subject and _NOBODY.match(sentence.phrase(subject.start(), subject.start() + 3))
    return subject.start() if subject and is_negative else None


def _continues_list(sentence: Sentence, at: int) -> bool:
    """True in "no fire, flooding or injury" and "lack of training and drills"; a new clause is no list item."""
    if at in sentence.clause_starts or sentence.tags[at + 1] in "DVXHE":
        return False
    return sentence.tags[at] == "C" or bool(re.match("[NAG,]+C", sentence.tags[at + 1 :]))


def denier(sentence: Sentence, start: int, negators: frozenset[str]) -> int | None:
    """The negator that denies the phrase at `start`. "Did not find the leak" has none: it grants the leak."""
    negator = governor(sentence, start, negators, group("stating"))
    if negator is None:
        return None
    is_subject = _NOBODY.match(sentence.phrase(negator, negator + 3)) and not re.search(
        "[VE](?![C,])", sentence.tags[negator:start]
    )
    return negator if is_subject or not _GRANTED.search(sentence.phrase(negator, start + 1)) else None


def is_denied(sentence: Sentence, start: int, end: int) -> bool:
    """True for "no X", "no evidence that X" and "X was not a factor"."""
    negator = denier(sentence, start, _DENYING)
    if negator is not None and not _is_undone(sentence, negator):
        return True
    if _DISOWNED.search(sentence.phrase(start - 10, start)):
        return not re.search(r"\b(?:not|never) (?:\w+ly )?(?:free|clear) ", sentence.phrase(start - 5, start))
    if sentence.phrase(end, end + 2) == "- free" or _UNEVIDENCED.search(sentence.phrase(start - 2, end + 2)):
        return True
    return is_dismissed(sentence, start, end)


def _is_undone(sentence: Sentence, negator: int) -> bool:
    """True in "cannot be excluded that" and "was not free of", which deny nothing."""
    words = sentence.phrase(negator - 2, negator + 1)
    return bool(re.search("(?:cannot|not) (?:be )?(?:excluded|discounted|free|deny|dispute)$", words))


def is_dismissed(sentence: Sentence, start: int, end: int, is_duty: bool = False) -> bool:
    """Denied by the words around it, leaving aside a negator of its own. A duty that was absent was left undone."""
    if is_doubted(sentence, start):  # "It is unlikely that rust caused the failure" grants the failure
        return not _THE_EFFECT.search(sentence.phrase(start - 7, start))
    rest = re.match("(?:[NAGS#CODP]|,(?=[NAGC]))*", sentence.tags[end:])
    verb = end + (rest.end() if rest else 0)
    is_subject = not re.search("[VEXL]", sentence.tags[sentence.clause(start)[0] + 1 : start].rpartition("W")[2])
    said = sentence.phrase(verb, verb + 12)
    opening = len(sentence.tags[:start].rstrip("AN"))
    if sentence.phrase(opening - 1, opening) == "the" and _UNNOTICED.match(said):  # "The defect was not reported"
        return False
    return is_subject and bool(_DISMISSED.match(said)) and not (is_duty and _NOT_THERE.match(said))


def is_doubted(sentence: Sentence, start: int) -> bool:
    """The doubt in "Although there was no sign of X, ..." ends at the comma."""
    opening = sentence.clause(start)[0]
    is_main_clause = sentence.tags[0] in "BL" and sentence.tags[opening] == ","
    return bool(_NO_EVIDENCE.search(sentence.phrase(opening if is_main_clause else start - 18, start) + " "))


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
    if not re.search("[VEXM]", tags[opening:start]) and (verb := re.match("[NAGS#CODPR]*M", tags[end:closing])):
        end += verb.end()
    return is_unreal(sentence, max(opening, tags.rfind("W", opening, start)), end)


def is_unreal(sentence: Sentence, start: int, end: int) -> bool:
    """By the last modal here: "may have failed" is a hedge and "could not see" a fact, but "can fail" is neither."""
    modal = sentence.tags.rfind("M", start, end)
    return modal >= 0 and not _REAL.match(sentence.phrase(modal, modal + 6))


def is_hedged(sentence: Sentence, start: int, end: int) -> bool:
    return bool(_HEDGE.search(sentence.phrase(max(sentence.clause(start)[0], start - 12), end + 4)))
