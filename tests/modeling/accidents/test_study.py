import numpy as np
import pandas as pd
import pytest

from modeling.accidents.bundle import learn_accidents
from modeling.accidents.recency import recency_weights
from modeling.accidents.study import study_of
from modeling.accidents.text_prior import text_support
from modeling.bundles import read_bundle, write_bundle
from modeling.errors import ModelError, Unsupported
from orchestration.demo.accidents.truth import ARCS
from orchestration.demo.accidents.world import draw_accidents
from orchestration.home.variables import built_in
from orchestration.report.render import render
from orchestration.warehouse.states import flag_codes
from tests.modeling.accidents.training import bundle_of, statements

FROM_TEXT = [name for name, variable in built_in().items() if variable.from_text]
ASSUMED_AGES = """
[variables.ship_age]
add_edges = [25]
[variables.ship_age.unrecorded]
given = "imo_band"
ranges = { from_8000000 = [20, 52], from_9000000 = [10, 30] }
"""


@pytest.fixture(scope="module")
def accidents():
    rows = draw_accidents(3000, 0)
    rows = rows.assign(accident_id=rows["reference"], occurred_year=rows["occurred_at"].dt.year)
    rows.loc[rows["occurred_year"] > 2019, rows.columns.intersection(FROM_TEXT)] = None
    return rows


def network_of(study, fold=None):
    return study.learner(fold).model().network


def shuffled(rows, name):
    return rows.assign(**{name: np.random.default_rng(0).permutation(rows[name])})


def test_recovers_the_generating_arcs(accidents):
    records = study_of(bundle_of(accidents)).learner().records(0)
    learnt = {(arc["parent"], arc["child"]) for arc in records if arc["kept_by"] != "recording"}
    assert len(learnt & set(ARCS)) / len(ARCS) >= 0.8
    assert len(learnt & set(ARCS)) / len(learnt) >= 0.7


def test_the_order_of_the_rows_changes_nothing(accidents):
    first, second = (network_of(study_of(bundle_of(rows))) for rows in (accidents[:800], accidents[:800][::-1]))
    assert first == second


def test_an_expert_file_can_say_where_unrecorded_ages_lie(accidents):
    is_known = (accidents["imo_band"] >= "from_9250000") & (accidents["ship_age"] < 25)
    rows = accidents.assign(ship_age=accidents["ship_age"].where(is_known))
    model = study_of(bundle_of(rows, expert=ASSUMED_AGES)).learner().model()
    assert model.query("ship_age")["from_25"] > 0.15
    assert model.query("ship_age", {"imo_band": "from_8000000"})["from_25"] > 0.5
    assert model.query("ship_age", {"imo_band": "from_9500000"})["from_25"] < 0.02


def test_an_age_that_only_the_expert_file_speaks_for_falls_into_its_band(accidents, tmp_path):
    rows = accidents[:300].assign(ship_age=np.arange(300) % 16)
    write_bundle(tmp_path, learn_accidents(bundle_of(rows)))
    model = read_bundle(tmp_path).model
    assert [model.evidence({"ship_age": age})["ship_age"] for age in (25, 30, 52)] == ["from_25"] * 3
    assert model.variables["ship_age"].span == (0, 16.5)
    for age in (-1, 1995):
        with pytest.raises(Unsupported, match=r"cover 0 to 55 years"):
            model.evidence({"ship_age": age})


def test_a_flag_is_read_by_any_code_or_name_and_a_slip_is_refused(accidents, tmp_path):
    rows = accidents[:300].assign(flag=["PAN", "CIV", "NAM"] * 100)
    write_bundle(tmp_path, learn_accidents(bundle_of(rows)))
    model = read_bundle(tmp_path).model
    written = {"PAN": "pan", "pa": "pan", " Panama": "pan", "Côte d'Ivoire": "civ", "Norway": "other", "NOR": "other"}
    assert {text: model.evidence({"flag": text})["flag"] for text in written} == written
    assert model.encode(pd.DataFrame({"flag": list(written)}))["flag"].tolist() == list(written.values())
    flag = model.variables["flag"]
    for code, names in flag_codes().items():
        assert {flag.state("flag", name) for name in names} == {flag.state("flag", code)}
    # In a column, NA is what R writes for a gap, and not Namibia.
    assert model.encode(pd.DataFrame({"flag": ["NA"]}))["flag"].isna().all()
    with pytest.raises(ModelError, match="no state 'Panma'"):
        model.query("severity", {"flag": "Panma"})
    with pytest.raises(ModelError, match="Row 1: flag has no state 'XYZ'"):
        model.predict_proba(pd.DataFrame({"flag": ["PAN", "XYZ"]}), "severity")


