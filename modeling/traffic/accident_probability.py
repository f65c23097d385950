"""The probability of an accident in a cell and period with ships in it, and alerts above a percentile."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
from scipy.stats import mannwhitneyu
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.neural_network import MLPClassifier
from statsmodels.discrete.discrete_model import Logit

from modeling.errors import ModelError
from modeling.traffic.grid import at_most, is_later

PREDICTORS = [
    "ships_stopped",
    "ships_under_way",
    "tanker_cargo_share",
    "median_distance",
    "encounters",
    "wind_speed",
    "wave_height",
]
MIN_FITTED, MIN_TESTED = 50, 10
QUIET_ROWS = 10_000


@dataclass(frozen=True)
class AccidentModel:
    report: dict[str, Any]
    probability: np.ndarray
    """Of the logistic regression, for every row."""
    alert: np.ndarray
    """None is raised if the later accidents are ranked no better than by chance."""


def accident_probability(features: pd.DataFrame, percentile: float) -> AccidentModel:
    """`features` has the predictors, and `accidents`: a count, or NaN where the accident records do not reach."""
    recorded = features["accidents"].notna().to_numpy()
    later = np.zeros_like(recorded)
    later[recorded] = is_later(features["period_start"][recorded])
    earlier = recorded & ~later
    happened = features["accidents"].astype(float).to_numpy() > 0
    if happened[earlier].sum() < MIN_FITTED or happened[later].sum() < MIN_TESTED:
        raise ModelError(
            f"Too few accidents in the region: {happened[earlier].sum()} cell-periods with one in the earlier periods "
            f"and {happened[later].sum()} in the later ones, where {MIN_FITTED} and {MIN_TESTED} are needed."
        )
    predictors, fills = _predictors(features, earlier)
    mean, spread = predictors[earlier].mean(), predictors[earlier].std()
    design = predictors.assign(intercept=1.0)
    with warnings.catch_warnings(action="ignore"):  # whether it converged is asked below
        fit = Logit(happened[earlier], design[earlier]).fit(disp=False, maxiter=100)
    if not fit.mle_retvals["converged"]:
        raise ModelError("The logistic regression does not converge: a predictor separates the accidents completely.")

    probability = np.asarray(fit.predict(design))
    neural = _neural_network(((predictors - mean) / spread).to_numpy(), happened, earlier)
    methods = {"logistic_regression": probability, "neural_network": neural}
    tests = [{"method": name, **_test(p, happened, earlier, later, percentile)} for name, p in methods.items()]
    typical = fit.params["intercept"] + mean @ fit.params[mean.index]
    table = pd.DataFrame(
        {
            "coefficient": fit.params,
            "standard_error": fit.bse,
            "z": fit.tvalues,
            "p_value": fit.pvalues,
            # The paper's marginal effect: one deviation more of a predictor, with all at their means.
            "marginal_effect": expit(typical + spread * fit.params[mean.index]) - expit(typical),
            "when_unknown": fills,
        },
        index=design.columns,
    )
    ranks = mannwhitneyu(probability[later & happened], probability[later & ~happened], alternative="greater")
    beats_chance = ranks.pvalue < 0.05
    report = {
        "beats_chance": beats_chance,
        "fitted_accidents": happened[earlier].sum(),
        "tested_accidents": happened[later].sum(),
        "percentile": percentile,
        "coefficients": table.reset_index(names="predictor").to_dict("records"),
        "tests": tests,
        "base_rate_log_loss": log_loss(happened[later], np.full(later.sum(), happened[earlier].mean())),
    }
    return AccidentModel(report, probability, beats_chance & (probability > tests[0]["threshold"]))


def _predictors(features: pd.DataFrame, earlier: np.ndarray) -> tuple[pd.DataFrame, pd.Series]:
    """The predictors that say something of their own, with gaps filled by the earlier median."""
    fills = features.loc[earlier, PREDICTORS].astype(float).median().dropna()
    filled = features[fills.index].astype(float).fillna(fills)
    centred = (filled[earlier] - filled[earlier].mean()).to_numpy()
    is_new = np.abs(np.diagonal(np.linalg.qr(centred, mode="r"))) > 1e-6 * np.sqrt(len(centred))
    return filled.loc[:, is_new], fills[is_new]


def _neural_network(points: np.ndarray, happened: np.ndarray, earlier: np.ndarray) -> np.ndarray:
    """Fitted on all accidents and a sample of the quiet rows; the odds are then scaled back by the sample's share."""
    quiet = np.flatnonzero(earlier & ~happened)
    sample = quiet[at_most(len(quiet), QUIET_ROWS)]
    rows = np.concatenate([np.flatnonzero(earlier & happened), sample])
    network = MLPClassifier((8,), activation="logistic", solver="lbfgs", alpha=1.0, max_iter=100, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        quiet_share, accident_share = network.fit(points[rows], happened[rows]).predict_proba(points).T
    accident_share = accident_share * len(sample) / len(quiet)
    return accident_share / (accident_share + quiet_share)


def _test(
    probability: np.ndarray, happened: np.ndarray, earlier: np.ndarray, later: np.ndarray, percentile: float
) -> dict[str, float]:
    threshold = np.percentile(probability[earlier], percentile)
    alert, actual = probability[later] > threshold, happened[later]
    return {
        "threshold": threshold,
        "accidents_caught": alert[actual].mean(),
        "false_alarm_rate": alert[~actual].mean(),
        "false_share_of_alerts": (~actual[alert]).mean() if alert.any() else np.nan,
        "auc": roc_auc_score(actual, probability[later]),
        "log_loss": log_loss(actual, probability[later]),
    }
