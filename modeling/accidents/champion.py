"""The paired comparison of a challenger with the champion."""

from typing import Any

import numpy as np

from modeling.accidents.study import study_of
from modeling.bundles import Bundle
from modeling.tsets.study import Study
from modeling.tsets.trials import evidence_for, truth
from modeling.tsets.validate import Pooled, row_losses
from modeling.validation.folds import LEAST_TRAINING_ROWS, Fold
from modeling.validation.metrics import losses, paired_difference


def against_champion(challenger: Study, pooled: Pooled, champion: Bundle) -> dict[str, Any] | None:
    """The challenger's headline loss less the champion's on the same rows, or None if they share none.

    The champion as stored has seen the test years, so it is learnt again for each fold from its own rows and recipe.
    """
    if not pooled:
        return None
    (_, outcome, evidence), by_model = next(iter(pooled.items()))
    earlier, actual = study_of(champion), truth(challenger, outcome, evidence)
    states = challenger.problem.variables[outcome].states
    own, other = [], []
    for fold, trial in zip(challenger.folds, by_model["tsets"], strict=False):
        train = ~earlier.frame["accident_id"].isin(challenger.frame["accident_id"][fold.test]).to_numpy()
        if fold.before is not None:
            train = train & (earlier.frame["occurred_year"].to_numpy() < fold.before)
        if earlier.frame[outcome][train].count() < LEAST_TRAINING_ROWS:
            continue
        own.append(row_losses(challenger, [trial])[1])
        its_fold = Fold(fold.scheme, fold.label, train, ~train, fold.before)
        if _learn_alike(challenger, fold, earlier, its_fold):
            other.append(own[-1])
            continue
        learner = earlier.learner(its_fold)
        rows = challenger.evidence[evidence].iloc[trial.rows]
        # A state that was declared after the champion's time is a gap to it.
        declared = {name: each.states for name, each in earlier.problem.variables.items() if each.states}
        rows = rows.assign(
            **{name: rows[name].where(rows[name].isin(declared[name])) for name in rows if name in declared}
        )
        predicted = learner.tsets().predict_proba(evidence_for(learner, outcome, rows), outcome)
        other.append(losses(actual[trial.rows], predicted.reindex(columns=states, fill_value=0.0).to_numpy()))
    if not own:
        return None
    difference = paired_difference(np.concatenate(own), np.concatenate(other))
    return {"version": champion.version, **difference, "rows": sum(map(len, own))}


def _learn_alike(first: Study, first_fold: Fold, second: Study, second_fold: Fold) -> bool:
    """Whether both would learn the very same network, as when an update brings only later accidents."""
    if first.problem != second.problem:
        return False
    one, other, names = first.training(first_fold), second.training(second_fold), list(first.problem.variables)
    same_rows = one.frame[names].reset_index(drop=True).equals(other.frame[names].reset_index(drop=True))
    return same_rows and np.array_equal(one.weights, other.weights) and one.text == other.text
