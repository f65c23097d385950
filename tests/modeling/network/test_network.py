import pickle
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from pgmpy.inference import VariableElimination
from pgmpy.readwrite import BIFReader

from modeling import ModelError, Network
from tests.modeling.reference import enumerated, random_network, with_gaps

LAWN = Network(
    {"rain": ["TRUE", "FALSE"], "hoses": ["None", "1", "2.0"], "wet": ["yes", "no"], "cat": ["in", "out"]},
    {"hoses": ["rain"], "wet": ["rain", "hoses"]},
    {
        "rain": [0.2, 0.8],
        "cat": [0.5, 0.5],
        "hoses": [[0.9, 0.05, 0.05], [0.3, 0.4, 0.3]],
        "wet": [[[0.8, 0.2], [0.9, 0.1], [1, 0]], [[0, 1], [0.5, 0.5], [0.7, 0.3]]],
    },
)


def assert_equals_pgmpy(network, model, rows):
    inference = VariableElimination(model)
    for number, (_, row) in enumerate(rows.iterrows()):
        target = network.variables[7 * number % len(network.variables)]
        evidence = row.drop(target).dropna().to_dict()
        expected = inference.query([target], evidence, show_progress=False)
        answer = network.query(target, evidence)
        assert list(answer.index) == expected.state_names[target]
        np.testing.assert_allclose(answer, expected.values, rtol=0, atol=1e-9)


def test_posteriors_equal_pgmpys():
    network = random_network(0, variables=30)
    assert_equals_pgmpy(network, network.to_pgmpy(), with_gaps(network.sample(30), 0.7))


@pytest.mark.real_data
@pytest.mark.parametrize("name", ["asia", "child", "insurance", "alarm", "hailfinder", "hepar2", "win95pts"])
def test_posteriors_equal_pgmpys_from_its_own_reading_of_real_files(real_data, name):
    path = real_data / "networks" / f"{name}.bif"
    network = Network.read(path)
    assert_equals_pgmpy(network, BIFReader(path).get_model(), with_gaps(network.sample(20), 0.7))


@pytest.mark.parametrize("copies", [1, 50])
@pytest.mark.parametrize(
    "columns",
    [
        {"rain": [True, False, None], "hoses": [1.0, 2.0, np.nan]},
        {"rain": pd.array([True, False, None], "boolean"), "hoses": pd.array([1, 2, None], "Int64")},
        {"rain": [" true", "False ", ""], "hoses": ["1.0", "2", "  "]},
        {"rain": pd.Categorical(["TRUE", "FALSE", None], ["unused", "FALSE", "TRUE"]), "hoses": [1, "2.0", pd.NA]},
    ],
)
def test_labels_match_states_as_a_spreadsheet_user_expects(columns, copies):
    frame = pd.DataFrame(columns, index=list("xyz")).assign(note="passed over", wet="not read")
    answer = LAWN.predict_proba(pd.concat([frame] * copies), "wet")
    np.testing.assert_allclose(answer["yes"], [0.9, 0.7, enumerated(LAWN, ["wet"], {})[0]] * copies)
    assert list(answer.index) == list("xyz") * copies


def test_the_text_none_is_a_state_and_a_missing_value_is_not():
    assert LAWN.probability({"hoses": "None"}) == pytest.approx(0.42)
    assert LAWN.probability({"hoses": None}) == 1
    frame = pd.DataFrame({"hoses": ["None", None] * 40})
    np.testing.assert_allclose(np.exp(LAWN.log_likelihood(frame)), [0.42, 1] * 40)


def test_a_table_of_several_blocks_keeps_its_rows_apart():
    frame = with_gaps(LAWN.sample(230_000), 0.3)
    pd.testing.assert_frame_equal(LAWN.predict_proba(frame, "rain")[::9973], LAWN.predict_proba(frame[::9973], "rain"))
    assert LAWN.predict_proba(frame[:0], "rain").shape == (0, 2)


def test_an_intervention_tells_nothing_about_causes():
    forced = LAWN.do({"hoses": 2})
    assert forced.query("rain")["TRUE"] == pytest.approx(0.2)
    assert forced.query("wet")["yes"] == pytest.approx(0.2 * 1 + 0.8 * 0.7)
    assert ("rain", "hoses") in LAWN.arcs


def test_samples_follow_the_joint_distribution_and_the_seed():
    frame = LAWN.sample(50_000, seed=1)
    shares = frame.value_counts(normalize=True).reindex(pd.MultiIndex.from_product(LAWN.states.values()), fill_value=0)
    expected = enumerated(LAWN, LAWN.variables, {}).ravel()
    np.testing.assert_allclose(shares, expected, atol=0.005)
    assert not shares[expected == 0].any()
    assert frame.equals(LAWN.sample(50_000, seed=1))


