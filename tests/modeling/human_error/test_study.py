from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from modeling.errors import ModelError
from modeling.human_error.answers import SCALE, Expert, draw_pools, pool, triangle
from modeling.human_error.example import NOTE, example_panel
from modeling.human_error.factors import FACTORS, QUESTIONS, TOTAL
from modeling.human_error.gate import refusal
from modeling.human_error.network import build_network
from modeling.human_error.study import study

ARCS = "A3>A2 A5>A2 A6>A2 A7>A2 A2>A1 A4>A1 A7>A1 A1>A A2>A B3>B1 B4>B1 B1>B B2>B C2>C1 C3>C1 C1>C4 C2>C4 C4>C C5>C"


def expert(name, answer, weight=1.0):
    return Expert(name, weight, dict.fromkeys(QUESTIONS, triangle(answer)))


def by_enumeration(chance, stage):
    codes, total = [code for code in FACTORS if code[0] == stage], 0.0
    for values in product([False, True], repeat=len(codes)):
        present, weight = dict(zip(codes, values, strict=True)), 1.0
        for code in codes:
            active = [chance[f"{cause}>{code}"] for cause in codes if present[cause] and f"{cause}>{code}" in chance]
            absent = np.prod(1 - np.array([chance[code], *active]))
            weight *= 1 - absent if present[code] else absent
        total += weight * present[stage]
    return total


def test_the_graph_is_the_papers():
    code_of = {factor.name: code for code, factor in FACTORS.items()}
    network = build_network(np.full(len(QUESTIONS), 0.1))
    assert len(network.variables) == 19 + 1
    assert {f"{code_of[a]}>{code_of[b]}" for a, b in network.arcs if b != TOTAL} == set(ARCS.split())


@pytest.mark.parametrize("seed", range(3))
def test_the_total_is_the_event_tree(seed):
    chances = np.random.default_rng(seed).random(len(QUESTIONS)) ** 3
    p1, p2, p3 = (by_enumeration(dict(zip(QUESTIONS, chances, strict=True)), stage) for stage in "ABC")
    network = build_network(chances)
    assert network.query(TOTAL)["yes"] == pytest.approx(p1 + (1 - p1) * p2 + (1 - p1) * (1 - p2) * p3)
    assert network.query("late_perception", {TOTAL: "yes"})["yes"] == pytest.approx(p1 / network.query(TOTAL)["yes"])


@pytest.mark.parametrize(
    ("answer", "expected"),
    [(" Very_High", SCALE["very high"]), ("very-low", SCALE["very low"]), ("5 %", (0.05,) * 3), ("0,25", (0.25,) * 3),
     (0, (0, 0, 0)), ("1e-3", (0.001,) * 3)],
)  # fmt: skip
def test_answers_as_people_type_them(answer, expected):
    assert triangle(answer) == pytest.approx(expected)


@pytest.mark.parametrize("answer", ["lowish", 5, -0.1, "nan", "120%", True])
def test_other_answers_are_refused(answer):
    with pytest.raises(ModelError):
        triangle(answer)


def test_the_pool_is_the_centroid_of_the_weighted_triangle():
    # 3/4 of (0, 0.1, 0.3) and 1/4 of 0.6 is (0.15, 0.225, 0.375).
    assert pool([expert("a", "low", 3), expert("b", 0.6)]) == pytest.approx(0.25)


def test_draws_of_one_word_have_its_triangular_distribution():
    drawn = draw_pools([expert("a", "low")], 2_000).ravel()
    assert (drawn < 0.1).mean() == pytest.approx(1 / 3, abs=0.01)
    assert (drawn > 0.2).mean() == pytest.approx(1 / 6, abs=0.01)


def test_disagreement_widens_the_interval_and_leaves_the_estimate():
    agreed, split = (
        study([expert("a", a), expert("b", b)]).documents["metrics"] for a, b in [(0.05, 0.05), (0.01, 0.09)]
    )
    total = agreed["headline"][TOTAL]
    assert split["headline"][TOTAL] == pytest.approx(total)
    assert agreed["intervals"][TOTAL] == pytest.approx([total, total])
    alone = [each[TOTAL] for each in split["experts"]]
    assert split["intervals"][TOTAL] == pytest.approx(alone, abs=0.01)


def test_the_question_in_dispute_comes_first():
    first = expert("a", 0.05)
    bundle = study([first, Expert("b", 1, first.answers | {"B2>B": triangle("high")})])
    top, second, *_ = bundle.documents["metrics"]["questions"]
    assert (top["code"], top["lowest"], second["swing"]) == ("B2>B", pytest.approx(0.05), 0)
    assert bundle.notes == ()


def test_the_example_stays_illustrative_under_other_names():
    assert study([replace(example_panel()[0], name="Captain"), expert("b", 0.1)]).notes == (NOTE,)


def test_the_gate_refuses_certainty_and_keeps_examples_from_replacing_experts():
    experts, example = study([expert("Ann", "low")]), study(example_panel())
    assert [refusal(experts, example), refusal(example, None), refusal(example, example)] == [None] * 3
    assert "illustrative" in refusal(example, experts)
    assert "1%" in refusal(study([expert("Ann", 1)]), None)
    assert "no emergency" in refusal(study([expert("Ann", 0)]), None)
