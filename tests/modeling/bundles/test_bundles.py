import json

import numpy as np
import pandas as pd
import pytest

from modeling import Network, load_model
from modeling.bundles import UNRECORDED, Bundle, Model, Variable, read_bundle, write_bundle
from modeling.errors import DamagedBundle, ModelError, Unsupported
from modeling.manifest import write_manifest

SIZE = Variable(("small", "medium", "large"), edges=(500, 3000), span=(10, 90_000), unit="GT")
FLAG = Variable(("open", "other"), groups={"PAN": "open", "LBR": "open"}, other="other")
LOSS = np.random.default_rng(1).dirichlet([1, 1], size=(3, 2))


@pytest.fixture
def model():
    variables = {"size": SIZE, "flag": FLAG, "loss": Variable(("no", "yes"))}
    network = Network(
        {name: variable.states for name, variable in variables.items()},
        {"size": [], "flag": [], "loss": ["size", "flag"]},
        {"size": np.array([0.2, 0.3, 0.5]), "flag": np.array([0.4, 0.6]), "loss": LOSS},
    )
    return Model(network, variables, ("loss",), ("waves",))


@pytest.fixture
def folder(tmp_path, model):
    bundle = Bundle(
        "accidents",
        model,
        {"metrics": {"auc": float("nan"), "rows": np.int64(3)}},
        {"training": pd.DataFrame({"size": [1.0, None]})},
        {"home/expert.toml": b"# mine"},
        ("Synthetic.",),
        "v0001",
    )
    write_bundle(tmp_path / "v0001", bundle)
    return tmp_path / "v0001"


@pytest.mark.parametrize(("value", "state"), [(499.9, "small"), (500, "medium"), ("3000", "large"), ("Large", "large")])
def test_a_number_on_an_edge_belongs_to_the_upper_bin(value, state):
    assert SIZE.state("size", value) == state


def test_columns_and_single_findings_get_the_same_states():
    numbers = pd.Series(np.random.default_rng(2).uniform(10, 6000, 300).round(-2).clip(10))
    one_by_one = [SIZE.state("size", number) for number in numbers]
    assert SIZE.encode("size", numbers).tolist() == one_by_one
    assert SIZE.encode("size", numbers.astype(str)).tolist() == one_by_one


def test_empty_cells_stay_unobserved():
    assert FLAG.encode("flag", pd.Series(["pan", None, " ", "NOR"])).cat.codes.tolist() == [0, -1, -1, 1]


def test_query_reads_the_table_row_of_its_findings(model):
    assert model.query("loss", {"size": 320, "flag": "LBR"}).to_numpy() == pytest.approx(LOSS[0, 0])


@pytest.mark.parametrize("flag", [None, np.nan, pd.NA, " ", np.array(["PAN", "NOR"]), pd.Series({"PAN": 1, "NOR": 1})])
def test_a_finding_that_is_empty_or_fits_every_state_says_nothing(model, flag):
    assert model.query("loss", {"size": 320, "flag": flag}).to_numpy() == pytest.approx([0.4, 0.6] @ LOSS[0])


@pytest.mark.parametrize(
    ("findings", "error", "named"),
    [
        ({"size": 200_000}, Unsupported, "10 to 90000 GT"),
        ({"waves": 3}, Unsupported, "waves"),
        ({"size": "huge"}, ModelError, "huge"),
        ({"size": "nan"}, ModelError, "nan"),
        ({"size": {100: 0.1, 200: 0.9}}, ModelError, "two likelihoods for its state small"),
        ({"colour": "red"}, ModelError, "colour"),
    ],
)
def test_findings_that_cannot_be_answered_are_named(model, findings, error, named):
    with pytest.raises(error, match=named):
        model.query("loss", findings)


