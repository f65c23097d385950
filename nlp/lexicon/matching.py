"""Finds the lexicon's patterns in a document."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, Generic, TypeVar

from spacy.language import Language
from spacy.matcher import PhraseMatcher
from spacy.tokens import Doc

from nlp.lexicon.patterns import Lists, parse_pattern, spellings

Label = TypeVar("Label")
Run = tuple[int, int]
Ends = dict[int, int]  # where a run starts -> where its longest spelling ends
Joins = Callable[[int, int, int], bool]  # whether the tokens from one place to another may fill a gap of that size

_SPACE = re.compile(r" (?!\d)")  # "No 2" is one token
_LONGEST_GAP = 16  # in tokens; `joins` does not count them all against a gap's size


class PatternMatcher(Generic[Label]):
    """spaCy's PhraseMatcher finds the runs of adjacent words; this joins them across the gaps of each pattern."""

    def __init__(self, nlp: Language, patterns: Iterable[tuple[Label, str]], lists: Lists) -> None:
        self._matcher = PhraseMatcher(nlp.vocab, attr="LOWER")
        # The matcher takes the hashes of a phrase as well as its Doc, and making a Doc for each is slow.
        of_word = cache(lambda word: nlp.make_doc(word).to_array("LOWER").tolist())

        def hashes(phrase: str) -> Any:
            return [key for word in _SPACE.split(phrase) for key in of_word(word)]

        keys: dict[str, int] = {}
        self._by_first_run: dict[int, list[tuple[Label, list[int], tuple[int, ...]]]] = defaultdict(list)
        for label, text in patterns:
            pattern = parse_pattern(text)
            for run in pattern.runs:
                if run not in keys:
                    keys[run] = nlp.vocab.strings.add(run)
                    self._matcher.add(run, [hashes(phrase) for phrase in spellings(run, lists)])
            first, *later = (keys[run] for run in pattern.runs)
            self._by_first_run[first].append((label, later, pattern.gaps))

    def __call__(self, doc: Doc, joins: Joins) -> Iterator[tuple[Label, list[Run]]]:
        """Each match's label and runs."""
        found: dict[int, Ends] = defaultdict(dict)
        for key, start, end in self._matcher(doc):  # at each start, the shorter spellings come first
            found[key][start] = end
        for key, ends in found.items():
            for label, later_keys, gaps in self._by_first_run.get(key, ()):
                if all(map(found.__contains__, later_keys)):
                    later = [found[key] for key in later_keys]
                    for first in ends.items():
                        if runs := _follow(first, later, gaps, joins):
                            yield label, runs


def _follow(first: Run, later: list[Ends], gaps: tuple[int, ...], joins: Joins) -> list[Run]:
    runs = [first]
    for ends, gap in zip(later, gaps, strict=True):
        end = runs[-1][1]
        for start in range(end, end + (gap and _LONGEST_GAP) + 1):
            if start in ends:
                break
        if start not in ends or not joins(end, start, gap):
            return []
        runs.append((start, ends[start]))
    return runs
