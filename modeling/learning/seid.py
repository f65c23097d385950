"""SEID: states for numbers and many-valued names, by merging what does not differ in its outcomes."""

import math
from collections.abc import Callable, Collection, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.special import chdtrc, xlogy

FIRST_INTERVALS = 16
MOST_NAMES = 60
LEAST_ROWS = 20
SIGNIFICANCE = 0.01

Pair = tuple[int, int]


def cut_points(values: pd.Series, outcomes: pd.DataFrame, most: int = 5, keep: Collection[float] = ()) -> list[float]:
    """Edges that cut the numbers into at most `most` intervals, each including its lower edge.

    The edges in `keep` always stay. So does the best single cut, since a variable of one state could show no effect.
    """
    known = values.notna().to_numpy()
    numbers = values[known].to_numpy(float)
    edges = sorted({*_readable_quantiles(numbers), *keep})
    counts = _outcome_counts(np.searchsorted(edges, numbers, side="right"), len(edges) + 1, outcomes[known])

    def neighbours(groups: list[list[int]]) -> list[Pair]:
        return [(at, at + 1) for at in range(len(groups) - 1) if edges[groups[at][-1]] not in keep]

    return [float(edges[group[-1]]) for group in _merge(counts, neighbours, most)[:-1]]


def name_groups(values: pd.Series, outcomes: pd.DataFrame, most: int = 8) -> list[list[str]]:
    """At most `most` groups of names, commonest first. The last group is that of the names too rare to judge."""
    known = values.notna().to_numpy()
    sizes = values[known].value_counts()
    names = sorted(sizes.index[sizes >= LEAST_ROWS], key=lambda name: (-sizes[name], name))[:MOST_NAMES]
    rare = len(names)
    cells = pd.Index(names).get_indexer(values[known]) % (rare + 1)
    counts = _outcome_counts(cells, rare + 1, outcomes[known])

    def pairs(groups: list[list[int]]) -> list[Pair]:
        return [(first, second) for second in range(len(groups)) for first in range(second)]

    groups = sorted(_merge(counts, pairs, most), key=lambda group: rare in group)
    return [[names[cell] for cell in sorted(group) if cell != rare] for group in groups]


def equal_shares(values: pd.Series, parts: int) -> list[float]:
    """Readable edges that cut an outcome, which nothing can supervise, into about equal parts."""
    numbers = np.sort(values.dropna().to_numpy(float))
    edges = np.array(sorted(_readable_quantiles(numbers)))
    below = np.searchsorted(numbers, edges) / len(numbers)
    return sorted({float(edges[np.abs(below - part / parts).argmin()]) for part in range(1, parts)})


def _readable_quantiles(numbers: np.ndarray) -> set[float]:
    """The roundest number near each quantile. Rounding comes first, so the merging judges the edges that it returns."""
    distinct = np.unique(numbers)
    if len(distinct) <= FIRST_INTERVALS:
        return {_roundest(low, high) for low, high in pairwise(distinct)}
    marks = np.unique(np.quantile(numbers, np.linspace(0, 1, 2 * FIRST_INTERVALS + 1)[1::2], method="lower"))
    # A value that fills most rows, such as zero, takes up all the quantiles and still needs its own interval.
    marks = np.union1d(marks, distinct[[0, -1]]) if len(marks) < 3 else marks
    return {_roundest(low, high) for low, high in pairwise(marks)}


def _roundest(low: float, high: float) -> float:
    """The number with the fewest digits above `low` and up to `high`."""
    top = math.floor(math.log10(max(abs(low), abs(high)))) + 1
    for power in range(top, top - 15, -1):
        for step in (10.0**power, 10.0**power / 2):
            candidate = round(math.floor(high / step + 1e-9) * step, 1 - power)
            if low < candidate <= high:
                return candidate
    return float(high)


def _outcome_counts(cells: np.ndarray, size: int, outcomes: pd.DataFrame) -> list[np.ndarray]:
    """For each outcome, the rows of each cell and outcome state."""
    tables = []
    for name in outcomes:
        codes, states = pd.factorize(outcomes[name], sort=True)
        table = np.zeros((size, max(len(states), 1)))
        np.add.at(table, (cells[codes >= 0], codes[codes >= 0]), 1)
        tables.append(table)
    return tables


def _merge(counts: list[np.ndarray], pairs_of: Callable[[list[list[int]]], list[Pair]], most: int) -> list[list[int]]:
    """Joins the most alike pair of groups until every pair differs and few enough are left. Small groups go first."""
    groups = [[cell] for cell in range(len(counts[0]))]
    while len(groups) > 2 and (pairs := pairs_of(groups)):
        firsts, seconds = np.array(pairs).T
        sizes = np.max([table.sum(axis=1) for table in counts], axis=0)
        likeness = _likeness([(table[firsts], table[seconds]) for table in counts])
        likeness += np.minimum(sizes[firsts], sizes[seconds]) < LEAST_ROWS
        if likeness.max() < SIGNIFICANCE and len(groups) <= most:
            break
        first, second = pairs[int(likeness.argmax())]
        groups[first] += groups.pop(second)
        for table in counts:
            table[first] += table[second]
        counts = [np.delete(table, second, axis=0) for table in counts]
    return groups


def _likeness(sides: Sequence[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """For each pair, the p-value of a G-test that both sides have one distribution of every outcome."""

    def fit(rows: np.ndarray) -> np.ndarray:
        return xlogy(rows, rows / np.maximum(rows.sum(axis=1, keepdims=True), 1)).sum(axis=1)

    statistic = sum(2 * (fit(left) + fit(right) - fit(left + right)) for left, right in sides)
    freedom = sum(np.maximum((left + right > 0).sum(axis=1) - 1, 0) for left, right in sides)
    return chdtrc(np.maximum(freedom, 1), np.maximum(statistic, 0))
