"""A cue in its sentence, and the words that it is attached to on either side."""

import re
from collections.abc import Callable
from typing import NamedTuple

from nlp.grammar.sentences import Sentence
from nlp.grammar.tags import group
from nlp.relations import clauses, phrases
from nlp.relations.phrases import Extent

Ends = tuple[list[Extent], list[Extent]]  # causes, effects
NOTHING: Ends = ([], [])

# Stand-ins for an end that is not in the cue's sentence.
SENTENCE_BEFORE: Extent = (-1, -1)
THE_ACCIDENT: Extent = (-2, -2)

POINTERS = frozenset(["this", "that", "these", "it", "which"])

_PEOPLE = frozenset(["i", "you", "he", "she", "we", "they"])
_COPULA = re.compile(r"[RMH!]*X[RX!]*(?:[EA]TH?X)?|R*:")
_INCLUDING = re.compile(r"(?:also |, )?includ(?:e|es|ed|ing(?= :)) ")
_BEFORE_OBJECT = re.compile(
    r"(?:a combination of|(?:the |as )?(?:followings?|follows)(?: \w+)? :|both|either|by far|more than|up to|over|about"
    r"|, for (?:example|instance) ,|what \w+ to be) "
)
_BEFORE_COMPLEMENT = re.compile(
    r"(?:(?:identified|found|given|determined|reported) as|(?:due|attributed) to|because of) "
)
_BEFORE_AGENT = re.compile(
    r"(?:, in part , |\w+ly |(?:in|over) (?:\w+ ){1,2}|either |both |not (?:only )?)?(?:by(?! far)|due to) "
)
_FINITE = re.compile("R*[VXHME]")
_AGAIN = re.compile(",?(?:CR*|BR+)[PT]")  # "by fog or by rain", "not only by fog but also by rain"
_INSTEAD = re.compile(r"but (?:rather |instead )?(?:to |by |from )?")
_TOGETHER = re.compile(r"(?:, )?(?:as well as|(?:combined|together|along|coupled|in combination) with) ")
_EXAMPLES = re.compile(rf"(?:, )?(?:such as|including) (?!:)|{_TOGETHER.pattern}")


