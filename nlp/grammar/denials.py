"""Whether words are denied: "no X", "no evidence that X", "X was not a factor", "X, but this did not contribute"."""

import re

from nlp.grammar.asides import list_opening
from nlp.grammar.scope import DENYING, NOBODY, governor
from nlp.grammar.sentences import Sentence, Sentences
from nlp.grammar.tags import group

# A denial is put together from parts, so that any wording of one part goes with any of the others.
_LIGHT = (
    r"(?:(?:was|were|is|are|has|have|had|did|does|do|can|could|may|might|must|been|be|to|an?|the|any|as|of|in|at|all"
    r"|both|also|one|among|(?!only|solely)\w+ly|therefore|thus|later|considered|thought|believed|deemed|found|seem\w*"
    r"|appear\w*|seen|identified|shown|prove[dn]?|said|regarded|judged|turned out|came (?:back|up|out)|returned|played"
    r"|made|significant|major|causal|causative|direct|real|material|known|way|\w+ed (?:and|but)|, (?:\S+ ){1,6},) )*"
)
_NEGATIVE = r"(?:not|n't|cannot|never|no|by no means|hardly|scarcely|little(?: or no| if any)?|nothing|non -)"
_RELEVANT = (
    r"factors?|causes?|caused(?! by)|causal|causative|contribut\w+|issues?|concerns?|play\w*|part|role|bearing|effect"
    r"|impact|influenced?|difference|relevan\w+|significance|importance|involved|implicated|evident|present|apparent"
    r"|blamed?|fault(?! of)|faulted|critici[sz]ed|question|doubt|problem|barrier|come into|responsible|explain"
    r"|(?:do with|linked to|related to) (?:it|th\w+ (?:accident|incident|occurrence|casualty|collision|grounding))"
    r"|(?:considered|thought|believed) to|suspected|confirmed|occur|lead|result(?! from| of)|affect(?:ed)?|impair"
    r"|established|proven?|substantiated|corroborated|borne out|upheld|true|likely(?= [.,;]|$)|account for"
    r"|supported(?= by (?:\w+ ){0,2}(?:evidence|data|facts|record))"
    r"|(?:reported|found|observed|detected|identified|indicated|noted|shown|recorded|seen)(?= [.,;\n]| (?:in|by|as) |$)"
)
_REFUTED = (
    r"absent(?! from)|nil|negative|negligible|irrelevant|immaterial|non - ?existent|nonexistent|unproven|inconclusive"
    r"|ruled out|excluded|discounted|unlikely|improbable|eliminated|avoided|averted|prevented|simulated|disproved"
    r"|refuted|unfounded|baseless|groundless|untrue|unsubstantiated|unrelated|(?:dismissed|rejected)(?= as| [.,;]|$)"
    r"|(?<=had )(?:cleared|lifted|dispersed)(?= by| before| well| [.,;]|$)"
)
_DISMISSED = re.compile(
    rf"{_LIGHT}(?:(?:\w+ (?=not |n't |never ))?{_NEGATIVE} "
    rf"{_LIGHT}(?:{_RELEVANT})\b(?!(?: \w+){{0,2}} (?:injur|damage|pollution|casualties))|(?<= )(?:{_REFUTED})\b)"
    r"|(?:played|had|made) any (?:\w+ )?(?:part|role|bearing|effect|influence|contribution|difference)"
)
_CLAIM = r"(?:claims?|evidence|allegations?|reports?|suggestions?|theory|rumou?rs?|assertions?|possibility|idea)"
_CLAIMED = re.compile(rf"\b{_CLAIM} (?:of|that)(?: \S+){{0,3}}$")
_FALSE = re.compile(rf"{_LIGHT}(?:false|incorrect|wrong|mistaken|inaccurate|not (?:been )?found)\b")
_SET_ASIDE = re.compile(r"(?<!not )\b(?:dismiss|reject|exclude|discount|eliminate)\w*")
_AS_A_CAUSE = re.compile(r"as (?:an?|the) (?:\w+ )?(?:cause|factor|explanation)")
_NO_EVIDENCE = re.compile(
    r"\b(?:(?:no|insufficient|inadequate|scant|little|(?:not|n't|unable to|failed to) (?:\w+ )?"
    r"(?:enough|sufficient|any)"
    r"|without|absent|(?:lack|absence) of) (?:\w+ ){0,2}(?:evidence|indications?|signs?|suggestion|reason to|proof"
    r"|traces? of|(?:link|connection|relationship) between|(?:basis|grounds) (?:to|for)"
    r"|(?:information|data) to (?:conclude|say|show|determine|establish))"
    r"|evidence (?:\w+ ){1,3}(?:insufficient|inconclusive|lacking|short of|not (?:sufficient|enough))"
    r"|(?:evidence|data|records?|facts|tests?|results?|findings?|analysis) (?:\w+ ){0,2}(?:not|n't|failed to) "
    r"(?:support|point to|show|reveal|confirm|establish|bear out)"
    r"|(?:not|n't|cannot|never|unable|impossible|(?:investigat|inquir)\w+ failed) "
    r"(?:(?:be|been|possible|able|to|\w+ly) )*"
    r"(?:conclud|determin|establish|confirm|pro[ov]|substantiat|ascertain|demonstrat|show|known|said|say)\w* "
    r"(?:with \w+ )?(?=that|whether|if)\w+"
    r"|nothing (?:\w+ ){0,3}(?:suggest|indicate|point|show|prove)\w*|at no (?:time|point|stage)|^never"
    r"|(?:mistakenly|wrongly) (?:thought|thinking|believ\w+|assum\w+) that"
    r"|no question of|(?:wrong|speculat\w+) to (?:say|conclude|suggest)"
    r"|(?:not|n't) (?:recall|remember)(?= any)|(?<!not )(?:unlikely|improbable)"
    r"|(?:doubtful|questionable|unproven) (?:that|whether|if)"
    r"|(?:not|n't) (?:\w+ )?(?:believed?|considered|thought|think|likely|appear|suggest"
    r"|indicate|(?:show|prove)(?= that))|unclear (?:whether|how many)"
    r"|(?<!not )(?<!not be )(?:rul(?:ed?|es|ing) out|disprove[sd]?|refute[sd]?|able to (?:exclude|eliminate|discount)"
    rf"|(?:exclude|discount|den[yi]|reject|dismiss|dispute)\w* (?:that|being|having|(?:the |any |an? )?{_CLAIM})))"
    r"\b(?!.* (?:but|however|although|because|and the|;) )"
)
_NOT_THERE = re.compile(
    r"(?:\w+ ){1,4}(?:absent|nil|non|negligible|established|observed|identified|noted|shown|seen|detected)"
)
_UNNOTICED = re.compile(
    r"\w+ (?:not|never) (?:been |\w+ly )*(?:reported|found|observed|detected|identified|noted|seen|apparent|evident)"
    r"|(?:could|might) have been (?:\w+ly )?(?:avoided|averted|prevented)"
)
_AVERTED = re.compile(r"^(?:was|is|had been) (?:\w+ly )?(?:avoided|averted|prevented|simulated)|^did not occur")
_THE_EFFECT = re.compile(
    r"\b(?:contribut\w+ to|(?:part|role|factor) in|cause of|caused|led to) (?:the|its)(?: \S+){0,3}$"
)
_DISOWNED = re.compile(
    r"\b(?:(?:not|n't) (?:the|an?) (?:result|consequence|case|matter) of"
    r"|(?:not|n't|cannot) (?:be |been )?(?:\w+ly )?(?:explained by|linked (?:to|with)|connected (?:to|with)|blamed on)"
    r"|unconnected (?:to|with)|as opposed to|(?:clear|absolv|exonerat)e?[sd] (?:\w+ ){1,3}of"
    r"|nothing to do with|(?:free|clear|devoid) (?:of|from)|negative for|absence of|unrelated to|unaffected by"
    r"|rather than(?: to| by| from)?)(?:(?: the)? (?:effects?|influence|impairment) (?:of|from|by))?"
    r"(?: \w+ ,)*(?: \w+ (?:n?or|and))?(?: an?| any)?$"
    r"|\b(?:far from|anything but|not at all)$"
)
_GRANTED = re.compile(r"\bthe (?!effects?\b|influence\b)")
_UNEVIDENCED = re.compile("^(?:evidence|proof|signs?|indications?) (?:of|for) .* (?:was|were|is) (?:lacking|missing)$")
_NONE_OF_THESE = re.compile(
    r"\b(?:none of the following|no evidence (?:of|that) (?:any of )?the following|(?:ruled out|excluded) the following"
    r"|the following (?:\w+ )?(?:were|did) not (?:\w+ ){0,3}?(?:factors|contribut|issues)"
    r"|the following (?:\w+ )?were (?:ruled out|excluded))"
    r"|^(?:\w+ ){0,4}(?:(?:not|non -|non) (?:an? )?(?:\w+ )?"
    r"(?:factors?|causes?|contribut\w+|involved|present|applicable"
    r"|relevant|found|identified)(?: \w+){0,3}|(?<!not )(?<!not be )(?:excluded|ruled out|rejected|discounted))(?: :|$)"
    r"|^(?:no|none) :"
)
_TAKING_BACK = group("negators") | {"unlikely", "ruled", "discounted"}
_TURN = re.compile("[,;B]")
_NO_CAUSE = (
    r"(?:contribut\w+|factors?|causal|(?<=the )cause|(?<=a )cause|bearing|part|role|relevan\w+|materiali[sz]e"
    r"|(?:evidence|sign) of (?:it|this)|(?:affect|influence|impair|effect on|impact on)\w* (?:\w+ )?(?:outcome|accident"
    r"|occurrence|performance|judge?ment))\b"
)
_TAKEN_BACK = re.compile(
    r"(?:[,;.?] )?(?:(?:but|although|though|however|yet|and)(?: ,)? )?"
    r"(?:(?:\w+ ){0,2}(?:concluded|found|considered) that )?"
    rf"(?:(?:(?:this|it|these|they|that|which|there) (?:, however , )?)?{_LIGHT}(?:\w+ (?=not ))?"
    rf"(?:(?:not|n't|no|neither|unlikely(?: that (?:this|it|they))?) {_LIGHT}{_NO_CAUSE}|(?<= )"
    rf"(?:ruled out|discounted)(?: [.,;]|$))"
    r"|there was (?:none|no (?:sign|evidence))(?: \.|$))"
)


