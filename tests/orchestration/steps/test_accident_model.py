import shutil

import pytest

from modeling.accidents.study import study_of
from modeling.bundles import read_bundle
from modeling.validation.gate import beside_headline
from orchestration.definitions.execute import materialize
from orchestration.demo.accidents.truth import ARCS, NODES
from orchestration.errors import InputError
from orchestration.home import Home
from orchestration.steps.accidents.training_rows import gather as gather_rows
from orchestration.warehouse.database import Warehouse


def gather(home):
    releases = [each for each in home.deliveries if each.kind == "accidents"]
    return gather_rows(Warehouse(home), home.settings.training, home.variables, releases, home.user_file("expert.toml"))


def champion(home):
    return read_bundle(home.registry("accidents").find("champion"))


@pytest.mark.slow
def test_most_of_the_demos_generating_arcs_are_recovered_from_its_files(demo_home):
    arcs = {(arc["parent"], arc["child"]): arc for arc in champion(demo_home).documents["arcs"]}
    arcs = {ends: arc for ends, arc in arcs.items() if arc["kept_by"] != "recording" and set(ends) <= NODES.keys()}
    right = len(arcs.keys() & set(ARCS))
    assert right / len(ARCS) >= 0.75
    assert right / len(arcs) >= 0.6
    assert arcs["poor_lookout", "accident_type"]["text"]["documents"] > 0


@pytest.mark.slow
def test_a_delivery_for_another_study_does_not_learn_the_network_again(demo_home, tmp_path, monkeypatch):
    home = Home(shutil.copytree(demo_home.root, tmp_path / "copy", symlinks=True))
    home.raw.decide(next(each for each in home.deliveries if each.kind == "ais"), "withdraw", "a test")
    monkeypatch.setattr("modeling.accidents.bundle.learn_accidents", lambda *_: pytest.fail("learnt again"))
    materialize(home, "accident_model")
    assert home.registry("accidents").versions() == ["v0001"]


@pytest.mark.slow
def test_another_source_is_held_apart_unless_it_is_asked_for_or_alone(demo_home, tmp_path):
    home = Home(shutil.copytree(demo_home.root, tmp_path / "copy", symlinks=True))
    before = gather(home).tables["training"]
    with Warehouse(home).connect() as connection:
        connection.execute(
            "insert into fct_accidents select * replace ('x' || accident_id as accident_id, 'other' as source) "
            "from fct_accidents"
        )
    assert gather(home).tables["training"].equals(before)

    (home.root / "highsea.toml").write_text('[training]\nsources = ["other", "gisis"]')
    both = gather(home.refreshed())
    assert len(both.tables["training"]) > len(before)
    assert both.documents["recipe"]["variables"]["source"]["states"] == ["gisis", "other"]

    with Warehouse(home).connect() as connection:
        connection.execute("delete from fct_accidents where source = 'gisis'")
    assert gather(home).documents["recipe"]["sources"]["used"] == ["other"]
    with pytest.raises(InputError, match="names 'gisis'"):
        gather(home.refreshed())


@pytest.mark.slow
def test_until_leaves_out_later_accidents_and_their_text(demo_home, tmp_path):
    home = Home(shutil.copytree(demo_home.root, tmp_path / "copy", symlinks=True))
    (home.root / "highsea.toml").write_text("[training]\nsince = 2014\nuntil = 2017")
    bundle = gather(home.refreshed())
    assert set(bundle.tables["training_ships"]["occurred_year"]) == {2014, 2015, 2016, 2017}
    assert bundle.tables["relations"]["occurred_on"].dt.year.max() == 2017
    assert study_of(bundle).folds[-1].label == "2017"


WITH_TREES = ("severity", "loss_of_life", "total_loss")
MISSED = pytest.mark.xfail(reason="These trees read gaps, and the network may not: see docs/figures/prediction.md.")


@pytest.mark.slow
@pytest.mark.real_data
@pytest.mark.parametrize(
    ("outcome", "baseline"),
    [
        *((outcome, "logistic") for outcome in (*WITH_TREES, "accident_type")),
        *((outcome, "gap_blind_trees") for outcome in WITH_TREES),
        *(pytest.param(outcome, "boosted_trees", marks=MISSED) for outcome in WITH_TREES),
    ],
)
def test_on_the_real_files_it_is_within_a_hundredth_of_a_baseline(real_home, outcome, baseline):
    scores = beside_headline(champion(real_home).documents["metrics"], outcome)
    assert scores["tsets"]["log_loss"] <= scores[baseline]["log_loss"] + 0.01


@pytest.mark.slow
@pytest.mark.real_data
def test_on_the_real_files_it_agrees_with_its_rows(real_home):
    metrics = champion(real_home).documents["metrics"]
    assert metrics["agreement"]["share"] <= 0.04
    assert max(each["gap"] for each in metrics["marginals"] if each["observed"] >= 0.9) < 0.02
    assert [fold["label"] for fold in metrics["folds"]] == ["2021", "2022", "2023", "2017", "2018", "2019"]
