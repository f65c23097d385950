"""Every model's predictions for the held-out rows of one fold."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from modeling.tsets.rivals import naive_bayes, tree_augmented
from modeling.tsets.search import Search
from modeling.tsets.study import Study
from modeling.validation.baselines import BASELINES, Task
from modeling.validation.folds import Fold


class Trial(NamedTuple):
    model: str
    outcome: str
    evidence: str
    rows: np.ndarray
    predicted: np.ndarray
    arcs: int | None = None


def truth(study: Study, outcome: str, evidence: str) -> np.ndarray:
    """Each row's state by its position, or -1."""
    variable = study.problem.variables[outcome]
    return variable.encode(outcome, study.evidence[evidence][outcome]).cat.codes.to_numpy(np.intp)


def evidence_for(study: Study, outcome: str, evidence: str) -> pd.DataFrame:
    return study.evidence[evidence].drop(columns=study.problem.withheld(outcome))


def network_trials(study: Study, fold: Fold, ablate: bool = False) -> list[Trial]:
    """TSETS and, in a thorough study, its rival structures, all with the same states and the same estimator."""
    learner = study.learner(fold)
    shared = {"tsets": learner.arcs}
    if study.thorough and study.problem.skeleton:
        shared["ts"] = learner.search.skeleton()
    if ablate:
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
                trials.append(Trial(name, outcome, evidence, rows, predicted, len(arcs)))
    return trials


def baseline_trials(study: Study, fold: Fold) -> list[Trial]:
    trials = []
    for outcome in study.problem.outcomes:
        skipped = ["boosted_trees"] if outcome in study.without_trees else []
        done: dict[int, dict[str, np.ndarray]] = {}
        for evidence, rows in _tests(study, fold, outcome).items():
            given = evidence_for(study, outcome, evidence)
            # Each kind of evidence adds to the one before it. If it adds no cell here, the predictions stand.
            cells = int(given.iloc[rows].count().sum()) + len(rows)
            if cells not in done:
                codes = truth(study, outcome, evidence)
                train, states = fold.train & (codes >= 0), len(study.problem.variables[outcome].states)
                task = Task(given[train], codes[train], study.training_weights(train), states, given.iloc[rows])
                done[cells] = {name: baseline(task) for name, baseline in BASELINES.items() if name not in skipped}
            trials += [Trial(name, outcome, evidence, rows, predicted) for name, predicted in done[cells].items()]
    return trials


def _tests(study: Study, fold: Fold, outcome: str) -> dict[str, np.ndarray]:
    """For each kind of evidence, the rows to score, if the fold can both learn and test the outcome."""
    if fold.outcomes and outcome not in fold.outcomes:
        return {}
    graded = {evidence: rows[outcome].notna().to_numpy() for evidence, rows in study.evidence.items()}
    usable = {evidence: known for evidence, known in graded.items() if known[fold.train].any()}
    return {evidence: np.flatnonzero(fold.test & known) for evidence, known in usable.items() if known[fold.test].any()}
