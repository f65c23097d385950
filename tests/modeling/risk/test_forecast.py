import numpy as np
import pytest

from modeling.errors import ModelError
from modeling.risk.forecast import forecast
from modeling.risk.study import refusal
from tests.modeling.risk.fleets import YEARS, accident, bundle_of


def history(counts, **cells):
    return [accident(year, **cells) for year, count in zip(YEARS, counts, strict=False) for _ in range(count)]


def test_intervals_hold_four_times_in_five_on_drifting_areas():
    random = np.random.default_rng(2)
    means = np.geomspace(4, 60, 60)[:, np.newaxis] * np.exp(random.normal(0, 0.08, (60, len(YEARS))).cumsum(axis=1))
    rows = [row for area, counts in enumerate(random.poisson(means)) for row in history(counts, sea_area=f"A{area}")]
    scores = bundle_of(rows, {"PAN": 1e6}).documents["metrics"]["backtest"]
    (areas,) = (score for score in scores if (score["outcome"], score["by"]) == ("very_serious", "sea_area"))
    assert 0.73 < areas["held"] < 0.87
    assert areas["error"] < min(areas["last_year"], areas["three_year_mean"])


def test_intervals_hold_too_where_all_areas_swing_together():
    random, held = np.random.default_rng(3), []
    for _ in range(12):
        means = np.outer(np.geomspace(4, 30, 6), random.lognormal(0, 0.3, len(YEARS)))
        counts = enumerate(random.poisson(means))
        rows = [row for area, own in counts for row in history(own, sea_area=f"A{area}")]
        tested = bundle_of(rows, {"PAN": 1e6}).tables["backtest"].query("outcome == 'very_serious'")
        held.append(tested["actual"].between(tested["low"], tested["high"]).groupby(tested["by"]).mean())
    assert np.mean(held, axis=0) == pytest.approx([0.8, 0.8], abs=0.1)


def test_a_series_that_swings_is_not_chased_and_one_that_drifts_is_followed():
    swinging, drifting = [130, 70] * 5, [160, 150, 145, 130, 120, 105, 100, 90, 80, 70]
    wide, narrow = (forecast(bundle_of(history(each), {"PAN": 1e4}))["very_serious"] for each in (swinging, drifting))
    assert wide["mean"] == pytest.approx(100, abs=8)
    assert wide["interval"][0] <= 70 < 130 <= wide["interval"][1]
    assert narrow["mean"] < 80


def test_a_past_year_is_forecast_without_itself():
    steady, jumping = (bundle_of(history([100] * 7 + [later] * 3), {"PAN": 1e4}) for later in (100, 300))
    for bundle in (steady, jumping):
        assert forecast(bundle, 2018)["very_serious"]["mean"] == pytest.approx(100, abs=1)
    assert forecast(jumping)["very_serious"]["mean"] > 280


def test_an_incomplete_year_is_no_fall():
    bundle = bundle_of(history([100] * 8 + [85, 15]), {"PAN": 1e4}, reported={2019: 0.85, 2020: 0.15})
    result = forecast(bundle)
    assert (result["year"], result["very_serious"]["mean"]) == (2021, pytest.approx(100, abs=1))
    assert "still filling in: 2020" in " ".join(result["notes"])


def test_consequences_that_are_no_longer_recorded_follow_the_very_serious_accidents():
    rows = history([50] * 5, deaths=1) + history([50] * 5) + history([0] * 5 + [200] * 5, loss_of_life=None)
    result = forecast(bundle_of(rows, {"PAN": 1e4}))
    assert result["loss_of_life"]["mean"] == pytest.approx(100, rel=0.03)
    assert result["total_loss"]["interval"][0] == 0


def test_in_each_group_they_follow_its_own_very_serious_accidents():
    rows = history([100] * 5, deaths=1) + history([100] * 5, deaths=1, kind="sinking")
    rows += history([0] * 5 + [20] * 5, loss_of_life=None) + history(
        [0] * 5 + [180] * 5, loss_of_life=None, kind="sinking"
    )
    result = forecast(bundle_of(rows, {"PAN": 1e4}), by="accident_type")
    fatal, very_serious = ([row["mean"] for row in result[name]["groups"]] for name in ("loss_of_life", "very_serious"))
    assert fatal == pytest.approx(very_serious)
    assert fatal == pytest.approx([180, 20], abs=3)


def test_a_year_out_of_reach_is_refused():
    for year in (2012, 2040):
        with pytest.raises(ModelError, match="2011–2020"):
            forecast(bundle_of(history([10] * 10), {"PAN": 1e4}), year)


def test_the_gate_refuses_forecasts_that_do_not_hold():
    growth = [int(10 * 1.7**step) for step in range(10)]
    assert "held in only" in refusal(bundle_of(history(growth, deaths=1, lost=True), {"PAN": 1e6}), None)
