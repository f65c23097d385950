"""Finds the lexicon's patterns in a document."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, TypeVar

from spacy.language import Language
from spacy.matcher import PhraseMatcher
from spacy.tokens import Doc

from nlp.lexicon.patterns import Lists, Pattern, parse_pattern, spellings

Label = TypeVar("Label")
Run = tuple[int, int]
Ends = dict[int, int]  # where a run starts -> where its longest spelling ends


class PatternMatcher(Generic[Label]):
    """spaCy's PhraseMatcher finds the runs of adjacent words; this joins them across the gaps of each pattern."""

    def __init__(self, nlp: Language, patterns: Iterable[tuple[Label, str]], lists: Lists) -> None:
        self._matcher = PhraseMatcher(nlp.vocab, attr="LOWER")
        self._keys: dict[str, int] = {}
        self._by_first_run: dict[int, list[tuple[Label, Pattern]]] = defaultdict(list)
        for label, text in patterns:
            pattern = parse_pattern(text)
            for run in pattern.runs:
                if run not in self._keys:
                    self._keys[run] = nlp.vocab.strings.add(run)
                    self._matcher.add(run, [nlp.make_doc(phrase) for phrase in spellings(run, lists)])
            self._by_first_run[self._keys[pattern.runs[0]]].append((label, pattern))

    def __call__(self, doc: Doc, joins: Callable[[int, int], bool]) -> Iterator[tuple[Label, list[Run]]]:
        """Each match's label and runs. `joins(start, end)` says whether those tokens may fill a gap."""
        found: dict[int, Ends] = defaultdict(dict)
        for key, start, end in sorted(self._matcher(doc)):
            found[key][start] = end
        for key, ends in found.items():
            for label, pattern in self._by_first_run.get(key, ()):
                later = [found.get(self._keys[run]) or {} for run in pattern.runs[1:]]
                if all(later):
                    for first in ends.items():
                        if runs := _follow(first, later, pattern.gaps, joins):
                            yield label, runs


def _follow(first: Run, later: list[Ends], gaps: tuple[int, ...], joins: Callable[[int, int], bool]) -> list[Run]:
    runs = [first]
    for ends, gap in zip(later, gaps, strict=True):
        end = runs[-1][1]
        start = next((at for at in range(end, end + gap + 1) if at in ends), None)
        if start is None or not joins(end, start):
            return []
        runs.append((start, ends[start]))
    return runs
