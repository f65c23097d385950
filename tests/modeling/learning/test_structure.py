from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from pgmpy.structure_score import BIC

from modeling import ModelError, Network, learn_structure
from modeling.learning.cases import Cases, read_cases
from modeling.learning.climbing import climb, one_by_one
from modeling.learning.cliques import clique_cells
from modeling.learning.counting import BicScorer
from modeling.learning.scores import Scorer, bic, softmax_bic
from modeling.learning.structure import search_structure
from tests.modeling.reference import random_network, with_gaps

COPY = [[0.85, 0.15], [0.2, 0.8]]
TRUTH = Network(
    dict.fromkeys(["a", "b", "c", "d", "e", "alone"], "01"),
    {"c": "ab", "d": "c", "e": "d"},
    {"a": [0.4, 0.6], "b": [0.5, 0.5], "alone": [0.3, 0.7], "d": COPY, "e": COPY}
    | {"c": [[[0.9, 0.1], [0.5, 0.5]], [[0.45, 0.55], [0.1, 0.9]]]},
)
ROWS = TRUTH.sample(5000, seed=1)


@pytest.mark.parametrize("share", [0, 0.3])
def test_an_identifiable_graph_is_recovered(share):
    found = search_structure(with_gaps(ROWS, share))
    assert set(found.arcs) == set(TRUTH.arcs)
    assert list(found.gains) == found.arcs
    assert min(found.gains.values()) > 20


def test_a_column_that_is_nearly_empty_gets_its_real_link_and_no_other():
    frame = ROWS.copy()
    frame.loc[200:, ["e", "alone"]] = None
    assert {frozenset(arc) for arc in learn_structure(frame)} == {frozenset(arc) for arc in TRUTH.arcs}


def test_scores_and_gains_are_pgmpys_bic():
    frame = random_network(2).sample(3000, seed=0)
    found, theirs = search_structure(frame), BIC(frame)
    parents = {name: tuple(parent for parent, child in found.arcs if child == name) for name in frame}
    assert found.score == pytest.approx(sum(theirs.local_score(*family) for family in parents.items()))
    for (parent, child), gain in found.gains.items():
        without = tuple(other for other in parents[child] if other != parent)
        assert gain == pytest.approx(theirs.local_score(child, parents[child]) - theirs.local_score(child, without))


@pytest.mark.parametrize("seed", range(5))
def test_the_one_pass_scores_equal_plain_counting(seed):
    network = random_network(seed, zeros=0.3, fewest_states=1)
    cases = read_cases(network.sample(4000, seed), network.states, np.random.default_rng(seed).random(4000))
    sizes = {name: len(states) for name, states in network.states.items()}
    cases = Cases(np.tile(cases.codes, (20, 1)), np.tile(cases.weights, 20))  # enough rows to group variables
    plain, quick = Scorer(cases, sizes, bic, 60), BicScorer(cases, sizes, 60)
    for position, parents in enumerate(network.parents.values()):
        chosen = sorted(map(network.position, parents[:2]))
        for others in (np.delete(np.arange(len(sizes)), position), np.array(chosen, int)):
            own, toggled = quick.toggles(position, chosen, others)
            expected = plain.toggles(position, chosen, others)
            assert own == pytest.approx(expected[0])
            assert own == -np.inf or toggled == pytest.approx(expected[1])


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("method", ["greedy", "thorough"])
def test_no_single_change_improves_the_result_of_a_climb(seed, method):
    names = list("abcdef")

    def score(child, parents):
        return np.random.default_rng([seed, *map(ord, (child, *sorted(parents)))]).normal()

    def total(arcs):
        return sum(score(name, [parent for parent, child in arcs if child == name]) for name in names)

    arcs = set(climb(names, one_by_one(names, score), method=method))
    assert nx.is_directed_acyclic_graph(nx.DiGraph(list(arcs)))
    neighbours = [arcs ^ {arc} for arc in permutations(names, 2)] + [arcs ^ {arc, arc[::-1]} for arc in arcs]
    legal = [other for other in neighbours if nx.is_directed_acyclic_graph(nx.DiGraph(list(other)))]
    assert max(map(total, legal)) < total(arcs)


@pytest.mark.parametrize("seed", range(5))
def test_the_cells_of_cliques_are_those_of_eliminating_from_the_moral_graph(seed):
    random = np.random.default_rng(seed)
    sizes, arcs = random.integers(1, 5, 30), np.triu(random.random((30, 30)) < 0.15, 1)
    graph, total = nx.moral_graph(nx.DiGraph(arcs)), 0
    while graph:
        cells, variable = min((sizes[[node, *graph[node]]].prod(), node) for node in graph)
        graph.add_edges_from(list(permutations(graph[variable], 2)))
        graph.remove_node(variable)
        total += cells
    assert clique_cells(sizes, arcs) == total


