"""What an end of a relation is about. "The master's night orders" names the night, but is about orders."""

import re

from nlp.grammar.sentences import Sentences, without_brackets
from nlp.grammar.tags import group
from nlp.relations.phrases import Extent, has_verb


def is_about(sentences: Sentences, extent: Extent, words: Extent) -> bool:
    """True if the words hold the head of the phrase, the verb of the clause, or what its subject underwent."""
    if not extent[0] < words[1] <= extent[1]:
        return False
    sentence = sentences.at(extent[0])
    first, last = extent[0] - sentence.start, extent[1] - sentence.start
    start, end = max(words[0] - sentence.start, first), words[1] - sentence.start
    tags = sentence.tags
    compound = re.match("[NG]*S?", without_brackets(tags)[end:last]) if tags[end - 1] in "NAG" else None
    if compound and compound[0] and sentence.words[end + compound.end() - 1] not in group("states"):
        return False
    before = tags[first:start]
    if re.search("[WBL]", before[1:]):  # a clause or a time of its own
        return False
    if any(sentence.words[at] in ("after", "when") and has_verb(tags[at:last]) for at in range(end, last)):
        return False  # the cue may go with either clause
    verb = re.search("(?:[VE]|(?<=.)G)[DAN#]*$", before) if tags[start] in "DAN" else None
    if verb and sentence.words[first + verb.start()] not in group("undergoing"):
        return False
    # After a preposition the words are a setting or an owner, unless the word before it only leads to them.
    links = [first + link.start() for link in re.finditer("[OP]|T(?![VX])", before) if link.start()]
    return all(sentence.words[at - 1] in group("states") | group("shortcomings") | group("portions") for at in links)


def is_phrase(sentences: Sentences, extent: Extent) -> bool:
    """True if the end names a thing, and is neither a clause nor qualified by one."""
    sentence = sentences.at(extent[0])
    start, end = extent[0] - sentence.start, extent[1] - sentence.start
    return not re.search("[VXHMEGW]", sentence.tags[start:end]) and not re.match("P?W", sentence.tags[end:])
