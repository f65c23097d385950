import numpy as np
import pandas as pd
import pytest

from modeling import load_model
from modeling.tsets.expert import Expert
from modeling.tsets.table import learn_table
from orchestration.tools import learn


@pytest.fixture
def table(tmp_path):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"case": range(600), "speed": random.uniform(0, 20, 600).round(1)})
    frame["shift"] = random.choice(["day", "night", "NA"], 600)
    frame["name"] = [f"ship {i * 7}" for i in range(600)]
    frame["notes"] = [f"the crew saw it at about {i % 40} minutes past" for i in range(600)]
    frame["hurt"] = np.where(random.random(600) < np.where(frame["speed"] < 10, 0.1, 0.8), "yes", "no")
    frame.to_csv(tmp_path / "table.csv", index=False, sep=";", decimal=",")
    return tmp_path / "table.csv"


def test_learns_a_bundle_that_the_other_commands_use(cli, table, tmp_path):
    out = tmp_path / "model"
    result = cli("learn", table, "--target", "hurt", "--out", out, "--json")
    assert result.code == 0, result.err
    assert set(result.json["left_out"]) == {"case", "name", "notes"}
    assert "Left out notes: it looks like free text" in result.err
    assert result.json["variables"]["speed"] == ["under_10", "from_10"]
    assert result.json["variables"]["shift"] == ["day", "night"]
    scores = result.json["scores"]
    assert scores["tsets"]["log_loss"] < min(scores["class_shares"]["log_loss"] - 0.2, scores["logistic"]["log_loss"])
    assert load_model(out).query("hurt", {"speed": 15})["yes"] == pytest.approx(0.8, abs=0.06)
    assert cli("score", table, "--model", out, "--out", tmp_path / "scored.csv").code == 0
    (tmp_path / "new.csv").write_text("speed,shift\nunknown,day\n,day\n")
    assert cli("score", tmp_path / "new.csv", "--model", out, "--out", tmp_path / "new.parquet").code == 0
    assert pd.read_parquet(tmp_path / "new.parquet")["p_yes"].nunique() == 1
    assert "not empty" in cli("learn", table, "--target", "hurt", "--out", out).err


@pytest.mark.parametrize(
    ("options", "expert", "words"),
    [
        (["--target", "harm"], "", "harm"),
        (["--target", "name"], "", "600 values"),
        (["--target", "hurt", "--weights", "shift"], "", "Row 2"),
        (["--target", "hurt"], '[variables.shift]\nstates = ["day", "dusk"]', "no state 'night'"),
        (["--target", "hurt"], "[variables.shift]\nedges = [1]", "not a column of numbers"),
        (["--target", "hurt"], 'arcs = [{parent = "hurt", child = "hurt", status = "required"}]', "cycle"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(cli, table, tmp_path, options, expert, words):
    (tmp_path / "expert.toml").write_text(f"# mine\n{expert}")
    result = cli("learn", table, *options, "--expert", tmp_path / "expert.toml", "--out", tmp_path / "model")
    assert (result.code, words in result.err) == (2, True), result.err
    assert not (tmp_path / "model").exists()


def test_a_very_large_table_is_validated_on_samples_and_learnt_from_whole(monkeypatch):
    monkeypatch.setattr("modeling.tsets.table.MOST_VALIDATED_CELLS", 1_000)
    random = np.random.default_rng(0)
    cause = random.random(2_000) < 0.5
    bundle = learn_table(pd.DataFrame({"x": cause, "y": cause ^ (random.random(2_000) < 0.1)}), "y")
    (fold,) = bundle.documents["metrics"]["folds"]
    assert (fold["train_rows"], fold["test_rows"], bundle.model.variables["x"].observed) == (400, 400, 2_000)
    assert bundle.documents["metrics"]["headline"]["accuracy"] == pytest.approx(0.9, abs=0.04)


@pytest.mark.parametrize("scale", [1, 1.01])
def test_case_weights_and_states_that_never_occur(scale):
    frame = pd.DataFrame({"x": list("aabb"), "y": list("pqpq"), "n": np.array([450, 50, 100, 400]) * scale})
    model = learn_table(frame, "y", Expert(variables={"y": {"states": ["p", "q", "r"]}}), weights="n").model
    posterior = model.query("y", {"x": "a"})
    assert posterior["p"] == pytest.approx(0.9, abs=0.01)
    assert 0 < posterior["r"] < 0.005


def test_a_hidden_variable_explains_its_children():
    random = np.random.default_rng(0)
    cause = random.random(600) < 0.5
    frame = pd.DataFrame({name: cause ^ (random.random(600) < 0.1) for name in ("a", "b", "c", "y")})
    arcs = [{"parent": "h", "child": name, "status": "required"} for name in frame]
    arcs += [{"parent": a, "child": b, "status": "forbidden"} for a in frame for b in frame if a != b]
    model = learn_table(frame, "y", Expert(variables={"h": {"states": ["u", "v"]}}, arcs=arcs)).model
    assert model.query("y", {"a": True, "b": True, "c": True})["True"] == pytest.approx(0.9, abs=0.05)


def test_too_many_cells_are_refused_not_counting_ignored_columns(cli, table, tmp_path, monkeypatch):
    monkeypatch.setattr(learn, "MAX_CELLS", 3_000)
    command = ["learn", table, "--target", "case", "--out", tmp_path / "model"]
    assert "limit of 3,000 cells" in cli(*command).err
    assert "cannot also be ignored" in cli(*command, "--ignore", "case").err


def test_codes_that_are_one_number_are_two_states(cli, tmp_path):
    (tmp_path / "cases.csv").write_bytes(("код,lost\n" + "1.1,yes\n1.10,no\n" * 40).encode("cp866"))
    out = tmp_path / "model"
    assert cli("learn", tmp_path / "cases.csv", "--target", "lost", "--out", out, "--encoding", "cp866").code == 0
    lost = [load_model(out).query("lost", {"код": code})["yes"] for code in ("1.1", "1.10")]
    assert lost == pytest.approx([1, 0], abs=0.1)
