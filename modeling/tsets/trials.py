"""Every model's predictions for the held-out rows."""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from modeling.tsets.rivals import naive_bayes, tree_augmented
from modeling.tsets.search import Search
from modeling.tsets.study import Study
from modeling.validation.baselines import BASELINES, Task
from modeling.validation.folds import Fold

ABLATION_SCHEME = "text_years"


class Trial(NamedTuple):
    scheme: str
    outcome: str
    evidence: str
    model: str
    rows: np.ndarray
    predicted: np.ndarray
    arcs: int | None = None


def truth(study: Study, outcome: str, evidence: str) -> np.ndarray:
    """Each row's state by its position, or -1."""
    variable = study.problem.variables[outcome]
    return variable.encode(outcome, study.evidence[evidence][outcome]).cat.codes.to_numpy(np.intp)


def evidence_for(study: Study, outcome: str, evidence: str) -> pd.DataFrame:
    return study.evidence[evidence].drop(columns=study.problem.withheld(outcome))


def network_trials(study: Study, fold: Fold) -> list[Trial]:
    """TSETS and, in a thorough study, its rival structures, all with the same states and the same estimator."""
    learner = study.learner(fold)
    shared = {"tsets": learner.arcs}
    if study.thorough and study.problem.skeleton:
        shared["ts"] = learner.search.skeleton()
    if fold.scheme == ABLATION_SCHEME:
        unadvised = study.problem.expert.model_copy(update={"arcs": []})
        for name, text in {"ts+data": {}, "ts+data+text": learner.training.text}.items():
            search = Search(
                replace(study.problem, expert=unadvised),
                learner.sizes,
                learner.evidence,
                text,
                recorded=learner.search.recorded,
                gaps=learner.search.gaps,
            )
            shared[name] = search.connected(search.chosen())
    fit = cache(learner.model)
    trials = []
    for outcome in study.problem.outcomes:
        structures = dict(shared)
        for evidence, rows in _tests(study, fold, outcome).items():
            given = evidence_for(study, outcome, evidence).iloc[rows]
            if study.thorough and "nb" not in structures:
                features = learner.states.drop(
                    columns=list(set(study.problem.withheld(outcome)) - {outcome}), errors="ignore"
                )
                structures |= {"tan": tree_augmented(features, outcome), "nb": naive_bayes(features, outcome)}
            for name, arcs in structures.items():
                predicted = fit(tuple(sorted(arcs))).predict_proba(given, outcome).to_numpy()
                trials.append(Trial(fold.scheme, outcome, evidence, name, rows, predicted, len(arcs)))
    return trials


def baseline_trials(study: Study, outcome: str) -> list[Trial]:
    trees = ["boosted_trees", "gap_blind_trees"] if study.problem.gaps_tell else ["boosted_trees"]
    names = ["logistic", *(() if outcome in study.without_trees else trees), "class_shares"]
    states, trials = len(study.problem.variables[outcome].states), []
    tuned: dict[tuple[str, str], dict[str, Any]] = defaultdict(dict)
    for fold in study.folds:
        for evidence, rows in _tests(study, fold, outcome).items():
            given, codes = evidence_for(study, outcome, evidence), truth(study, outcome, evidence)
            train = fold.train & (codes >= 0)
            weights, settings = study.training_weights(train), tuned[fold.scheme, evidence]
            task = Task(given[train], codes[train], weights, states, given.iloc[rows], settings)
            trials += [Trial(fold.scheme, outcome, evidence, name, rows, BASELINES[name](task)) for name in names]
    return trials


def _tests(study: Study, fold: Fold, outcome: str) -> dict[str, np.ndarray]:
    """For each kind of evidence, the rows to score, if the fold can both learn and test the outcome."""
    if fold.outcomes and outcome not in fold.outcomes:
        return {}
    graded = {evidence: rows[outcome].notna().to_numpy() for evidence, rows in study.evidence.items()}
    usable = {evidence: known for evidence, known in graded.items() if known[fold.train].any()}
    return {evidence: np.flatnonzero(fold.test & known) for evidence, known in usable.items() if known[fold.test].any()}
