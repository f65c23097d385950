"""Coordinates as the two layouts write them."""

import math
import re

import numpy as np
import pandas as pd

# 27° 57.00' N 82° 27.00' W
ANGLE = r"(\d{1,3})[^\d.,]+(\d\d?)(?:[.,](\d+))?[^\dNSEW]*"
CURRENT = re.compile(rf"{ANGLE}([NS])[\s,;/]*{ANGLE}([EW])")
# 052812N 0095500W: degrees, minutes and hundredths of a minute, not seconds. The short form has no hundredths.
LEGACY = re.compile(r"(\d\d)(\d\d)(\d\d)?([NS])\s*(\d{3})(\d\d)(\d\d)?([EW])")


def parse_positions(texts: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Latitudes and longitudes in degrees; both empty where the text is no position."""
    positions = np.array([_position(text.upper()) for text in texts.fillna("").tolist()]).reshape(-1, 2).round(6)
    positions[np.isnan(positions).any(axis=1)] = np.nan
    return pd.Series(positions[:, 0], texts.index), pd.Series(positions[:, 1], texts.index)


def _position(text: str) -> tuple[float, float]:
    match = CURRENT.fullmatch(text) or LEGACY.fullmatch(text)
    if not match:
        return math.nan, math.nan
    parts = match.groups("0")
    return _degrees(*parts[:4]), _degrees(*parts[4:])


def _degrees(degrees: str, minutes: str, fraction: str, hemisphere: str) -> float:
    exact_minutes = float(f"{minutes}.{fraction}")
    if exact_minutes > 60:  # exactly 60 can come from rounding
        return math.nan
    return (int(degrees) + exact_minutes / 60) * (1 if hemisphere in "NE" else -1)
