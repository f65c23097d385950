"""Experts' answers as triangular fuzzy numbers, and their weighted pool."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modeling.errors import ModelError
from modeling.human_error.factors import QUESTIONS

Triangle = tuple[float, float, float]

SCALE: dict[str, Triangle] = {
    "very low": (0.0, 0.0, 0.1),
    "low": (0.0, 0.1, 0.3),
    "fairly low": (0.1, 0.3, 0.5),
    "medium": (0.3, 0.5, 0.7),
    "fairly high": (0.5, 0.7, 0.9),
    "high": (0.7, 0.9, 1.0),
    "very high": (0.9, 1.0, 1.0),
}
"""Each word's least, likeliest and greatest probability."""


@dataclass(frozen=True)
class Expert:
    name: str
    weight: float
    answers: dict[str, Triangle]
    """By the code of the question."""


def triangle(answer: object) -> Triangle:
    """A word of the scale, or a probability such as 0.05, `0,05` or `5%`, which has no width."""
    text = " ".join(str(answer).casefold().split())
    if word := SCALE.get(re.sub("[-_]", " ", text)):
        return word
    try:
        chance = float(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)
    except ValueError:
        raise ModelError(f"'{answer}' is neither a word of the scale nor a probability") from None
    if not 0 <= chance <= 1:
        raise ModelError(f"{answer} is not from 0 to 1 (a percentage needs its % sign)")
    return chance, chance, chance


def triangles(experts: Sequence[Expert]) -> np.ndarray:
    """Experts by questions by corners."""
    return np.array([[expert.answers[code] for code in QUESTIONS] for expert in experts])


def shares(experts: Sequence[Expert]) -> np.ndarray:
    weights = np.array([expert.weight for expert in experts])
    return weights / weights.sum()


def pool(experts: Sequence[Expert]) -> np.ndarray:
    """A probability for each question: the centroid of the weighted mean of the triangles."""
    return (shares(experts) @ triangles(experts).mean(axis=-1)).clip(0, 1)


def draw_pools(experts: Sequence[Expert], count: int) -> np.ndarray:
    """Pools that the panel might as well have given: its weights are drawn anew, then a point of each triangle.

    A draw's weights hold for all questions, so that one expert's steady pessimism does not average out.
    """
    generator = np.random.default_rng(0)
    weights = generator.dirichlet(shares(experts), count)
    low, peak, high = np.einsum("de,eqc->cdq", weights, triangles(experts))
    # NumPy's own triangular draw refuses a triangle without width.
    first, second = generator.random((2, *low.shape))
    return (low + (high - peak) * np.minimum(first, second) + (peak - low) * np.maximum(first, second)).clip(0, 1)
