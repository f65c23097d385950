"""What states report drifts, so recent accidents say more about the next ones."""

import numpy as np

DRIFT = 0.01  # How far the weights may move any state's share, so that the network still describes its rows.
MOSTLY_KNOWN = 0.75
_SWEEPS = 10


def recency_weights(years: np.ndarray, half_life: float, held: np.ndarray) -> np.ndarray:
    """Weights with a mean of one that halve every `half_life` years back, raked to keep the shares of those columns
    of `held` that are mostly known. It has each row's states by number, and -1 for a gap."""
    if not half_life:
        return np.ones(len(years))
    weights = 0.5 ** ((years.max() - years) / half_life)
    columns = [codes + 1 for codes in held.T if (codes >= 0).mean() >= MOSTLY_KNOWN]
    counts = [np.bincount(codes)[1:] for codes in columns]
    for codes, plain in list(zip(columns, counts, strict=True)) * _SWEEPS:
        shares, weighted = plain / plain.sum(), np.bincount(codes, weights)[1:]
        weighted = weighted / weighted.sum()
        weights *= np.append(1, weighted.clip(shares - DRIFT, shares + DRIFT) / np.where(plain, weighted, 1))[codes]
    return weights / weights.mean()
