"""Exact EM: every row counts, however many of its cells are empty."""

from collections.abc import Collection
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from modeling.errors import ModelError
from modeling.learning.cases import Cases, read_cases
from modeling.learning.estimators import Counted, Estimate, Estimator
from modeling.network import Network
from modeling.network.evidence import impossible

_SOFTENING = 0.01  # The share of a uniform table that is mixed into a start with zeros in the wrong places.


class Fit(NamedTuple):
    network: Network
    objective: list[float]  # The log-likelihood plus the estimator's log prior, after each iteration.
    log_likelihood: float
    converged: bool


def fit_parameters(
    network: Network, frame: pd.DataFrame, max_iter: int = 50, tol: float = 1e-6, **options: Any
) -> Network:
    """The network with its tables learnt from the rows. The options are those of `run_em`."""
    return run_em(network, frame, max_iter, tol, **options).network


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
    seed: int = 0,
    restarts: int = 1,
) -> Fit:
    """EM, until an iteration gains less than `tol` a case.

    weights: a column's name, or a number for each row.
    estimator: `Counted()` unless given.
    fixed: variables whose tables stay as they are.
    start: the network's tables, or those of the rows in which a whole family is observed.
    skip_barren: leave a row out of the tables that have no finding at or below them. Such a row only pulls a table
        towards its last value, so the optima are the same, and are reached sooner.
    seed, restarts: for variables that are never observed; the start with the best objective wins.
    """
    if max_iter < 1 or restarts < 1 or not tol >= 0:
        raise ModelError(f"max_iter={max_iter} and restarts={restarts} must be at least 1, and tol={tol} at least 0.")
    if start not in ("network", "data"):
        raise ModelError(f"start must be 'network' or 'data', not {start!r}.")
    cases = frame if isinstance(frame, Cases) else read_cases(frame, network.states, weights)
    held = {network.position(name) for name in fixed}
    learnt = {position: name for position, name in enumerate(network.variables) if position not in held}
    em = _EM(network, cases, estimator or Counted(), learnt, skip_barren)
    first = em.start_from_data() if start == "data" else network.flat_tables
    hidden = em.hidden_variables()
    generator = np.random.default_rng(seed) if hidden else None
    fits = (
        em.run(em.break_symmetry(first, hidden, generator, attempt > 0) if generator else first, max_iter, tol)
        for attempt in range(restarts if hidden else 1)
    )
    return max(fits, key=lambda fit: fit.objective[-1])


def expected_counts(
    network: Network, frame: pd.DataFrame, weights: Any = None, skip_barren: bool = False
) -> tuple[dict[str, np.ndarray], float]:
    """One E-step: each family's expected counts in the shape of its table, and the log-likelihood."""
    cases = read_cases(frame, network.states, weights)
    counts, log_likelihood = _EM(network, cases, Counted(), {}, skip_barren).expect(network.flat_tables)
    return dict(zip(network.variables, network.engine.split(counts), strict=True)), log_likelihood


class _EM:
    def __init__(
        self, network: Network, cases: Cases, estimator: Estimator, learnt: dict[int, str], skip_barren: bool
    ) -> None:
        self.network, self.engine, self.cases = network, network.engine, cases
        self.estimator, self.learnt, self.skip_barren = estimator, learnt, skip_barren

    def run(self, start: np.ndarray, max_iter: int, tol: float) -> Fit:
        tables = start.copy()
        try:
            counts, log_likelihood = self.expect(tables)
        except ModelError:  # EM never leaves a zero, and the start may only be there for its structure.
            self._soften(tables)
            counts, log_likelihood = self.expect(tables)
        estimates: dict[int, Estimate] = {}
        objective: list[float] = []
        converged = False
        while len(objective) < max_iter and not converged:
            log_prior = self._maximise(counts, tables, estimates)
            if len(objective) + 1 < max_iter:
                counts, log_likelihood = self.expect(tables)
            else:
                log_likelihood = self._total(tables, self.engine.log_likelihoods(tables, self.cases.codes))
            objective.append(log_likelihood + log_prior)
            converged = len(objective) > 1 and abs(objective[-1] - objective[-2]) < tol * self.cases.weights.sum()
        return Fit(self.network.with_flat_tables(tables), objective, log_likelihood, bool(converged))

    def expect(self, tables: np.ndarray) -> tuple[np.ndarray, float]:
        codes, weights = self.cases.codes, self.cases.weights
        log_likelihoods, counts = self.engine.expected_counts(tables, codes, weights, not self.skip_barren)
        return counts, self._total(tables, log_likelihoods)

    def _total(self, tables: np.ndarray, log_likelihoods: np.ndarray) -> float:
        if log_likelihoods.min() == -np.inf:
            findings = self.network.findings_of(self.cases.codes[log_likelihoods.argmin()])
            raise impossible(self.network.with_flat_tables(tables), findings, "A row")
        return float((self.cases.weights * log_likelihoods).sum())

    def _maximise(self, counts: np.ndarray, tables: np.ndarray, estimates: dict[int, Estimate]) -> float:
        family_counts, family_tables = self.engine.split(counts), self.engine.split(tables)
        for position, name in self.learnt.items():
            parents = self.network.parents[name]
            estimates[position] = self.estimator(name, parents, family_counts[position], estimates.get(position))
            family_tables[position][...] = estimates[position].table
        return float(sum(estimate.log_prior for estimate in estimates.values()))

    def start_from_data(self) -> np.ndarray:
        counts, tables = np.zeros(len(self.network.flat_tables)), self.network.flat_tables.copy()
        for name, family in zip(self.network.variables, self.engine.split(counts), strict=True):
            members = [self.network.position(member) for member in (*self.network.parents[name], name)]
            family[...] = self.cases.count(members, family.shape)
        self._maximise(counts, tables, {})
        if not tables.all():
            self._soften(tables)
        return tables

    def hidden_variables(self) -> list[str]:
        """Those that are never observed, but have something observed below them."""
        seen = dict(zip(self.network.variables, (self.cases.codes.max(axis=0) >= 0).tolist(), strict=True))
        informed = {name for name in seen if seen[name]}
        for name in reversed(self.network.parents_first):
            if name in informed:
                informed.update(self.network.parents[name])
        return [name for name in seen if name in informed and not seen[name]]

    def break_symmetry(
        self, start: np.ndarray, hidden: list[str], generator: np.random.Generator, always: bool
    ) -> np.ndarray:
        """EM cannot tell hidden states apart while their children's tables treat them alike, so draw those tables."""
        tables = start.copy()
        families = self.engine.split(tables)
        for position, name in self.learnt.items():
            table = families[position]
            axes = [axis for axis, parent in enumerate(self.network.parents[name]) if parent in hidden]
            if any(always or np.ptp(table, axis=axis).max() < 1e-9 for axis in axes):
                table *= generator.lognormal(size=table.shape)
                table /= table.sum(axis=-1, keepdims=True)
        return tables

    def _soften(self, tables: np.ndarray) -> None:
        for position, table in enumerate(self.engine.split(tables)):
            if position in self.learnt:
                table += _SOFTENING * (1 / table.shape[-1] - table)
