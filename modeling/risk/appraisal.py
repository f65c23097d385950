"""The cost of averting a fatality, as MSC-MEPC.2/Circ.12/Rev.2 defines it in appendix 7.

Gross: cost / lives saved. Net: (cost - economic benefit) / lives saved. Money is discounted from each year's end, and
lives are not.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from modeling.analysis.reporting import spans
from modeling.bundles import Bundle
from modeling.errors import ModelError
from modeling.network.labels import listing, meaning
from modeling.risk.draws import DRAWS, estimate, generator, interval
from modeling.risk.fleet import Fleet, open_fleet, spellings
from modeling.risk.loss_of_life import COUNTED, Baseline
from modeling.risk.measures import LOWERS, RANGES, THRESHOLD, Measure
from modeling.risk.rates import coverage_notes

Figures = dict[str, Any]
SAVED = {"very_serious": "accidents_saved", "total_loss": "ships_saved", "deaths": "lives_saved"}
BASELINE = "the fleet's present risk"


def appraise(
    bundle: Bundle,
    measures: Sequence[Measure],
    threshold: float | None = None,
    since: int | None = None,
    until: int | None = None,
    fleet: str | None = None,
) -> dict[str, Any]:
    """Each measure alone, the lowest net cost first, and all of them together."""
    threshold = THRESHOLD if threshold is None else threshold
    if not 0 < threshold < np.inf:
        raise ModelError(f"The threshold is an amount above 0, not {threshold:g}.")
    whole = _fleet_for(bundle, measures, since, until, fleet)
    baseline = Baseline.of(whole, [_covered(bundle, whole, measure) for measure in measures])
    random = generator().spawn(1)[0]  # apart from the baseline's draws
    inputs = [{name: _drawn(getattr(measure, name), random) for name in RANGES} for measure in measures]
    # Kinds of accident that the same measures act on need not be told apart.
    acts = np.column_stack([_acts_on(bundle, baseline, measure) for measure in measures])
    parts = baseline.kinds[list(range(len(measures)))].to_numpy(bool)
    sizes = list(map(_ships, baseline.parts, measures))
    fitted = np.array([share for _, _, share in sizes])
    alone, shared, rows = [], [], []
    for number, (measure, drawn) in enumerate(zip(measures, inputs, strict=True)):
        # What a small part borrows from the rest of the fleet stands for accidents of its own ships.
        meets = [
            len(baseline.parts[number].exposure.index.intersection(other.exposure.index)) > 0
            for other in baseline.parts
        ]
        reach, kind = np.unique(acts & np.where(parts[:, [number]], parts, meets), axis=0, return_inverse=True)
        ships, scale, _ = sizes[number]
        target = (kind.reshape(-1, 1) == np.arange(len(reach))) & reach[:, number]
        at_risk = {
            outcome: scale * baseline.frequencies(number, outcome) @ (target * baseline.kinds[[outcome]].to_numpy())
            for outcome in COUNTED
        }
        totals = {outcome: each.sum(axis=1) for outcome, each in at_risk.items()}
        alone.append(_figures(measure, drawn, ships, totals))
        shared.append(_with_others(number, measures, inputs, *_in_layers(number, fitted, reach, at_risk), ships))
        rows.append(
            {
                "name": measure.name,
                "ships": ships,
                **_summary(alone[-1], threshold),
                "hangs_on": _hangs_on(measure, drawn, ships, totals, threshold),
                "proposer": {key: value for key, value in asdict(measure).items() if key not in ("place", "lines")},
            }
        )
    together = {name: sum(each[name] for each in shared) for name in shared[0]}
    twice = sum(each["lives_saved"][0] for each in alone) - together["lives_saved"][0]
    return {
        "threshold": threshold,
        "fleet": whole.name,
        "years": spans(whole.seen.index),
        "measures": sorted(rows, key=_rank),
        "together": _summary(together, threshold) | {"overlap": max(twice, 0)} if len(measures) > 1 else None,
        "notes": [
            "Reductions, costs and benefits are the proposer's own figures. Only the present risk comes from the data.",
            "Accidents saved are very serious ones. Unreported accidents are not counted, so savings may be greater.",
            *whole.notes,
            *coverage_notes(whole, "deaths"),
        ],
    }


def _fleet_for(
    bundle: Bundle, measures: Sequence[Measure], since: int | None, until: int | None, name: str | None
) -> Fleet:
    """A measure that gives its number of ships needs no count of them by flag or type."""
    counted = [measure for measure in measures if not measure.ships]
    split = [column for column in ("flag", "ship_type") if any(getattr(each, f"{column}s") for each in counted)]
    for measure in counted:
        for column in split:
            exposure = bundle.tables["exposure"]
            if getattr(measure, f"{column}s") and len(exposure) and exposure[column].isna().all():
                raise ModelError(
                    f"{measure.where(f'{column}s')}: the count of ships is not split by {column.replace('_', ' ')}. "
                    "Say how many such ships the fleet has, as `ships`, or add a count that is split."
                )
    return open_fleet(bundle, "deaths", split, since, until, name)


def _covered(bundle: Bundle, fleet: Fleet, measure: Measure) -> dict[str, list[str]]:
    chosen = {}
    for column in ("flag", "ship_type"):
        try:
            chosen[column] = fleet.spelt(column, getattr(measure, f"{column}s"), bundle)
        except ModelError as error:
            raise ModelError(f"{measure.where(f'{column}s')}: {error}") from None
    return chosen


def _acts_on(bundle: Bundle, baseline: Baseline, measure: Measure) -> pd.Series:
    states = {
        *bundle.documents["names"]["accident_type"],
        *bundle.tables["accidents"]["accident_type"].dropna().unique(),
    }
    known = spellings(bundle, "accident_type", states)
    for name in measure.accident_types:
        if meaning(name) not in known:
            place = measure.where("accident_types")
            raise ModelError(f"{place}: '{name}' is no accident type. Choose from {listing(sorted(states))}.")
    types = [known[meaning(name)] for name in measure.accident_types]
    return baseline.kinds["accident_type"].isin(types) | (not types)


def _ships(part: Fleet, measure: Measure) -> tuple[float, float, float]:
    """The ships that pay, the ships by which a frequency is multiplied, and the share of its part that it is on.

    The second is larger if the count is not split so far.
    """
    now = float(part.latest["ship_years"].sum())
    if not now and not (part.is_counted and measure.ships):
        raise ModelError(
            f"{measure.place}: the fleet's latest count has none of the ships that '{measure.name}' covers."
        )
    if measure.ships and not part.is_counted and measure.ships > now:
        raise ModelError(f"{measure.where('ships')}: {measure.ships:,} ships are more than the fleet's {now:,.0f}.")
    ships = measure.ships or now
    return (ships, ships, ships / max(now, ships)) if part.is_counted else (ships, now, 1)


def _drawn(ends: tuple[float, float], random: np.random.Generator) -> np.ndarray:
    return np.append(np.mean(ends), random.uniform(*ends, DRAWS))


def _annuity(rate: np.ndarray, start: int, end: int) -> np.ndarray:
    """Today's value of 1 at the end of each year from `start` + 1 to `end`."""
    return ((1 + np.asarray(rate)[..., np.newaxis]) ** -np.arange(start + 1, end + 1.0)).sum(axis=-1)


