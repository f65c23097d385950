"""What a trained pipeline's dependency parse adds. Without one, each function here finds nothing."""

from spacy.tokens import Token

from nlp.grammar.sentences import Sentence

_SUBJECTS = ("nsubj", "nsubjpass", "csubj")
_OBJECTS = ("dobj", "pobj", "pcomp")
_DETACHED = ("relcl", "advcl", "punct", "ccomp")


def _extent(sentence: Sentence, head: Token) -> tuple[int, int]:
    """The head with its modifiers, up to a relative clause or a comma that no conjunct follows."""
    kept = [child for child in head.rights if child.dep_ not in _DETACHED]
    return head.left_edge.i - sentence.start, (kept[-1].right_edge if kept else head).i + 1 - sentence.start


def subject_of(sentence: Sentence, verb: int) -> tuple[int, int] | None:
    token = sentence.doc[sentence.start + verb]
    subject = next((child for child in token.lefts if child.dep_ in _SUBJECTS and child.pos_ != "PRON"), None)
    return None if subject is None else _extent(sentence, subject)


def object_of(sentence: Sentence, word: int) -> tuple[int, int] | None:
    """The object of a verb or a preposition."""
    token = sentence.doc[sentence.start + word]
    found = next((child for child in token.rights if child.dep_ in _OBJECTS), None)
    return None if found is None else _extent(sentence, found)


def negator_of(sentence: Sentence, word: int) -> int | None:
    """The "not" or "neither" that a verb shares with one before it: "did not slow down or inform the bridge"."""
    token = sentence.doc[sentence.start + word]
    if token.dep_ != "conj" or token.pos_ != "VERB" or any(child.dep_.startswith("aux") for child in token.lefts):
        return None
    while token.dep_ == "conj":
        token = token.head
        if any(child.lower_ == "but" for child in token.rights):
            return None
    subjects = [child for child in token.lefts if child.dep_ in _SUBJECTS]
    neither = [word for subject in subjects for word in subject.lefts if word.lower_ == "neither"]
    negators = [child for child in token.lefts if child.dep_ == "neg"] + neither
    joined_by_or = any(word in ("or", "nor") for word in sentence.words[token.i - sentence.start : word])
    return negators[0].i - sentence.start if negators and joined_by_or else None
