"""Ways to hold rows out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

LEAST_TRAINING_ROWS = 50
LEAST_TEST_ROWS = 30


@dataclass(frozen=True)
class Fold:
    """Masks of the rows to learn from and to score. The folds of one scheme are scored together."""

    scheme: str
    label: str
    train: np.ndarray
    test: np.ndarray
    before: int | None = None
    """For a fold in time: the first year of which nothing may be known."""
    outcomes: tuple[str, ...] = ()
    """Those that it tests, if not all."""


def enough(folds: list[Fold], graded: np.ndarray) -> list[Fold]:
    """The folds with enough rows to learn from, or none if together they would score too few.

    `graded` marks the rows whose outcome is known.
    """
    usable = [fold for fold in folds if graded[fold.train].sum() >= LEAST_TRAINING_ROWS and graded[fold.test].any()]
    return usable if sum(graded[fold.test].sum() for fold in usable) >= LEAST_TEST_ROWS else []


def later_years(scheme: str, years: np.ndarray, tested: Sequence[int]) -> Fold:
    """Learns from the years before the tested ones."""
    label = str(tested[0]) if len(tested) == 1 else f"{min(tested)}-{max(tested)}"
    return Fold(scheme, label, years < min(tested), np.isin(years, tested), min(tested))


def rolling_origin(years: np.ndarray, testable: Sequence[int], count: int = 3) -> list[Fold]:
    """One fold for each of the last `count` testable years."""
    return [later_years("rolling", years, [year]) for year in sorted(testable)[-count:]]


def random_folds(scheme: str, outcome: np.ndarray, count: int = 5) -> list[Fold]:
    """Seeded cross-validation folds, each with the same mix of the outcome's codes."""
    shuffled = np.random.default_rng(0).permutation(len(outcome))
    part = np.empty(len(outcome), int)
    part[shuffled[np.argsort(outcome[shuffled], kind="stable")]] = np.arange(len(outcome)) % count
    return [Fold(scheme, f"{at + 1} of {count}", part != at, part == at) for at in range(count)]
