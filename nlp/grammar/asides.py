"""Sentences that report nothing about this accident: advice, quoted rules, other accidents and standing text."""

import re

from nlp.grammar.other_accidents import ANOTHER_ACCIDENT, THIS_ACCIDENT
from nlp.grammar.sentences import Sentence, Sentences

_ADVICE = (
    r"recommend(?:s|ations?)\b|(?:is|are|was|were|be|(?<!had )been|has|have) (?:\w+ )?recommended|recommended that"
    r"|(?:are|is) (?!not )(?:\w+ )?(?:advised|reminded|urged|encouraged|required)\b"
    r"|(?:should|must|ought to|needs to|(?<=s )need to|(?<=crew )need to) "
    r"(?!(?:\w+ ){0,2}have (?:been|\w+ed|kept|made|taken|known|seen|had)\b"
    r"|be noted)|(?:is|of|highlights?) (?:the|a) need to"
    r"|it is (?:\w+ )?(?:important|essential|vital|imperative|good practice)"
)
_RULE = (
    r"shall\b|(?:rules?|regulations?|code|convention|section|guidance|guidelines|notice|circular|manual|act|colregs?"
    r"|solas|stcw|part|mgn|msn)\b.{0,70} "
    r"(?:requires?|states?|stated|stipulate[sd]?|provides|specifies|says|advises|warns)\b"
    r"|\bis an? (?:breach|contravention|violation|offence)\b"
    r"|(?:procedures?|policy|manual) (?:\w+ ){0,2}(?:requires|states|instructs|instructed)\b(?!.* but )"
)
_STANDING = (
    r"(?:circumstances and causes|causes and circumstances|apportion\w* blame|(?:assign|ascribe)\w* (?:fault|blame)"
    r"|purpose of (?:\w+ ){1,3}(?:investigations?|inquir(?:y|ies))"
    r"|(?:analysis|section|chapter|report|it)(?: [\d.]+)? (?:also |then )?(?:discusses|describes|examines|considers))"
)
_INQUIRY = (  # what the investigators could not do is no failing of the ship's
    r"(?:commission|investigators?|branch|bureau) (?:was|were|has been|have been) (?:not able|unable) to"
    r"|(?:not|never) (?:been )?possible to .{0,90}(?:for|during|in) (?:the|this) investigation"
)
_GENERAL = re.compile(
    r"\b(?:typically|commonly|by definition|(?:is|are) (?:well )?known to|tends? to|reminder (?:that|of)"
    r"|statistics (?:show|indicate)|(?:research|studies) (?:has |have )?(?:show|indicate|found)"
    r"|(?:is|are|can|will) (?:often|usually|generally|rarely|frequently)|(?:often|usually) \w+[^sa]s\b"
    r"|is an? (?:common|frequent|leading|well - known) (?:cause|factor)|awareness of the \w* ?effects)"
    r"|\( [a-z][a-z &.]+ , (?:19|20)\d\d[a-z]? \)"  # a source in the literature
)
_ASIDE = re.compile(rf"(?:^| )(?:{_ADVICE}|{_RULE}|{_STANDING}|{_INQUIRY}|{ANOTHER_ACCIDENT.pattern})")
_OPENS_ADVICE = re.compile(rf"(?:, )?(?:and|so|but|;) .*(?:{_ADVICE})")
_DIGRESSION = re.compile(rf"(?:\S+ ){{0,3}}{ANOTHER_ACCIDENT.pattern}")
_POSSIBILITIES = re.compile(r"\b(?:(?:can|may)\b(?! (?:\w+ )?have| \d)|if|symptoms|signs of|side effects)\b")
_PAST = re.compile(
    r"\b(?:was|were|had|did|could|have (?:not |\w+ly )?(?:been|\w+ed)"
    r"|fell|sank|ran|took|gave|went|came|began|broke|became|saw"
    r"|(?:this|the) (?:accident|incident)|factors?|causes? of)\b"
)
_ANSWERS = (["yes"], ["no"])
_LONGEST_NARRATIVE = 80  # in sentences
_LONGEST_LIST = 12


def is_general(sentence: Sentence) -> bool:
    """What holds in general may link a cause to an effect, but cites no factor in this accident."""
    return bool(_GENERAL.search(sentence.text))


def _is_background(sentences: Sentences, sentence: Sentence) -> bool:
    """A long report tells its accident in the past tense, and how things work in the present."""
    return len(sentences.all) > _LONGEST_NARRATIVE and is_timeless(sentence)


def is_timeless(sentence: Sentence) -> bool:
    return not _PAST.search(sentence.text) and _is_present(sentence)


def _is_present(sentence: Sentence) -> bool:
    """No verb is in the simple past. Before "by", a word in -ed is a participle."""
    tags = sentence.tags
    return not any(
        sentence.phrase(verb.end(), verb.end() + 1) != "by" and not re.search("[XH][R!]*$", tags[: verb.start() + 1])
        for verb in re.finditer("[NUW)]R*E", tags)
    ) and bool(re.search("[VXHM]", tags))


def _before_advice(sentence: Sentence, position: int) -> str:
    """The sentence, less any advice that follows the clause at `position`: "Fatigue led to it, and owners should"."""
    end = sentence.clause(position)[1]
    is_finding = _PAST.search(sentence.phrase(0, end)) and _OPENS_ADVICE.match(
        sentence.phrase(end, len(sentence.words))
    )
    return sentence.phrase(0, end) if is_finding else sentence.text


def is_aside(sentences: Sentences, token: int) -> bool:
    """The opening of a list carries its items along, and a turn to another accident its paragraph's next sentence."""
    index = sentences.index(token)
    sentence, before = sentences.all[index], sentences.before(index)
    end = sentence.end
    if (
        _ASIDE.search(_before_advice(sentence, token - sentence.start))
        or ("?" in sentence.words[-2:] and sentences.words[end : end + 1] not in _ANSWERS)
        or _is_background(sentences, sentence)
    ):
        return True
    opening = list_opening(sentences, index)
    if _ASIDE.search(opening) or _POSSIBILITIES.search(opening):
        return True
    if before is None or before.words[-1] == "\n":
        return False
    return bool(_DIGRESSION.match(before.phrase(0, 9))) and not THIS_ACCIDENT.search(sentence.text)


def list_opening(sentences: Sentences, index: int) -> str:
    """The words before the colon that opens this item's list. Only an item with a bullet may follow a full stop."""
    for earlier in reversed(sentences.all[max(index - _LONGEST_LIST, 0) : index]):
        if earlier.words[-1] != "\n" or (earlier.words[-2:-1] == ["."] and not sentences.is_bullet(earlier.end - 1)):
            break
        if ":" in earlier.words:
            return earlier.text.partition(" :")[0]
    return ""
