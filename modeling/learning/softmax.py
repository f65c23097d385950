"""Ridge-penalised multinomial regression on categorical terms, by iterative scaling.

Each step raises a lower bound that touches the objective, so a fit stopped at any point is still an improvement.
That keeps EM monotone, and a sweep costs only a few operations a cell, with no Hessian.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from modeling.inference.compiling import inlined, kernel

# So weak that marginals match to a fraction of a case, yet a state that never occurs keeps some probability.
_INTERCEPT_RIDGE = 0.01
_MOST_SWEEPS = 500


class SoftmaxFit(NamedTuple):
    effects: np.ndarray  # A column for each state; a row for the intercept, then for each level of each term.
    penalty: float


def fit_softmax(
    levels: Sequence[np.ndarray],
    sizes: Sequence[int],
    counts: np.ndarray,
    ridge: float | Sequence[float],
    start: np.ndarray | None = None,
    tolerance: float = 1e-4,
    intercept_ridge: float = _INTERCEPT_RIDGE,
) -> SoftmaxFit:
    """`counts` has a row for each combination that occurs, and `levels[term][row]` is below `sizes[term]`.

    `ridge` may differ by term. The fit ends when a sweep gains less than about `tolerance` in log-likelihood.
    """
    starts = np.cumsum([0, 1, *sizes])
    design = np.zeros((len(starts) - 1, len(counts)), np.uint32)  # Unsigned indices are quicker in Numba.
    for term, column in enumerate(levels, 1):
        design[term] = starts[term] + np.asarray(column, np.int64)
    ridges = np.full(len(design), intercept_ridge)
    ridges[1:] = ridge
    counts = np.require(counts, float, ["C", "W"])
    effects = np.zeros((starts[-1], counts.shape[1])) if start is None else start.copy()
    probabilities, notes = np.ones(counts.shape), np.zeros((3, *effects.shape))
    _scale(design, starts, ridges, counts, counts.sum(axis=1), effects, probabilities, notes, tolerance)
    penalty = 0.5 * (np.repeat(ridges, np.diff(starts))[:, None] * effects**2).sum()
    return SoftmaxFit(effects, float(penalty))


def softmax_table(effects: np.ndarray, sizes: Sequence[int]) -> np.ndarray:
    """The probabilities for every combination of levels."""
    odds = np.exp(effects - effects.max(axis=1, keepdims=True))
    table, start = odds[0], 1
    for size in sizes:
        table = table[..., None, :] * odds[start : start + size]
        start += size
    return table / np.einsum("...k->...", table)[..., None]


@kernel
def _scale(
    design: np.ndarray,
    starts: np.ndarray,
    ridges: np.ndarray,
    counts: np.ndarray,
    totals: np.ndarray,
    effects: np.ndarray,
    probabilities: np.ndarray,
    notes: np.ndarray,
    tolerance: float,
) -> None:
    """Improve `effects` in place, one term at a time."""
    observed, expected, factors = notes[0], notes[1], notes[2]
    terms, rows, states = len(design), len(counts), counts.shape[1]
    for level in range(len(effects)):
        for state in range(states):
            factors[level, state] = np.exp(effects[level, state])
    for row in range(rows):
        for term in range(terms):
            level = design[term, row]
            for state in range(states):
                observed[level, state] += counts[row, state]
                probabilities[row, state] *= factors[level, state]
    for state in range(states):
        factors[0, state] = 1.0

    last = 0  # The term whose factors are still to be applied; doing so shares a pass with the next term's sums.
    for _ in range(_MOST_SWEEPS):
        gain = 0.0
        for term in range(terms):
            for row in range(rows):
                changed, level = design[last, row], design[term, row]
                total = 0.0
                for state in range(states):
                    total += probabilities[row, state] * factors[changed, state]
                inverse = 1 / total
                for state in range(states):
                    probability = probabilities[row, state] * factors[changed, state] * inverse
                    probabilities[row, state] = probability
                    expected[level, state] += totals[row] * probability
            for level in range(starts[term], starts[term + 1]):
                gain += _step(effects[level], observed[level], expected[level], factors[level], ridges[term])
            gain += _centre(effects, starts[term], starts[term + 1], ridges[term], ridges[0])
            last = term
        if gain < tolerance:
            break


@inlined
def _step(effects: np.ndarray, observed: np.ndarray, expected: np.ndarray, factors: np.ndarray, ridge: float) -> float:
    """Raise `observed*d - expected*(exp(d) - 1) - ridge/2*(effect + d)**2` for each state. Returns the gain."""
    gain = mean = 0.0
    for state in range(len(effects)):
        slope = observed[state] - expected[state] - ridge * effects[state]
        curvature = expected[state] + ridge
        # Newton's step would overshoot upwards, where the exponential steepens; this one never does.
        change = np.log1p(slope / curvature) if slope > 0 else slope / curvature
        gain += 0.5 * slope * change
        effects[state] += change
        factors[state] = np.exp(change)
        expected[state] = 0.0
        mean += effects[state] / len(effects)
    for state in range(len(effects)):
        effects[state] -= mean  # The same probabilities for a smaller penalty.
    return gain + 0.5 * ridge * len(effects) * mean * mean


@inlined
def _centre(effects: np.ndarray, start: int, stop: int, ridge: float, intercept_ridge: float) -> float:
    """Move what a term's levels have in common to the intercept, which changes only the penalty. Returns the gain."""
    gain, curvature = 0.0, ridge * (stop - start) + intercept_ridge
    for state in range(effects.shape[1]):
        slope = -intercept_ridge * effects[0, state]
        for level in range(start, stop):
            slope += ridge * effects[level, state]
        for level in range(start, stop):
            effects[level, state] -= slope / curvature
        effects[0, state] += slope / curvature
        gain += 0.5 * slope * slope / curvature
    return gain