def test_a_network_cannot_be_changed_through_its_inputs_or_answers():
    table = np.array([0.25, 0.75])
    network = Network({"a": "xy"}, {}, {"a": table})
    table[0] = 1
    answer = network.query("a")
    answer.iloc[0], answer.index.name = 1, "changed"
    with pytest.raises(ValueError, match="read-only"):
        network.tables["a"][0] = 1
    assert network.query("a").to_dict() == {"x": 0.25, "y": 0.75}
    assert network.query("a").index.name is None
    assert pickle.loads(pickle.dumps(network)) == network


IMPOSSIBLE = {"cat": "in", "rain": "FALSE", "hoses": "None", "wet": "yes"}


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: LAWN.query("cat", IMPOSSIBLE), "gives rain=FALSE with hoses=None with wet=yes a probability of zero"),
        (lambda: LAWN.predict_proba(pd.DataFrame([{}, IMPOSSIBLE], index=[7, 8]), "cat"), "Row 8 is impossible"),
        (lambda: LAWN.query("Rain"), "Did you mean 'rain'"),
        (lambda: LAWN.query("rain", {"dog": "in"}), "no variable 'dog'"),
        (lambda: LAWN.query("rain", {"cat": "up"}), "'up' is no state of cat. Its states are in, out"),
        (lambda: LAWN.query("rain", {"cat": []}), "rules out every state of cat"),
        (lambda: LAWN.query("rain", {"cat": {"in": float("nan")}}), "likelihood of cat=in"),
        (lambda: LAWN.predict_proba(pd.DataFrame({"cat": ["in"] * 99 + ["up"]}), "wet"), "Row 99: 'up' is no state"),
        (lambda: LAWN.predict_proba(pd.DataFrame({"cat": [["in"]] * 99}), "wet"), "holds lists"),
        (lambda: LAWN.predict_proba(pd.DataFrame([["in"] * 2], columns=["cat"] * 2), "wet"), "two columns"),
        (lambda: LAWN.joint(["cat", "cat"]), "distinct"),
        (lambda: LAWN.do({"cat": None}), "needs a state"),
        (lambda: LAWN.with_table("rain", ["wet"], np.eye(2)), "cycle"),
        (lambda: LAWN.with_table("cat", ["hoses"], np.eye(2)), r"need \(3, 2\)"),
        (lambda: LAWN.with_table("cat", ["rain"], [[1, 0], [0.5, 0.4]]), r"cat \| rain=FALSE sum to 0.9"),
        (lambda: LAWN.with_table("cat", [], [1.5, -0.5]), "no probability"),
        (lambda: LAWN.with_table("cat", [], [np.nan, 1]), "no probability"),
        (lambda: Network.uniform({"a": "xx"}), "state 'x' twice"),
        (lambda: Network.uniform({"a": ["Up", "UP"]}).query("a", {"a": "up"}), "several states"),
        (lambda: Network.uniform(dict.fromkeys("abcdefghij", range(9)), [(p, "j") for p in "abcdefghi"]), "too large"),
    ],
)
def test_bad_input_is_explained(ask, message):
    with pytest.raises(ModelError, match=message):
        ask()


def test_a_clique_that_is_too_large_is_refused_only_where_the_question_needs_it():
    roots = [f"r{number}" for number in range(40)]
    pairs = {f"{a}{b}": (a, b) for a, b in combinations(roots, 2)}
    arcs = [(root, child) for child, parents in pairs.items() for root in parents]
    network = Network.uniform(dict.fromkeys([*roots, *pairs], "xyz"), arcs)

    with pytest.raises(ModelError, match="too large for exact inference"):
        network.query("r0", dict.fromkeys(pairs, "x"))
    np.testing.assert_allclose(network.query("r0", {"r0r1": "x", "r1r2": "y"}), 1 / 3)
    np.testing.assert_allclose(network.query("r0", dict.fromkeys([*pairs, *roots[3:]], "x")), 1 / 3)


def test_the_manuals_example_runs(request, tmp_path, monkeypatch):
    page = (request.config.rootpath / "docs/python.md").read_text(encoding="utf-8")
    example = page.split("## Your own networks")[1].split("```")[1]
    monkeypatch.chdir(tmp_path)
    exec(example.removeprefix("python"), {})
    assert set(Network.read("lawn.bif").arcs) == {("rain", "wet"), ("hose", "wet")}