def _figures(measure: Measure, inputs: Figures, ships: float, at_risk: Figures, years: range | None = None) -> Figures:
    """What it saves and costs in some years of its life; by default in all. `at_risk` are the cases of one year."""
    years = years or range(measure.lifetime)
    yearly = {name: at_risk[name] * inputs["reduction"] * (name in LOWERS[measure.lowers]) for name in COUNTED}
    annuity = _annuity(inputs["discount_rate"], years.start, years.stop)
    benefit = ships * inputs["yearly_benefit"] + np.nan_to_num(yearly["very_serious"]) * inputs["benefit_per_accident"]
    return {
        **{SAVED[name]: saved * len(years) for name, saved in yearly.items()},
        "cost": ships * (inputs["initial_cost"] * (years.start == 0) + inputs["yearly_cost"] * annuity),
        "benefit": annuity * (benefit + np.nan_to_num(yearly["total_loss"]) * inputs["benefit_per_ship_saved"]),
    }


def _in_layers(number: int, fitted: np.ndarray, reach: np.ndarray, at_risk: Figures) -> tuple[np.ndarray, Figures]:
    """One measure's ships, split by which others are on them. A measure for fewer is taken to be on some of these."""
    tops = np.unique(np.minimum(fitted, fitted[number]))
    shares = np.diff(tops, prepend=0) / fitted[number]
    return (
        np.vstack([reach & (fitted >= top) for top in tops]),
        {outcome: np.hstack([share * cases for share in shares]) for outcome, cases in at_risk.items()},
    )