def test_a_stored_bundle_comes_back_exactly(folder, model):
    bundle = read_bundle(folder)
    assert bundle.model.variables == model.variables
    assert np.array_equal(bundle.model.network.tables["loss"], model.network.tables["loss"])
    assert bundle.documents["metrics"] == {"auc": None, "rows": 3}
    assert bundle.tables["training"]["size"].isna().tolist() == [False, True]
    assert (bundle.files["home/expert.toml"], bundle.notes) == (b"# mine", ("Synthetic.",))


def test_an_alias_and_the_network_file_open_too(folder):
    (folder.parent / "champion").write_text("v0001\n")
    for path in (folder.parent / "champion", folder / "network.bif"):
        assert load_model(path).query("loss", {"size": "small", "flag": "open"}).to_numpy() == pytest.approx(LOSS[0, 0])


@pytest.mark.parametrize("name", ["model.json", "training.parquet", "home/expert.toml", "bundle.json"])
def test_damage_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-3])
    with pytest.raises(DamagedBundle, match=name):
        read_bundle(folder)


def test_a_newer_format_is_refused(folder):
    (folder / "bundle.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(ModelError, match=r"format 99.*Upgrade"):
        read_bundle(folder)


def test_a_bundle_is_never_overwritten(folder, model):
    with pytest.raises(ModelError, match="not empty"):
        write_bundle(folder, Bundle("accidents", model))


def test_a_gap_is_no_finding_and_a_finding_about_a_ship_counts_every_ship():
    variables = {
        "hull": Variable(("steel", "wood", UNRECORDED), of_ship=True, implies="every_ship", has_unrecorded=True),
        "event": Variable(("collision", "fire")),
        "every_ship": Variable(("no", "yes"), role="counting"),
    }
    tables = {"hull": [0.3, 0.1, 0.6], "event": [[0.5, 0.5], [0.5, 0.5], [0, 1]], "every_ship": [[0, 1], [0.5, 0.5]]}
    states = {name: variable.states for name, variable in variables.items()}
    model = Model(Network(states, {"hull": [], "event": ["hull"], "every_ship": ["event"]}, tables), variables)
    assert model.query("event")["collision"] == pytest.approx(0.2)
    assert model.query("event", {"hull": "steel"})["collision"] == pytest.approx(2 / 3)  # two ships in each
    assert model.query("hull").to_dict() == pytest.approx({"steel": 0.75, "wood": 0.25})
    rows = pd.DataFrame({"hull": [None, "steel"], "event": [None, "fire"]})
    assert model.predict_proba(rows, "event")["collision"].tolist() == pytest.approx([0.2, 2 / 3])
    assert model.predict_proba(rows, "hull")["steel"].tolist() == pytest.approx([0.75, 0.75])
    with pytest.raises(ModelError, match=r"Choose from steel, wood\.$"):
        model.query("event", {"hull": UNRECORDED})


def test_a_bundle_of_format_1_gives_its_nested_tables_and_gets_roles(tmp_path):
    nodes = {
        name: {"parents": [], "table": [0.5, 0.5], "states": ["not_cited", last], "group": group}
        for name, group, last in [
            ("waters", "environment", "port"),
            ("fatigue", "human", "cited"),
            ("sar_support", "management", "cited"),
            ("accident_type", "outcome", "fire"),
            ("severity", "outcome", "serious"),
            ("flag", "reporting", "pan"),
        ]
    }
    nodes["flag"] |= {"parents": ["waters"], "table": [[0.1, 0.9], [0.3, 0.7]]}
    (tmp_path / "model.json").write_text(json.dumps({"targets": [], "absent": [], "nodes": nodes}))
    contents = {"format": 1, "study": "accidents", "version": None, "notes": [], "documents": [], "tables": []}
    write_manifest(tmp_path, contents | {"files": []})
    assert load_model(tmp_path).network.query("flag", {"waters": "port"})["pan"] == pytest.approx(0.7)
    roles = [variable.role for variable in load_model(tmp_path).variables.values()]
    assert roles == ["condition", "text", "response", "event", "consequence", "reporting"]