def denier(sentence: Sentence, start: int, negators: frozenset[str]) -> int | None:
    """The negator that denies the phrase at `start`. "Did not find the leak" has none: it grants the leak."""
    negator = governor(sentence, start, negators, group("stating"))
    if negator is None:
        return None
    is_subject = NOBODY.match(sentence.phrase(negator, negator + 3)) and not re.search(
        "[VE](?![C,])", sentence.tags[negator:start]
    )
    return negator if is_subject or not _GRANTED.search(sentence.phrase(negator, start + 1)) else None


def is_denied(sentence: Sentence, start: int, end: int) -> bool:
    """True for "no X", "no evidence that X" and "X was not a factor"."""
    negator = denier(sentence, start, DENYING)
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
    said = sentence.phrase(verb, verb + 16)
    opening = len(sentence.tags[:start].rstrip("ANS"))
    # "The defect was not reported" grants the defect, and "the fire had no effect on it" the fire.
    has_happened = sentence.words[end - 1] in group("mishaps") and not _AVERTED.search(said)
    if "the" in sentence.words[max(opening - 1, 0) : opening + 1] and (has_happened or _UNNOTICED.match(said)):
        return False
    if _AS_A_CAUSE.match(sentence.phrase(end, end + 4)) and _SET_ASIDE.search(sentence.phrase(start - 3, start)):
        return True
    if _FALSE.match(said) and _CLAIMED.search(sentence.phrase(start - 5, start)):
        return True
    return is_subject and bool(_DISMISSED.match(said)) and not (is_duty and _NOT_THERE.match(said))


