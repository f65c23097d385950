"""Accidents, losses and deaths per 1,000 ship-years, with small fleets drawn toward the rest."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import gammaln, nbdtrik, pdtrik

from modeling.analysis.reporting import spans
from modeling.analysis.yearly_change import yearly_change
from modeling.bundles import Bundle
from modeling.errors import ModelError
from modeling.risk.draws import DRAWS, borrowed_share, generator, interval
from modeling.risk.fleet import FLAGS_DIFFER, Fleet, label, open_fleet
from modeling.risk.outcomes import OUTCOMES

GROUPS = ("flag", "ship_type", "year")
PER = 1_000
SPREADS = np.linspace(0.02, 3, 60)  # between groups, as a multiple of the mean rate; all are equally likely at first
CHANCE, USUAL = np.array([0.001, 0.999]), np.array([0.025, 0.975])


def rates(
    bundle: Bundle,
    by: str = "flag",
    outcome: str = "very_serious",
    since: int | None = None,
    until: int | None = None,
    fleet: str | None = None,
) -> dict[str, Any]:
    """A row for each group, the highest `rate` first, with its 95% interval and its `raw_rate`."""
    if by not in GROUPS:
        raise ModelError(f"Rates cannot go by '{by}'. Choose from {', '.join(GROUPS)}.")
    ships = open_fleet(bundle, outcome, [by] if by != "year" else [], since, until, fleet)
    cases = ships.ships[ships.ships[outcome] > 0].drop_duplicates(["accident_id", by])
    rows = ships.exposure.assign(seen=ships.ship_years_seen(outcome)).groupby(by)[["ship_years", "seen"]].sum()
    counts = cases.groupby(by)[outcome].agg(accidents="size", count="sum")
    rows = counts.reindex(rows.index, fill_value=0).astype(int).join(rows)
    overall = rows["count"].sum() / rows["seen"].sum()
    funnel = change = None
    if outcome == "deaths":
        draws = _death_rates(rows, cases, by)
    elif by == "year":  # drawn toward one mean, the years would hide part of a change
        draws = _own_rates(rows["count"].to_numpy(), rows["seen"].to_numpy())
    else:
        draws, spread = _pooled_rates(rows["count"].to_numpy(), rows["seen"].to_numpy())
        if overall:
            rows["stands_out"], funnel = _funnel(rows, overall, spread)
    if by == "year":
        change = yearly_change(rows["count"], rows["seen"])
    rows = rows.assign(rate=PER * draws[0], interval=interval(PER * draws), raw_rate=PER * rows["count"] / rows["seen"])
    rows.insert(0, "name", [label(bundle, by, group) for group in rows.index])
    rows = rows if by == "year" else rows.sort_values("rate", ascending=False, kind="stable")
    return {
        "by": by,
        "outcome": outcome,
        "fleet": ships.name,
        "years": spans(ships.seen.index),
        "overall": PER * overall,
        "left_out": ships.left_out[outcome],
        "rows": rows.rename(columns={"seen": "ship_years_seen"}).reset_index(names="group").to_dict("records"),
        "funnel": funnel,
        "change": change,
        "notes": [*ships.notes, *coverage_notes(ships, outcome), *[FLAGS_DIFFER] * (by == "flag")],
    }


def coverage_notes(ships: Fleet, outcome: str) -> list[str]:
    what = OUTCOMES["loss_of_life" if outcome == "deaths" else outcome]
    left_out = ships.left_out[outcome]
    notes = [f"{left_out:,} {what} of other ships, or of unknown flag or type, are left out."] if left_out else []
    if (seen := ships.ship_years_seen(outcome).sum() / ships.exposure["ship_years"].sum()) < 0.995:
        notes.append(f"About {seen:.0%} of the cases of these years are reported and recorded; rates allow for that.")
    return notes + ["A fatal accident without a number of dead counts as one death."] * (outcome == "deaths")


def _own_rates(counts: np.ndarray, exposure: np.ndarray) -> np.ndarray:
    """The mid-p Poisson interval, which begins at 0 for a count of 0."""
    shapes = counts + np.arange(DRAWS)[:, np.newaxis] % 2
    return np.vstack([counts, generator().gamma(shapes)]) / exposure


def _pooled_rates(counts: np.ndarray, exposure: np.ndarray) -> tuple[np.ndarray, float]:
    """A gamma-Poisson model, whose mean and spread are uncertain too. Also gives the likeliest spread."""
    steps = np.linspace(-5, 5, 81)  # close together near the overall rate, where many accidents put the mean
    means = (counts.sum() + 0.5) / exposure.sum() * np.exp(np.sinh(steps) / 20)
    shape, mean = (grid.reshape(-1, 1) for grid in np.meshgrid(SPREADS**-2, means))
    scale = shape / mean
    arrangements = (gammaln(SPREADS[:, np.newaxis] ** -2 + counts) - gammaln(SPREADS[:, np.newaxis] ** -2)).sum(axis=1)
    fit = (shape * np.log(scale) - (shape + counts) * np.log(scale + exposure)).sum(axis=1)
    fit += np.tile(arrangements, len(means)) + np.log(np.repeat(np.cosh(steps) * np.sqrt(means), len(SPREADS)))
    weights = np.exp(fit - fit.max())
    weights /= weights.sum()
    random = generator()
    drawn = random.choice(len(weights), DRAWS, p=weights)
    draws = random.gamma(shape[drawn] + counts) / (scale[drawn] + exposure)
    centre = weights @ ((shape + counts) / (scale + exposure))
    return np.vstack([centre, draws]), float(shape[weights.argmax(), 0] ** -0.5)


def _death_rates(rows: pd.DataFrame, cases: pd.DataFrame, by: str) -> np.ndarray:
    """As `baseline` finds them for one part of a fleet, for all groups at once."""
    random, borrowed = generator(), borrowed_share(len(cases))
    tolls = cases.groupby([by, "deaths"]).size()
    pooled = tolls.groupby("deaths").sum()
    shapes, dead = tolls.to_numpy(), tolls.index.get_level_values("deaths").to_numpy()
    own = np.vstack([shapes, random.gamma(shapes, size=(DRAWS, len(shapes)))]) * dead
    shared = np.vstack([borrowed * pooled, random.gamma(borrowed * pooled, size=(DRAWS, len(pooled)))])
    is_in = tolls.index.get_level_values(by).to_numpy()[:, np.newaxis] == rows.index.to_numpy()
    deaths = own @ is_in + (shared @ pooled.index.to_numpy())[:, np.newaxis]
    return deaths / (rows["seen"].to_numpy() + borrowed * rows["seen"].sum())


def _funnel(rows: pd.DataFrame, overall: float, spread: float) -> tuple[list[str | None], dict[str, Any]]:
    """Which groups lie beyond chance, and the limits for chance alone (99.8%) and for the usual spread (95%)."""

    def limits(sizes: np.ndarray) -> dict[str, np.ndarray]:
        expected, shape = overall * sizes, spread**-2
        return {
            "chance": pdtrik(CHANCE[:, np.newaxis], expected),
            "usual": nbdtrik(USUAL[:, np.newaxis], shape, shape / (shape + expected)),
        }

    low, high = limits(rows["seen"].to_numpy())["chance"]
    # Counts are whole: one is improbably high only if the count below it already passes the limit.
    is_above = (rows["count"] - 1 > high) & (rows["count"] > 1)
    stands_out = np.select([is_above, rows["count"] < low], ["above", "below"], "").tolist()
    sizes = np.geomspace(rows["seen"].min() / 1.5, rows["seen"].max() * 1.5, 60)
    curves = {name: (PER * (counts + np.array([[0], [1]])) / sizes).tolist() for name, counts in limits(sizes).items()}
    return stands_out, {"ship_years": sizes.tolist(), **curves}
