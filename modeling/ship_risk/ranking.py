"""A fleet in order of next year's risk, with what raises each ship's."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from modeling.analysis.intervals import wilson_interval
from modeling.bundles import Model, Variable
from modeling.ship_risk.uncertainty import intervals
from modeling.ship_risk.variables import ACCIDENT, PROPERTIES, distinct_cases, findings_among

NOTABLE_RATIO = 1.1
FIGURES = ["probability", "low", "high"]


def rank(
    model: Model, declared: Mapping[str, Variable], fleet: pd.DataFrame, training: pd.DataFrame, has_skill: bool
) -> pd.DataFrame:
    """Without skill all ships get the fleet's rate and no rank. One of a kind that was not learnt from gets neither."""
    figures = _by_evidence(model, fleet, training) if has_skill else _fleet_rate(training)
    ranking = fleet.filter(["imo", "name", "inspections"]).reset_index(drop=True).assign(**figures)
    for name in PROPERTIES:
        seen, states = (declared[name].encode(name, rows[name]) for rows in (training, fleet))
        # A property that is seldom known says nothing of which ships the fleet held.
        is_telling = name in model.variables or seen.count() > len(seen) / 2
        unseen = (states.notna() & ~states.isin(seen.dropna().unique())).to_numpy() & is_telling
        ranking.loc[unseen, FIGURES] = np.nan
        ranking.loc[unseen, "reasons"] = [f"nothing was learnt about {name}={state}" for state in states[unseen]]
    ranking = ranking.sort_values(["probability", "imo"], ascending=[False, True], ignore_index=True)
    ranks = ranking["probability"].rank(method="min", ascending=False) if has_skill else None
    ranking.insert(0, "rank", pd.Series(ranks, ranking.index, "Int64"))
    return ranking


def _fleet_rate(training: pd.DataFrame) -> dict:
    years, struck = training["weight"].sum(), training[ACCIDENT] == "yes"
    rate = struck.sum() / years
    # Where the quiet years are a sample, the accidents are still all there, and they decide the interval.
    low, high = wilson_interval(np.array([rate]), years)[0]
    return {"probability": rate, "low": low, "high": high, "reasons": ""}


def _by_evidence(model: Model, fleet: pd.DataFrame, training: pd.DataFrame) -> dict:
    """A reason is a property, or the inspection record, without which the ship's probability would be clearly lower."""
    findings = findings_among(model.variables)
    properties = [name for name in PROPERTIES if name in model.variables]
    cases, case_of = distinct_cases(model.encode(fleet[[*properties, *findings]]))

    def chance(without: list[str]) -> np.ndarray:
        hidden = {name: cases[name].where(np.zeros(len(cases), bool)) for name in without}
        return model.network.predict_proba(cases.assign(**hidden), ACCIDENT)["yes"].to_numpy().round(12)

    probability = chance([])
    phrases = [(f"{name}=" + cases[name].astype("str")).tolist() for name in properties]
    groups = [[name] for name in properties]
    if findings:
        names = np.array([name.removeprefix("deficiency_") for name in findings])
        phrases.append(
            [f"inspections: {', '.join(names[found]) or 'clean'}" for found in (cases[findings] == "yes").to_numpy()]
        )
        groups.append(findings)
    ratios = np.column_stack([probability / chance(group) for group in groups])
    reasons = [
        "; ".join(f"{phrases[at][case]} (×{own[at]:.1f})" for at in order if own[at] >= NOTABLE_RATIO)
        for case, (own, order) in enumerate(
            zip(ratios.tolist(), np.argsort(-ratios, kind="stable").tolist(), strict=True)
        )
    ]
    ends = intervals(model.network, cases, model.encode(training[list(cases)]), training["weight"].max()).round(12)
    figures = {"probability": probability, "low": ends[:, 0], "high": ends[:, 1], "reasons": np.array(reasons, object)}
    return {name: values[case_of] for name, values in figures.items()}
