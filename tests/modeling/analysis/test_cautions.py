"""What is said beside an answer, on a synthetic bundle in which gaps, ships and a confounded factor are planted."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.proportion import confint_proportions_2indep

from modeling import DataWarning, ModelError, Network, load_model
from modeling.analysis.answer import answer, compare_answers, matching_rows
from modeling.analysis.explain import explain
from modeling.analysis.intervals import difference_interval, wilson_interval
from modeling.analysis.published import PublishedModel
from modeling.analysis.question import ask
from modeling.analysis.scenarios import cross_table, shift_marginals
from modeling.analysis.sensitivity import sensitivity
from modeling.analysis.structure import describe_arcs
from modeling.analysis.worst import worst_combinations
from modeling.bundles import Bundle, Model, Variable
from tests.analysed import accident_bundle, stored, training_rows

NETWORK = Network(
    {
        "ship_type": ["fishing", "tanker"],
        "age": ["young", "old", "unrecorded"],
        "wind": ["calm", "gale", "unrecorded"],
        "lookout": ["not_cited", "cited"],
        "accident_type": ["collision", "sinking"],
        "severity": ["serious", "very_serious"],
        "rescue": ["not_cited", "cited"],
        "every_ship": ["no", "yes"],
    },
    {
        "accident_type": ["lookout", "ship_type"],
        "severity": ["accident_type", "age"],
        "rescue": ["severity"],
        "every_ship": ["accident_type"],
    },
    {
        "ship_type": [0.5, 0.5],
        "age": [0.2, 0.2, 0.6],
        "wind": [0.005, 0.005, 0.99],
        "lookout": [0.8, 0.2],
        "accident_type": [[[0.1, 0.9], [0.3, 0.7]], [[0.9, 0.1], [0.9, 0.1]]],
        "severity": [[[0.9, 0.1], [0.8, 0.2], [0.6, 0.4]], [[0.5, 0.5], [0.4, 0.6], [0.1, 0.9]]],
        "rescue": [[0.9, 0.1], [0.2, 0.8]],
        "every_ship": [[0, 1], [0.5, 0.5]],  # a collision has two ships
    },
)
DECLARED = {
    "ship_type": {"of_ship": True, "implies": "every_ship"},
    "age": {"has_unrecorded": True},
    "wind": {"has_unrecorded": True, "filled_by": "`weather.fetch`"},
    "lookout": {"role": "text"},
    "accident_type": {"role": "event"},
    "severity": {"role": "consequence"},
    "rescue": {"role": "response"},
    "every_ship": {"role": "counting"},
}
ROWS = NETWORK.sample(6000, 0).astype(str).replace("unrecorded", None).drop(columns="every_ship")
ROWS["accident_id"] = ROWS.index
SHIPS = pd.concat([ROWS, ROWS[ROWS["accident_type"] == "collision"]])
BUNDLE = Bundle(
    "accidents",
    Model(NETWORK, {name: Variable(tuple(NETWORK.states[name]), **DECLARED[name]) for name in DECLARED}, ("severity",)),
    {"study": {"unit": "accident", "adverse": {"severity": "very_serious"}}},
    {"training": ROWS, "training_ships": SHIPS},
)


def very_serious(rows):
    return (rows["severity"] == "very_serious").mean()


def test_a_finding_about_a_ship_counts_every_ship_in_every_analysis():
    tankers = SHIPS[SHIPS["ship_type"] == "tanker"]
    result = answer(ask(BUNDLE, given=["ship_type=tanker"]))
    assert result["support"]["matches"] == len(tankers)
    assert result["probability"] == pytest.approx(very_serious(tankers), abs=0.02)
    assert abs(result["probability"] - very_serious(ROWS[ROWS["ship_type"] == "tanker"])) > 0.05
    assert cross_table(ask(BUNDLE), "ship_type")["rows"][1]["probability"] == pytest.approx(result["probability"])
    for item in worst_combinations(ask(BUNDLE), top=100)["combinations"]:
        assert item["probability"] == pytest.approx(answer(ask(BUNDLE, given=item["conditions"]))["probability"])
    assert answer(ask(BUNDLE))["support"]["matches"] == len(ROWS)


def test_a_rare_flag_lists_and_counts_its_own_accidents():
    rows = training_rows()
    rows["flag"] = rows["flag"].mask((rows["flag"] == "PAN") & (rows.index % 10 == 0), "AUS")
    bundle = accident_bundle(rows=rows)
    flag = replace(bundle.model.variables["flag"], groups={"PAN": "group_1", "AUS": "group_1"})
    model = replace(bundle.model, variables={**bundle.model.variables, "flag": flag})
    question, own = ask(replace(bundle, model=model), given=["flag=AUS"]), rows[rows["flag"] == "AUS"]
    assert sorted(matching_rows(question)["reference"]) == sorted(own["reference"])
    said = f"Of its {len(own)} that match, {(own['severity'] == 'very_serious').sum()} were"
    assert any(said in warning for warning in answer(question)["warnings"])


def test_being_recorded_is_no_state_and_explains_nothing():
    known = ROWS.dropna(subset="age")
    result = explain(ask(BUNDLE, given=["age=old"]))
    assert result["baseline"] == pytest.approx(very_serious(known), abs=0.03)
    assert result["findings"][0]["contribution"] == pytest.approx(0.05)  # though old ships lie below the overall share
    assert result["probability"] < answer(ask(BUNDLE))["probability"]
    assert answer(ask(BUNDLE, "age"))["posterior"] == pytest.approx({"young": 0.5, "old": 0.5})
    shown = str([sensitivity(ask(BUNDLE)), worst_combinations(ask(BUNDLE)), describe_arcs(BUNDLE)])
    assert "unrecorded" not in shown
    assert "every_ship" not in shown


def test_too_few_values_are_unknown_and_not_without_effect():
    result = compare_answers(ask(BUNDLE, given=["wind=calm"]), ["wind=gale"])
    assert result["cannot_tell"]
    assert "weather.fetch" in result["a"]["unknown"]["wind"]
    assert list(sensitivity(ask(BUNDLE))["unknown"]) == ["wind"]
    assert all(row["unknown"] for row in cross_table(ask(BUNDLE), "wind")["rows"])
    assert not compare_answers(ask(BUNDLE, given=["wind=calm", "age=young"]), ["age=old"])["cannot_tell"]


def test_a_factor_that_runs_backwards_is_explained():
    [warning] = answer(ask(BUNDLE, given=["lookout=cited"]))["warnings"]
    assert "no protection: 90% of those have accident type: collision, against 20% of the others" in warning


def test_a_factor_too_rare_to_judge_is_given_no_direction():
    assert any("no protection" in warning for warning in sensitivity(ask(BUNDLE))["warnings"])
    rare = ROWS.drop(ROWS.index[ROWS["lookout"] == "cited"][3:])
    tables = {"training": rare, "training_ships": SHIPS[SHIPS["accident_id"].isin(rare["accident_id"])]}
    result = sensitivity(ask(Bundle("accidents", BUNDLE.model, BUNDLE.documents, tables)))
    assert "lookout" in result["unknown"]
    assert not any("no protection" in warning for warning in result["warnings"])


@pytest.mark.parametrize("setting", ["rescue=cited", "lookout=cited", "severity=serious"])
def test_what_the_data_cannot_support_is_not_set(setting):
    with pytest.raises(ModelError, match="highsea appraise"):
        ask(BUNDLE, "accident_type", do=[setting])


ANALYSES = [
    answer,
    explain,
    sensitivity,
    worst_combinations,
    lambda question: cross_table(question, "accident_type"),
    lambda question: shift_marginals(question, ["accident_type=sinking:+1"]),
]


@pytest.mark.parametrize("analyse", ANALYSES)
def test_every_analysis_says_what_its_findings_are_worth(analyse):
    said = " ".join(analyse(ask(BUNDLE, given=["wind=gale", "rescue=cited"]))["warnings"])
    assert "cannot tell whether severity depends on wind" in said
    assert "Rescue is a response" in said
    tankers = replace(BUNDLE, tables={"training": ROWS[ROWS["ship_type"] == "tanker"]})
    result = analyse(ask(tankers, given=["ship_type=fishing"]))
    assert not (result["answered"] or result.get("combinations") or result.get("variables"))
    assert all(row["unknown"] for row in result.get("rows", ()))


def test_a_refusal_gives_the_reason_that_was_stored(tmp_path):
    variables = {**BUNDLE.model.variables, "age": replace(BUNDLE.model.variables["age"], why_not_set="wrecks lack it")}
    bundle = stored(tmp_path / "model", replace(BUNDLE, model=replace(BUNDLE.model, variables=variables)))
    with pytest.raises(ModelError, match="age cannot be set: wrecks lack it"):
        ask(bundle, do=["age=old"])


def test_the_worst_conditions_come_before_the_outcome_and_may_be_thin():
    found = worst_combinations(ask(BUNDLE, given=["wind=gale"]), top=100)["combinations"]
    assert {name for item in found for name in item["conditions"]} <= {"accident_type", "age", "ship_type"}
    assert found[0]["conditions"] == {"accident_type": "sinking"}
    assert min(item["matches"] for item in found) < 30


def test_an_answer_that_its_rows_contradict_shows_their_share():
    swapped = ROWS.assign(severity=ROWS["severity"].mask(ROWS["age"] == "young", "very_serious"))
    question = ask(replace(BUNDLE, tables={"training": swapped}), given=["age=young"])
    assert "100.0% “very serious” where the model gives" in answer(question)["warnings"][0]
    assert [row["disagrees"] for row in cross_table(ask(question), "age")["rows"]] == [True, False]
    assert answer(ask(BUNDLE, given=["age=young"]))["warnings"] == []


def test_an_arc_tells_its_direction_with_the_other_parents_held():
    [arc] = [arc for arc in describe_arcs(BUNDLE) if arc["parent"] == "age"]
    low, high = (NETWORK.do({"age": age}).query("severity")["very_serious"] for age in ("young", "old"))
    assert arc["direction"] == {
        "state": "very_serious",
        "low": {"state": "young", "probability": pytest.approx(low)},
        "high": {"state": "old", "probability": pytest.approx(high)},
    }


def test_a_rare_pair_that_may_act_together_widens_the_interval():
    def worth(rows):
        question = ask(replace(BUNDLE, tables={"training": rows}), given=["age=old", "accident_type=collision"])
        return answer(question)["support"]["effective_rows"]

    both = (ROWS["age"] == "old") & (ROWS["accident_type"] == "collision")
    assert worth(ROWS) >= both.sum() > 300
    assert worth(ROWS[~both]) < 100


def test_the_interval_of_a_difference_is_newcombes():
    a, b = (wilson_interval(np.array([count / rows]), rows)[0] for count, rows in ((7, 40), (30, 55)))
    expected = confint_proportions_2indep(30, 55, 7, 40, method="newcomb")
    assert difference_interval(7 / 40, a, 30 / 55, b) == pytest.approx(expected)


@pytest.mark.parametrize("text", ["1,200", "1,200 GT", "500 or more", "500 or more GT", "from_500"])
def test_a_finding_may_be_typed_as_the_pages_write_it(text):
    assert ask(accident_bundle(), given=[f"gross_tonnage={text}"]).evidence == {"gross_tonnage": "from_500"}


def test_python_warns_and_refuses_as_the_commands_do(tmp_path):
    model = load_model(stored(tmp_path / "model", BUNDLE).folder)
    with pytest.warns(DataWarning) as said:
        model.query("severity", {"wind": "gale"})
    assert "cannot tell whether severity depends on wind" in str(said[0].message)
    with pytest.warns(DataWarning, match="cannot tell whether severity depends on wind"):
        model.predict_proba(pd.DataFrame({"wind": ["gale"]}), "severity")
    tankers = replace(BUNDLE, tables={"training": ROWS[ROWS["ship_type"] == "tanker"]})
    with pytest.warns(DataWarning, match="no training accident has ship type: fishing"):
        PublishedModel.opened(tankers).predict_proba(pd.DataFrame({"ship_type": ["fishing"]}), "severity")
    with pytest.raises(ModelError, match="response"):
        model.query("severity", do={"rescue": "cited"})
