"""A fleet in order of next year's risk, with what raises each ship's."""

import numpy as np
import pandas as pd

from modeling.bundles import Model
from modeling.ship_risk.variables import ACCIDENT, PROPERTIES, findings_among

NOTABLE_RATIO = 1.1


def rank(model: Model, fleet: pd.DataFrame) -> pd.DataFrame:
    """A reason is a property, or the inspection record, without which the ship's probability would be clearly lower."""
    findings = findings_among(model.variables)
    properties = [name for name in PROPERTIES if name in model.variables]
    evidence = model.encode(fleet[[*properties, *findings]])
    # A large fleet holds few distinct cases.
    case_of = evidence.groupby(list(evidence), dropna=False, observed=True, sort=False).ngroup().to_numpy()
    cases = evidence.iloc[np.unique(case_of, return_index=True)[1]]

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
    ranking = fleet.filter(["imo", "name", "inspections"]).assign(
        probability=probability[case_of], reasons=pd.Series(reasons, dtype="str").to_numpy()[case_of]
    )
    ranking = ranking.sort_values(["probability", "imo"], ascending=[False, True], ignore_index=True)
    ranking.insert(0, "rank", ranking["probability"].rank(method="min", ascending=False).astype(int))
    return ranking