def test_first_notice_holds_nothing_from_narratives_or_from_hindsight(accidents):
    lists = {name: [[] for _ in accidents.index] for name in ("from_narrative", "from_later_register")}
    lists["from_narrative"][0], lists["from_later_register"][1] = ["accident_type"], ["gross_tonnage"]
    study = study_of(bundle_of(accidents.assign(**lists)), thorough=True)
    evidence = {name: rows[:3] for name, rows in study.evidence.items()}
    assert not set(FROM_TEXT) & set(evidence["first_notice"])
    assert evidence["first_notice"]["accident_type"].isna().tolist() == [True, False, False]
    assert evidence["all"]["accident_type"].notna().all()
    assert [each["gross_tonnage"].isna().tolist() for each in evidence.values()] == [[False, True, False]] * 2


def test_a_fold_learns_nothing_from_its_test_years(accidents):
    late = accidents["occurred_year"] >= 2021
    changed = pd.concat([accidents[~late], shuffled(accidents[late], "severity").assign(gross_tonnage=7.0, flag="NEW")])
    told = statements(*((f"d{i}", "fatigue", "poor_communication", "2021-06-01") for i in range(40)))
    studies = [study_of(bundle_of(accidents), True), study_of(bundle_of(changed, relations=told))]
    assert [(fold.scheme, fold.label) for fold in studies[0].folds] == [
        *(("rolling", year) for year in ("2021", "2022", "2023")),
        ("text_years", "2017-2019"),
        ("random", "1 of 5"),
    ]
    assert network_of(studies[0], studies[0].folds[0]) == network_of(studies[1], studies[1].folds[0])
    assert [len(studies[1].text(fold)) for fold in studies[1].folds[:2]] == [0, 1]


def test_text_counts_documents_against_how_often_both_ends_are_mentioned():
    rare = [(f"r{i}", "fatigue", "poor_lookout", None) for i in range(10)]
    common = [(f"c{i}", "waters", "severity", None) for i in range(10)]
    mentions = pd.DataFrame(
        [(f"c{i}", node) for i in range(500) for node in ("waters", "severity")], columns=["document_id", "node"]
    )
    support = text_support(statements(*rare, *rare, *common), mentions)
    assert support["fatigue", "poor_lookout"].documents == support["waters", "severity"].documents == 10
    assert support["fatigue", "poor_lookout"].log_odds > 3
    assert support["waters", "severity"].log_odds < 0.01


def test_recent_rows_weigh_more_but_move_no_share_by_over_a_point():
    years = np.repeat([2010, 2015, 2020], 100)
    rows = pd.DataFrame({"occurred_year": years, "severity": np.arange(300) % 100 < (years - 2005) * 5})
    assert recency_weights(rows, 5, [])[::100] == pytest.approx(np.array([1, 2, 4]) * 3 / 7, abs=1e-4)
    weights = recency_weights(rows, 5, ["severity"])
    assert np.average(rows["severity"], weights=weights) == pytest.approx(0.51, abs=0.001)
    assert weights[200] == pytest.approx(4 * weights[0], rel=0.01)


def test_a_fold_does_not_learn_from_types_that_a_classifier_of_all_years_gave(accidents):
    study = study_of(bundle_of(accidents[::3].assign(type_is_learnt=lambda rows: rows["accident_type"] == "fire")))
    assert network_of(study).query("accident_type")["fire"] > 0.05
    assert network_of(study, study.folds[0]).query("accident_type")["fire"] < 0.01


@pytest.mark.parametrize("count", [1, 40])
def test_too_little_data_is_said_plainly(accidents, count):
    bundle = learn_accidents(bundle_of(accidents[:count]))
    assert "too little data" in bundle.documents["metrics"]["gate"]["reason"]
    assert "too little data" in render(bundle)


def test_one_year_of_a_source_without_severities_still_gives_a_validated_model(accidents):
    rows = accidents[:400].assign(severity=None, occurred_year=2011, **dict.fromkeys(FROM_TEXT))
    bundle = learn_accidents(bundle_of(rows))
    headline = bundle.documents["metrics"]["headline"]
    assert (headline["scheme"], headline["outcome"], headline["rows"]) == ("cross_validation", "accident_type", 400)
    assert bundle.documents["metrics"]["gate"]["passed"]
    assert "severity" in bundle.model.absent
    assert "accident type" in render(bundle).lower()
