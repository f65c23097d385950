"""How far a count may stray before it is both too large to be chance and large enough to matter."""

import math
from typing import NamedTuple

import numpy as np
from scipy import special, stats


class Tolerance(NamedTuple):
    chance: float
    """How rarely a sound release may go past the limit."""
    effect: float
    """The least change of a share that matters, as Cohen's h: 0.5 is a medium effect and 0.8 a large one."""
    factor: float
    """The least change of a rate that matters."""


# About twenty limits judge a release, so chance alone raises a warning on one release in a hundred.
WARNING = Tolerance(chance=5e-4, effect=0.5, factor=2)
ERROR = Tolerance(chance=1e-6, effect=1.0, factor=8)

# Administrations report in batches, so a long history says no more about the next release than this many records do.
HISTORY_WORTH = 100


def most_of(rows: int, usual: float, seen: int, tolerance: Tolerance) -> int:
    """The most rows that may be of a sort that made up the share `usual` of `seen` earlier rows."""
    worth = min(seen, HISTORY_WORTH)
    a, b, counts = usual * worth + 0.5, (1 - usual) * worth + 0.5, np.arange(rows + 1)
    # The beta-binomial distribution, up to a constant. SciPy's own sums its tail anew for every step of a search.
    logs = special.betaln(counts + a, rows - counts + b) - special.betaln(counts + 1, rows - counts + 1)
    by_chance = np.searchsorted(special.softmax(logs).cumsum(), 1 - tolerance.chance)
    angle = min(math.asin(math.sqrt(usual)) + tolerance.effect / 2, math.pi / 2)
    return max(int(by_chance), int(rows * math.sin(angle) ** 2))


def most_divergence(rows: int, categories: int, seen: int, tolerance: Tolerance) -> float:
    """The most that a mix may differ from that of `seen` earlier rows, as a Kullback-Leibler divergence."""
    # Twice the divergence, times the rows, is the G statistic. For two categories it is near h²/2.
    by_chance = stats.chi2.isf(tolerance.chance, max(categories - 1, 1)) / 2 * (1 / rows + 1 / min(seen, HISTORY_WORTH))
    return float(max(by_chance, tolerance.effect**2 / 2))


def count_bounds(lowest: float, highest: float, tolerance: Tolerance) -> tuple[int, int]:
    """The fewest and the most records to accept where between `lowest` and `highest` are usual."""
    fewest = min(stats.poisson.ppf(tolerance.chance, lowest), lowest / tolerance.factor)
    most = max(stats.poisson.isf(tolerance.chance, highest), highest * tolerance.factor)
    return math.ceil(fewest), int(most)


def share_of(rows: int, share: float, at_least: int) -> int:
    """A fixed share of the rows, with a floor so that a few odd rows in a small release stay within it."""
    return max(int(rows * share), at_least)
