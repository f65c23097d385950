"""What a network has to beat. Each baseline takes raw columns, and tunes itself on a fifth of its training rows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from modeling.validation.columns import Column, binned, centred, read_column
from modeling.validation.folds import random_folds
from modeling.validation.metrics import losses

# Of the data against the ridge. They scale the weights, since scikit-learn's releases differ on what to call them.
STRENGTHS = (0.03, 0.1, 0.3, 1.0, 10.0)
DEPTHS = (2, 4)
# Each round grows a tree for every state, so with many of them only the rounds are tuned.
FEW_STATES, MIDDLE_DEPTH = 4, 3
NEIGHBOURS = 16  # Up to 2016, these did as well as new trees for each pattern of gaps.
MOST_CANDIDATES = 5000


@dataclass(frozen=True)
class Task:
    """`truth` holds each training row's state by its position, below `states`."""

    train: pd.DataFrame
    truth: np.ndarray
    weights: np.ndarray
    states: int
    test: pd.DataFrame
    tuned: dict[str, Any] = field(default_factory=dict)
    """Each baseline's settings. Folds that share this are tuned once, on the first one's training rows."""

    @cached_property
    def columns(self) -> list[Column]:
        """Those that vary in the training rows."""
        both, rows = pd.concat([self.train, self.test]), len(self.train)
        return [column for name in both if (column := read_column(both[name], rows))]

    @cached_property
    def inner(self) -> np.ndarray:
        """The rows to tune on. A state with a single row stays among those that are learnt from."""
        return random_folds("", self.truth)[0].test & (np.bincount(self.truth)[self.truth] > 1)

    @cached_property
    def design(self) -> list[np.ndarray]:
        """Of the training rows and of the test rows."""
        rows = len(self.train)
        return np.split(np.hstack([centred(column, rows) for column in self.columns]), [rows])

    @cached_property
    def bins(self) -> list[np.ndarray]:
        return np.split(binned(self.columns, self.weights), [len(self.train)])

    @cached_property
    def trees(self) -> HistGradientBoostingClassifier:
        if "trees" not in self.tuned:
            self.tuned["trees"] = _tuned_trees(self)
        return _trees(self, early_stopping=False, **self.tuned["trees"]).fit(self.bins[0], self.truth, self.weights)

    @property
    def is_trivial(self) -> bool:
        return len(np.unique(self.truth)) < 2 or not self.inner.any() or not self.columns


def class_shares(task: Task) -> np.ndarray:
    counts = np.bincount(task.truth, task.weights, task.states) + 0.5
    return np.tile(counts / counts.sum(), (len(task.test), 1))


def logistic(task: Task) -> np.ndarray:
    """Ridge logistic regression with gaps imputed by column means. A number enters by its rank and by its quintile."""
    if task.is_trivial:
        return class_shares(task)
    (train, test), inner = task.design, task.inner
    model = LogisticRegression(warm_start=True, tol=5e-4, max_iter=1000)
    least = np.inf
    for strength in () if "strength" in task.tuned else STRENGTHS:
        model.fit(train[~inner], task.truth[~inner], strength * task.weights[~inner])
        predicted = _over_all_states(task, model.classes_, model.predict_proba(train[inner]))
        if (loss := np.average(losses(task.truth[inner], predicted), weights=task.weights[inner])) > least:
            break
        least, task.tuned["strength"] = loss, strength
    model.fit(train, task.truth, task.tuned["strength"] * task.weights)
    return _over_all_states(task, model.classes_, model.predict_proba(test))


def boosted_trees(task: Task) -> np.ndarray:
    """Gradient-boosted trees, which read a gap as evidence."""
    if task.is_trivial:
        return class_shares(task)
    return _over_all_states(task, task.trees.classes_, task.trees.predict_proba(task.bins[1]))


def gap_blind_trees(task: Task) -> np.ndarray:
    """The same trees, told no more than the network is: a test row's gap could be any value, or a gap.

    Each row's gaps are filled from each of the training rows that are most like it in what it has.
    """
    if task.is_trivial:
        return class_shares(task)
    step = -(-len(task.train) // MOST_CANDIDATES)
    likeness = task.design[1] @ task.design[0][::step].T
    count = min(NEIGHBOURS, likeness.shape[1])
    neighbours = task.bins[0][::step][np.argpartition(-likeness, count - 1, axis=1)[:, :count]]
    filled = np.where(np.isnan(task.bins[1])[:, None], neighbours, task.bins[1][:, None])
    predicted = task.trees.predict_proba(filled.reshape(-1, len(task.columns)))
    return _over_all_states(task, task.trees.classes_, predicted.reshape(len(filled), count, -1).mean(axis=1))


BASELINES: dict[str, Callable[[Task], np.ndarray]] = {
    "logistic": logistic,
    "boosted_trees": boosted_trees,
    "gap_blind_trees": gap_blind_trees,
    "class_shares": class_shares,
}


def _trees(task: Task, **settings: Any) -> HistGradientBoostingClassifier:
    return HistGradientBoostingClassifier(
        categorical_features=[not column.is_number for column in task.columns],
        learning_rate=0.15,
        l2_regularization=10.0,
        max_features=0.5,
        random_state=0,
        **settings,
    )


def _tuned_trees(task: Task) -> dict[str, int]:
    inner = task.inner
    train = binned(task.columns, task.weights * ~inner)[: len(inner)]
    trials = [
        _trees(task, max_depth=depth, max_iter=300, early_stopping=True, n_iter_no_change=5, tol=1e-3).fit(
            train[~inner],
            task.truth[~inner],
            task.weights[~inner],
            X_val=train[inner],
            y_val=task.truth[inner],
            sample_weight_val=task.weights[inner],
        )
        for depth in (DEPTHS if task.states <= FEW_STATES else [MIDDLE_DEPTH])
    ]
    best = max(trials, key=lambda trial: trial.validation_score_.max())
    return {"max_depth": best.max_depth, "max_iter": max(int(best.validation_score_.argmax()), 1)}


def _over_all_states(task: Task, classes: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """A state that the training rows lack gets the share of half a row, so that its loss stays finite."""
    whole = np.full((len(predicted), task.states), 0.5 / len(task.truth))
    whole[:, classes] = predicted
    return whole / whole.sum(axis=1, keepdims=True)
