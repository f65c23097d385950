"""Sentences that report nothing about this accident: advice, quoted rules, other accidents and standing text."""

import re

from nlp.grammar.sentences import Sentence, Sentences

_ADVICE = (
    r"recommend(?:s|ations?)\b|(?:is|are|was|were|be|been|has|have) (?:\w+ )?recommended|recommended that"
    r"|(?:are|is) (?!not )(?:\w+ )?(?:advised|reminded|urged|encouraged|required)\b"
    r"|(?:should|must|ought to|needs? to) (?!(?:\w+ ){0,2}have (?:been|\w+ed|kept|made|taken|known|seen|had)\b"
    r"|be noted)|it is (?:\w+ )?(?:important|essential|vital|imperative|good practice)"
)
_RULE = (
    r"shall\b|(?:rules?|regulations?|code|convention|section|guidance|guidelines|notice|circular|manual|act|colregs?"
    r"|solas|stcw|part)\b.{0,70} (?:requires?|states?|stated|stipulate[sd]?|provides|specifies|says|advises|warns)\b"
    r"|(?:procedures?|policy|manual) (?:\w+ ){0,2}(?:requires|states|instructs|instructed)\b(?!.* but )"
)
_STANDING = (
    r"(?:circumstances and causes|causes and circumstances|apportion\w* blame|(?:assign|ascribe)\w* (?:fault|blame)"
    r"|purpose of (?:\w+ ){1,3}(?:investigations?|inquir(?:y|ies)))"
)
_OTHER_ACCIDENT = (
    r"(?:similar|previous|earlier|another|other|past|separate|unrelated) (?:\w+ ){0,2}"
    r"(?:accidents?|incidents?|occurrences?|casualty|inquir(?:y|ies)|investigations?|collisions?|groundings?|cases)\b"
    r"|(?:years?|months) (?:earlier|before|previously|ago)\b|(?:has|had|have) (?:previously|also) investigated"
    r"|previously (?:found|investigated|identified|commented|raised)|(?:commission|branch|board|bureau) has found"
    r"|(?:accidents|incidents|occurrences|groundings|collisions) involving"
)
_GENERAL = re.compile(
    r"\b(?:typically|commonly|by definition|(?:is|are) (?:well )?known to|tends? to|reminder (?:that|of)"
    r"|statistics (?:show|indicate)|(?:research|studies) (?:has |have )?(?:show|indicate|found)"
    r"|(?:is|are|can|will) (?:often|usually|generally|rarely|frequently)|awareness of the \w* ?effects)"
    r"|\( [a-z][a-z &.]+ , (?:19|20)\d\d[a-z]? \)"  # a source in the literature
)
_ASIDE = re.compile(rf"(?:^| )(?:{_ADVICE}|{_RULE}|{_STANDING}|{_OTHER_ACCIDENT})")
_DIGRESSION = re.compile(rf"(?:\S+ ){{0,3}}(?:{_OTHER_ACCIDENT})")
_POSSIBILITIES = re.compile(r"\b(?:(?:can|may)\b(?! (?:\w+ )?have| \d)|if|symptoms|signs of|side effects)\b")
_LONGEST_LIST = 12
_RETURN = re.compile(r"\b(?:this|the present) (?:accident|case|occasion|incident|occurrence)")


def is_general(sentence: Sentence) -> bool:
    """What holds in general may link a cause to an effect, but cites no factor in this accident."""
    return bool(_GENERAL.search(sentence.text))


def is_aside(sentences: Sentences, index: int) -> bool:
    """The opening of a list carries its items along, and a turn to another accident its paragraph's next sentence."""
    sentence, before = sentences.all[index], sentences.before(index)
    if _ASIDE.search(sentence.text) or "?" in sentence.words[-2:]:
        return True
    opening = _list_opening(sentences, index)
    if _ASIDE.search(opening) or _POSSIBILITIES.search(opening):
        return True
    if before is None or before.words[-1] == "\n":
        return False
    return bool(_DIGRESSION.match(before.phrase(0, 9))) and not _RETURN.search(sentence.text)


def _list_opening(sentences: Sentences, index: int) -> str:
    """The words before the colon that opens this item's list. The items before it end in no full stop."""
    for earlier in reversed(sentences.all[max(index - _LONGEST_LIST, 0) : index]):
        if earlier.words[-1] != "\n" or earlier.words[-2:-1] == ["."]:
            break
        if ":" in earlier.words:
            return earlier.text.partition(" :")[0]
    return ""
