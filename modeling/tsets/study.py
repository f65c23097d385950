"""A problem with its rows, and the ways in which they are held out."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from modeling.bundles import Model
from modeling.network.graph import Arc
from modeling.tsets.learner import Learner
from modeling.tsets.problem import Problem, TextSupport, Training
from modeling.validation.folds import Fold

RESAMPLES = 20
THOROUGH_RESAMPLES = 200
_GRAIN = 2.0**-14  # Multiples of this add up exactly, so the order of the rows cannot show in any sum.


@dataclass(frozen=True)
class Study:
    problem: Problem
    frame: pd.DataFrame
    weights: np.ndarray
    folds: Sequence[Fold]
    """Those of the first scheme give the headline."""
    evidence: Mapping[str, pd.DataFrame]
    """The rows as each kind of test may see them, the headline's first. A blank outcome is not scored."""
    cohorts: Mapping[str, np.ndarray] = field(default_factory=dict)
    """Masks of rows that are also scored by themselves."""
    text: Callable[[Fold | None], Mapping[Arc, TextSupport]] = lambda fold: {}
    """The support for arcs in the documents that a fold may read."""
    emphasis: Callable[[pd.DataFrame], np.ndarray | float] = lambda rows: 1.0
    """A factor on the weights of training rows, which plays no part in scoring."""
    ships: np.ndarray | None = None
    """Where each row is a ship: how many its accident has. They share one accident's weight."""
    fold_frame: pd.DataFrame | None = None
    """What folds learn from, where some of the frame's values were worked out from all of its rows."""
    without_trees: Collection[str] = ()
    """The outcomes that are spared the slowest baseline, which the gate does not need."""
    thorough: bool = False
    """Whether to take more resamples, and to score the rival structures too."""

    def training_weights(self, rows: np.ndarray | slice) -> np.ndarray:
        return self.weights[rows] * self.emphasis(self.frame[rows])

    def learner(self, fold: Fold | None = None) -> Learner:
        """Of a fold's training rows, or of all."""
        rows = fold.train if fold else slice(None)
        weights, ships = self.training_weights(rows), None if self.ships is None else self.ships[rows]
        if ships is not None:
            weights = np.ceil(weights / ships / _GRAIN) * _GRAIN
        frame = self.frame if fold is None or self.fold_frame is None else self.fold_frame
        return Learner(self.problem, Training(frame[rows], weights, self.text(fold), ships))


def learn(study: Study) -> tuple[Model, list[dict[str, Any]]]:
    """The model of all the rows, and what each source said of each of its arcs."""
    with threadpool_limits(1, "blas"):
        learner = study.learner()
        return learner.model(), learner.records(THOROUGH_RESAMPLES if study.thorough else RESAMPLES)
