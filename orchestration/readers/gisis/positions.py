"""Coordinates as the two layouts write them."""

import pandas as pd

# 27° 57.00' N 82° 27.00' W
CURRENT = r"(\d{1,3})[^\d\s.,]*[^\d.,](\d\d?)(?:[.,](\d+))?[^\dNSEW]*"
# 052812N 0095500W: degrees, minutes and hundredths of a minute, not seconds. The short form has no hundredths.
LEGACY_LATITUDE, LEGACY_LONGITUDE = r"(\d\d)(\d\d)(\d\d)?", r"(\d{3})(\d\d)(\d\d)?"
POSITIONS = (
    rf"^{CURRENT}([NS])[\s,;/]*{CURRENT}([EW])$",
    rf"^{LEGACY_LATITUDE}([NS])\s*{LEGACY_LONGITUDE}([EW])$",
)


def parse_positions(texts: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Latitudes and longitudes in degrees; both empty where the text is no position."""
    texts = texts.str.upper()
    current, legacy = (texts.str.extract(pattern) for pattern in POSITIONS)
    parts = current.fillna(legacy)
    latitude, longitude = (_degrees(*(parts[column] for column in range(start, start + 4))) for start in (0, 4))
    return latitude.where(longitude.notna()), longitude.where(latitude.notna())


def _degrees(degrees: pd.Series, minutes: pd.Series, fraction: pd.Series, hemisphere: pd.Series) -> pd.Series:
    exact_minutes = (minutes + "." + fraction.fillna("0")).astype(float)
    # Exactly 60 minutes is GISIS's rounding of 59.995 and more.
    angle = degrees.astype(float) + exact_minutes.where(exact_minutes <= 60) / 60
    return angle.where(hemisphere.isin(["N", "E"]), -angle).round(6)
