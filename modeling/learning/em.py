"""The steps of EM, on flat arrays of tables and counts."""

from dataclasses import dataclass

import numpy as np

from modeling.errors import ModelError
from modeling.learning.cases import Cases
from modeling.learning.estimators import Estimate, Estimator
from modeling.network import Network
from modeling.network.network import impossible

_SOFTENING = 0.01  # The share of a uniform table that is mixed into a start with zeros in the wrong places.


@dataclass(frozen=True)
class Problem:
    network: Network
    cases: Cases
    estimator: Estimator
    learnt: dict[int, str]  # The variables whose tables may change, by position.
    skip_barren: bool

    def expect(self, tables: np.ndarray, counting: bool = True) -> tuple[np.ndarray, float]:
        """The expected counts, unless they are not wanted, and the log-likelihood."""
        engine, codes, weights = self.network.engine, self.cases.codes, self.cases.weights
        if counting:
            log_likelihoods, counts = engine.expected_counts(tables, codes, weights, not self.skip_barren)
        else:
            log_likelihoods, counts = engine.log_likelihoods(tables, codes), np.empty(0)
        if log_likelihoods.min() == -np.inf:
            findings = self.network.findings_of(codes[log_likelihoods.argmin()])
            raise impossible(self.network.with_flat_tables(tables), findings, "A row")
        return counts, float((weights * log_likelihoods).sum())

    def maximise(self, counts: np.ndarray, tables: np.ndarray, estimates: dict[int, Estimate]) -> float:
        family_counts, family_tables = self.network.engine.split(counts), self.network.engine.split(tables)
        for position, name in self.learnt.items():
            parents = self.network.parents[name]
            estimates[position] = self.estimator(name, parents, family_counts[position], estimates.get(position))
            family_tables[position][...] = estimates[position].table
        return float(sum(estimate.log_prior for estimate in estimates.values()))

    def start_from_data(self) -> np.ndarray:
        counts, tables = np.zeros(len(self.network.flat_tables)), self.network.flat_tables.copy()
        for name, family in zip(self.network.variables, self.network.engine.split(counts), strict=True):
            members = [self.network.position(member) for member in (*self.network.parents[name], name)]
            family[...] = self.cases.count(members, family.shape)
        self.maximise(counts, tables, {})
        if not tables.all():
            self.soften(tables)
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
        families = self.network.engine.split(tables)
        for position, name in self.learnt.items():
            table = families[position]
            axes = [axis for axis, parent in enumerate(self.network.parents[name]) if parent in hidden]
            if any(always or np.ptp(table, axis=axis).max() < 1e-9 for axis in axes):
                table *= generator.lognormal(size=table.shape)
                table /= table.sum(axis=-1, keepdims=True)
        return tables

    def soften(self, tables: np.ndarray) -> None:
        for position, table in enumerate(self.network.engine.split(tables)):
            if position in self.learnt:
                table += _SOFTENING * (1 / table.shape[-1] - table)


class Ascent:
    """EM from one start. It can be paused and taken further."""

    def __init__(self, problem: Problem, start: np.ndarray, accelerate: bool) -> None:
        self.problem, self.tables, self.accelerate = problem, start.copy(), accelerate
        self.estimates: dict[int, Estimate] = {}
        self.objective: list[float] = []
        self.reach = 4.0  # The longest leap to try.
        try:
            counts, self.log_likelihood = problem.expect(self.tables)
        except ModelError:  # EM never leaves a zero, and the start may only be there for its structure.
            problem.soften(self.tables)
            counts, self.log_likelihood = problem.expect(self.tables)
        self.trail = [counts]  # The expected counts since the last leap.

    def has_settled(self, tol: float) -> bool:
        if len(self.objective) < 2:
            return False
        return bool(abs(self.objective[-1] - self.objective[-2]) < tol * self.problem.cases.weights.sum())

    def advance(self, max_iter: int, tol: float, judge_last: bool = True) -> None:
        """Without `judge_last`, the tables of iteration `max_iter` get no objective, which spares a pass."""
        while len(self.objective) < max_iter and not self.has_settled(tol):
            last = len(self.objective) + 1 == max_iter
            if len(self.trail) == 3 and self._leap(last):
                continue
            log_prior = self.problem.maximise(self.trail[-1], self.tables, self.estimates)
            if last and not judge_last:
                return
            counts, self.log_likelihood = self.problem.expect(self.tables, counting=not last)
            self.objective.append(self.log_likelihood + log_prior)
            self.trail = [*self.trail, counts] if self.accelerate else [counts]

    def _leap(self, last: bool) -> bool:
        """Extrapolate the counts along their last two steps (SQUAREM), if that gains more than the last step did."""
        first, second, third = self.trail
        self.trail = [third]
        step, bend = second - first, third - 2 * second + first
        scale = 1 / (third + 1)  # A change of one case matters more to a rare cell.
        length = min(self.reach, np.sqrt((scale * step**2).sum() / max((scale * bend**2).sum(), 1e-300)))
        if length <= 1:
            return False
        tables, estimates = self.tables.copy(), dict(self.estimates)
        ahead = np.maximum(first + 2 * length * step + length**2 * bend, third / 10)
        log_prior = self.problem.maximise(ahead, tables, estimates)
        counts, log_likelihood = self.problem.expect(tables, counting=not last)
        if log_likelihood + log_prior - self.objective[-1] < max(self.objective[-1] - self.objective[-2], 0):
            self.reach = max(2.0, length / 2)
            return False
        self.reach = max(self.reach, 2 * length)
        self.tables, self.estimates, self.trail, self.log_likelihood = tables, estimates, [counts], log_likelihood
        self.objective.append(log_likelihood + log_prior)
        return True
