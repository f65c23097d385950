"""Learning a graph from a table, with or without gaps and hidden variables."""

import warnings
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import permutations
from typing import Any, NamedTuple

import pandas as pd

from modeling.errors import ModelError
from modeling.learning.cases import weigh
from modeling.learning.climbing import Method
from modeling.learning.estimators import Counted, Estimator
from modeling.learning.scores import FamilyScore, Scorer, bic
from modeling.learning.search import Search, StructuralEM
from modeling.network.checking import checked_states
from modeling.network.frames import Column, encode_columns, read_columns, states_in
from modeling.network.graph import Arc, parents_first, parents_from_arcs
from modeling.network.labels import unknown_variable

MAX_FOUND_STATES = 100  # A column with more values is an identifier, free text, or a number that needs cutting.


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
    restarts: int = 5,
) -> Structure:
    """A deterministic search; with empty cells, structural EM.

    states: the variables and their states; by default the columns and their values. One without a column is hidden.
    tiers: no arc may lead from a later tier to an earlier one.
    max_cells: the largest table.
    estimator, seed, restarts: for the EM that fills the gaps.
    """
    columns = read_columns(frame, states, ignore=weights if isinstance(weights, str) else None)
    labels = dict(sorted(checked_states(_usable_states(columns) if states is None else states).items()))
    cases = weigh(encode_columns(columns, labels, frame.index), frame, weights)
    open_arcs = _open_arcs(labels, allowed, required, forbidden, tiers)
    search = Search(labels, open_arcs, {(a, b) for a, b in required}, log_prior or {}, max_cells, score, method)
    if cases.codes.min() >= 0:
        scorer = search.scorer(cases)
        arcs = search.run(scorer)
        total, gains = scorer.appraise(arcs)
        return Structure(labels, arcs, gains, total + search.prior_of(arcs))
    observed = Scorer(cases, search.sizes, score, max_cells)
    arcs, total = StructuralEM(search, cases, observed, estimator or Counted(0.01), seed, restarts).run()
    return Structure(labels, arcs, observed.appraise(arcs)[1], float(total))


def _usable_states(columns: Mapping[str, Column]) -> dict[str, list[str]]:
    states = {}
    for name, column in columns.items():
        if len(column.labels) > MAX_FOUND_STATES:
            advice = "If they are measurements, cut them into intervals first, as `highsea learn` does."
            warnings.warn(
                f"The column {name!r} is left out: it has {len(column.labels):,} values. {advice}", stacklevel=3
            )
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
