"""SEID: states for numbers and many-valued names, by merging what does not differ in its outcomes."""

import math
from collections.abc import Callable, Collection
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
from scipy.special import chdtrc, xlogy

FIRST_INTERVALS = 16
MOST_NAMES = 100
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

    return [float(edges[group[-1]]) for group in _merge(counts, neighbours, 2, most)[:-1]]


def name_groups(values: pd.Series, outcomes: pd.DataFrame, alone: int = 32, most: int = 4) -> list[list[str]]:
    """The `alone` commonest names by themselves, and the rest in at most `most` groups.

    The last group is that of the names too rare to judge. Common names are not merged, since a ridge shrinks them
    better than a test can group them.
    """
    sizes = values.value_counts()
    names = sorted(sizes.index[sizes >= LEAST_ROWS / 2], key=lambda name: (-sizes[name], name))
    common = [name for name in names[:alone] if sizes[name] >= LEAST_ROWS]
    names = names[len(common) :][:MOST_NAMES]
    rare, rest = len(names), (values.notna() & ~values.isin(common)).to_numpy()
    counts = _outcome_counts(pd.Index(names).get_indexer(values[rest]) % (rare + 1), rare + 1, outcomes[rest])
    merged = _merge(counts, lambda groups: list(combinations(range(len(groups)), 2)), 1, most)
    groups = [[names[cell] for cell in sorted(group) if cell != rare] for group in sorted(merged, key=max)]
    return [*([name] for name in common), *groups]


def equal_shares(values: pd.Series, parts: int) -> list[float]:
    """Readable edges that cut an outcome, which nothing can supervise, into about equal parts."""
    numbers = np.sort(values.dropna().to_numpy(float))
    edges = np.array(sorted(_readable_quantiles(numbers)))
    below = np.searchsorted(numbers, edges) / len(numbers)
    return sorted({float(edges[np.abs(below - part / parts).argmin()]) for part in range(1, parts)})


def _readable_quantiles(numbers: np.ndarray) -> set[float]:
    """The roundest number near each quantile. Rounding comes first, so the merging judges the edges that it returns."""
    distinct, sizes = np.unique(numbers, return_counts=True)
    marks = distinct
    if len(distinct) > FIRST_INTERVALS:
        middles = np.linspace(0, 1, 2 * FIRST_INTERVALS + 1)[1::2]
        # A value that fills many rows, such as zero, would use up the quantiles. It is set off from its neighbours.
        heavy = np.flatnonzero(sizes > 2 * len(numbers) / FIRST_INTERVALS)
        around = np.concatenate([heavy - 1, heavy, heavy + 1]).clip(0, len(distinct) - 1)
        rest = numbers[~np.isin(numbers, distinct[heavy])]
        marks = np.union1d(np.quantile(rest, middles, method="lower"), distinct[around])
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


def _outcome_counts(cells: np.ndarray, size: int, outcomes: pd.DataFrame) -> np.ndarray:
    """The rows by cell, outcome and state of that outcome."""
    codes = [pd.factorize(outcomes[name], sort=True)[0] for name in outcomes]
    states = max(each.max(initial=0) for each in codes) + 2  # The first is for the gaps.
    counts = [np.bincount(cells * states + each + 1, minlength=size * states) for each in codes]
    return np.stack([each.reshape(size, states)[:, 1:] for each in counts], axis=1).astype(float)


def _merge(
    counts: np.ndarray, pairs_of: Callable[[list[list[int]]], list[Pair]], least: int, most: int
) -> list[list[int]]:
    """Joins the most alike pair of groups until every pair differs and few enough are left. Small groups go first."""
    groups = [[cell] for cell in range(len(counts))]
    while len(groups) > least and (pairs := pairs_of(groups)):
        firsts, seconds = np.array(pairs).T
        sizes, likeness = counts.sum(axis=2).max(axis=1), _likeness(counts, firsts, seconds)
        likeness += np.minimum(sizes[firsts], sizes[seconds]) < LEAST_ROWS
        if likeness.max() < SIGNIFICANCE and len(groups) <= most:
            break
        first, second = pairs[int(likeness.argmax())]
        groups[first] += groups.pop(second)
        counts[first] += counts[second]
        counts = np.delete(counts, second, axis=0)
    return groups


def _likeness(counts: np.ndarray, firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """For each pair of cells, the p-value of a G-test that both have one distribution of every outcome."""

    def fit(rows: np.ndarray) -> np.ndarray:
        return xlogy(rows, rows / np.maximum(rows.sum(axis=2, keepdims=True), 1)).sum(axis=(1, 2))

    alone, joined = fit(counts), counts[firsts] + counts[seconds]
    statistic = 2 * (alone[firsts] + alone[seconds] - fit(joined))
    freedom = np.maximum((joined > 0).sum(axis=2) - 1, 0).sum(axis=1)
    return chdtrc(np.maximum(freedom, 1), np.maximum(statistic, 0))
