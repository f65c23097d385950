"""What a network has to beat. Each baseline takes raw columns, and tunes itself on a fifth of its training rows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from modeling.validation.folds import random_folds
from modeling.validation.metrics import losses

# Of the data against the ridge. They scale the weights, since scikit-learn's releases differ on what to call them.
STRENGTHS = (0.03, 0.1, 0.3, 1.0, 10.0)
DEPTHS = (2, 4)
# Each round grows a tree for every state, so with many of them only the rounds are tuned.
FEW_STATES, MIDDLE_DEPTH = 4, 3
LEAST_NAME_ROWS = 10
MOST_NAMES = 200
BINS = 255  # As many as the trees use.


class Column(NamedTuple):
    """Training rows and then test rows: numbers as they are, and names numbered, the rare and the new ones as 0."""

    values: np.ndarray
    is_number: bool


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
        return [column for name in both if (column := _column(both[name], rows))]

    @cached_property
    def inner(self) -> np.ndarray:
        """The rows to tune on. A state with a single row stays among those that are learnt from."""
        return random_folds("", self.truth)[0].test & (np.bincount(self.truth)[self.truth] > 1)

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
    rows, inner = len(task.train), task.inner
    train, test = np.split(np.hstack([_imputed(column, rows) for column in task.columns]), [rows])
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
    """Gradient-boosted trees, which read gaps as information. Depth and rounds are tuned."""
    if task.is_trivial:
        return class_shares(task)
    rows, inner = len(task.train), task.inner
    trees = partial(
        HistGradientBoostingClassifier,
        categorical_features=[not column.is_number for column in task.columns],
        learning_rate=0.15,
        l2_regularization=10.0,
        max_features=0.5,
        random_state=0,
    )
    if "trees" not in task.tuned:
        train = _binned(task, np.flatnonzero(~inner))[:rows]
        learnt = train[~inner], task.truth[~inner], task.weights[~inner]
        judged = {"X_val": train[inner], "y_val": task.truth[inner], "sample_weight_val": task.weights[inner]}
        stopping = {"max_iter": 300, "early_stopping": True, "n_iter_no_change": 5, "tol": 1e-3}
        depths = DEPTHS if task.states <= FEW_STATES else [MIDDLE_DEPTH]
        trials = [trees(max_depth=depth, **stopping).fit(*learnt, **judged) for depth in depths]
        best = max(trials, key=lambda trial: trial.validation_score_.max())
        task.tuned["trees"] = {"max_depth": best.max_depth, "max_iter": max(int(best.validation_score_.argmax()), 1)}
    train, test = np.split(_binned(task, np.arange(rows)), [rows])
    model = trees(early_stopping=False, **task.tuned["trees"]).fit(train, task.truth, task.weights)
    return _over_all_states(task, model.classes_, model.predict_proba(test))


BASELINES: dict[str, Callable[[Task], np.ndarray]] = {
    "logistic": logistic,
    "boosted_trees": boosted_trees,
    "class_shares": class_shares,
}


def _column(values: pd.Series, rows: int) -> Column | None:
    if pd.api.types.is_numeric_dtype(values):
        numbers = values.to_numpy(float, na_value=np.nan)
        return Column(numbers, True) if values[:rows].nunique() > 1 else None
    codes, names = pd.factorize(values, sort=True)
    sizes = np.bincount(codes[:rows] + 1, minlength=len(names) + 1)[1:]
    common = np.argsort(-sizes, kind="stable")[: min(MOST_NAMES, (sizes >= LEAST_NAME_ROWS).sum())]
    numbers = np.append(np.zeros(len(names)), np.nan)  # The code of a gap, -1, is the last place.
    numbers[common] = np.arange(len(common)) + 1
    return Column(numbers[codes], False) if np.count_nonzero(sizes) > 1 else None


def _binned(task: Task, learnt: np.ndarray) -> np.ndarray:
    """The columns, cut at the weighted quantiles of the rows to be learnt from.

    The trees would make these cuts themselves, but one at a time, which takes them longer than growing does.
    """
    binned = np.column_stack([column.values for column in task.columns])
    for values in binned.T:
        known = ~np.isnan(values)
        seen = learnt[known[learnt] & (task.weights[learnt] > 0)]
        if len(np.unique(values[seen])) > BINS:
            edges = np.quantile(
                values[seen], np.arange(1, BINS) / BINS, weights=task.weights[seen], method="inverted_cdf"
            )
            values[known] = np.searchsorted(np.unique(edges), values[known])
    return binned


def _imputed(column: Column, rows: int) -> np.ndarray:
    values, is_number = column
    known = ~np.isnan(values)
    seen = np.sort(values[:rows][known[:rows]])
    if is_number:
        ranks = np.searchsorted(seen, values) / (len(seen) + 1)
        block = np.column_stack([4 * ranks, (5 * ranks).astype(int)[:, None] == np.arange(5)])
    else:
        block = (values[:, None] == np.unique(seen)).astype(float)
    return np.where(known[:, None], block - block[:rows][known[:rows]].mean(axis=0), 0).astype(np.float32)


def _over_all_states(task: Task, classes: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """A state that the training rows lack gets the share of half a row, so that its loss stays finite."""
    whole = np.full((len(predicted), task.states), 0.5 / len(task.truth))
    whole[:, classes] = predicted
    return whole / whole.sum(axis=1, keepdims=True)
