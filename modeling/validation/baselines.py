"""What a network has to beat. Each baseline takes raw columns, and tunes itself on a fifth of its training rows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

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


@dataclass(frozen=True)
class Task:
    """`truth` holds each training row's state by its position, below `states`."""

    train: pd.DataFrame
    truth: np.ndarray
    weights: np.ndarray
    states: int
    test: pd.DataFrame

    @cached_property
    def codes(self) -> pd.DataFrame:
        return _codes(self)


def class_shares(task: Task) -> np.ndarray:
    counts = np.bincount(task.truth, task.weights, task.states) + 0.5
    return np.tile(counts / counts.sum(), (len(task.test), 1))


def logistic(task: Task) -> np.ndarray:
    """Ridge logistic regression with gaps imputed by column means. A number enters by its rank and by its quintile."""
    if _is_trivial(task):
        return class_shares(task)
    rows, codes = len(task.train), task.codes
    design = np.hstack([_imputed(codes[name].to_numpy(), rows, _is_number(task.train[name])) for name in codes])
    train, test, inner = design[:rows], design[rows:], _inner(task)
    model = LogisticRegression(warm_start=True, tol=5e-4, max_iter=1000)
    best = (np.inf, STRENGTHS[0])
    for strength in STRENGTHS:
        model.fit(train[~inner], task.truth[~inner], strength * task.weights[~inner])
        predicted = _over_all_states(task, model.classes_, model.predict_proba(train[inner]))
        loss = np.average(losses(task.truth[inner], predicted), weights=task.weights[inner])
        if loss > best[0]:
            break
        best = (loss, strength)
    model.fit(train, task.truth, best[1] * task.weights)
    return _over_all_states(task, model.classes_, model.predict_proba(test))


def boosted_trees(task: Task) -> np.ndarray:
    """Gradient-boosted trees, which read gaps as information. Depth and rounds are tuned."""
    if _is_trivial(task):
        return class_shares(task)
    rows, codes, inner = len(task.train), task.codes, _inner(task)
    train = _binned(task, np.flatnonzero(~inner))[:rows]
    shared = {
        "categorical_features": [not _is_number(task.train[name]) for name in codes],
        "learning_rate": 0.15,
        "l2_regularization": 10.0,
        "max_features": 0.5,
        "random_state": 0,
    }
    trials = [
        HistGradientBoostingClassifier(
            max_depth=depth, max_iter=300, early_stopping=True, n_iter_no_change=5, tol=1e-3, **shared
        ).fit(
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
    rounds = max(int(best.validation_score_.argmax()), 1)
    model = HistGradientBoostingClassifier(max_depth=best.max_depth, max_iter=rounds, early_stopping=False, **shared)
    train, test = np.split(_binned(task, np.arange(rows)), [rows])
    model.fit(train, task.truth, task.weights)
    return _over_all_states(task, model.classes_, model.predict_proba(test))


BASELINES: dict[str, Callable[[Task], np.ndarray]] = {
    "logistic": logistic,
    "boosted_trees": boosted_trees,
    "class_shares": class_shares,
}


def _is_number(column: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(column)


def _is_trivial(task: Task) -> bool:
    return len(np.unique(task.truth)) < 2 or not _inner(task).any() or not (task.train.nunique() > 1).any()


def _inner(task: Task) -> np.ndarray:
    """The rows to tune on. A state with a single row stays among those that are learnt from."""
    return random_folds("", task.truth)[0].test & (np.bincount(task.truth)[task.truth] > 1)


def _codes(task: Task) -> pd.DataFrame:
    """Training rows and then test rows: numbers as they are, and names numbered, the rare and the new ones as 0."""
    columns = {}
    for name in task.train.columns[task.train.nunique() > 1]:
        values = pd.concat([task.train[name], task.test[name]], ignore_index=True)
        if not _is_number(task.train[name]):
            sizes = task.train[name].value_counts().sort_index()
            common = sizes[sizes >= LEAST_NAME_ROWS].nlargest(MOST_NAMES).index
            values = pd.Series(common.get_indexer(values) + 1).where(values.notna())
        columns[name] = values.astype(float)
    return pd.DataFrame(columns)


def _binned(task: Task, learnt: np.ndarray) -> np.ndarray:
    """The codes, cut at the weighted quantiles of the rows to be learnt from.

    The trees would make these cuts themselves, but one at a time, which takes them longer than growing does.
    """
    binned = task.codes.to_numpy(copy=True)
    for values in binned.T:
        known = ~np.isnan(values)
        seen = learnt[known[learnt] & (task.weights[learnt] > 0)]
        if len(np.unique(values[seen])) > BINS:
            edges = np.quantile(
                values[seen], np.arange(1, BINS) / BINS, weights=task.weights[seen], method="inverted_cdf"
            )
            values[known] = np.searchsorted(np.unique(edges), values[known])
    return binned


def _imputed(values: np.ndarray, rows: int, is_number: bool) -> np.ndarray:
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
