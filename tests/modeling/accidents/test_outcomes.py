"""Consequences, gaps, ships and a home's own variables, on synthetic accidents whose true shares can be counted."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from modeling.accidents.bundle import learn_accidents
from modeling.accidents.study import study_of
from modeling.analysis.question import ask
from modeling.bundles import UNRECORDED, read_bundle, write_bundle
from modeling.errors import ModelError
from modeling.validation.agreement import agreement
from modeling.validation.gate import beside_headline
from orchestration.home.variables import read_variables
from tests.modeling.accidents.training import bundle_of

COUNT = 3000
CONSEQUENCES = ["loss_of_life", "death_toll", "total_loss"]
TOLLS = ["one", "two_to_nine"]


def either(chance, random, first="no", second="yes"):
    return np.where(random.random(COUNT) < chance, second, first)


@pytest.fixture(scope="module")
def truth():
    random = np.random.default_rng(0)
    kind = random.choice(["collision", "grounding", "sinking", "occupational"], COUNT)
    is_fishing = random.random(COUNT) < np.where(kind == "collision", 0.7, 0.3)
    death = either(np.select([kind == "occupational", kind == "sinking"], [0.7, 0.4], 0.05) + 0.1 * is_fishing, random)
    lost = either(np.select([kind == "sinking", kind == "occupational"], [0.8, 0.01], 0.1 + 0.2 * is_fishing), random)
    is_grave = (death == "yes") | (lost == "yes")
    has_text = random.random(COUNT) < np.where(lost == "yes", 0.1, 0.5)
    rows = {
        "accident_id": [f"a{number:04d}" for number in range(COUNT)],
        "occurred_year": random.integers(2014, 2024, COUNT),
        "accident_type": kind,
        "ship_type": np.where(is_fishing, "fishing", "cargo"),
        "loss_of_life": death,
        "death_toll": np.where(death == "no", "zero", either(0.1 + 0.5 * (kind == "sinking"), random, *TOLLS)),
        "total_loss": lost,
        "severity": np.where(is_grave, "very_serious", either(0.6, random, "less_serious", "serious")),
        # A lost ship's class is seldom recorded, though no class makes a loss likelier.
        "class_society": pd.Series(either(0.5, random, "dnv", "lr")).where(
            random.random(COUNT) < np.where(lost == "yes", 0.1, 0.7)
        ),
        "fatigue": pd.Series(either(0.2, random, "not_cited", "cited")).where(has_text),
        "unsafe_speed": pd.Series(np.where(np.arange(COUNT) < 8, "cited", "not_cited")).where(has_text),
    }
    return pd.DataFrame(rows)


@pytest.fixture(scope="module")
def bundle(truth, tmp_path_factory):
    """Consequences end in 2020, and in each collision a bulk carrier is the second ship."""
    rows = truth.assign(**{name: truth[name].where(truth["occurred_year"] <= 2020) for name in CONSEQUENCES})
    others = truth.loc[truth["accident_type"] == "collision", ["accident_id"]].assign(ship_type="bulk_carrier")
    others.loc[others.index[::2], "ship_type"] = "cargo"
    folder = tmp_path_factory.mktemp("bundle")
    write_bundle(folder, learn_accidents(bundle_of(rows, others)))
    return read_bundle(folder)


def share(rows, name, state):
    return (rows[name].dropna() == state).mean()


@pytest.mark.parametrize("consequence", ["loss_of_life", "total_loss"])
def test_a_death_or_a_total_loss_is_very_serious_for_certain(bundle, consequence):
    grades = bundle.model.query("severity", {consequence: "yes", "accident_type": "grounding"})
    assert grades["less_serious"] == grades["serious"] == 0
    assert bundle.model.query(consequence, {"severity": "serious"})["yes"] == 0


def test_the_number_of_dead_is_zero_exactly_when_no_life_is_lost(bundle, truth):
    findings = {"accident_type": "occupational"}
    toll, death = (bundle.model.query(name, findings) for name in ("death_toll", "loss_of_life"))
    assert toll["zero"] == pytest.approx(death["no"])
    assert death["yes"] == pytest.approx(
        share(truth.query("accident_type == 'occupational'"), "loss_of_life", "yes"), abs=0.03
    )


def test_rows_with_only_a_severity_still_count(truth):
    rows = truth.assign(**{name: truth[name].where(truth.index < 300) for name in CONSEQUENCES})
    rows.loc[(rows.index >= 300) & (rows["accident_type"] == "grounding"), "severity"] = "very_serious"
    model = study_of(bundle_of(rows)).learner().model()
    assert model.query("severity", {"accident_type": "grounding"})["very_serious"] > 0.85


@pytest.mark.parametrize(("name", "state"), [("class_society", "dnv"), ("fatigue", "not_cited")])
def test_an_answer_agrees_with_its_rows_where_gaps_are_not_random(bundle, truth, name, state):
    matching = share(truth[truth[name] == state], "severity", "very_serious")
    assert share(truth, "severity", "very_serious") - matching > 0.1
    assert bundle.model.query("severity", {name: state})["very_serious"] == pytest.approx(matching, abs=0.04)


def test_a_gap_is_no_evidence_and_no_cause(bundle):
    model = bundle.model
    assert model.network.states["class_society"][-1] == UNRECORDED
    blank = pd.DataFrame({"accident_type": ["grounding"], "class_society": [None]})
    unasked = model.query("severity", {"accident_type": "grounding"})
    assert model.predict_proba(blank, "severity").iloc[0].tolist() == pytest.approx(unasked.tolist())
    with pytest.raises(ModelError, match="no state 'unrecorded'"):
        model.query("severity", {"class_society": UNRECORDED})
    kept_by = {(arc["parent"], arc["child"]): arc["kept_by"] for arc in bundle.documents["arcs"]}
    assert kept_by["total_loss", "class_society"] == "recording"
    with pytest.raises(ModelError, match="class_society cannot be set"):
        ask(bundle, "severity", do={"class_society": "dnv"})


def test_the_data_speaks_for_the_arcs_that_all_but_settle_an_outcome(bundle):
    gains = {(arc["parent"], arc["child"]): arc["data"]["gain"] for arc in bundle.documents["arcs"]}
    assert min(gains["accident_type", "loss_of_life"], gains["loss_of_life", "severity"]) > 5


def test_a_factor_enters_once_enough_accidents_cite_it(bundle):
    assert "fatigue" in bundle.model.variables
    assert "unsafe_speed" in bundle.model.absent


def test_a_finding_about_a_ship_counts_every_ship_and_otherwise_each_accident_counts_once(bundle, truth):
    model, ships = bundle.model, bundle.tables["training_ships"]
    involved = share(ships[ships["ship_type"] == "cargo"], "accident_type", "collision")
    assert involved > share(truth[truth["ship_type"] == "cargo"], "accident_type", "collision") + 0.1
    assert model.query("accident_type", {"ship_type": "cargo"})["collision"] == pytest.approx(involved, abs=0.01)
    once = share(truth, "accident_type", "collision")
    assert model.query("accident_type")["collision"] == pytest.approx(once, abs=0.005)


def test_an_accidents_ships_stay_in_one_fold(truth):
    rows = truth[:300].assign(occurred_year=2020)
    study = study_of(bundle_of(rows, rows[["accident_id", "ship_type"]]))
    assert [fold.scheme for fold in study.folds] == ["cross_validation"] * 5
    for fold in study.folds:
        assert not set(study.frame["accident_id"][fold.train]) & set(study.frame["accident_id"][fold.test])


def test_each_outcome_is_validated_on_its_own_last_years(bundle):
    metrics = bundle.documents["metrics"]
    years = {
        name: [fold["label"] for fold in metrics["folds"] if name in fold["outcomes"]] for name in bundle.model.targets
    }
    assert years["severity"] == years["accident_type"] == ["2021", "2022", "2023"]
    assert years["loss_of_life"] == years["total_loss"] == ["2018", "2019", "2020"]
    for name in bundle.model.targets:
        scores = beside_headline(metrics, name)
        assert scores["tsets"]["log_loss"] < scores["class_shares"]["log_loss"] - 0.02
    assert metrics["gate"]["passed"]


def test_the_number_of_dead_is_tested_on_fatal_accidents(bundle, truth):
    fatal = truth.query("2018 <= occurred_year <= 2020 and loss_of_life == 'yes'")
    score = beside_headline(bundle.documents["metrics"], "death_toll")["tsets"]
    several = 0.1 + 0.5 * fatal["accident_type"].eq("sinking")
    best = -np.log(several.where(fatal["death_toll"] == "two_to_nine", 1 - several)).mean()
    assert score["rows"] == len(fatal)
    assert score["log_loss"] == pytest.approx(best, abs=0.03)


def test_the_stored_agreement_is_that_of_asking_each_question(bundle):
    """Scrambled grades make sure that there are disagreements to count."""
    model, tables = bundle.model, [bundle.tables[name].copy() for name in ("training", "training_ships")]
    for rows in tables:
        rows.loc[rows["fatigue"] == "cited", "severity"] = "serious"
    findings = [
        {name: state}
        for name, variable in model.variables.items()
        if name != "severity" and variable.role != "counting"
        for state in variable.recorded
    ]
    pairs = [a | b for at, a in enumerate(findings) for b in findings[:at] if a.keys() != b.keys()]
    stored = agreement(model, "severity", "very_serious", *tables)
    for kind, questions in (("findings", findings), ("pairs", pairs)):
        verdicts = []
        for given in questions:
            rows = tables[any(model.variables[name].of_ship for name in given)]
            hits = rows["severity"][(rows[list(given)] == pd.Series(given)).all(axis=1)] == "very_serious"
            if len(hits) >= 50:
                chance = min(model.query("severity", given)["very_serious"], 1)
                verdicts.append(binomtest(int(hits.sum()), len(hits), chance).pvalue < 0.01)
        assert stored[kind]["tested"] == len(verdicts)
        assert stored[kind]["disagree"] == pytest.approx(sum(verdicts), abs=len(verdicts) // 100)
        assert stored[kind]["disagree"] > 0
    assert bundle.documents["metrics"]["agreement"]["share"] <= 0.04


def test_the_exported_network_gives_the_models_answers(bundle):
    from pgmpy.inference import VariableElimination

    findings = {"ship_type": "fishing", "class_society": "lr"}
    evidence = findings | {"every_ship": "yes", "consequences_recorded": "yes"}
    theirs = VariableElimination(bundle.model.to_pgmpy()).query(["total_loss"], evidence, show_progress=False)
    assert bundle.model.query("total_loss", findings).tolist() == pytest.approx(theirs.values.tolist())


def test_a_source_with_deaths_and_its_own_words_and_no_grades_gives_a_model_of_deaths(tmp_path):
    (tmp_path / "variables.toml").write_text(
        '[season]\ngroup = "environment"\n[length]\ngroup = "ship"\nunit = "m"\n[accident_type]\n[ship_type]\n', "utf-8"
    )
    random = np.random.default_rng(1)
    kind, season = either(0.3, random, "기관손상", "전복"), either(0.5, random, "summer", "winter")
    length = random.uniform(5, 100, COUNT)
    chance = 0.02 + 0.2 * (kind == "전복") + 0.15 * (season == "winter") + 0.2 * (length < 30)
    columns = {"accident_type": kind, "season": season, "length": length, "loss_of_life": either(chance, random)}
    rows = pd.DataFrame(columns).assign(
        accident_id=range(COUNT),
        occurred_year=2019 + np.arange(COUNT) % 2,
        ship_type=either(0.5, random, "어선", "예선"),
    )
    learnt = learn_accidents(bundle_of(rows, variables=read_variables(tmp_path / "variables.toml")))
    assert learnt.model.targets == ("loss_of_life", "accident_type")
    assert learnt.documents["metrics"]["gate"]["passed"]
    cases = [
        (
            {"accident_type": "전복", "season": "winter", "length": 10},
            (kind == "전복") & (season == "winter") & (length < 30),
        ),
        ({"season": "summer", "length": 90}, (season == "summer") & (length >= 30)),
    ]
    for findings, matching in cases:
        counted = share(rows[matching], "loss_of_life", "yes")
        assert learnt.model.query("loss_of_life", findings)["yes"] == pytest.approx(counted, abs=0.05)


def test_the_gate_catches_a_variable_of_which_only_one_state_is_ever_recorded(truth):
    rows = truth[:600].assign(occurred_year=2022 + truth.index[:600] % 2, waters=["open_sea", None, None] * 200)
    reason = learn_accidents(bundle_of(rows)).documents["metrics"]["gate"]["reason"]
    assert "waters" in reason
    assert "open_sea" in reason
    rows = rows.assign(sea_area=["baltic", None] * 300)  # A national source is right to have only one.
    advised = learn_accidents(bundle_of(rows, expert="[variables.waters]\nleave_out = true"))
    assert advised.documents["metrics"]["gate"]["passed"]


def test_the_champion_is_compared_on_rows_that_neither_had_learnt_from(truth):
    rows = truth[:1500].drop(columns=CONSEQUENCES)
    early = rows["occurred_year"] < 2021
    champion = replace(learn_accidents(bundle_of(rows[rows["occurred_year"] < 2023])), version="v0001")

    def gate(rows):
        return learn_accidents(bundle_of(rows), champion).documents["metrics"]["gate"]

    sound = gate(rows)
    assert sound["passed"]
    assert {each["outcome"]: each["rows"] for each in sound["champion"]}["severity"] == (~early).sum()
    blurred = rows["severity"].mask(
        early & (rows.index % 2 == 0), np.random.default_rng(0).permutation(rows["severity"])
    )
    assert "worse than the champion v0001" in gate(rows.assign(severity=blurred))["reason"]
