"""How well a forecast of a rare event ranks and counts. Accuracy is left out: "no accident" is nearly always right."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import binomtest, chi2

from modeling.validation.baselines import Task, logistic
from modeling.validation.metrics import losses, paired_difference, summarise

TOP_SHARE = 0.1
CALIBRATION_GROUPS = 5


def rival_forecasts(task: Task) -> dict[str, np.ndarray]:
    """Logistic regression on all the columns and on age alone, and one rate for every ship."""
    rate = np.average(task.truth, weights=task.weights)
    forecasts = {"logistic_regression": logistic(task), "fleet_rate": np.tile([1 - rate, rate], (len(task.test), 1))}
    if "ship_age" in task.train:
        by_age = Task(task.train[["ship_age"]], task.truth, task.weights, task.states, task.test[["ship_age"]])
        forecasts["age_alone"] = logistic(by_age)
    return forecasts


def compare(forecasts: dict[str, np.ndarray], truth: np.ndarray, weights: np.ndarray) -> dict[str, Any]:
    """Each method's scores, and its loss less that of `network`."""
    network = forecasts["network"]
    return {
        name: score(truth, forecast, weights)
        | {"versus_network": paired_difference(losses(truth, forecast), losses(truth, network), weights)}
        for name, forecast in forecasts.items()
    }


def score(truth: np.ndarray, forecast: np.ndarray, weights: np.ndarray) -> dict[str, Any]:
    # Rounded, or the last bits of equal forecasts would break their ties.
    forecast = forecast.round(12)
    summary, chances, accidents = summarise(truth, forecast, ("no", "yes"), weights), forecast[:, 1], int(truth.sum())
    caught = caught_in_top(truth, chances, weights)
    interval = binomtest(round(caught), accidents).proportion_ci(method="wilson")
    return {
        **{key: summary[key] for key in ("auc", "auc_interval", "log_loss", "log_loss_interval")},
        "top_tenth": caught / accidents,
        "top_tenth_interval": [float(interval.low), float(interval.high)],
        "expected_accidents": float(chances @ weights),
        "calibration": _calibration(truth, chances, weights),
    }


def caught_in_top(truth: np.ndarray, chances: np.ndarray, weights: np.ndarray) -> float:
    """The accidents of the tenth of the fleet that is ranked first. Ships tied at its edge count in proportion."""
    _, places = np.unique(-chances, return_inverse=True)
    ships, accidents = (np.append(0, np.bincount(places, each).cumsum()) for each in (weights, weights * truth))
    return float(np.interp(TOP_SHARE * ships[-1], ships, accidents))


def poisson_interval(count: float) -> list[float]:
    return (np.nan_to_num(chi2.ppf([0.025, 0.975], 2 * count + np.array([0, 2]))) / 2).tolist()


def _calibration(truth: np.ndarray, chances: np.ndarray, weights: np.ndarray) -> list[dict[str, Any]]:
    """Expected and observed accidents in fifths of the fleet, from the safest up, with exact Poisson intervals."""
    edges = np.quantile(
        chances, np.arange(1, CALIBRATION_GROUPS) / CALIBRATION_GROUPS, weights=weights, method="inverted_cdf"
    )
    rows = pd.DataFrame({"ship_years": weights, "expected": weights * chances, "observed": truth})
    return [
        {
            "ship_years": round(group.ship_years),
            "expected": float(group.expected),
            "observed": int(group.observed),
            "interval": poisson_interval(group.observed),
        }
        for group in rows.groupby(np.searchsorted(edges, chances)).sum().itertuples()
    ]
