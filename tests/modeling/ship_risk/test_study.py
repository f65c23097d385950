"""On synthetic ship-years with a planted truth."""

from copy import deepcopy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from modeling.analysis.answer import answer
from modeling.analysis.question import ask
from modeling.analysis.sensitivity import sensitivity
from modeling.analysis.worst import worst_combinations
from modeling.ship_risk.evaluate import caught_in_top, score
from modeling.ship_risk.gate import refusal
from modeling.ship_risk.study import NO_SKILL, TooLittle, study
from modeling.ship_risk.variables import CONSEQUENCES
from orchestration.home.variables import built_in
from orchestration.warehouse.states import describe
from tests.modeling.ship_risk.fleet import FINDINGS, FOUND, RATES, SHARES, ship_years

DECLARED = describe(built_in())


def run(frame):
    return study(frame, frame[frame["starts_on"] == frame["starts_on"].max()], DECLARED)


@pytest.fixture(scope="module")
def sampled():
    """A fleet of which only a quarter of the years without an accident are kept."""
    frame = ship_years(12_000)
    kept = frame["accident"] | (np.random.default_rng(1).random(len(frame)) < 0.25)
    return frame[kept].assign(weight=np.where(frame["accident"], 1.0, 4.0)[kept])


@pytest.fixture(scope="module")
def bundle(sampled):
    return run(sampled)


def test_the_planted_states_come_back_in_order_and_at_the_fleets_rate(bundle):
    states = bundle.documents["metrics"]["hidden_states"]
    assert [state["state"] for state in states] == ["low", "medium", "high"]
    assert [state["share"] for state in states] == pytest.approx(SHARES, abs=0.02)
    assert [state["accident_rate"] for state in states] == pytest.approx(RATES, rel=0.2)
    assert np.array([list(state["findings"].values()) for state in states]) == pytest.approx(FOUND, abs=0.04)
    assert bundle.model.query("accident")["yes"] == pytest.approx(SHARES @ RATES, rel=0.06)


def test_the_search_finds_the_planted_arc_and_no_other(bundle):
    parents = bundle.model.network.parents
    assert set(parents["cause"]) == {"accident", "ship_type"}
    assert (list(parents["severity"]), list(parents["risk"])) == (["cause"], [])
    assert bundle.model.query("cause", {"accident": "yes", "ship_type": "tanker"})["fire"] == pytest.approx(
        0.8, abs=0.05
    )


def test_outcomes_exist_exactly_when_there_is_an_accident(bundle):
    model = bundle.model
    assert (
        model.query("total_loss", {"accident": "no"})["yes"]
        == model.query("severity", {"accident": "yes"})["none"]
        == 0
    )
    assert model.query("total_loss", {"severity": "very_serious"})["yes"] > 0.99
    assert {"pollution", "open_flag"} <= set(model.absent)


def test_sensitivity_ranks_what_comes_before_an_accident(bundle):
    assert sensitivity(ask(bundle))["variables"][0]["variable"] == "risk"


def test_it_is_tested_on_the_last_year_and_beats_age(bundle):
    metrics = bundle.documents["metrics"]
    assert (metrics["tested_on"]["scheme"], metrics["better_than_chance"], bundle.notes) == ("2022", True, ())
    assert metrics["scores"]["network"]["auc_interval"][0] > metrics["scores"]["age_alone"]["auc_interval"][1]


def test_the_ranking_is_the_models_answer_without_the_outcome(bundle, sampled):
    ranking = bundle.tables["ranking"]
    fleet = sampled[sampled["starts_on"].dt.year == 2022].set_index("imo").loc[ranking["imo"]]
    expected = bundle.model.predict_proba(fleet[["ship_type", "ship_age", *FINDINGS]], "accident")["yes"]
    assert ranking["probability"].to_numpy() == pytest.approx(expected.to_numpy())
    assert ranking["probability"].is_monotonic_decreasing
    assert ranking["reasons"].iloc[0].startswith("inspections: a, b, c, d, e")
    assert "inspections" not in "".join(ranking["reasons"][fleet[FINDINGS[0]].isna().to_numpy()])


def test_without_a_signal_it_says_so_whatever_the_order_of_rows():
    frame = ship_years(2_000, years=(2020,), rates=np.full(3, 0.05)).drop(columns=FINDINGS)
    first, second = run(frame), run(frame.sample(frac=1, random_state=0))
    assert first.notes == (NO_SKILL,)
    assert first.documents["metrics"]["tested_on"]["accidents"] == frame["accident"].sum()
    assert "risk" in first.model.absent
    ranking = first.tables["ranking"]
    assert ranking["rank"].isna().all()
    assert ranking[["probability", "reasons"]].drop_duplicates().to_numpy().tolist() == [[frame["accident"].mean(), ""]]
    assert refusal(first, None) is None
    assert first.documents == second.documents
    assert first.tables["ranking"].equals(second.tables["ranking"])


