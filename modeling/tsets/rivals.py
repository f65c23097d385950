"""The two classic structures that TSETS is compared with."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import breadth_first_tree, minimum_spanning_tree
from scipy.special import xlogy

from modeling.network.graph import Arc


def naive_bayes(states: pd.DataFrame, outcome: str) -> list[Arc]:
    return [(outcome, name) for name in states if name != outcome]


def tree_augmented(states: pd.DataFrame, outcome: str) -> list[Arc]:
    """Naive Bayes with the tree that joins the most dependent variables, rooted at the best-filled one.

    pgmpy's TAN needs complete rows, of which an accident table has none; here each pair uses the rows that have it.
    """
    names = sorted(states.columns.drop(outcome), key=lambda name: -states[name].count())
    codes = {name: states[name].cat.codes.to_numpy(np.intp) + 1 for name in states}
    dependence = np.zeros((len(names), len(names)))
    for first, second in combinations(range(len(names)), 2):
        dependence[first, second] = _dependence(codes[outcome], codes[names[first]], codes[names[second]])
    tree = breadth_first_tree(minimum_spanning_tree(np.triu(dependence.max() + 1 - dependence, 1)), 0, directed=False)
    return [*naive_bayes(states, outcome), *((names[a], names[b]) for a, b in zip(*tree.nonzero(), strict=True))]


def _dependence(*columns: np.ndarray) -> float:
    """Conditional mutual information of the last two given the first, times the rows. Code 0 is a gap."""
    shape = [column.max() + 1 for column in columns]
    counts = np.bincount(np.ravel_multi_index(columns, shape), minlength=np.prod(shape)).reshape(shape)[1:, 1:, 1:]
    whole, given, first, second = (
        xlogy(part, part).sum() for part in (counts, counts.sum(axis=(1, 2)), counts.sum(axis=2), counts.sum(axis=1))
    )
    return round(whole + given - first - second, 6)
