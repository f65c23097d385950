"""Learning a graph from a table, with or without gaps and hidden variables."""

import warnings
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from modeling.errors import ModelError
from modeling.learning.cases import Cases, collapse, weigh
from modeling.learning.climbing import Method, Score, climb
from modeling.learning.estimators import Counted, Estimator
from modeling.learning.parameters import run_em
from modeling.learning.scores import BicScorer, FamilyScore, Scorer, bic
from modeling.network import Network
from modeling.network.checking import checked_states
from modeling.network.frames import Column, encode_columns, read_columns, states_in
from modeling.network.graph import Arc, largest_clique_cells, parents_first, parents_from_arcs
from modeling.network.labels import unknown_variable

MAX_FOUND_STATES = 100  # A column with more values is an identifier, free text, or a number that needs cutting.
_COMPLETED_ROWS = 40_000  # Small tables are completed several times over, to quieten the draws.
_MOST_COPIES = 10
_MOST_ROUNDS = 12
_MOST_CLIQUE_CELLS = 1_000_000  # With gaps, each candidate graph must allow EM.


class Structure(NamedTuple):
    states: dict[str, list[str]]
    arcs: list[Arc]
    gains: dict[Arc, float]  # What each arc adds to the score, in the rows where its child's family is all observed.
    score: float  # With the arcs' log prior. With gaps, it rests on the likelihood of the filled cells.


def learn_structure(frame: pd.DataFrame, **options: Any) -> list[Arc]:
    """The arcs, as (parent, child), by BIC unless told otherwise. The options are those of `search_structure`."""
    return search_structure(frame, **options).arcs


def search_structure(
    frame: pd.DataFrame,
    *,
    states: Mapping[str, Iterable[Any]] | None = None,
    weights: Any = None,
    allowed: Collection[Arc] | None = None,
    required: Collection[Arc] = (),
    forbidden: Collection[Arc] = (),
    tiers: Sequence[Collection[str]] = (),
    log_prior: Mapping[Arc, float] | None = None,
    max_cells: int = 50_000,
    score: FamilyScore = bic,
    estimator: Estimator | None = None,
    method: Method = "thorough",
    seed: int = 0,
    restarts: int = 1,
) -> Structure:
    """A deterministic search; with empty cells, structural EM.

    states: the variables and their states; by default the columns and their values. A variable without a column is
        hidden, and needs `required` arcs to some children to start from.
    tiers: no arc may lead from a later tier to an earlier one.
    max_cells: the largest table.
    estimator, seed, restarts: for the EM that fills the gaps.
    """
    columns = read_columns(frame, states, ignore=weights if isinstance(weights, str) else None)
    labels = dict(sorted(checked_states(_usable_states(columns) if states is None else states).items()))
    cases = weigh(encode_columns(columns, labels, frame.index), frame, weights)
    search = _Search(
        labels,
        cases,
        _open_arcs(labels, allowed, required, forbidden, tiers),
        required,
        log_prior or {},
        max_cells,
        score,
        method,
    )
    scorer = Scorer(cases, search.sizes, score, max_cells)
    if cases.codes.min() >= 0:
        arcs = search.on_complete(cases, ())
        families = parents_from_arcs(labels, arcs).items()
        total = sum(scorer(child, tuple(parents)) for child, parents in families) + search.prior_of(arcs)
    else:
        arcs, total = _StructuralEM(search, scorer, estimator or Counted(0.01), seed, restarts).run()
    return Structure(labels, arcs, _gains(scorer, arcs), float(total))


@dataclass(frozen=True)
class _Search:
    states: dict[str, list[str]]
    cases: Cases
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

    def on_complete(self, cases: Cases, start: Collection[Arc], tractable: bool = False) -> list[Arc]:
        if self.score is bic:
            return self.run(BicScorer(cases, self.sizes, self.max_cells), start, tractable)
        return self.run(Scorer(cases, self.sizes, self.score, self.max_cells), start, tractable)

    def run(self, scorer: Score, start: Collection[Arc], tractable: bool) -> list[Arc]:
        def search(**limit: Any) -> list[Arc]:
            options = {"log_prior": self.log_prior, "method": self.method, **limit}
            return climb(list(self.states), scorer, self.allowed, self.required, start, **options)

        def feasible(parents: Mapping[str, Sequence[str]]) -> bool:
            return largest_clique_cells(self.sizes, parents) <= _MOST_CLIQUE_CELLS

        arcs = search()  # Checking every move is slow, and seldom needed.
        return search(feasible=feasible) if tractable and not feasible(parents_from_arcs(self.states, arcs)) else arcs


class _Candidate(NamedTuple):
    score: float
    arcs: list[Arc]
    network: Network


