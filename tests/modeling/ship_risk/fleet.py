"""Synthetic ship-years with a planted truth."""

import numpy as np
import pandas as pd

from modeling.ship_risk.variables import CONSEQUENCES

SHARES, RATES = np.array([0.5, 0.3, 0.2]), np.array([0.01, 0.04, 0.12])
FOUND = np.array([[0.05] * 8, [0.7] * 4 + [0.05] * 4, [0.8] * 8])
FINDINGS = [f"deficiency_{letter}" for letter in "abcdefgh"]


def ship_years(ships, years=(2020, 2021, 2022), rates=RATES, seed=0):
    """Tankers burn, and a very serious accident is a total loss. Nothing else about a ship matters."""
    random, count = np.random.default_rng(seed), ships * len(years)
    risk, is_tanker = random.choice(3, count, p=SHARES), random.random(count) < 0.4
    accident, is_grave = random.random(count) < rates[risk], random.random(count) < 0.5
    frame = pd.DataFrame(random.random((count, 8)) < FOUND[risk], columns=FINDINGS).astype("boolean")
    frame[random.random(count) < 0.3] = pd.NA
    return frame.assign(
        imo=np.tile(np.arange(ships), len(years)),
        starts_on=pd.to_datetime(np.repeat(years, ships).astype(str), format="%Y"),
        ship_type=np.where(is_tanker, "tanker", "cargo"),
        ship_age=random.integers(40, size=count),
        **dict.fromkeys(["open_flag", "iacs_class", "gross_tonnage", *CONSEQUENCES], np.nan),
        accident=accident,
        cause=pd.Series(np.where(random.random(count) < 0.2 + 0.6 * is_tanker, "fire", "collision")).where(accident),
        severity=pd.Series(np.where(is_grave, "very_serious", "serious")).where(accident),
        weight=1.0,
    ).assign(total_loss=pd.Series(is_grave, dtype="boolean").where(accident))
