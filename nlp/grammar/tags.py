"""One letter for each token, so that the grammar's rules can be read off a string.

N noun        A adjective   # number       D determiner   S 's       U pronoun    - joined by a hyphen
V verb        E -ed form    G -ing form    X be           H have, do M modal      ! not
R adverb      K particle    O of           T to           P other preposition     L preposition of time or reason
Z this, until its context makes it D or U
C and, or     W which, that B opens a clause              Q quote    and , ; : ( ) . as themselves
"""

import re
from functools import cache, lru_cache

from nlp.lexicon.concepts import read_data
from nlp.lexicon.patterns import inflections

_ENGLISH = read_data("english.toml")
_LISTED = {form: tag for tag, words in _ENGLISH["tags"].items() for word in words.split() for form in inflections(word)}
_ENDINGS = [(tag, tuple(endings.split())) for tag, endings in _ENGLISH["endings"].items()]
_ADVERBS = {"turn": "in", "far": "so"}  # of two words, by the second

# Each rule retags its match by the tags around it, in this order.
_IN_CONTEXT = [
    (re.compile(pattern), tag)
    for pattern, tag in [
        (r"Z(?=R*[VXHME,.;]|$)", "U"),  # this led to
        (r"Z", "D"),
        (r"(?<=[NA#])\.(?=[^.;Q)])", "N"),  # approx. 20 miles: a stop inside a sentence ends an abbreviation
        (r"D(?=O)", "N"),  # many of the boats
        (r"(?<=D)L(?=[NA])", "A"),  # the following day
        (r"(?<=N)D(?=R*E[DPT])", "R"),  # fog and haste both led to
        (r"D(?=[TXHM.,])", "U"),  # caused her to list
        (r"(?<=N!)L(?=[DAN])", "G"),  # the mate not following the plan
        (r"(?<=O)K(?=N)", "N"),  # of back pain
        (r"(?<=[PO]#)M|M(?=#)", "N"),  # on 28 May
        (r"(?<=[!XG])B(?=[AR]|E[^NA])", "R"),  # not yet open, being so close
        (r"(?<=[XEGVNUK])P(?=[,.;BL]|C[^P]|E[TD])", "K"),  # was switched off
        (r"(?<=[^-,;:.(]-)[^#,;:.(-]|[^#,;:.)-](?=-[^,;:.(])", "N"),  # look-out, un-manned
        (r"(?<=[NA#])-(?=[NA#])", "N"),
        (r"-", ";"),
        (r"(?<=D)PP?(?=[NA])", "A"),  # the on board radar
        (r"(?<=N)Q(?=[NA])|Q(?=[NA#D])|(?<=[NA#])Q", "A"),  # quotes and the plural possessive stay in their phrase
        (r"(?<=[DSA])R+(?=[AEGN])|(?<=[OPT])R(?=[AE#])", "A"),  # a badly worn rope
        (r"(?<=[DSAO#])(?:E+G*|G+)(?=[NA]|C[AE]N)|(?<=[PLT])E(?=[NAG])|^E(?=N)", "A"),  # the damaged hull
        (
            r"(?<=[DSA])[GVK](?![DU])|(?<=D)E|(?<=DA)E(?=[K.,])|(?<=[OPLTN])G(?=[OXHM])|^G(?=[OXHM])",
            "N",
        ),  # the grounding
        (
            r"(?<=[MU])N|(?<=[MH]!)N|(?<=[MH]!)A(?=D)|(?<=[MU]R)N|(?<=[MH]!R)N|(?<=T)[NA](?=[DU])|(?<=[NKV]C)N(?=[DU])|(?<=TVC)N|(?<=!VC)N",
            "V",
        ),  # did not notice
        (r"(?<=[OPT])W(?=[NA])", "D"),  # at that time
    ]
]


@cache
def group(name: str) -> frozenset[str]:
    """The words of one of the groups in english.toml."""
    return frozenset(form for word in _ENGLISH["groups"][name].split() for form in inflections(word))


def words_tagged(tag: str) -> frozenset[str]:
    return frozenset(_ENGLISH["tags"][tag].split())


@lru_cache(maxsize=200_000)
def word_tag(word: str) -> str:
    """The tag of a lower-case word out of context."""
    if word in _LISTED:
        return _LISTED[word]
    if word.isspace():
        return ";"
    if word[0].isdigit():
        return "#"
    return next((tag for tag, endings in _ENDINGS if len(word) > 3 and word.endswith(endings)), "N")


def tag_words(words: list[str]) -> str:
    """The tags of a sentence."""
    tags = "".join(map(word_tag, words))
    if "board" in words:  # "on board" is a preposition
        tags = "".join("P" if words[at - 1 : at + 1] == ["on", "board"] else tag for at, tag in enumerate(tags))
    for at in (at for at, word in enumerate(words) if word in _ADVERBS and words[at - 1 : at] == [_ADVERBS[word]]):
        tags = tags[: at - 1] + "RR" + tags[at + 1 :]
    for rule, tag in _IN_CONTEXT:
        for match in rule.finditer(tags):
            tags = tags[: match.start()] + tag * len(match[0]) + tags[match.end() :]
    return tags
