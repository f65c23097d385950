"""The search under a user's constraints: on complete cases, and by structural EM on cases with gaps."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from modeling.learning.cases import Cases, collapse
from modeling.learning.climbing import Method, Toggles, arc_matrix, climb, one_by_one
from modeling.learning.cliques import clique_cells
from modeling.learning.counting import BicScorer
from modeling.learning.estimators import Estimator
from modeling.learning.parameters import run_em
from modeling.learning.scores import FamilyScore, Scorer, bic
from modeling.network import Network
from modeling.network.graph import Arc

_COMPLETED_ROWS = 40_000  # Small tables are completed several times over, to quieten the draws.
_MOST_COPIES = 10
_MOST_ROUNDS = 20
_PATIENCE = 3
_MOST_CLIQUE_CELLS = 2_000_000  # With gaps, each candidate graph must allow EM.


@dataclass(frozen=True)
class Search:
    states: dict[str, list[str]]
    allowed: set[Arc] | None
    required: Collection[Arc]
    log_prior: Mapping[Arc, float]
    max_cells: int
    score: FamilyScore
    method: Method

    @property
    def sizes(self) -> dict[str, int]:
        return {name: len(labels) for name, labels in self.states.items()}

    def prior_of(self, arcs: Iterable[Arc]) -> float:
        return sum(self.log_prior.get(arc, 0.0) for arc in arcs)

    def scorer(self, complete: Cases) -> Scorer:
        if self.score is bic:
            return BicScorer(complete, self.sizes, self.max_cells)
        return Scorer(complete, self.sizes, self.score, self.max_cells)

    def run(self, toggles: Toggles, start: Collection[Arc] = (), tractable: bool = False) -> list[Arc]:
        def search(**limit: Any) -> list[Arc]:
            options = {"log_prior": self.log_prior, "method": self.method, **limit}
            return climb(list(self.states), toggles, self.allowed, self.required, start, **options)

        def feasible(graph: np.ndarray) -> bool:
            return clique_cells(sizes, graph) <= _MOST_CLIQUE_CELLS

        sizes = np.array(list(self.sizes.values()))
        arcs = search()  # Checking every move is slow, and seldom needed.
        return search(feasible=feasible) if tractable and not feasible(arc_matrix(list(self.states), arcs)) else arcs


class _Candidate(NamedTuple):
    score: float
    arcs: list[Arc]
    network: Network


@dataclass(frozen=True)
class StructuralEM:
    """Fill the gaps from the best network so far, search the filled table, refit, and keep the result if it is better.

    Filled cells repeat what the network believes, so they only propose graphs. The observed cells alone judge them.
    """

    search: Search
    cases: Cases
    observed: Scorer
    estimator: Estimator
    seed: int
    restarts: int

    def run(self) -> tuple[list[Arc], float]:
        generator = np.random.default_rng(self.seed)
        tops = self.cases.codes.max(axis=0)
        hidden = {name for name, top in zip(self.search.states, tops, strict=True) if top < 0}
        start_score = one_by_one(list(self.search.states), partial(self._start_score, hidden))
        best = current = self._judge(self.search.run(start_score, tractable=True), None)
        failures = 0
        for _ in range(_MOST_ROUNDS):
            completed = self._complete(current.network, generator)
            # Climbing afresh every other time gives early mistakes, such as an arc's direction, no head start.
            start = () if failures % 2 else current.arcs
            arcs = self.search.run(self.search.scorer(completed).toggles, start, tractable=True)
            current = current if arcs == current.arcs else self._judge(arcs, completed)
            failures = 0 if current.score > best.score else failures + 1
            best = max(best, current, key=lambda judged: judged.score)
            if failures == _PATIENCE:
                break

        # An arc that filled cells keep alive shows no gain in the rows that really have its family.
        completed = self._complete(best.network, generator)
        latent = hidden | {child for parent, child in best.arcs if parent in hidden}
        for arc, gain in sorted(self.observed.appraise(best.arcs)[1].items(), key=lambda item: item[1]):
            if gain + self.search.prior_of([arc]) <= 0 and arc not in self.search.required and arc[1] not in latent:
                candidate = self._judge([other for other in best.arcs if other != arc], completed)
                best = max(best, candidate, key=lambda judged: judged.score)
        return best.arcs, best.score

    def _start_score(self, hidden: set[str], child: str, parents: tuple[str, ...]) -> float:
        """One observed parent each, by the rows that have both, so that a sparse column is heard too.

        Hidden variables start with every child that they may have, since draws of them never propose a new one.
        """
        chosen = [parent for parent in parents if (parent, child) not in self.search.required]
        seen = [parent for parent in chosen if parent not in hidden]
        if len(seen) > 1 or not self.observed.fits(child, parents):
            return -np.inf
        if child in hidden:
            return -len(chosen)
        gain = self.observed.gains(self.observed.counts(child, tuple(seen)))[0] if seen else 0.0
        return gain + len(chosen) - len(seen)

    def _complete(self, network: Network, generator: np.random.Generator) -> Cases:
        """Heavy rows get more draws, and share their weight among them."""
        cases = self.cases
        rows = min(
            _MOST_COPIES * max(len(cases.weights), cases.weights.sum()), max(_COMPLETED_ROWS, len(cases.weights))
        )
        copies = np.ceil(cases.weights * rows / cases.weights.sum()).astype(int)
        codes = network.engine.complete(network.flat_tables, cases.codes.repeat(copies, axis=0), generator)
        return collapse(codes, (cases.weights / copies).repeat(copies))

    def _judge(self, arcs: list[Arc], completed: Cases | None) -> _Candidate:
        """The observed log-likelihood, less what the score charges for each table (Cheeseman and Stutz)."""
        network, cases = Network.uniform(self.search.states, arcs), self.cases
        if completed is not None:
            network = run_em(network, completed, 1, estimator=self.estimator, start="data").network
        fit = run_em(
            network,
            cases,
            max_iter=100,
            tol=0.1 / cases.weights.sum(),
            estimator=self.estimator,
            start="data" if completed is None else "network",
            skip_barren=True,
            accelerate=True,
            seed=self.seed,
            restarts=self.restarts if completed is None else 1,
        )
        engine, tables = fit.network.engine, fit.network.flat_tables
        counts = engine.expected_counts(tables, cases.codes, cases.weights, keep_barren=True)[1]
        fitted = (counts[counts > 0] * np.log(tables[counts > 0])).sum()
        scored = sum(map(self.search.score, engine.split(counts)))
        return _Candidate(fit.log_likelihood + scored - fitted + self.search.prior_of(arcs), arcs, fit.network)
