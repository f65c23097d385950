"""From ship-years to a bundle: learn on some, test on the rest, refit on all, and rank the latest fleet."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from modeling.bundles import Bundle, Model, Variable
from modeling.errors import ModelError
from modeling.network import Network
from modeling.ship_risk.circumstances import SETTINGS, circumstances
from modeling.ship_risk.evaluate import compare, rival_forecasts
from modeling.ship_risk.hidden import accident_rates
from modeling.ship_risk.learn import learn, refit
from modeling.ship_risk.ranking import rank
from modeling.ship_risk.variables import (
    ACCIDENT,
    CAUSE,
    CONSEQUENCES,
    OUTCOMES,
    RISK,
    SEVERITY,
    declare,
    encode,
    findings_among,
    informative,
)
from modeling.validation.baselines import Task
from modeling.validation.folds import random_folds

FEWEST_ACCIDENTS = 10  # To learn from, and as many to test on.
NO_SKILL = "In its test this model ranked ships no better than chance, so every ship gets the fleet's rate."
ABOUT = {
    "title": "Ship risk",
    "unit": "ship-year",
    "weights": "weight",
    "aftermath": {
        ACCIDENT: OUTCOMES,
        CAUSE: (ACCIDENT, *OUTCOMES[1:]),
        **dict.fromkeys(OUTCOMES[1:], (ACCIDENT, *CONSEQUENCES)),
    },
    "map": {"target": SEVERITY, "unit": "accident", "leads": True},
}


class TooLittle(ModelError):
    """The ship-years cannot support a model yet."""


class _Round(NamedTuple):
    network: Network
    trials: list[dict[str, Any]]
    forecasts: dict[str, np.ndarray]


def study(ship_years: pd.DataFrame, fleet: pd.DataFrame, described: Mapping[str, Mapping[str, Any]]) -> Bundle:
    """Both frames are shaped like `fct_ship_years`. A row of `ship_years` stands for `weight` ship-years."""
    ship_years = ship_years.sort_values(["imo", "starts_on"], ignore_index=True)
    declared = declare(ship_years.columns, described)
    rows = encode(ship_years, declared)
    rows, weights = rows[informative(rows)], ship_years["weight"].to_numpy(float)
    truth = (rows[ACCIDENT] == "yes").to_numpy(int)
    folds, scheme = _folds(ship_years, rows)
    with threadpool_limits(1, "blas"):  # On tables this narrow, threads mostly wait for each other.
        rounds = [_learn_and_forecast(ship_years, rows, tested) for tested in folds]
    tested = np.concatenate([np.flatnonzero(fold) for fold in folds])
    methods = [name for name in rounds[0].forecasts if all(name in each.forecasts for each in rounds)]
    forecasts = {name: np.concatenate([each.forecasts[name] for each in rounds]) for name in methods}
    scores = compare(forecasts, truth[tested], weights[tested])

    network, trials = refit(rounds[0].network, rows, weights), rounds[0].trials
    risk = Variable(tuple(network.states.get(RISK, ())), group="hidden", description="Inferred from inspections.")
    training = _training_table(ship_years, declared)
    counted = {name: replace(variable, observed=int(training[name].count())) for name, variable in declared.items()}
    absent = tuple(name for name in (*declared, RISK) if name not in network.states)
    model = Model(
        network,
        {name: counted.get(name, risk) for name in network.variables},
        (ACCIDENT,),
        absent,
        {name: declared[name].filled_by for name in absent if name in declared},
    )
    metrics = {
        "headline": {"outcome": ACCIDENT, **{key: scores["network"][key] for key in ("auc", "log_loss", "top_tenth")}},
        "better_than_chance": scores["network"]["auc_interval"][0] > 0.5,
        "learnt_from": {**_size(truth, weights), "rows": len(rows)},
        "tested_on": {**_size(truth[tested], weights[tested]), "scheme": scheme},
        "scores": scores,
        "hidden_trials": trials,
        "hidden_states": _hidden_states(network) if trials else [],
        "circumstances": circumstances(training, model.variables, described),
    }
    adverse = {ACCIDENT: "yes", SEVERITY: "very_serious", CAUSE: "collision"}
    about = ABOUT | {"adverse": {name: state for name, state in adverse.items() if state in declared[name].states}}
    has_skill = bool(metrics["better_than_chance"])
    tables = {"ranking": rank(model, declared, fleet, training, has_skill), "training": training}
    return Bundle(
        "ship-risk", model, {"study": about, "metrics": metrics}, tables, notes=() if has_skill else (NO_SKILL,)
    )


def _training_table(ship_years: pd.DataFrame, declared: Mapping[str, Variable]) -> pd.DataFrame:
    """The rows that answers are compared with. Numbers stay numbers."""
    states = encode(ship_years, {name: each for name, each in declared.items() if each.edges is None}).astype("str")
    quiet = (states[ACCIDENT] == "no").to_numpy()
    # A quiet year's outcomes are certain. Only as many are filled in as of the accidents, or shares would lean to them.
    draws = np.random.default_rng(0).random(len(states))
    for name in OUTCOMES:
        states.loc[quiet & (draws < states.loc[~quiet, name].notna().mean()), name] = declared[name].states[0]
    numbers = ship_years[[name for name in declared if name not in states]].astype(float)
    beside = ship_years.filter(["imo", "weight", "latitude", "longitude", *SETTINGS])
    return pd.concat([beside.assign(year=ship_years["starts_on"].dt.year), states, numbers], axis="columns")


def _learn_and_forecast(ship_years: pd.DataFrame, rows: pd.DataFrame, tested: np.ndarray) -> _Round:
    """Nothing here but the forecasts sees the tested rows."""
    train, weights = rows[~tested], ship_years.loc[~tested, "weight"].to_numpy(float)
    names, judging = informative(train), _split_ships(ship_years[~tested], 4)[0]
    inspected = train[findings_among(names)].notna().any(axis=1)
    if judging[inspected].all() or not judging[inspected].any():  # too few ships to try hidden states on
        names = [name for name in names if name not in findings_among(names)]
    predictors = [name for name in names if name != ACCIDENT and name not in OUTCOMES]
    if not predictors:
        raise TooLittle("nothing tells the fleet's ships apart; add a register or inspections")

    network, trials = learn(train, {name: list(train[name].cat.categories) for name in names}, weights, judging)
    raw = ship_years[predictors].astype({name: float for name in predictors if name != "ship_type"})
    task = Task(raw[~tested], (train[ACCIDENT] == "yes").to_numpy(int), weights, 2, raw[tested])
    forecast = network.predict_proba(rows.loc[tested, predictors], ACCIDENT).to_numpy()
    return _Round(network, trials, {"network": forecast, **rival_forecasts(task)})


def _folds(ship_years: pd.DataFrame, rows: pd.DataFrame) -> tuple[list[np.ndarray], str]:
    """The rows to test on: the last quarter of the years, if the earlier ones can stand in for them all.

    Else each third of the ships in turn, since with few accidents any one third is lucky or unlucky.
    """
    years, accidents = ship_years["starts_on"].dt.year.to_numpy(), (rows[ACCIDENT] == "yes").to_numpy()

    def has_enough(tested: np.ndarray) -> bool:
        return min(accidents[tested].sum(), accidents[~tested].sum()) >= FEWEST_ACCIDENTS

    if accidents.sum() >= 2 * FEWEST_ACCIDENTS and not accidents.all():
        distinct = np.unique(years)
        last = distinct[-max(1, len(distinct) // 4) :]
        later = years >= last[0]
        if has_enough(later) and informative(rows[~later]) == list(rows):
            return [later], f"{last[0]}" if len(last) == 1 else f"{last[0]} to {last[-1]}"
        if has_enough((thirds := _split_ships(ship_years, 3))[0]):
            return thirds, "each third of the ships in turn"
    raise TooLittle(
        f"too few accidents: the fleet has {accidents.sum()}, and about {3 * FEWEST_ACCIDENTS} are needed; "
        "add more years or more ships"
    )


def _split_ships(ship_years: pd.DataFrame, parts: int) -> list[np.ndarray]:
    """A ship's years resemble each other, so they stay in one part."""
    had_accident = ship_years.groupby("imo")[ACCIDENT].any()
    folds = random_folds("", had_accident.to_numpy(int), parts)
    return [ship_years["imo"].isin(had_accident.index[fold.test]).to_numpy() for fold in folds]


def _size(truth: np.ndarray, weights: np.ndarray) -> dict[str, int]:
    return {"ship_years": round(weights.sum()), "accidents": int(truth.sum())}


def _hidden_states(network: Network) -> list[dict[str, Any]]:
    shares, rates = network.posteriors({}, [RISK])[RISK], accident_rates(network)
    return [
        {
            "state": state,
            "share": float(shares[at]),
            "accident_rate": float(rates[at]),
            "findings": {name: float(network.tables[name][at, 1]) for name in findings_among(network.variables)},
        }
        for at, state in enumerate(network.states[RISK])
    ]
