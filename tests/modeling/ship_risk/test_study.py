"""On synthetic ship-years with a planted truth."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from modeling.analysis.question import ask
from modeling.analysis.sensitivity import sensitivity
from modeling.ship_risk.evaluate import caught_in_top, score
from modeling.ship_risk.study import NO_SKILL, TooLittle, study
from modeling.ship_risk.variables import CONSEQUENCES

STATES = {
    "ship_type": ["cargo", "tanker"],
    "accident_type": ["collision", "fire"],
    "severity": ["serious", "very_serious"],
}
SHARES, RATES = np.array([0.5, 0.3, 0.2]), np.array([0.01, 0.04, 0.12])
FOUND = np.array([[0.05] * 8, [0.7] * 4 + [0.05] * 4, [0.8] * 8])
FINDINGS = [f"deficiency_{letter}" for letter in "abcdefgh"]


def ship_years(ships, years=(2020, 2021, 2022), rates=RATES, seed=0):
    """Tankers burn, and a very serious accident is a total loss. Nothing else about a ship matters."""
    random, count = np.random.default_rng(seed), ships * len(years)
    risk, is_tanker = random.choice(3, count, p=SHARES), random.random(count) < 0.4
    accident, is_grave = random.random(count) < rates[risk], random.random(count) < 0.5
    frame = pd.DataFrame(random.random((count, 8)) < FOUND[risk], columns=FINDINGS).astype("boolean")
    frame[random.random(count) < 0.3] = pd.NA
    return frame.assign(
        imo=np.tile(np.arange(ships), len(years)),
        starts_on=pd.to_datetime(np.repeat(years, ships).astype(str), format="%Y"),
        ship_type=np.where(is_tanker, "tanker", "cargo"),
        ship_age=random.integers(40, size=count),
        **dict.fromkeys(["open_flag", "iacs_class", "gross_tonnage", *CONSEQUENCES], np.nan),
        accident=accident,
        cause=pd.Series(np.where(random.random(count) < 0.2 + 0.6 * is_tanker, "fire", "collision")).where(accident),
        severity=pd.Series(np.where(is_grave, "very_serious", "serious")).where(accident),
        weight=1.0,
    ).assign(total_loss=pd.Series(is_grave, dtype="boolean").where(accident))


def run(frame):
    return study(frame, frame[frame["starts_on"] == frame["starts_on"].max()], STATES)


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
