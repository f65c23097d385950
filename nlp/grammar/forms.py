"""The answer beside a label on a form: "Fatigue: No", "☒ Steering failure", "Fire ☐ Yes ☒ No"."""

import re

from nlp.grammar.characters import EMPTY_BOX, TICKED_BOX
from nlp.grammar.sentences import Sentences

_BOX = f"[{EMPTY_BOX}{TICKED_BOX}]"
_REST_OF_LABEL = (
    r"(?:(?:of|or|and|/|on|in) (?:the )?\w+ |, \w+ |\( [\w /,]+ \) |y(?:es)? / no? |[\"')] "
    r"|(?:a|as|the|factors?|causes?|contribut\w+|involved|present"
    r"|related|issues?|reported|suspected|evident|occurred|found|use|level) ){0,4}"
)
_NO = (
    r"no|nope|none|never|un(?:check|tick)ed|nil|n|false|0|negative|neg|absent|ruled out|n (?:/ |\. )?a|n\.a\."
    r"|unknown|undetermined|unclear|tbd|denied|discounted|dismissed|rejected|clear|unremarkable|unproven|inconclusive"
    r"|not(?! \w+ing| excluded| discounted)(?: yet)?(?: an?)? \w+|normal|good|ok|satisfactory|unlikely|excluded|[–—-]"
)
_TAIL = (
    r"(?: (?:reported|found|identified|noted|known|suspected|evident|observed|detected|recorded|issues?"
    r"|(?:evidence|indications?|signs?)(?: \w+){0,4}))*"
)
_END = r"(?: ?$| [<.,;()\]|\n\"']| [–—-] (?!one\b)| (?:\w+ ){1,3}[:=?(])"
_SEPARATOR = r"(?:[:=|?(\[\n/>→–—-] (?:[\"'] )?|(?:\. ){3,})"
# An answer stands alone: "Fatigue: no sleep for two days" gives none.
_WORDS = re.compile(rf"{_REST_OF_LABEL}{_SEPARATOR}+(?:(?P<yes>yes|y|true|x)|{_NO}){_TAIL}{_END}")
_DISMISSAL = re.compile(
    rf"{_REST_OF_LABEL}{_SEPARATOR}+(?:(?:does|did|was|is) )?not (?:\w+ ){{0,3}}"
    r"(?:appl(?:y|icable)|relevant|factor|issue|contribut\w+|suspected|involved|evident|present)\b"
)
# After a colon or a question, any label and any answer will do, but for one that tells of the harm or keeps a doubt.
_ASKED = re.compile(
    r"(?:\w+ ){0,6}[:?=] (?:\n )?(?:(?P<yes>yes|positive)|(?:no|none|not|nil|insufficient evidence)"
    r"(?! (?:\w+ )?(?:injur|damage|pollution|casualt|harm|one |ruled|excluded|discounted|only)| \w+ing\b))\b"
)
_BLANK = re.compile(rf"{_REST_OF_LABEL}: (?:$|(?:\n )?(?:\w+ ){{1,3}}: (?:yes|no|y|n) )")
_BARE_WORD = re.compile(
    r"(?:[,;] |\( y(?:es)? / no? \) )?(?:(?P<yes>yes|y|true)|no?|false|none|nil|n / a)(?: \.)?(?: ?$| \n)"
)
_CHOICE = re.compile(
    rf"{_REST_OF_LABEL}{_SEPARATOR}*(?:(?:{_BOX} (?:yes|no) (?:/ )?){{2}}|(?:(?:yes|no) {_BOX} (?:/ )?){{2}})"
)
_ABOUT_IT = re.compile(r"\b(?:cause|reason|time|origin|source|injuries|damage|pollution) (?:of|for|from)(?: \w+){0,2}$")
_REACH = 14


def answer(sentences: Sentences, start: int, end: int) -> bool | None:
    """Whether the form affirms the label at these tokens of the document; None if they are no label."""
    following = " ".join(sentences.words[end : end + _REACH]) + " "
    if choice := _CHOICE.match(following):
        leads = not re.search(f"{_BOX} (?:/ )?$", choice[0])
        return (f"{TICKED_BOX} yes" if leads else f"yes {TICKED_BOX}") in choice[0]
    if _ABOUT_IT.search(" ".join(sentences.words[max(start - 4, 0) : start])):
        return None
    if said := _WORDS.match(following) or _BARE_WORD.match(following) or _ASKED.match(following):
        return bool(said["yes"])
    return False if _DISMISSAL.match(following) or _BLANK.match(following) else _box(sentences, start)


def _box(sentences: Sentences, token: int) -> bool | None:
    """Boxes stand before their labels, unless the line ends in one and does not begin with one."""
    sentence = sentences.at(token)
    if EMPTY_BOX not in sentence.text and TICKED_BOX not in sentence.text:
        return None
    before = sentence.phrase(0, token - sentence.start).rpartition("\n")[2].strip()
    after = sentence.phrase(token - sentence.start, len(sentence.words)).partition("\n")[0].strip(" .")
    is_trailing = re.search(f"{_BOX}$", after) and not re.match(_BOX, before)
    boxes = re.findall(_BOX, after)[:1] if is_trailing else re.findall(_BOX, before)[-1:]
    return boxes[0] == TICKED_BOX if boxes else None
