"""Forecasts of the next period: the Gaussian network against four simpler methods, on later periods."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.compose import TransformedTargetRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.tsa.stattools import acovf

from modeling.errors import ModelError
from modeling.traffic.gaussian_network import LAGS, GaussianNetwork, History, parent_names
from modeling.traffic.grid import at_most, is_later

FIT_ROWS, NEURAL_ROWS = 200_000, 10_000
MIN_PERIODS = 20
PATHS = 100


@dataclass(frozen=True)
class Forecast:
    report: dict[str, Any]
    network: dict[str, Any]
    """The network fitted on all periods, as plain data."""
    held_out: np.ndarray
    """By period, cell and variable: the forecast from the period before, for the later periods; NaN elsewhere."""
    paths: np.ndarray
    """Simulations of the next season, by path, period, cell and variable."""


def forecast(values: np.ndarray, neighbours: np.ndarray, season: int, variables: list[str]) -> Forecast:
    """`values` holds counts by period, cell and variable, with NaN for what was not observed."""
    counts, roots = (History.of(each, neighbours, season) for each in (values, np.sqrt(values)))
    known = ~np.isnan(counts.values).any(axis=2)  # rolling wraps into the unknown season at the end
    period, cell = np.nonzero(np.all([np.roll(known, lag, axis=0) for lag in (*range(LAGS + 1), season)], axis=0))
    if (periods := len(np.unique(period))) < MIN_PERIODS:
        raise ModelError(
            f"A forecast needs {MIN_PERIODS} observed periods after the first {season}; there are {periods}."
        )
    later = is_later(period)

    def rows(history: History, chosen: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
        at = np.flatnonzero(chosen)[at_most(int(chosen.sum()), limit)]
        return np.nan_to_num(history.parents(period[at], cell[at])), history.values[period[at], cell[at]]

    parents, actual = rows(counts, later, len(later))
    tested = GaussianNetwork.fit(*rows(roots, ~later, FIT_ROWS))
    predictions = {
        "gaussian_network": tested.expected_counts(rows(roots, later, len(later))[0]),
        "linear_regression": LinearRegression().fit(*rows(counts, ~later, FIT_ROWS)).predict(parents),
        "neural_network": _neural_network(*rows(counts, ~later, NEURAL_ROWS)).predict(parents).reshape(actual.shape),
        "last_value": values[period[later] - 1, cell[later]],
        "seasonal_value": values[period[later] - season, cell[later]],
    }
    # A count can pass its record, but there is no level above the highest.
    highest = [np.nanmax(values[..., at]) if name == "level" else np.inf for at, name in enumerate(variables)]
    predictions = {method: predicted.clip(0, highest) for method, predicted in predictions.items()}
    held_out = np.full_like(values, np.nan)
    held_out[period[later], cell[later]] = predictions["gaussian_network"]

    network = GaussianNetwork.fit(*rows(roots, np.ones_like(later), FIT_ROWS))
    report = {
        "cells": len(np.unique(cell)),
        "fitted_periods": len(np.unique(period[~later])),
        "tested_periods": len(np.unique(period[later])),
        "errors": _errors(predictions, actual, period[later], variables),
    }
    described = {"variables": variables, "parents": ["intercept", *parent_names(variables)], **vars(network)}
    return Forecast(report, described, held_out, network.simulate(roots, PATHS))


def diebold_mariano(differences: np.ndarray) -> tuple[float, float]:
    """The statistic and two-sided p-value for a series of loss differences; negative when the first method is better.

    The variance is Newey and West's, since traffic errors run on from one period to the next.
    """
    count = len(differences)
    lags = min(int(count ** (1 / 3)), count - 1)
    covariances = acovf(differences, nlag=lags, fft=False)
    variance = covariances[0] + 2 * np.sum((1 - np.arange(1, lags + 1) / (lags + 1)) * covariances[1:])
    if variance <= 0:
        return np.nan, np.nan
    statistic = differences.mean() / np.sqrt(variance / (count - 1))
    return statistic, 2 * stats.t.sf(abs(statistic), count - 1)


def _neural_network(parents: np.ndarray, targets: np.ndarray) -> Any:
    layer = MLPRegressor(
        hidden_layer_sizes=(16,), alpha=1.0, learning_rate_init=0.01, early_stopping=len(parents) >= 100, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = TransformedTargetRegressor(make_pipeline(StandardScaler(), layer), transformer=StandardScaler())
        return model.fit(parents, targets.squeeze())


def _errors(
    predictions: dict[str, np.ndarray], actual: np.ndarray, period: np.ndarray, variables: list[str]
) -> list[dict[str, Any]]:
    # The cells of one period share its weather and its delays, so the test takes one loss a period.
    losses = {
        method: pd.DataFrame((predicted - actual) ** 2).groupby(period).mean()
        for method, predicted in predictions.items()
    }
    results = []
    for index, variable in enumerate(variables):
        for method, predicted in predictions.items():
            error = predicted[:, index] - actual[:, index]
            statistic, p_value = diebold_mariano((losses["gaussian_network"] - losses[method])[index].to_numpy())
            measures = {"mae": np.abs(error).mean(), "rmse": np.sqrt((error**2).mean())}
            results.append({"variable": variable, "method": method, **measures, "dm": statistic, "p_value": p_value})
    return results
