import gc
import weakref
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from modeling import ModelError
from modeling.bundles import Variable
from modeling.tsets.expert import Expert
from modeling.tsets.learner import Learner
from modeling.tsets.problem import Problem, TextSupport, Training
from modeling.tsets.rivals import tree_augmented
from modeling.tsets.score import SoftmaxEvidence
from modeling.tsets.search import TABLE_CELLS

ORDER = ["root", "cause", "noise", "y"]


def chain(rows=1500):
    """root -> cause -> y, and noise."""
    random = np.random.default_rng(0)
    root, noise = random.random((2, rows)) < 0.5
    cause = root ^ (random.random(rows) < 0.2)
    y = cause ^ (random.random(rows) < 0.25)
    return pd.DataFrame(dict(zip(ORDER, [root, cause, noise, y], strict=True))).astype("str")


def learner(frame, arcs=(), text=None):
    variables = {name: Variable(tuple(sorted(frame[name].dropna().unique()))) for name in frame}
    allowed = {(a, b) for at, a in enumerate(frame) for b in list(frame)[at + 1 :]}
    expert = Expert(arcs=[dict(zip(["parent", "child", "status", "log_odds"], arc, strict=False)) for arc in arcs])
    return Learner(Problem(variables, ("y",), expert, allowed), Training(frame, np.ones(len(frame)), text or {}))


def test_the_data_alone_finds_the_chain_and_the_noise_is_only_connected():
    learnt = learner(chain())
    assert learnt.chosen == [("root", "cause"), ("cause", "y")]
    network = learnt.model().network
    assert [parent for parent, _ in set(network.arcs) - set(learnt.chosen)] == ["noise"]
    assert np.ptp([network.query("y", {"noise": state})["True"] for state in ("False", "True")]) < 0.03
    strengths = learnt.strengths(10)
    assert strengths["cause", "y"] == 1 > 0.5 > strengths.get(("noise", "y"), 0)


@pytest.mark.parametrize(
    "source", [{"text": {("cause", "noise"): TextSupport(30, 2, 6)}}, {"arcs": [("cause", "noise", "favoured", 6)]}]
)
def test_text_or_the_expert_can_carry_an_arc_on_which_the_data_is_silent(source):
    assert ("cause", "noise") in learner(chain(), **source).chosen


def test_required_and_forbidden_arcs_overrule_the_data():
    arcs = learner(chain(), [("noise", "root", "required"), ("cause", "y", "forbidden")]).model().network.arcs
    assert {("noise", "root"), ("root", "y")} <= set(arcs)
    assert ("cause", "y") not in arcs


def test_tables_keep_to_the_cap_and_every_variable_still_reaches_the_outcome():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({f"x{i}": random.integers(8, size=3000) for i in range(8)})
    frame = frame.assign(y=frame.sum(axis=1) > 28).astype("str")
    network = learner(frame).model().network
    assert max(table.size for table in network.tables.values()) <= TABLE_CELLS
    assert {parent for parent, _ in network.arcs} == set(frame) - {"y"}
    usual = learner(frame[["x0", "x1", "x2", "x3", "x4", "y"]])
    roomy = Learner(replace(usual.problem, table_cells={"y": 2 * 8**5}), usual.training)
    assert [sum(child == "y" for _, child in each.chosen) for each in (usual, roomy)] == [4, 5]
    with pytest.raises(ModelError, match="too large for exact inference"):
        learner(frame, [(f"x{i}", "y", "required") for i in range(8)])


def test_the_evidence_is_that_of_the_fitted_regression_for_a_modest_effect():
    random = np.random.default_rng(3)
    parent = random.integers(4, size=4000)
    child = (np.log([1, 2, 3]) + random.normal(0, 0.2, (4, 3))[parent] + random.gumbel(size=(4000, 3))).argmax(axis=1)
    evidence = SoftmaxEvidence(pd.DataFrame({"p": parent, "c": child}).astype("category"), np.ones(4000))
    ridge, design = evidence.ridges("c", ["p"])["p", "c"], np.eye(4)[parent]
    fitted = LogisticRegression(C=1 / ridge, tol=1e-8).fit(design, child)
    shares = np.bincount(child) / 4000
    gain = (fitted.predict_log_proba(design)[np.arange(4000), child] - np.log(shares[child])).sum()
    curvature = np.kron(np.cov(design.T) * 4000, np.diag(shares) - np.outer(shares, shares))
    occam = np.linalg.slogdet(np.eye(12) + curvature / ridge)[1] / 2
    assert evidence("c", ["p"]) == pytest.approx(gain - ridge / 2 * (fitted.coef_**2).sum() - occam, rel=0.08)


def test_the_tree_of_tan_is_pgmpys_on_complete_rows():
    from pgmpy.estimators import TreeSearch

    frame = chain()
    theirs = TreeSearch(frame, root_node="root", n_jobs=1).estimate("tan", class_node="y", show_progress=False)
    assert set(tree_augmented(frame.astype("category"), "y")) == set(theirs.edges)


def test_parents_of_an_outcome_may_interact():
    frame = chain(4000).assign(y=lambda rows: ((rows["cause"] == "True") & (rows["noise"] == "True")).astype("str"))
    frame["y"] = (
        frame["y"].where(np.random.default_rng(1).random(4000) < 0.6, "False").mask(frame.index % 5 == 0, "True")
    )
    table = learner(frame).fit([("cause", "y"), ("noise", "y")]).tables["y"]
    assert table[..., 1] == pytest.approx(np.array([[0.2, 0.2], [0.2, 0.68]]), abs=0.05)


def test_a_search_frees_its_rows_without_waiting_for_the_collector():
    learnt = learner(chain())
    learnt.records(resamples=1)
    evidence = weakref.ref(learnt.evidence)
    gc.disable()
    try:
        del learnt
        assert evidence() is None
    finally:
        gc.enable()
