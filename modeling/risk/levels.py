"""The level behind yearly counts, which drifts, and is seen through chance and through swings that last one year.

How large the drift and the swings are is not known. So a gamma-Poisson filter runs for each pair of sizes, and each
pair counts by how well it foresaw the years so far. A series that swings then gets a long memory and a wide interval.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, softmax

USUAL_SIZE = 0.1  # of a year's drift or swing, as a share of the level
_SIZES = np.geomspace(0.01, 1, 14)
_DRIFT, _SWING = (grid.reshape(-1, 1) for grid in np.meshgrid(_SIZES, _SIZES))
# Every level drifts, by about half to twice the usual size (log-normal). Swings may well be absent (exponential).
_LOG_PRIOR = (-(np.log2(_DRIFT / USUAL_SIZE) ** 2) / 2 + np.log(_SWING) - _SWING / USUAL_SIZE)[:, 0]


class Level(NamedTuple):
    """Each group's expected count for one unit of exposure. Variances are relative to its square."""

    mean: np.ndarray
    variance: np.ndarray
    """Of the next year's expected count."""
    drift: float
    """What each further year adds to that."""


def level_after(years: np.ndarray, counts: np.ndarray, exposure: np.ndarray) -> Level:
    """`counts` has a row for each year and a column for each group. The groups share the sizes of drift and swing."""
    # Half an accident is added to each (Jeffreys' prior), so that none so far does not mean none ever.
    worth = 1 / (1 + _SWING**2 * counts[0])
    shape, rate, fit = 0.5 + worth * counts[0], worth * exposure[0], _LOG_PRIOR
    for gap, count, size in zip(np.diff(years), counts[1:], exposure[1:], strict=True):
        kept = 1 / (1 + gap * _DRIFT**2 * shape)
        shape, rate = kept * shape, kept * rate
        expected = size * shape / rate
        fit = fit + _log_chance(count, expected, 1 / shape + _SWING**2).sum(axis=1)
        worth = 1 / (1 + _SWING**2 * expected)  # a year that may have swung tells less of the level
        shape, rate = shape + worth * count, rate + worth * size
    weights, means = softmax(fit), shape / rate
    mean = weights @ means
    chance = 1 / (mean * exposure[-1])
    errors = 1 / shape + _DRIFT**2 + _SWING**2 + (means / mean - 1) ** 2
    # The 80% interval of a mixture follows its mean standard deviation. Its variance would make it too wide.
    variance = (weights @ np.sqrt(chance + errors)) ** 2 - chance
    return Level(mean, variance, float(weights @ _DRIFT[:, 0] ** 2))


def _log_chance(count: np.ndarray, mean: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """Negative binomial, less the term that depends on the count alone."""
    shape = 1 / variance
    return gammaln(shape + count) - gammaln(shape) - shape * np.log1p(mean / shape) - count * np.log1p(shape / mean)
