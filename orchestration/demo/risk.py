"""A synthetic count of ships for the synthetic accidents, and the example measures."""

from pathlib import Path

import numpy as np

from orchestration.demo.accidents import ACCIDENTS, LATEST_RELEASE
from orchestration.demo.files import DemoFile

SHIPS_PER_ACCIDENT = 15
GROWTH = 0.02  # of the fleet in a year; the accidents do not grow, so their rate falls


def write(folder: Path, seed: int) -> list[DemoFile]:
    """The accidents stay as they are, so a flag is made riskier by giving it fewer ships."""
    import pandas as pd

    from orchestration.demo.accidents.world import FIRST_DAY, LAST_DAY, draw_accidents
    from orchestration.readers.measures import write_example
    from orchestration.readers.tables import write_table

    fleet = draw_accidents(ACCIDENTS, seed).groupby(["flag", "ship_type"]).size().reset_index(name="accidents")
    flags = fleet["flag"].unique()
    safety = dict(zip(flags, np.random.default_rng(seed).lognormal(0, 0.3, len(flags)), strict=True))
    fleet = fleet.merge(pd.DataFrame({"year": range(FIRST_DAY.year, LAST_DAY.year + 2)}), how="cross")
    growth = (1 + GROWTH) ** (fleet["year"] - FIRST_DAY.year)
    fleet["ships"] = (SHIPS_PER_ACCIDENT * fleet.pop("accidents") * fleet["flag"].map(safety) * growth).astype(int)
    table, measures = folder / "synthetic-ships-by-year.csv", folder / "measures.toml"
    write_table(fleet, table)
    write_example(measures)
    return [DemoFile("exposure", table, LATEST_RELEASE), DemoFile("home", measures)]
