import pytest

from modeling.bundles import Bundle
from modeling.traffic.gate import refusal


def study(rmse=1.0, p_value=0.01, miles=1.0, within=0.9, beats_chance=True, lacking=None):
    errors = [("gaussian_network", rmse, None), ("last_value", 1.2, p_value)]
    summary = {
        "levels": {"elbow": 4},
        "graph": {"nodes": 9},
        "forecast": {"errors": [{"variable": "ships", "method": m, "rmse": e, "p_value": p} for m, e, p in errors]},
        "routes": {"errors": [{"mean_miles": miles}, {"mean_miles": 2.0}], "share_within_radius": within},
        "accident_probability": {"beats_chance": beats_chance, "tests": [{"auc": 0.51}]},
        "not_fitted": {},
    }
    if lacking:
        summary |= {lacking: None, "not_fitted": {lacking: "Too little."}}
    return Bundle("traffic", None, {"summary": summary}, version="v0001")


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ({"rmse": 2.0}, "repeating the last period"),
        ({"miles": 3.0}, "dead reckoning"),
        ({"within": 0.5}, "only 50% of ships"),
        ({"beats_chance": False}, "no better than chance"),
        ({"lacking": "levels"}, "no danger levels (Too little)"),
    ],
)
def test_a_fault_is_refused_only_if_the_champion_is_free_of_it(fault, reason):
    assert reason in refusal(study(**fault), study())
    assert refusal(study(**fault), study(**fault)) is refusal(study(**fault), None) is None
    assert refusal(study(), study(**fault)) is None


def test_a_forecast_that_may_be_worse_by_chance_passes():
    assert refusal(study(rmse=2.0, p_value=0.3), study()) is None
