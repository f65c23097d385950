"""How sure a share is."""

import numpy as np

Z_95, Z_99 = 1.959964, 2.575829
FEW_ROWS = 30


def wilson_interval(shares: np.ndarray, rows: float, z: float = Z_95) -> np.ndarray:
    """The interval of each share, were it measured on so many rows. With no rows it runs from 0 to 1."""
    centre = (rows * shares + z**2 / 2) / (rows + z**2)
    half = z * np.sqrt(rows * shares * (1 - shares).clip(0) + z**2 / 4) / (rows + z**2)
    return np.column_stack([centre - half, centre + half]).clip(0, 1)


def difference_interval(a: float, a_ends: list[float], b: float, b_ends: list[float]) -> list[float]:
    """Newcombe's interval for b less a, from the interval of each."""
    below, above = np.hypot(b - b_ends[0], a_ends[1] - a), np.hypot(b_ends[1] - b, a - a_ends[0])
    return [float(b - a - below), float(b - a + above)]


def disagrees(chance: float, share: float, rows: int) -> bool:
    """Whether so many rows would show this share less than once in a hundred times, were the chance right."""
    low, high = wilson_interval(np.array([share]), rows, Z_99)[0]
    return bool(rows and not low - 1e-9 <= chance <= high + 1e-9 and abs(chance - share) > 0.1 * min(chance, 0.1))
