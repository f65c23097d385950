import pytest

from modeling import Network
from modeling.validation.axioms import Influence, check_axioms

CAUSES = [Influence("worn", ["yes"]), Influence("unclassed", ["yes"])]


def network(chances):
    return Network(
        {name: ["no", "yes"] for name in ("worn", "unclassed", "failure")},
        {"failure": ["worn", "unclassed"]},
        {"worn": [0.7, 0.3], "unclassed": [0.5, 0.5], "failure": [[[1 - p, p] for p in row] for row in chances]},
    )


def test_a_rising_network_passes_by_ten_points_of_each_effect():
    worn, unclassed, both = check_axioms(network([[0.1, 0.3], [0.5, 0.7]]), "failure", "yes", CAUSES)
    assert [worn["passed"], unclassed["passed"], both["passed"]] == [True, True, True]
    assert worn["after"] - worn["before"] == pytest.approx(0.04)
    assert both["after"] - unclassed["before"] == pytest.approx(0.06)


def test_an_effect_the_wrong_way_fails_the_first_axiom():
    results = check_axioms(network([[0.3, 0.1], [0.7, 0.5]]), "failure", "yes", CAUSES)
    assert [each["passed"] for each in results] == [True, False, False]


def test_effects_that_cancel_fail_only_the_second():
    results = check_axioms(network([[0.1, 0.45], [0.9, 0.2]]), "failure", "yes", CAUSES)
    assert [(each["axiom"], each["passed"]) for each in results] == [(1, True), (1, True), (2, False)]