def test_causes_and_severities_may_all_be_unknown():
    frame = ship_years(600).drop(columns=FINDINGS).assign(cause=None, severity=None, total_loss=None)
    assert run(frame).model.query("accident")["yes"] == pytest.approx(frame["accident"].mean(), rel=0.02)


def test_too_few_accidents_are_refused():
    with pytest.raises(TooLittle, match="too few accidents"):
        run(ship_years(50))


def test_scores_agree_with_counting():
    random = np.random.default_rng(0)
    chances = random.random(1_000) / 5
    truth = (random.random(1_000) < chances).astype(int)
    result = score(truth, np.column_stack([1 - chances, chances]), np.ones(1_000))
    assert result["auc"] == pytest.approx(roc_auc_score(truth, chances))
    assert result["top_tenth"] == pytest.approx(truth[np.argsort(chances)[-100:]].sum() / truth.sum())
    assert [group["observed"] for group in result["calibration"]] == truth[np.argsort(chances)].reshape(5, -1).sum(
        1
    ).tolist()


def test_ties_catch_a_tenth_whatever_their_order():
    assert caught_in_top(np.arange(100) < 20, np.full(100, 0.2), np.ones(100)) == pytest.approx(2)


def test_a_ships_interval_holds_its_true_chance_and_is_as_wide_as_counting_gives():
    random, held = np.random.default_rng(3), []
    for seed in range(12):
        frame = ship_years(3_000, seed=seed).drop(columns=FINDINGS).assign(cause=None, severity=None, total_loss=None)
        frame["accident"] = random.random(len(frame)) < np.where(frame["ship_type"] == "tanker", 0.06, 0.02)
        frame = frame.assign(ship_age=np.nan, weight=np.where(frame["accident"], 1.0, 3.0))
        frame = frame[frame["accident"] | (random.random(len(frame)) < 1 / 3)]
        tanker, *_, cargo = run(frame).tables["ranking"].itertuples()
        held += [tanker.low < 0.06 < tanker.high, cargo.low < 0.02 < cargo.high]
    counts = frame[frame["ship_type"] == "tanker"]["accident"].value_counts()
    assert np.log(tanker.high / tanker.low) / 2 == pytest.approx(1.96 * np.sqrt((1 / counts).sum()), rel=0.1)
    assert sum(held) >= 20


def test_an_answer_has_an_interval_that_fits_the_whole_fleet_and_agrees_with_its_rows(bundle, sampled):
    result = answer(ask(bundle, "accident"))
    low, high = result["interval"]["yes"]
    counts = sampled["accident"].value_counts()
    assert np.log(high / low) / 2 == pytest.approx(1.96 * np.sqrt((1 / counts).sum()), rel=0.1)
    for target, given in [("accident", {"ship_type": "tanker"}), ("total_loss", {}), ("cause", {"accident": "yes"})]:
        assert answer(ask(bundle, target, given))["support"]["disagrees"] == []


def test_a_kind_of_ship_that_was_not_learnt_from_gets_no_figure(bundle, sampled):
    assert not answer(ask(bundle, "accident", {"ship_type": "fishing"}))["answered"]
    frame = sampled[sampled["imo"] < 3_000]
    frame = frame.assign(open_flag=pd.Series(False, frame.index[:5], "boolean"))
    fleet = frame.head(2).assign(ship_type=["fishing", "cargo"], open_flag=True)
    known, unknown = study(frame, fleet, DECLARED).tables["ranking"].itertuples()
    assert (known.rank, pd.isna(unknown.rank), pd.isna(unknown.probability)) == (1, True, True)
    assert "ship_type=fishing" in unknown.reasons


@pytest.mark.parametrize("target", ["accident", "cause", "severity", "total_loss"])
def test_consequences_are_no_worst_conditions(bundle, target):
    combinations = worst_combinations(ask(bundle, target))["combinations"]
    assert combinations
    named = {name for each in combinations for name in each["conditions"]}
    assert not named & {"risk", "accident", "severity", *CONSEQUENCES}


def test_the_gate_refuses_a_miscount_a_poor_forecast_and_a_worse_ranking(bundle):
    def changed(method, **scores):
        documents = deepcopy(bundle.documents)
        documents["metrics"]["scores"][method].update(scores)
        return replace(bundle, documents=documents)

    assert refusal(bundle, bundle) is None
    assert "it expected 9 accidents" in refusal(changed("network", expected_accidents=9), None)
    assert "fleet's rate" in refusal(changed("fleet_rate", versus_network={"interval": [-0.05, -0.02]}), None)
    worse = changed("network", auc=0.5, auc_interval=[0.45, 0.55])
    assert (refusal(worse, None), "worse than the champion" in refusal(worse, bundle)) == (None, True)
