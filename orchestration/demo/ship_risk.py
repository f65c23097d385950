"""A synthetic fleet around the ships of the synthetic accidents, and inspections with three planted states of risk."""

from pathlib import Path

import numpy as np
import pandas as pd

from orchestration.demo.accidents import ACCIDENTS, LATEST_RELEASE
from orchestration.demo.files import DemoFile

YEARS = range(2019, 2024)
QUIET_SHIPS = 4_000
SHARES = np.array([0.6, 0.3, 0.1])
"""Of the states of risk, among the years without an accident."""
ODDS = np.array([1.0, 3.0, 10.0])
"""How the odds of an accident differ between them."""
FOUND = {
    "01101": (0.08, 0.30, 0.70),
    "02106": (0.01, 0.05, 0.40),
    "03108": (0.02, 0.10, 0.60),
    "04103": (0.03, 0.20, 0.55),
    "05118": (0.02, 0.15, 0.35),
    "07115": (0.10, 0.55, 0.85),
    "10111": (0.05, 0.50, 0.70),
    "11101": (0.05, 0.40, 0.75),
    "13101": (0.02, 0.08, 0.50),
    "14104": (0.02, 0.15, 0.45),
    "15150": (0.01, 0.10, 0.65),
    "18302": (0.04, 0.35, 0.45),
}
"""For each code, the chance that an inspection finds it, by state."""
DETAINED = np.array([0.002, 0.03, 0.35])
INSPECTED = 0.7


def write(folder: Path, seed: int, accidents: int = ACCIDENTS, quiet_ships: int = QUIET_SHIPS) -> list[DemoFile]:
    """The accidents stay as they are, so each year's risk is drawn given whether it had one."""
    from orchestration.demo.accidents.exports import SOCIETIES
    from orchestration.demo.accidents.world import draw_accidents, imo_number, registered
    from orchestration.readers.tables import write_table

    random = np.random.default_rng(seed)
    struck = registered(draw_accidents(accidents, seed), seed)
    struck = struck.assign(accident_year=struck["occurred_at"].dt.year).query(f"accident_year >= {YEARS[0]}")
    # Younger on the whole, and with numbers that no accident has.
    quiet = struck.iloc[random.choice(len(struck), quiet_ships, p=_shares(np.exp(-struck["ship_age"] / 40)))].assign(
        imo=[imo_number(500_000 + number) for number in range(quiet_ships)],
        name=[f"SYNTHETIC TRADER {number + 1}" for number in range(quiet_ships)],
        accident_year=0,
    )
    ships = pd.concat([struck, quiet], ignore_index=True)
    ships["class_society"] = ships["class_society"].map(SOCIETIES)
    ships["valid_from"] = ships["year_built"].clip(lower=YEARS[0]).astype("str") + "-01-01"

    years = ships.merge(pd.DataFrame({"year": [*YEARS, YEARS[-1] + 1]}), how="cross").query("year > year_built")
    risk = np.where(
        years["year"] == years["accident_year"],
        random.choice(len(SHARES), len(years), p=_shares(SHARES * ODDS)),
        random.choice(len(SHARES), len(years), p=SHARES),
    )
    register, inspections = folder / "synthetic-fleet.csv", folder / "synthetic-inspections.csv"
    columns = ["imo", "name", "flag", "ship_type", "gross_tonnage", "year_built", "class_society", "valid_from"]
    write_table(ships[columns], register)
    write_table(inspect(years["imo"].to_numpy(), years["year"].to_numpy() - 1, risk, random), inspections)
    return [DemoFile("ships", register, LATEST_RELEASE), DemoFile("inspections", inspections, LATEST_RELEASE)]


def inspect(imo: np.ndarray, year: np.ndarray, risk: np.ndarray, random: np.random.Generator) -> pd.DataFrame:
    """One inspection in the plain layout for most of these ship-years."""
    found = random.random((len(risk), len(FOUND))) < np.array(list(FOUND.values())).T[risk]
    codes = np.array(list(FOUND))
    inspections = pd.DataFrame(
        {
            "imo": imo,
            "date": (
                (year - 1970).astype("datetime64[Y]") + random.integers(365, size=len(year)).astype("m8[D]")
            ).astype(str),
            "deficiency_codes": [";".join(codes[row]) for row in found],
            "detained": np.where(random.random(len(risk)) < DETAINED[risk], "yes", "no"),
        }
    )
    return inspections[random.random(len(risk)) < INSPECTED]


def _shares(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum()
