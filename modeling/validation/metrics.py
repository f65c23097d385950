"""Scores of predicted probabilities. `truth` holds each row's state by its position; `predicted` is rows by states."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

RESAMPLES = 200
CALIBRATION_BINS = 10
LEAST_PROBABILITY = 1e-12


def losses(truth: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Each row's log loss."""
    return -np.log(np.maximum(predicted[np.arange(len(truth)), truth], LEAST_PROBABILITY))


def paired_difference(first: np.ndarray, second: np.ndarray, weights: np.ndarray | None = None) -> dict[str, Any]:
    """The mean of `first` minus `second`, two models' losses on the same rows, with its 95% bootstrap interval."""
    means = _means(first - second, _draws(len(first), weights))
    return {"difference": float(means[0]), "interval": _interval(means)}


def summarise(
    truth: np.ndarray, predicted: np.ndarray, states: Sequence[str], weights: np.ndarray | None = None
) -> dict[str, Any]:
    """Every stored figure. AUC is the mean over the states that occur of that state against the rest."""
    happened = truth[:, None] == np.arange(len(states))
    draws = _draws(len(truth), weights)
    sizes = np.ones(len(truth), int) if weights is None or (weights == 1).all() else weights
    confusion = np.zeros((len(states), len(states)), sizes.dtype)
    np.add.at(confusion, (truth, predicted.argmax(axis=1)), sizes)
    loss = _means(losses(truth, predicted), draws)
    aucs = {
        state: _aucs(happened[:, at], predicted[:, at], draws)
        for at, state in enumerate(states)
        if 0 < happened[:, at].sum() < len(truth)
    }
    # A resample that lost a rare state keeps that state's AUC from the whole sample.
    auc = np.mean([np.nan_to_num(each, nan=each[0]) for each in aucs.values()], axis=0) if aucs else None
    return {
        "rows": len(truth),
        "accuracy": float(np.trace(confusion) / confusion.sum()),
        "log_loss": float(loss[0]),
        "log_loss_interval": _interval(loss),
        "brier": float(np.average(((predicted - happened) ** 2).sum(axis=1), weights=sizes)),
        "auc": None if auc is None else float(auc[0]),
        "auc_interval": None if auc is None else _interval(auc),
        "classes": {
            state: _class_figures(confusion, at) | {"auc": float(aucs[state][0]) if state in aucs else None}
            for at, state in enumerate(states)
        },
        "confusion": confusion.tolist(),
        "calibration": _calibration(happened, predicted, states, sizes),
    }


def _class_figures(confusion: np.ndarray, at: int) -> dict[str, float | None]:
    hits, support, called = confusion[at, at].item(), confusion[at].sum().item(), confusion[:, at].sum().item()
    return {
        "precision": hits / (called or 1),
        "recall": hits / (support or 1),
        "f1": 2 * hits / (support + called or 1),
        "support": support,
    }


def _calibration(
    happened: np.ndarray, predicted: np.ndarray, states: Sequence[str], sizes: np.ndarray
) -> dict[str, Any]:
    """Predicted against observed shares in equal bins; the error is their gap, averaged over rows and states."""
    places = np.minimum((predicted * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    bins: list[dict[str, Any]] = []
    error = 0.0
    for at, state in enumerate(states):
        total, said, seen = (np.bincount(places[:, at], sizes * by) for by in (1, predicted[:, at], happened[:, at]))
        error += np.abs(said - seen).sum() / total.sum() / len(states)
        bins += [
            {"state": state, "predicted": float(said[i] / total[i]), "observed": float(seen[i] / total[i]), "rows": n}
            for i, n in enumerate(np.bincount(places[:, at]).tolist())
            if n
        ]
    return {"error": float(error), "bins": bins}


def _draws(rows: int, weights: np.ndarray | None) -> np.ndarray:
    """How much each row counts: in the sample itself (the first column), and then in each bootstrap resample."""
    return _resamples(rows) if weights is None else _resamples(rows) * weights[:, None].astype(np.float32)


@lru_cache(maxsize=4)
def _resamples(rows: int) -> np.ndarray:
    """All models share the draws, so their intervals are comparable and the same in every run."""
    generator = np.random.default_rng(0)
    draws = [np.bincount(generator.integers(rows, size=rows), minlength=rows) for _ in range(RESAMPLES)]
    return np.column_stack([np.ones(rows), *draws]).astype(np.float32)


def _means(values: np.ndarray, draws: np.ndarray) -> np.ndarray:
    return np.einsum("r,rb->b", values, draws) / draws.sum(axis=0, dtype=float)


def _aucs(positive: np.ndarray, scores: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """The AUC for every column of draws at once: one sort, where a library call would sort for each."""
    negatives = np.flatnonzero(~positive)
    negatives = negatives[np.argsort(scores[negatives], kind="stable")]
    below = np.zeros((len(negatives) + 1, draws.shape[1]), np.float32)
    np.cumsum(draws[negatives], axis=0, out=below[1:])
    lower = np.searchsorted(scores[negatives], scores[positive], "left")
    upper = np.searchsorted(scores[negatives], scores[positive], "right")
    wins = (draws[positive] * (below[lower] + below[upper])).sum(axis=0, dtype=float) / 2
    with np.errstate(invalid="ignore"):
        return wins / (draws[positive].sum(axis=0, dtype=float) * below[-1])


def _interval(by_draw: np.ndarray) -> list[float]:
    return np.quantile(by_draw[1:], [0.025, 0.975]).tolist()
