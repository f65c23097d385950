"""The analyses that read a bundle's training rows and documents."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from scipy.stats import binomtest

from modeling.analysis.answer import answer, matching_rows
from modeling.analysis.changes import compare
from modeling.analysis.intervals import wilson_interval
from modeling.analysis.question import ask
from modeling.analysis.structure import describe_variable
from modeling.analysis.tracked import evaluate_scenarios, read_scenarios
from modeling.analysis.worst import worst_combinations
from modeling.errors import ModelError, Unsupported
from tests.analysed import SCENARIOS, accident_bundle, accident_network, stored, training_rows

ROWS = training_rows()


@pytest.fixture(scope="module", params=["in memory", "stored"])
def bundle(request, tmp_path_factory):
    return accident_bundle() if request.param == "in memory" else stored(tmp_path_factory.mktemp("bundle"))


def test_matches_are_the_rows_known_to_meet_every_finding(bundle):
    given = ["ship_type=tanker|bulk", "gross_tonnage=500", "flag=LBR", "fatigue=cited:2,not_cited:1"]
    question = ask(bundle, given=given)
    expected = ROWS.query("ship_type in ['tanker', 'bulk'] and gross_tonnage >= 500 and flag == 'NOR'")
    support = answer(question)["support"]
    assert support["matches"] == len(expected)
    assert support["outcomes"] == expected["severity"].value_counts().to_dict()
    assert support["findings"]["fatigue"] == {"matches": 600, "observed": 105, "last_year": 2013}
    assert list(matching_rows(question)["reference"]) == list(expected["reference"])[::-1]


def test_both_dates_are_included(bundle):
    assert list(matching_rows(ask(bundle), date(2012, 1, 8), date(2012, 1, 15))["reference"]) == ["R2", "R1"]
    assert list(matching_rows(ask(bundle), until=date(2012, 1, 1))["reference"]) == ["R0"]


def test_the_interval_is_wilsons():
    assert wilson_interval(np.array([7 / 20]), 20)[0] == pytest.approx(binomtest(7, 20).proportion_ci(method="wilson"))


def test_one_finding_is_worth_its_matches_and_thin_evidence_looks_thin(bundle):
    common, rare, unseen = (
        answer(ask(bundle, given=[finding])) for finding in ("waters=port", "fatigue=cited", "ship_type=yacht")
    )
    for result in (common, rare, unseen):
        assert result["support"]["effective_rows"] == pytest.approx(result["support"]["matches"], abs=0.01)
    assert np.ptp(common["interval"]["serious"]) < 0.11 < 0.4 < np.ptp(rare["interval"]["serious"])
    assert unseen["interval"]["serious"] == [0, 1]
    kinds = [[warning.split(":")[0] for warning in result["warnings"]] for result in (common, rare, unseen)]
    assert kinds == [[], ["Unknown", "Thin evidence"], ["Unknown"]]
    assert [result["answered"] for result in (common, rare, unseen)] == [True, True, False]


def test_several_findings_are_worth_what_a_regression_on_them_knows(bundle):
    result = answer(ask(bundle, given=["waters=port", "accident_type=fire"]))
    design = np.column_stack([np.ones(600), ROWS["waters"] == "port", ROWS["accident_type"] == "fire"])
    noise = np.random.default_rng(0).normal(size=(600, 4000))
    variance = np.linalg.lstsq(design, noise)[0].sum(axis=0).var()
    assert result["support"]["effective_rows"] == pytest.approx(1 / variance, rel=0.06)


@pytest.mark.parametrize(
    ("question", "error", "message"),
    [
        ({"given": ["gross_tonnage=50000"]}, Unsupported, "covers 20 to 9000"),
        ({"given": ["wave_height=2"]}, Unsupported, "wave_height is unknown"),
        ({"given": ["gross_tonnage=1,23"]}, ModelError, "one number or several"),
        ({"given": ["waters=port", "waters=open_sea"]}, ModelError, "given twice"),
        ({"given": ["waters"]}, ModelError, "NAME=VALUE"),
        ({"given": ["flag=PAN,"]}, ModelError, "empty state"),
        ({"given": ["waters=port:much"]}, ModelError, "STATE:NUMBER"),
        ({"given": ["waters=port:-1"]}, ModelError, "not negative"),
        ({"do": ["flag=PAN"]}, ModelError, "how a case was recorded"),
        ({"do": ["waters=port,open_sea"]}, ModelError, "one state"),
        ({"do": ["waters=port"], "given": ["waters=port"]}, ModelError, "both observed and set"),
        ({"state": "grave"}, ModelError, "no state 'grave'"),
    ],
)
def test_a_bad_question_is_told_why(question, error, message):
    with pytest.raises(error, match=message):
        answer(ask(accident_bundle(), **question))


def test_worst_combinations_leave_out_reporting_and_what_the_data_cannot_tell(bundle):
    def named(**options):
        found = worst_combinations(ask(bundle), top=100, **options)["combinations"]
        return {name for item in found for name in item["conditions"]}

    assert named() & {"fatigue", "flag", "waters"} == {"waters"}
    assert named(among=["flag"]) == {"flag"}


def test_a_variable_tells_its_coverage(bundle):
    fatigue = describe_variable(bundle, "fatigue")
    assert (fatigue["observed"], fatigue["last_year"], fatigue["children"]) == (105, 2013, ["accident_type"])
    assert {state["state"]: state["rows"] for state in fatigue["states"]} == ROWS["fatigue"].value_counts().to_dict()


def test_a_scenario_that_cannot_be_answered_spares_the_others(bundle):
    small, giant = evaluate_scenarios(bundle, read_scenarios(b"\xef\xbb\xbf" + SCENARIOS))
    expected = accident_network().query("severity", {"gross_tonnage": "under_500"})["very_serious"]
    assert small["answer"]["probability"] == pytest.approx(expected)
    assert "unsupported" in giant["problem"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[scenario]\n", "not TOML"),
        ("[[scenarios]]\nname='a'", r"only \[\[scenario\]\]"),
        ("[[scenario]]\nname='a'\ngivn={}", "unknown key 'givn'"),
        ("[[scenario]]\nname='a'\ngiven='waters=port'", "'given' must be"),
        ("[[scenario]]\nname='a'\n[[scenario]]\nname='a'", "scenario 2 needs a name"),
    ],
)
def test_a_faulty_scenarios_file(text, message):
    with pytest.raises(ModelError, match=message):
        read_scenarios(text.encode())


def test_compare_finds_each_kind_of_change(bundle):
    network = accident_network(very_serious_at_sea=0.9).with_table("flag", [], [0.5, 0.5])
    new = accident_bundle(network, training_rows(700), edge=400.0, version="v0002")
    delivery = {"id": "ab", "kind": "accidents", "file": "may.csv", "released": "2025-05-08"}
    more = {"inputs": {"deliveries": [delivery]}, "settings": {"training": {"since": 2014}}}
    old = replace(bundle, documents={**bundle.documents, "settings": {"training": {"since": 2011}}})
    changes = compare(old, replace(new, documents=new.documents | more | {"metrics": {"headline": {"auc": 0.7}}}))
    assert changes["data"] == {"rows": {"old": 600, "new": 700}, "deliveries": {"added": [delivery], "removed": []}}
    assert changes["arcs"] == {"added": [], "removed": [["severity", "flag"]]}
    assert changes["cut_points"] == [{"name": "gross_tonnage", "old": [500], "new": [400]}]
    assert changes["settings"] == [{"name": "training.since", "old": 2011, "new": 2014}]
    assert changes["metrics"] == [{"name": "auc", "old": None, "new": 0.7}]
    small = changes["scenarios"][0]
    assert small["new"] - small["old"] == pytest.approx(0.2 * 0.4 * (0.9 * 0.3 + 0.1 * 0.2))


def test_storing_a_bundle_changes_nothing(bundle):
    changes = compare(accident_bundle(), bundle)
    assert changes["cut_points"] == changes["settings"] == changes["arcs"]["added"] == []
