"""What states report drifts, so recent accidents say more about the next ones."""

from collections.abc import Collection

import numpy as np
import pandas as pd

DRIFT = 0.01  # How far the weights may move any state's share, so that the network still describes its rows.
MOSTLY_KNOWN = 0.75
_SWEEPS = 10


def recency_weights(rows: pd.DataFrame, half_life: float, held: Collection[str]) -> np.ndarray:
    """Weights with a mean of one that halve every `half_life` years back, raked to keep the shares of
    those columns in `held` that are mostly known."""
    if not half_life:
        return np.ones(len(rows))
    years = rows["occurred_year"].to_numpy(float)
    weights = 0.5 ** ((years.max() - years) / half_life)
    columns = [pd.factorize(rows[name], sort=True)[0] for name in held if rows[name].notna().mean() >= MOSTLY_KNOWN]
    for codes in columns * _SWEEPS:
        known = codes >= 0
        plain = np.bincount(codes[known]) / known.sum()
        weighted = np.bincount(codes[known], weights[known]) / weights[known].sum()
        weights[known] *= (weighted.clip(plain - DRIFT, plain + DRIFT) / weighted)[codes[known]]
    return weights / weights.mean()