def test_a_climb_makes_no_cycle_among_many_variables():
    """Each variable gains from the one before it, and the first from the last."""
    names = [f"{number:03d}" for number in range(150)]
    ring = [(names[place - 1], name) for place, name in enumerate(names)]
    assert len(climb(names, one_by_one(names, lambda _, parents: len(parents)), ring, method="thorough")) == 149


def test_a_move_can_be_vetoed():
    toggles = one_by_one("abcd", lambda _, parents: len(parents))
    assert len(climb(list("abcd"), toggles, feasible=lambda arcs: arcs.sum() <= 2, method="thorough")) == 2


@pytest.mark.parametrize("share", [0, 0.2])
def test_constraints_and_priors_are_obeyed(share):
    frame = with_gaps(ROWS, share)
    arcs = learn_structure(frame, required=[("alone", "a")], forbidden=[("c", "d"), ("d", "c")])
    assert ("alone", "a") in arcs
    assert not {("c", "d"), ("d", "c")} & set(arcs)
    assert learn_structure(frame, allowed=[("e", "d"), ("alone", "a")]) == [("e", "d")]
    assert ("alone", "b") in learn_structure(frame, log_prior={("alone", "b"): 30})
    children = [child for _, child in learn_structure(frame, max_cells=4)]
    assert len(children) == len(set(children)) > 0


def test_thick_thinning_keeps_to_the_tiers():
    tiers = [["e"], ["d"], ["c"], ["a", "b"]]
    arcs = learn_structure(ROWS, tiers=tiers, method="thick_thinning")
    assert {("e", "d"), ("d", "c"), ("c", "a"), ("c", "b")} < set(arcs)
    assert len(arcs) == 5  # Below their common effect, a and b need an arc between them.


def test_a_hidden_variable_gains_the_children_it_explains():
    truth = Network(
        dict.fromkeys("hpqrst", "01"), dict.fromkeys("pqrst", "h"), {"h": COPY[1]} | dict.fromkeys("pqrst", COPY)
    )
    frame = truth.sample(8000, seed=1).drop(columns="h").assign(noise=TRUTH.sample(8000, seed=2).alone)
    arcs = learn_structure(frame, states=truth.states | {"noise": "01"}, tiers=["h", "pqrst"], restarts=2)
    assert set(arcs) == set(truth.arcs)


def test_a_softmax_score_affords_parents_that_a_counted_table_cannot():
    generator = np.random.default_rng(0)
    frame = pd.DataFrame(generator.integers(5, size=(1500, 4)), columns=list("abcd"))
    frame["y"] = generator.logistic(size=1500) < 0.6 * (frame.sum(axis=1) - 8)
    allowed = [(name, "y") for name in "abcd"]
    assert learn_structure(frame, allowed=allowed, score=softmax_bic) == allowed
    assert len(learn_structure(frame, allowed=allowed)) < 4


@pytest.mark.parametrize("share", [0, 0.2])
def test_the_order_of_rows_and_columns_and_the_use_of_weights_change_nothing(share):
    frame = with_gaps(random_network(6).sample(1500, seed=0), share)
    found = search_structure(frame)
    assert search_structure(frame.iloc[::-1, ::-1]) == found
    assert search_structure(frame.value_counts(dropna=False).reset_index(), weights="count") == found


def test_measurements_are_cut_into_intervals():
    depth = np.random.default_rng(0).normal(10 + 3 * (ROWS.e == "1"))
    with pytest.warns(UserWarning, match="'depth' is cut into 4 intervals"):
        found = search_structure(ROWS.assign(depth=np.where(ROWS.index % 9, depth, np.nan)))
    assert set(found.arcs) == {*TRUTH.arcs, ("e", "depth")}


def test_identifiers_and_empty_columns_are_left_out_with_a_warning():
    frame = ROWS.assign(case=range(len(ROWS)), nothing=None, constant="x")
    with pytest.warns(UserWarning, match="left out") as warned:
        assert set(learn_structure(frame)) == set(TRUTH.arcs)
    assert [str(warning.message).split("'")[1] for warning in warned] == ["case", "nothing"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"required": [("a", "b"), ("b", "c"), ("c", "a")]}, "cycle: a -> b -> c -> a"),
        ({"required": [("a", "b")], "forbidden": [("a", "b")]}, "both required and forbidden"),
        ({"required": [("a", "c"), ("b", "c")], "max_cells": 4}, "c must start with make its table too large"),
        ({"forbidden": [("a", "alon")]}, "Did you mean 'alone'"),
        ({"tiers": [["zz"]]}, "no variable 'zz'"),
        ({"log_prior": {("a", "b"): float("nan")}}, "a -> b"),
        ({"method": "best"}, "no search 'best'"),
    ],
)
def test_bad_constraints_are_named(options, message):
    with pytest.raises(ModelError, match=message):
        learn_structure(ROWS, **options)