class Cue(NamedTuple):
    """Its spans lie between `floor` and `limit`, the edges of its neighbours in a chain."""

    sentence: Sentence
    kind: str
    start: int
    end: int
    limit: int
    previous: "Cue | None"

    @property
    def floor(self) -> int:
        if not self.previous:
            return 0
        copula = self.sentence.tags.find("X", self.previous.end, self.verb_group)
        is_inverted = self.previous.kind.endswith("noun") or (self.previous.start, self.previous.kind) == (0, "active")
        return copula + 1 if is_inverted and copula > 0 else self.previous.end  # "The cause of Y was X, due to"

    @property
    def word(self) -> str:
        return self.sentence.words[self.start]

    @property
    def word_before(self) -> str:
        return self.sentence.phrase(self.start - 1, self.start)

    @property
    def verb_group(self) -> int:
        """Where the auxiliaries and adverbs before the cue begin, as in "is thought to have been caused"."""
        words, tags, at = self.sentence.words, self.sentence.tags, self.start
        while at:
            if tags[at - 1] in "XHMR!" or words[at - 1] in ("being", "having", "all"):
                at -= 1
            elif at > 1 and (
                (tags[at - 1] == "T" and words[at - 2] in group("reporting"))
                or tags[at - 2 : at + 1] == "RCR"
                or words[at - 2 : at] == ["in", "part"]
            ):
                at -= 2
            else:
                break
        return at

    @property
    def follows_be(self) -> bool:
        return "X" in self.sentence.tags[self.verb_group : self.start].rpartition("T")[2]

    @property
    def is_active(self) -> bool:
        """True for a verb whose subject is the cause."""
        return self.kind in ("verb", "active") and self.agent is None

    @property
    def is_no_verb(self) -> bool:
        """True for "the cause", "the resulting fire" and "a leading role"."""
        if not self.start or self.word_before in ("this", "these", "all", "both", "board"):
            return False
        before = self.sentence.tags[self.start - 1]
        return (
            before in "DSO"
            or self.sentence.tags[self.start - 1 : self.start + 1] == "AA"
            or (before in "AP" and not self.word.endswith("ed"))
        )

    @property
    def agent(self) -> int | None:
        """Where the agent of a passive begins."""
        at = self._past(_BEFORE_AGENT, self.end)
        return at if at > self.end and not self.word.endswith(("s", "ing")) else None

    def any_of(self, extents: list[Extent], test: Callable[..., bool], *arguments: str) -> bool:
        """Whether any of the spans in this sentence passes the test."""
        return any(extent[0] >= 0 and test(self.sentence, extent, *arguments) for extent in extents)

    def objects(self, start: int | None = None) -> list[Extent]:
        """The noun phrases after the cue, or from `start`."""
        sentence = self.sentence
        start = self._past(_BEFORE_OBJECT, self.end if start is None else start)
        if sentence.phrase(start, start + 2) == "the fact":
            return self.clause_after(start + 2)
        found = phrases.phrases_after(sentence, start, self.limit)
        if found and sentence.tags[found[0][0] - 1] == ":" and _FINITE.match(sentence.tags, found[0][1]):
            return self.clause_after(start)  # "was caused by: the hatch was open"
        while found:
            end = found[-1][1]
            again = _AGAIN.match(sentence.tags, end, self.limit)
            repeats = again and sentence.words[again.end() - 1] == sentence.words[start - 1]
            resume = again.end() if again and repeats else self._past(_EXAMPLES, end)
            if resume == end or not (more := phrases.phrases_after(sentence, resume, self.limit)):
                break
            is_aside = not repeats and re.search("[OPT]", sentence.tags[slice(*found[-1])])
            if is_aside and not any(phrases.is_event(sentence, example) for example in more):
                break  # "blocked with debris including rags"
            found += more
        return found

    def complement(self, subject_end: int) -> list[Extent]:
        """What follows the "was", "included" or colon at `subject_end`."""
        sentence = self.sentence
        copula = _COPULA.match(sentence.tags, subject_end)
        start = copula.end() if copula else self._past(_INCLUDING, subject_end)
        if start == subject_end:
            return []
        if "!" in sentence.tags[subject_end:start]:
            return self.instead(start)
        start = self._past(_BEFORE_COMPLEMENT, start)
        rest = self._replace(limit=len(sentence.words)) if self.limit <= start + 1 else self
        if sentence.phrase(start, start + 1) in ("that", "because"):
            return rest.clause_after(start + 1)
        if sentence.phrase(start, start + 1) in group("unknown") and not re.match(".N", sentence.tags[start:]):
            return []
        found = [(first, last) for first, last in rest.objects(start) if re.search("[NG]", sentence.tags[first:last])]
        if len(found) == 1 and re.match("R*[VXHE]", sentence.tags[found[0][1] : rest.limit]):  # a clause with no "that"
            return rest.clause_after(found[0][0])
        return found

    def instead(self, denied: int) -> list[Extent]:
        """The true causes in "not due to fatigue but to a steering failure", where "fatigue" starts at `denied`."""
        but = re.compile("[^VXHMB]+?(?=B)").match(self.sentence.tags, denied)
        start = self._past(_INSTEAD, but.end()) if but else 0
        found = self.objects(start) if but and start > but.end() else []
        return [] if found and _FINITE.match(self.sentence.tags, found[-1][1]) else found

    def clause_after(self, start: int) -> list[Extent]:
        tags = self.sentence.tags
        is_its_verb = re.fullmatch("[^VXHME]+E", tags[start : self.limit + 1])  # "As a result, the wind caused"
        return clauses.clause_after(self.sentence, start, len(tags) if is_its_verb else self.limit)

    def clause_before(self, end: int) -> list[Extent]:
        return clauses.clause_before(self.sentence, end, self.floor)

    def left(self, qualifies_noun: bool = False) -> list[Extent]:
        """What a verb is said of: its subject, the noun that it qualifies, or the clause that it continues."""
        sentence, at = self.sentence, self.verb_group
        if not at:
            return []
        tags, before = sentence.tags, sentence.tags[at - 1]
        if self.sentence.words[at - 1] == "what":  # "What caused it was fog"
            effects = self.objects() if at == 1 else []
            return self.complement(effects[-1][1]) if effects else []
        if before == "W" and at > 1 and tags[at - 2] not in "C;":
            return self._antecedents(at - 1)
        if before in "DUW" and sentence.words[at - 1] in POINTERS:
            return self._pointed_at(at - 1)
        if pointer := re.search("U,[^,VXHM]+,$", tags[:at]):  # "This, along with the fog, led to"
            return self._pointed_at(pointer.start()) if sentence.words[pointer.start()] in POINTERS else []
        if before == "C":
            if self.previous and self.previous.is_active and not re.search("[VXHME]", tags[self.floor : at]):
                return self.previous.left()  # "caused X and led to Y"
            return self.clause_before(at)
        if not re.search("[XHM]", tags[at : self.start]):
            if qualifies_noun:
                return self._antecedents(at)
            if self.word.endswith("ing"):
                return self.clause_before(at)
        return self._subjects(at)

    def _subjects(self, at: int) -> list[Extent]:
        sentence, tags, previous = self.sentence, self.sentence.tags, self.previous
        if previous and not re.search("[VXHME,]", tags[: previous.start].rpartition("W")[2] + tags[previous.end : at]):
            # "The leak due to corrosion caused". In "the cause of the leak was due to", the noun has said it all.
            if previous.kind.endswith("noun"):
                return []
            opens_clause = previous.is_active and "C" in tags[self.floor : at] and tags[previous.start] != "G"
            if not opens_clause and (named := phrases.phrases_before(sentence, previous.start)):
                return named
        found = clauses.subjects(sentence, at, self.floor)
        if found and self.is_active and sentence.phrase(*found[0]) in _PEOPLE:
            return []
        if found and (more := self._past(_TOGETHER, found[-1][1])) > found[-1][1]:
            return found + phrases.phrases_after(sentence, more, at)
        return found

    def _pointed_at(self, pointer: int) -> list[Extent]:
        """What "this" stands for: the clause before it, or else the sentence before."""
        tags = self.sentence.tags
        if self.sentence.phrase(pointer - 1, pointer) in group("completing"):  # "how that might have led to it"
            return []
        if pointer and tags[pointer - 1] != "W" and phrases.has_verb(tags[: pointer - 1]):
            return [] if self.sentence.words[pointer] == "it" else self.clause_before(pointer)
        return [SENTENCE_BEFORE]

    def _antecedents(self, end: int) -> list[Extent]:
        """What the "which" or the participle at `end` refers to: an event that is named, or else the whole clause."""
        sentence, tags = self.sentence, self.sentence.tags
        found = phrases.phrases_before(sentence, end) if tags[end - 1] in "NG#)" else []
        if tags[end - 1 : end + 1] in (",E", ",R") and (named := phrases.phrase_before(sentence, end - 1, links="O")):
            found = named if phrases.names_outcome(sentence, named[0]) else []  # "showed wear, caused by"
        if not found or (tags[found[0][0] - 1] == "P" and end - found[0][0] == 1 and sentence.words[end] == "which"):
            return self.clause_before(end)
        if found[0][0] < self.floor < end:  # in a chain, only what follows the cue before
            found = [(max(first, self.floor), last) for first, last in found if last > self.floor]
        start = found[0][0]
        if tags[start - 1 : start] == "X" and sentence.words[start] in ("a", "an"):  # "Rust is a decay that causes"
            named = clauses.subjects(sentence, start - 1, 0)
            if named and tags[named[0][0]] != "U" and not phrases.is_headed_by(sentence, named[0], "roles"):
                return [(named[0][0], end)]
        is_object = re.search("[VEK][PT]?$", tags[:start])
        is_event = any(phrases.names_outcome(sentence, extent) for extent in found)
        if sentence.words[end] != "which":
            is_event = (
                is_event or any(phrases.is_event(sentence, extent) for extent in found) or tags[start - 1] not in "PT"
            )
        return self.clause_before(end) if is_object and not is_event else found

    def _past(self, words: re.Pattern[str], start: int) -> int:
        """The position after these words if they stand at `start`, else `start`."""
        match = words.match(self.sentence.phrase(start, start + 5) + " ")
        return start + (match[0].count(" ") if match else 0)