@dataclass(frozen=True)
class _StructuralEM:
    """Fill the gaps from the best network so far, search the filled table, refit, and keep the result if it is better.

    Filled cells repeat what the network believes, so they only propose graphs. The observed cells alone judge them.
    """

    search: _Search
    observed: Scorer
    estimator: Estimator
    seed: int
    restarts: int

    def run(self) -> tuple[list[Arc], float]:
        generator = np.random.default_rng(self.seed)
        best = self._judge(self.search.run(self._tree_score, (), tractable=True), None)
        for _ in range(_MOST_ROUNDS):
            completed = self._complete(best.network, generator)
            arcs = self.search.on_complete(completed, best.arcs, tractable=True)
            if arcs == best.arcs or (candidate := self._judge(arcs, completed)).score <= best.score:
                break
            best = candidate

        # An arc that filled cells keep alive shows no gain in the rows that really have its family.
        completed = self._complete(best.network, generator)
        for arc, gain in sorted(_gains(self.observed, best.arcs).items(), key=lambda item: item[1]):
            if gain + self.search.prior_of([arc]) <= 0 and arc not in self.search.required:
                candidate = self._judge([other for other in best.arcs if other != arc], completed)
                best = max(best, candidate, key=lambda judged: judged.score)
        return best.arcs, best.score

    def _tree_score(self, child: str, parents: tuple[str, ...]) -> float:
        """The start: one more parent each, by the rows that have both, so that a sparse column is heard too."""
        free = [parent for parent in parents if (parent, child) not in self.search.required]
        if len(free) > 1 or not self.observed.fits(child, parents):
            return -np.inf
        return self.observed.gain(free[0], child, ()) if free else 0.0

    def _complete(self, network: Network, generator: np.random.Generator) -> Cases:
        """Heavy rows get more draws, and share their weight among them."""
        cases = self.search.cases
        rows = min(
            _MOST_COPIES * max(len(cases.weights), cases.weights.sum()), max(_COMPLETED_ROWS, len(cases.weights))
        )
        copies = np.ceil(cases.weights * rows / cases.weights.sum()).astype(int)
        codes = network.engine.complete(network.flat_tables, cases.codes.repeat(copies, axis=0), generator)
        return collapse(codes, (cases.weights / copies).repeat(copies))

    def _judge(self, arcs: list[Arc], completed: Cases | None) -> _Candidate:
        """The observed log-likelihood, less what the score charges for each table (Cheeseman and Stutz)."""
        network, cases = Network.uniform(self.search.states, arcs), self.search.cases
        if completed is not None:
            network = run_em(network, completed, 1, estimator=self.estimator, start="data").network
        fit = run_em(
            network,
            cases,
            max_iter=100,
            tol=0.05 / cases.weights.sum(),
            estimator=self.estimator,
            start="data" if completed is None else "network",
            skip_barren=True,
            seed=self.seed,
            restarts=self.restarts if completed is None else 1,
        )
        engine, tables = fit.network.engine, fit.network.flat_tables
        counts = engine.expected_counts(tables, cases.codes, cases.weights, keep_barren=True)[1]
        fitted = (counts[counts > 0] * np.log(tables[counts > 0])).sum()
        scored = sum(map(self.search.score, engine.split(counts)))
        return _Candidate(fit.log_likelihood + scored - fitted + self.search.prior_of(arcs), arcs, fit.network)


def _gains(scorer: Scorer, arcs: Sequence[Arc]) -> dict[Arc, float]:
    parents = parents_from_arcs(scorer.sizes, arcs)
    return {
        (parent, child): scorer.gain(parent, child, tuple(other for other in parents[child] if other != parent))
        for parent, child in arcs
    }


def _usable_states(columns: Mapping[str, Column]) -> dict[str, list[str]]:
    states = {}
    for name, column in columns.items():
        if len(column.labels) > MAX_FOUND_STATES:
            advice = "If they are measurements, cut them into intervals first, as `highsea learn` does."
            warnings.warn(f"The column {name!r} is left out: it has {len(column.labels):,} values. {advice}", stacklevel=3)
        elif labels := states_in(column):
            states[name] = labels
        else:
            warnings.warn(f"The column {name!r} is left out: it is empty.", stacklevel=3)
    if not states:
        raise ModelError("The table has no column to learn from.")
    return states


def _open_arcs(
    variables: Collection[str],
    allowed: Collection[Arc] | None,
    required: Collection[Arc],
    forbidden: Collection[Arc],
    tiers: Sequence[Collection[str]],
) -> set[Arc] | None:
    parents_first(parents_from_arcs(variables, required))
    parents_from_arcs(variables, forbidden)  # For its check of the names.
    tier_of = {name: number for number, tier in enumerate(tiers) for name in tier}
    for name in tier_of:
        if name not in variables:
            raise unknown_variable(name, variables)
    closed = {(a, b) for a, b in forbidden} | {(a, b) for a, b in permutations(tier_of, 2) if tier_of[a] > tier_of[b]}
    for parent, child in required:
        if (parent, child) in closed:
            raise ModelError(f"The arc {parent} -> {child} is both required and forbidden.")
    if allowed is None and not closed:
        return None
    return {(a, b) for a, b in (permutations(variables, 2) if allowed is None else allowed)} - closed
