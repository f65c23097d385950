"""Sentences that report nothing about this accident: advice, quoted rules, other accidents and standing text."""

import re

from nlp.grammar.sentences import Sentence

_ADVICE = (
    r"recommend(?:s|ations?)\b|(?:is|are|was|were|be|been|has|have) (?:\w+ )?recommended|recommended that"
    r"|(?:are|is) (?:\w+ )?(?:advised|reminded|urged|encouraged|required)\b"
    r"|(?:should|must|ought to|needs? to) (?!(?:\w+ ){0,2}have (?:been|\w+ed|kept|made|taken|known|seen|had)\b"
    r"|be noted)|it is (?:\w+ )?(?:important|essential|vital|imperative|good practice)"
)
_RULE = (
    r"shall\b|(?:rules?|regulations?|code|convention|section|guidance|guidelines|notice|circular|manual|act|colregs?"
    r"|solas|stcw|part)\b.{0,70} (?:requires?|states?|stated|stipulate[sd]?|provides|specifies|says|advises|warns)\b"
)
_STANDING = (
    r"(?:circumstances and causes|causes and circumstances|apportion\w* blame|(?:assign|ascribe)\w* (?:fault|blame)"
    r"|(?:typically|commonly|by definition) (?!\w+ed\b)|purpose of (?:\w+ ){1,3}(?:investigations?|inquir(?:y|ies)))"
)
_OTHER_ACCIDENT = (
    r"(?:similar|previous|earlier|another|other|past|separate|unrelated) (?:\w+ ){0,2}"
    r"(?:accidents?|incidents?|occurrences?|casualty|inquir(?:y|ies)|investigations?|collisions?|groundings?|cases)\b"
    r"|(?:years?|months) (?:earlier|before|previously|ago)\b|(?:has|had|have) (?:previously|also) investigated"
    r"|statistics (?:show|indicate)|(?:research|studies) (?:has |have )?(?:show|indicate|found)"
)
_ASIDE = re.compile(rf"(?:^| )(?:{_ADVICE}|{_RULE}|{_STANDING}|{_OTHER_ACCIDENT})")
_DIGRESSION = re.compile(rf"(?:\S+ ){{0,3}}(?:{_OTHER_ACCIDENT})")
_RETURN = re.compile(r"\b(?:this|the present) (?:accident|case|occasion|incident|occurrence)")


def is_aside(sentence: Sentence, before: Sentence | None) -> bool:
    """`before` is the sentence before it: one that turns to another accident carries its paragraph's next along."""
    if _ASIDE.search(sentence.text):
        return True
    if before is None or before.words[-1] == "\n":
        return False
    return bool(_DIGRESSION.match(before.phrase(0, 9))) and not _RETURN.search(sentence.text)
