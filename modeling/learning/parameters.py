"""Exact EM: every row counts, however many of its cells are empty."""

from collections.abc import Collection
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from modeling.errors import ModelError
from modeling.learning.cases import Cases, read_cases
from modeling.learning.em import Ascent, Problem
from modeling.learning.estimators import Counted, Estimator
from modeling.network import Network

_TRIAL_TOL = 1e-4  # Rival starts go only this far; then the best goes on alone.


class Fit(NamedTuple):
    network: Network
    objective: list[float]  # The log-likelihood plus the estimator's log prior, after each iteration.
    log_likelihood: float
    converged: bool


def fit_parameters(
    network: Network, frame: pd.DataFrame, max_iter: int = 50, tol: float = 1e-6, **options: Any
) -> Network:
    """The network with its tables learnt from the rows. The options are those of `run_em`."""
    return run_em(network, frame, max_iter, tol, judge_last=False, **options).network


def run_em(
    network: Network,
    frame: pd.DataFrame | Cases,
    max_iter: int = 50,
    tol: float = 1e-6,
    *,
    weights: Any = None,
    estimator: Estimator | None = None,
    fixed: Collection[str] = (),
    start: Literal["network", "data"] = "network",
    skip_barren: bool = False,
    accelerate: bool = False,
    seed: int = 0,
    restarts: int = 1,
    judge_last: bool = True,
) -> Fit:
    """EM, until an iteration gains less than `tol` a case.

    weights: a column's name, or a number for each row.
    estimator: `Counted()` unless given.
    fixed: variables whose tables stay as they are.
    start: the network's tables, or those of the rows in which a whole family is observed.
    skip_barren: leave a row out of the tables that have no finding at or below them. Such a row only pulls a table
        towards its last value, so the optima are the same, and are reached sooner.
    accelerate: make every third iteration a longer leap, where that raises the objective.
    seed, restarts: for variables that are never observed; the start with the best objective wins.
    judge_last: whether the objective and the log-likelihood must cover iteration `max_iter` too.
    """
    if max_iter < 1 or restarts < 1 or not tol >= 0:
        raise ModelError(f"max_iter={max_iter} and restarts={restarts} must be at least 1, and tol={tol} at least 0.")
    if start not in ("network", "data"):
        raise ModelError(f"start must be 'network' or 'data', not {start!r}.")
    cases = frame if isinstance(frame, Cases) else read_cases(frame, network.states, weights)
    held = {network.position(name) for name in fixed}
    learnt = {position: name for position, name in enumerate(network.variables) if position not in held}
    problem = Problem(network, cases, estimator or Counted(), learnt, skip_barren)
    starts = [problem.start_from_data() if start == "data" else network.flat_tables]
    if hidden := problem.hidden_variables():
        generator = np.random.default_rng(seed)
        starts = [problem.break_symmetry(starts[0], hidden, generator, attempt > 0) for attempt in range(restarts)]
    ascents = [Ascent(problem, tables, accelerate) for tables in starts]
    best = ascents[0]
    if len(ascents) > 1:
        for ascent in ascents:
            ascent.advance(max_iter, max(tol, _TRIAL_TOL))
        best = max(ascents, key=lambda ascent: ascent.objective[-1])
    best.advance(max_iter, tol, judge_last)
    return Fit(network.with_flat_tables(best.tables), best.objective, best.log_likelihood, best.has_settled(tol))