def is_doubted(sentence: Sentence, start: int) -> bool:
    """The doubt in "Although there was no sign of X, ..." ends at the comma."""
    opening = sentence.clause(start)[0]
    is_main_clause = sentence.tags[0] in "BL" and sentence.tags[opening] == ","
    return bool(_NO_EVIDENCE.search(sentence.phrase(opening if is_main_clause else start - 18, start) + " "))


def is_ruled_out(sentences: Sentences, token: int) -> bool:
    """An item of "none of the following were factors: ...", in that sentence or in the list below it."""
    index = sentences.index(token)
    sentence = sentences.all[index]
    opening = sentence.phrase(0, token - sentence.start) if ":" in sentence.words else list_opening(sentences, index)
    return bool(_NONE_OF_THESE.search(opening)) and " but " not in f"{opening} "


def is_taken_back(sentences: Sentences, token: int) -> bool:
    """ "The radar was defective, but this did not contribute", where "but" may also open the next sentence."""
    sentence = sentences.at(token)
    if not _TAKING_BACK.intersection(sentences.words[token : sentence.end + 12]):
        return False
    start = token - sentence.start
    turns = [turn.start() for turn in _TURN.finditer(sentence.tags, start + 1, sentence.clause(start)[1] + 1)]
    if sentences.words[sentence.end : sentence.end + 1] in (["this"], ["these"], ["however"], ["but"]):
        turns.append(len(sentence.words))
    rests = (" ".join(sentences.words[sentence.start + at : sentence.start + at + 18]) for at in turns)
    return any(map(_TAKEN_BACK.match, rests))
