"""How sure a ship's probability is, by Laplace's approximation to the additive table of `accident`."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from modeling.analysis.intervals import Z_95
from modeling.network import Network
from modeling.ship_risk.learn import PROPERTY_RIDGE, RISK_RIDGE
from modeling.ship_risk.variables import ACCIDENT, RISK, distinct_cases


def intervals(network: Network, cases: pd.DataFrame, training: pd.DataFrame, quiet_weight: float) -> np.ndarray:
    """The 95% interval of each case. A training year without an accident stands for `quiet_weight` of the fleet's."""
    learnt, case_of = distinct_cases(training[list(cases)])
    in_sample = expit(_log_odds(network, learnt) + np.log(quiet_weight))
    seen = _design(network, learnt)
    information = np.einsum("r,ri,rj->ij", np.bincount(case_of) * in_sample * (1 - in_sample), seen, seen)
    ridges = [
        RISK_RIDGE if name == RISK else PROPERTY_RIDGE
        for name in network.parents[ACCIDENT]
        for _ in network.states[name]
    ]
    design = _design(network, cases)
    variance = (design @ np.linalg.inv(information + np.diag([0, *ridges])) * design).sum(axis=1)
    return expit(_log_odds(network, cases)[:, None] + Z_95 * np.outer(np.sqrt(variance), [-1, 1]))


def _log_odds(network: Network, cases: pd.DataFrame) -> np.ndarray:
    return logit(network.predict_proba(cases, ACCIDENT)["yes"].to_numpy())


def _design(network: Network, cases: pd.DataFrame) -> np.ndarray:
    """A constant, and a column for each state of each parent: whether the case has it or, if unknown, how likely."""
    columns = [np.ones((len(cases), 1))]
    for name in network.parents[ACCIDENT]:
        beliefs = network.predict_proba(cases.drop(columns=name, errors="ignore"), name).to_numpy(copy=True)
        if name in cases:
            codes = cases[name].cat.codes.to_numpy()
            beliefs[codes >= 0] = np.eye(beliefs.shape[1])[codes[codes >= 0]]
        columns.append(beliefs)
    return np.hstack(columns)
