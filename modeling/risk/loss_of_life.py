"""Potential loss of life (PLL) and the F-N curve of a fleet, or of a part of one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from modeling.analysis.reporting import spans
from modeling.bundles import Bundle
from modeling.errors import ModelError
from modeling.risk.draws import DRAWS, borrowed_share, estimate, generator, interval
from modeling.risk.fleet import FLAGS_DIFFER, Fleet, label, open_fleet
from modeling.risk.rates import coverage_notes

COUNTED = ["very_serious", "total_loss", "deaths"]
DISASTER = 10  # dead


@dataclass(frozen=True)
class Baseline:
    """A fleet's accidents, grouped into kinds that are alike, each with a random weight.

    This is the Bayesian bootstrap: a single disaster may count several times or hardly at all, so the intervals of a
    fleet whose deaths lie in a few accidents are wide.
    """

    fleet: Fleet
    kinds: pd.DataFrame
    """The type and outcomes of each kind, its number of `accidents`, and whether it is in part 0, 1 and so on."""
    weights: np.ndarray
    borrowed: np.ndarray
    parts: list[Fleet]

    @classmethod
    def of(cls, fleet: Fleet, chosen: Sequence[Mapping[str, Sequence[str]]]) -> "Baseline":
        if not (fleet.ships["deaths"] > 0).any():
            raise ModelError(f"The fleet had no death in {spans(fleet.seen.index)}, so its risk cannot be estimated.")
        parts = [fleet.only(each) for each in chosen]
        rows = fleet.ships[fleet.ships["is_first"]]
        values = rows[COUNTED].fillna(0) * (fleet.seen.loc[rows["year"], COUNTED].to_numpy() > 0)
        values = values.assign(accident_type=rows["accident_type"].fillna("unknown"))
        for number, part in enumerate(parts):
            values[number] = rows.index.isin(part.ships.index)
        kinds = values[values[COUNTED].any(axis=1)].value_counts(sort=False).reset_index(name="accidents")
        counts, random = kinds["accidents"].to_numpy(float), generator()
        share = borrowed_share(int((values["deaths"] > 0).sum()))
        drawn = (
            np.vstack([shape, random.gamma(shape, size=(DRAWS, len(shape)))]) for shape in (counts, share * counts)
        )
        return cls(fleet, kinds, next(drawn), next(drawn), parts)

    def frequencies(self, part: int, outcome: str) -> np.ndarray:
        """How often each kind happens in a ship-year of one part; NaN if the outcome is not recorded."""
        ships = self.parts[part]
        share = ships.is_counted * self.borrowed[0].sum() / self.weights[0].sum()
        exposure = ships.ship_years_seen(outcome).sum() + share * self.fleet.ship_years_seen(outcome).sum()
        cases = np.where(self.kinds[part], (1 + share) * self.weights, ships.is_counted * self.borrowed)
        return cases / (exposure or np.nan)


def loss_of_life(
    bundle: Bundle,
    flags: Sequence[str] = (),
    ship_types: Sequence[str] = (),
    since: int | None = None,
    until: int | None = None,
    fleet: str | None = None,
) -> dict[str, Any]:
    """Deaths a ship-year, in all and by accident type, and how often an accident has N or more dead."""
    asked = {column: values for column, values in {"flag": flags, "ship_type": ship_types}.items() if values}
    whole = open_fleet(bundle, "deaths", list(asked), since, until, fleet)
    chosen = {column: whole.spelt(column, values, bundle) for column, values in asked.items()}
    baseline = Baseline.of(whole, [chosen])
    part, kinds = baseline.parts[0], baseline.kinds
    if part.exposure.empty:
        raise ModelError("The fleet has no ships of that flag and type.")
    frequencies, dead = baseline.frequencies(0, "deaths"), kinds["deaths"].to_numpy()
    own = kinds["accidents"] * kinds[0] * (dead > 0)
    by_type = [
        {
            "accident_type": name,
            "name": label(bundle, "accident_type", name),
            "fatal_accidents": int(own[rows].sum()),
            "deaths": int(own[rows] @ dead[rows]),
            **estimate(frequencies[:, rows] @ dead[rows]),
        }
        for name, rows in kinds[dead > 0].groupby("accident_type").groups.items()
    ]
    tolls = np.unique(dead[own > 0])
    curve = frequencies @ (dead[:, np.newaxis] >= tolls)
    points = zip(tolls, curve[0], interval(curve), strict=True)
    return {
        "fleet": whole.name,
        "flags": chosen.get("flag", []),
        "ship_types": chosen.get("ship_type", []),
        "names": [label(bundle, column, each) for column, values in chosen.items() for each in values],
        "years": spans(whole.seen.index),
        "ship_years": part.exposure["ship_years"].sum(),
        "fatal_accidents": int(own.sum()),
        "deaths": int(own @ dead),
        "disasters": {"accidents": int(own @ (dead >= DISASTER)), "deaths": int(own @ (dead * (dead >= DISASTER)))},
        "pll": estimate(frequencies @ dead),
        "by_type": sorted(by_type, key=lambda row: -row["mean"]),
        "fn_curve": [
            {"deaths": int(toll), "accidents": int(own @ (dead >= toll)), "frequency": float(mean), "interval": ends}
            for toll, mean, ends in points
        ],
        "notes": [
            *whole.notes,
            *coverage_notes(whole, "deaths"),
            "The intervals cannot allow for a disaster larger than any in these years.",
            *[FLAGS_DIFFER] * bool(flags),
        ],
    }
