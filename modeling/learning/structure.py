"""Learning a graph from a table, with or without gaps and hidden variables."""

import math
import warnings
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise, permutations
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from modeling.errors import ModelError
from modeling.learning.cases import Cases, weigh
from modeling.learning.climbing import Method
from modeling.learning.estimators import Counted, Estimator
from modeling.learning.scores import FamilyScore, Scorer, bic
from modeling.learning.search import Search, StructuralEM
from modeling.network.checking import checked_states
from modeling.network.frames import Column, encode, encode_columns, read_columns, states_in
from modeling.network.graph import Arc, parents_first, parents_from_arcs
from modeling.network.labels import unknown_variable

MOST_NAMES = 100
MOST_CODES = 12  # Up to this many distinct numbers are states, not measurements.
INTERVALS = 4


class Structure(NamedTuple):
    states: dict[str, list[str]]
    arcs: list[Arc]
    gains: dict[Arc, float]  # What each arc adds to the score, in the rows where its child's family is all observed.
    score: float  # With the arcs' log prior. With gaps, it rests on the likelihood of the filled cells.


def learn_structure(frame: pd.DataFrame, **options: Any) -> list[Arc]:
    """The arcs, as (parent, child), by BIC unless told otherwise. The options are those of `search_structure`."""
    return search_structure(frame, appraise=False, **options).arcs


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
    appraise: bool = True,
) -> Structure:
    """A deterministic search; with empty cells, structural EM.

    states: the variables and their states; by default the columns and their values. One without a column is hidden.
    tiers: no arc may lead from a later tier to an earlier one.
    max_cells: the largest table.
    estimator, seed, restarts: for the EM that fills the gaps.
    appraise: whether the gains and the score are wanted.
    """
    ignore = weights if isinstance(weights, str) else None
    if states is None:
        columns = _usable(read_columns(frame, ignore))
        labels = checked_states({name: states_in(columns[name]) for name in sorted(columns)})
        codes = encode_columns(columns, labels, frame.index)
    else:
        labels = dict(sorted(checked_states(states).items()))
        codes = encode(frame, labels, ignore)
    # Whole counts add up alike in any order, and merging equal rows would cost more than it saves.
    is_plain = weights is None and len(codes) and codes.min() >= 0
    cases = Cases(codes, np.ones(len(codes), np.int32)) if is_plain else weigh(codes, frame, weights)
    open_arcs = _open_arcs(labels, allowed, required, forbidden, tiers)
    search = Search(labels, open_arcs, {(a, b) for a, b in required}, log_prior or {}, max_cells, score, method)
    if cases.codes.min() >= 0:
        scorer = search.scorer(cases)
        arcs = search.run(scorer.toggles)
        total, gains = scorer.appraise(arcs) if appraise else (math.nan, {})
        return Structure(labels, arcs, gains, total + search.prior_of(arcs))
    observed = Scorer(cases, search.sizes, score, max_cells)
    arcs, total = StructuralEM(search, cases, observed, estimator or Counted(0.01), seed, restarts).run()
    return Structure(labels, arcs, observed.appraise(arcs)[1], float(total))


def _usable(columns: Mapping[str, Column]) -> dict[str, Column]:
    """With measurements cut into intervals, and without identifiers, free text and empty columns."""
    usable = {}
    for name, column in columns.items():
        count = len(column.labels)
        if count > MOST_CODES and _holds_measurements(column):
            usable[name] = _in_intervals(column)
            note = f"is cut into {len(usable[name].labels)} intervals of about equal shares"
        elif count > MOST_NAMES:
            note = f"is left out: its {count:,} values look like identifiers or free text"
        elif not states_in(column):
            note = "is left out: it is empty"
        else:
            usable[name] = column
            continue
        warnings.warn(f"The column {name!r} {note}.", stacklevel=3)
    if not usable:
        raise ModelError("The table has no column to learn from.")
    return usable


def _holds_measurements(column: Column) -> bool:
    if column.declared or not all(isinstance(label, Real) and math.isfinite(label) for label in column.labels):
        return False
    is_key = len(column.labels) == len(column.places) and all(label % 1 == 0 for label in column.labels)
    return not is_key


def _in_intervals(column: Column) -> Column:
    from modeling.learning.seid import equal_shares  # It loads SciPy.

    numbers = np.array([*column.labels, np.nan])[column.places]
    edges = equal_shares(pd.Series(numbers), INTERVALS)
    places = np.where(column.places < 0, -1, np.searchsorted(edges, numbers, side="right"))
    return Column(places, [f"[{low:.15g}, {high:.15g})" for low, high in pairwise([-np.inf, *edges, np.inf])], True)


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
