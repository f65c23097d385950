"""The document `metrics`: held-out scores of every model, and checks of the model that is to be published."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from modeling.bundles import Model
from modeling.inference.threads import map_on_cores
from modeling.tsets.study import Study
from modeling.tsets.trials import ABLATION_SCHEME, Trial, baseline_trials, network_trials, truth
from modeling.validation.axioms import Influence, check_axioms
from modeling.validation.folds import LEAST_TEST_ROWS, LEAST_TRAINING_ROWS, Fold
from modeling.validation.metrics import losses, paired_difference, summarise

ABLATION = {"ts": "ts", "ts+data": "ts+data", "ts+data+text": "ts+data+text", "tsets": "ts+data+text+expert"}

# By scheme, outcome and evidence, and then by model: the trials of the scheme's folds.
Pooled = dict[tuple[str, str, str], dict[str, list[Trial]]]


def hold_out(study: Study, meanwhile: Callable[[], Any] = lambda: None) -> tuple[Pooled, Any]:
    """Every model's trials, and the result of a further job that shares the cores with them."""

    def baselines() -> list[Trial]:
        with threadpool_limits(1, "openmp"):  # This limit holds for one thread only.
            return [trial for outcome in study.problem.outcomes for trial in baseline_trials(study, outcome)]

    # The baselines are mostly Python, so on two threads they would fight over its lock; the networks' kernels do not.
    jobs: list[Callable[[], Any]] = [meanwhile, baselines]
    jobs += [partial(network_trials, study, fold) for fold in study.folds]
    with threadpool_limits(1, "blas"):  # Each problem is small, so these threads would only wait for each other.
        result, of_baselines, *of_networks = map_on_cores(lambda job: job(), jobs)
    pooled: Pooled = defaultdict(lambda: defaultdict(list))
    for trial in chain(*of_networks, of_baselines):
        pooled[trial.scheme, trial.outcome, trial.evidence][trial.model].append(trial)
    return dict(sorted(pooled.items(), key=lambda item: study.problem.outcomes.index(item[0][1]))), result


def main_tests(pooled: Pooled) -> Pooled:
    """Each outcome's first test."""
    first = {key[1]: key for key in reversed(pooled)}
    return {key: by_model for key, by_model in pooled.items() if key in first.values()}


def metrics_of(study: Study, model: Model, pooled: Pooled) -> dict[str, Any]:
    scores = list(_scores(study, pooled))
    main = study.problem.outcomes[0]
    note = (
        f"there is too little data to validate it: {main} is known in {study.frame[main].count():,} rows, and it takes "
        f"{LEAST_TRAINING_ROWS} to learn from and {LEAST_TEST_ROWS} to test on"
    )
    return {
        "validated": bool(scores),
        "note": None if scores else note,
        "rows": len(study.frame),
        "headline": scores[0] if scores else None,
        "folds": [_described(study, fold) for fold in study.folds],
        "scores": scores,
        "ablation": list(_ablation(study, pooled)),
        "axioms": list(_axioms(study, model)),
        "marginals": list(_marginals(study, model)),
    }


def joined(study: Study, trials: list[Trial]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows of one model's trials, their true states, and its predictions."""
    rows = np.concatenate([trial.rows for trial in trials])
    actual = truth(study, trials[0].outcome, trials[0].evidence)[rows]
    return rows, actual, np.concatenate([trial.predicted for trial in trials])


def _scores(study: Study, pooled: Pooled) -> Iterator[dict[str, Any]]:
    cohorts = {"all": np.ones(len(study.frame), bool), **study.cohorts}
    for (scheme, outcome, evidence), by_model in pooled.items():
        rows, actual, own = joined(study, by_model["tsets"])
        predictions = {model: joined(study, trials)[2] for model, trials in by_model.items() if "+" not in model}
        for cohort, members in cohorts.items():
            kept = members[rows]
            weights, states = study.weights[rows[kept]], study.problem.variables[outcome].states
            for model, predicted in predictions.items() if kept.any() else ():
                yield {
                    **{"scheme": scheme, "model": model, "outcome": outcome, "cohort": cohort, "evidence": evidence},
                    **summarise(actual[kept], predicted[kept], states, weights),
                    **_versus(actual[kept], predicted[kept], None if model == "tsets" else own[kept], weights),
                }


def _versus(actual: np.ndarray, other: np.ndarray, own: np.ndarray | None, weights: np.ndarray) -> dict[str, Any]:
    """Another model's log loss and accuracy, less those of TSETS."""
    if own is None:
        return {"versus_tsets": None, "accuracy_versus_tsets": None}
    other_hits, own_hits = ((each.argmax(axis=1) == actual).astype(float) for each in (other, own))
    return {
        "versus_tsets": paired_difference(losses(actual, other), losses(actual, own), weights),
        "accuracy_versus_tsets": paired_difference(other_hits, own_hits, weights),
    }


def _ablation(study: Study, pooled: Pooled) -> Iterator[dict[str, Any]]:
    for (scheme, outcome, evidence), by_model in pooled.items():
        for model, sources in ABLATION.items() if scheme == ABLATION_SCHEME else ():
            rows, actual, predicted = joined(study, by_model[model])
            found = {"sources": sources, "arcs": by_model[model][0].arcs, "outcome": outcome, "evidence": evidence}
            yield found | {"log_loss": float(np.average(losses(actual, predicted), weights=study.weights[rows]))}


def _described(study: Study, fold: Fold) -> dict[str, Any]:
    coverage = study.frame.loc[fold.test, list(study.problem.variables)].notna().mean()
    sizes = {"train_rows": int(fold.train.sum()), "test_rows": int(fold.test.sum())}
    tested = {"scheme": fold.scheme, "label": fold.label, "outcomes": fold.outcomes or study.problem.outcomes}
    return {**tested, **sizes, "coverage": coverage.to_dict()}


def _axioms(study: Study, model: Model) -> Iterator[dict[str, Any]]:
    influences = defaultdict(list)
    for direction in study.problem.expert.directions:
        if {direction.cause, direction.effect} <= model.variables.keys():
            cause = model.variables[direction.cause]
            named = {"lowest": cause.recorded[:1], "highest": cause.recorded[-1:]}
            values = named[direction.adverse] if isinstance(direction.adverse, str) else direction.adverse
            state = model.variables[direction.effect].state(direction.effect, direction.state)
            adverse = {cause.state(direction.cause, value) for value in values}
            influences[direction.effect, state].append(Influence(direction.cause, adverse))
    for (effect, state), causes in influences.items():
        yield from check_axioms(model.network, effect, state, causes)


def _marginals(study: Study, model: Model) -> Iterator[dict[str, Any]]:
    """How far the network's shares of each variable lie from those of the rows that have it."""
    states, marginals = model.encode(study.frame), model.network.posteriors()
    weights = study.weights if study.ships is None else study.weights / study.ships
    for name in states:
        recorded = model.variables[name].recorded
        shares = marginals[name][: len(recorded)] / marginals[name][: len(recorded)].sum()
        counts = np.bincount(states[name].cat.codes.to_numpy(np.intp) + 1, weights, len(recorded) + 1)[1:]
        if counts.any() and model.variables[name].role != "counting":
            yield {
                "variable": name,
                "group": model.variables[name].group,
                "states": len(recorded),
                "values": float(counts.sum()),
                "observed": float(counts.sum() / weights.sum()),
                "gap": float(np.abs(shares - counts / counts.sum()).max()),
                "commonest": recorded[counts.argmax()],
                "share": float(counts.max() / counts.sum()),
            }
