"""Uncertain figures as arrays: the first row is the central estimate, and the others are random draws."""

from typing import Any

import numpy as np

DRAWS = 4_000
BORROWED_ACCIDENTS = 3


def generator() -> np.random.Generator:
    """Seeded, so that a question always gets the same answer."""
    return np.random.default_rng(0)


def borrowed_share(fatal_accidents: int) -> float:
    """How much of the whole fleet's record is added to a part's, so that a small part is not taken to be safe."""
    return BORROWED_ACCIDENTS / max(fatal_accidents, BORROWED_ACCIDENTS)


def interval(draws: np.ndarray) -> Any:
    """95%, as [low, high]; for a table of draws, one for each column."""
    return np.quantile(draws[1:], [0.025, 0.975], axis=0, method="inverted_cdf").T.tolist()


def estimate(draws: np.ndarray) -> dict[str, Any]:
    return {"mean": float(draws[0]), "interval": interval(draws)}
