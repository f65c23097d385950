"""The steady yearly change that fits a series of counts."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

FEWEST_YEARS = 4
FEWEST_ACCIDENTS = 10


def yearly_change(counts: pd.Series, exposure: pd.Series) -> dict[str, Any] | None:
    """Quasi-Poisson regression on the years that have exposure, with a 95% interval. None if there is too little.

    It equals statsmodels' GLM, whose import alone would take most of a command's time.
    """
    exposure = exposure[exposure > 0]
    years, seen = exposure.index.to_numpy(float), counts.reindex(exposure.index, fill_value=0).to_numpy(float)
    if len(years) < FEWEST_YEARS or seen.sum() < FEWEST_ACCIDENTS or np.count_nonzero(seen) < 2:
        return None
    design, offset = np.column_stack([np.ones(len(years)), years - years.mean()]), np.log(exposure.to_numpy(float))
    mean = (seen + seen.mean()) / 2
    for _ in range(25):
        information = design.T @ (design * mean[:, np.newaxis])
        fit = np.linalg.solve(information, design.T @ (mean * (np.log(mean) - offset) + seen - mean))
        mean = np.exp(design @ fit + offset)
    freedom = len(years) - 2
    dispersion = max(((seen - mean) ** 2 / mean).sum() / freedom, 1)
    margin = stdtrit(freedom, 0.975) * np.sqrt(dispersion * np.linalg.inv(information)[1, 1])
    return {
        "yearly": float(np.expm1(fit[1])),
        "interval": np.expm1([fit[1] - margin, fit[1] + margin]).tolist(),
        "years": [int(years.min()), int(years.max())],
    }
