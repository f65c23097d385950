import numpy as np
from scipy import stats

from orchestration.checks.limits import HISTORY_WORTH, Tolerance, most_of


def test_the_limit_by_chance_is_the_beta_binomial_quantile():
    random = np.random.default_rng(0)
    for rows, seen, usual in zip(*random.integers(1, 300, (2, 20)), random.uniform(size=20), strict=True):
        worth = min(seen, HISTORY_WORTH)
        quantile = stats.betabinom.ppf(0.999, rows, usual * worth + 0.5, (1 - usual) * worth + 0.5)
        assert most_of(rows, usual, seen, Tolerance(1e-3, effect=0, factor=1)) == quantile


def test_in_a_large_release_the_limit_is_the_size_of_the_effect():
    share = most_of(100_000, 0.3, 300, Tolerance(1e-3, effect=0.8, factor=1)) / 100_000
    assert abs(2 * np.arcsin(share**0.5) - 2 * np.arcsin(0.3**0.5) - 0.8) < 1e-3