def _with_others(
    number: int, measures: Sequence[Measure], inputs: list[Figures], reach: np.ndarray, at_risk: Figures, ships: float
) -> Figures:
    """One measure's part of what all achieve. Each acts on what the others leave, and they share the result."""
    ends = sorted({0, *(min(each.lifetime, measures[number].lifetime) for each in measures)})
    periods, reductions = [], np.column_stack([each["reduction"] for each in inputs])
    for years in map(range, ends, ends[1:]):
        left = {}
        for outcome in COUNTED:
            acting = reach & [each.lifetime >= years.stop and outcome in LOWERS[each.lowers] for each in measures]
            jointly, summed = -np.expm1(np.log1p(-np.minimum(reductions, 1 - 1e-12)) @ acting.T), reductions @ acting.T
            left[outcome] = (at_risk[outcome] * jointly / np.maximum(summed, 1e-300)).sum(axis=1)
        periods.append(_figures(measures[number], inputs[number], ships, left, years))
    return {name: sum(each[name] for each in periods) for name in periods[0]}


def _per_life(amount: Any, lives: Any) -> Any:
    """Infinite where no life is saved."""
    return np.where(lives > 0, amount / np.where(lives > 0, lives, 1), np.copysign(np.inf, amount))


def _summary(figures: Figures, threshold: float) -> dict[str, Any]:
    lives, gross, net = figures["lives_saved"], figures["cost"], figures["cost"] - figures["benefit"]
    chance = float((net <= threshold * lives)[1:].mean())
    return {
        **{name: None if np.isnan(draws[0]) else estimate(draws) for name, draws in figures.items()},
        "gcaf": estimate(_per_life(gross, lives)) if lives[0] else None,
        "ncaf": estimate(_per_life(net, lives)) if lives[0] else None,
        "chance_gross": float((gross <= threshold * lives)[1:].mean()),
        "chance_net": chance,
        "verdict": "cost-effective" if chance >= 0.9 else "not cost-effective" if chance <= 0.1 else "uncertain",
    }


def _hangs_on(
    measure: Measure, inputs: Figures, ships: float, at_risk: Figures, threshold: float
) -> list[dict[str, Any]]:
    """Each uncertain input at its two ends, with the others central. The one that moves the balance most is first."""
    central, risk = ({name: draws[0] for name, draws in each.items()} for each in (inputs, at_risk))
    trials: dict[str, tuple[Mapping[str, Any], Mapping[str, Any]]] = {
        RANGES[name]: ({name: np.array(ends)}, {}) for name in RANGES if len(set(ends := getattr(measure, name))) > 1
    }
    trials[BASELINE] = {}, {name: np.array(interval(draws)) for name, draws in at_risk.items()}
    rows = []
    for label, (changed, changed_risk) in trials.items():
        figures = _figures(measure, {**central, **changed}, ships, {**risk, **changed_risk})
        net, lives = np.broadcast_arrays(figures["cost"] - figures["benefit"], figures["lives_saved"])
        balance = threshold * lives - net
        flips = bool(balance.min() < 0 <= balance.max())
        rows.append({"input": label, "ncaf": _per_life(net, lives).tolist(), "swing": np.ptp(balance), "flips": flips})
    return sorted(rows, key=lambda row: (not row["flips"], -row["swing"]))


def _rank(row: dict[str, Any]) -> tuple[float, float]:
    """Below zero, a net cost falls further the fewer lives are saved. So those that pay for themselves go by lives."""
    pays = row["benefit"]["mean"] >= row["cost"]["mean"]
    return 0 if pays else row["ncaf"]["mean"] if row["ncaf"] else np.inf, -row["lives_saved"]["mean"]
