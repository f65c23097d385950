"""Each analysis of a bare network, beside the same figure worked out from the whole joint distribution."""

from itertools import combinations, permutations, product

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.stats import entropy

from modeling.analysis import explain as explaining
from modeling.analysis.answer import answer
from modeling.analysis.question import ask
from modeling.analysis.scenarios import cross_table, shift_marginals
from modeling.analysis.sensitivity import sensitivity
from modeling.analysis.structure import influences
from modeling.analysis.worst import worst_combinations
from modeling.errors import ModelError
from modeling.network import Network
from tests.modeling.reference import enumerated, random_network, weighted_joint

SEEDS = range(6)
EVIDENCE = {"v1": "s0", "v2": ["s0", "s1"], "v3": {"s0": 0.2, "s1": 0.9}}


def chance(network, evidence):
    return enumerated(network, ["v0"], evidence)[1]


@pytest.mark.parametrize("seed", SEEDS)
def test_hard_set_and_soft_findings_written_as_text(seed):
    network = random_network(seed)
    result = answer(ask(network, "v0", ["v1=s0", "v2=s0,s1", "v3=s0:0.2,s1:0.9"]))
    assert list(result["posterior"].values()) == pytest.approx(enumerated(network, ["v0"], EVIDENCE))
    assert result["evidence_probability"] == pytest.approx(weighted_joint(network, EVIDENCE).sum())


def test_setting_differs_from_seeing_by_the_common_cause():
    states = dict.fromkeys(["storm", "tug", "loss"], ("no", "yes"))
    tables = {
        "storm": [0.8, 0.2],
        "tug": [[0.9, 0.1], [0.1, 0.9]],
        "loss": [[[0.9, 0.1], [0.95, 0.05]], [[0.2, 0.8], [0.5, 0.5]]],
    }
    network = Network(states, {"tug": ["storm"], "loss": ["storm", "tug"]}, tables)
    done, seen = (answer(ask(network, "loss", state="yes", **{mode: ["tug=yes"]})) for mode in ("do", "given"))
    assert done["probability"] == pytest.approx(0.8 * 0.05 + 0.2 * 0.5)
    assert seen["probability"] == pytest.approx((0.08 * 0.05 + 0.18 * 0.5) / 0.26)
    assert "common cause" in done["assumption"]
    assert seen["assumption"] is None


@pytest.mark.parametrize("evidence", [{}, EVIDENCE])
@pytest.mark.parametrize("seed", SEEDS)
def test_mutual_information_and_the_ends_of_the_tornado(seed, evidence):
    network = random_network(seed)
    ranking = sensitivity(ask(network, "v0", evidence, state="s1"))["variables"]
    assert {item["variable"] for item in ranking} == set(network.variables) - {"v0", *["v1"] * bool(evidence)}
    expected = []
    for item in ranking:
        joint = enumerated(network, [item["variable"], "v0"], evidence)
        expected.append(entropy(joint.ravel(), np.outer(joint.sum(1), joint.sum(0)).ravel(), base=2))
        effects = [row[1] / row.sum() for row in joint if row.any()]
        assert [item["low"]["probability"], item["high"]["probability"]] == pytest.approx([min(effects), max(effects)])
    assert [item["mutual_information"] for item in ranking] == pytest.approx(expected, abs=1e-12)
    assert expected == pytest.approx(sorted(expected, reverse=True), abs=1e-12)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_table_leaves_out_impossible_states(seed):
    network = random_network(seed, zeros=0.4)
    joint = enumerated(network, ["v4", "v0"], {})
    rows = cross_table(ask(network, "v0"), "v4")["rows"]
    assert [row["state"] for row in rows] == [f"s{code}" for code in np.flatnonzero(joint.sum(1))]
    for row in rows:
        assert list(row["posterior"].values()) == pytest.approx(enumerated(network, ["v0"], {"v4": row["state"]}))


@pytest.mark.parametrize("seed", SEEDS)
def test_contributions_are_the_mean_over_all_orders(seed):
    network = random_network(seed)
    expected = dict.fromkeys(EVIDENCE, 0.0)
    for order in permutations(EVIDENCE):
        chances = [chance(network, {name: EVIDENCE[name] for name in order[:count]}) for count in range(4)]
        for name, step in zip(order, np.diff(chances), strict=True):
            expected[name] += step / 6
    findings = explaining.explain(ask(network, "v0", EVIDENCE, state="s1"))["findings"]
    assert {item["variable"]: item["contribution"] for item in findings} == pytest.approx(expected)
    for item in findings:
        others = {name: finding for name, finding in EVIDENCE.items() if name != item["variable"]}
        assert item["without"] == pytest.approx(chance(network, others))
        assert item["alone"] == pytest.approx(chance(network, {item["variable"]: item["finding"]}))


def test_many_findings_are_split_by_sampling_and_still_sum_to_the_move(monkeypatch):
    question = ask(random_network(3, variables=12), "v0", {f"v{number}": "s0" for number in range(1, 12)})
    sampled = explaining.explain(question)
    monkeypatch.setattr(explaining, "MOST_FINDINGS_EXACTLY", 11)
    exact = explaining.explain(question)
    split, truth = ({item["variable"]: item["contribution"] for item in each["findings"]} for each in (sampled, exact))
    assert (sampled["exact"], exact["exact"]) == (False, True)
    assert sum(split.values()) == pytest.approx(sampled["probability"] - sampled["baseline"])
    assert split == pytest.approx(truth, abs=0.01)


@pytest.mark.parametrize("seed", SEEDS)
def test_shifts_follow_jeffreys_rule_and_keep_each_other(seed):
    network = random_network(seed, most_states=2)
    joint = enumerated(network, ["v1", "v2", "v0"], {})
    pair, given_pair = joint.sum(2), joint[..., 1] / joint.sum(2)
    wanted = pair.sum(1)[0] * 0.8, pair.sum(0)[0] * 0.9
    shifts = [("v1", "s0", -20 * pair.sum(1)[0]), f"v2=s0:{-10 * pair.sum(0)[0]}"]
    first, second = shift_marginals(ask(network, "v0", state="s1"), shifts)["steps"]
    assert first["probability"] == pytest.approx(
        wanted[0] * chance(network, {"v1": "s0"}) + (1 - wanted[0]) * chance(network, {"v1": "s1"})
    )

    def with_both(corner):
        return np.array([[corner, wanted[0] - corner], [wanted[1] - corner, 1 - sum(wanted) + corner]])

    bounds = max(0, sum(wanted) - 1) + 1e-12, min(wanted) - 1e-12
    nearest = minimize(
        lambda x: entropy(with_both(x[0]).ravel(), pair.ravel()), np.mean(bounds), bounds=[bounds], tol=1e-14
    )
    assert second["probability"] == pytest.approx((with_both(nearest.x[0]) * given_pair).sum(), abs=1e-5)


@pytest.mark.parametrize("shift", ["v1=s0:+100", "v1=s0:nan", "v0=s0:1", "v1=s0", "v1=s9:1"])
def test_a_shift_that_cannot_be_made_is_refused(shift):
    with pytest.raises(ModelError):
        shift_marginals(ask(random_network(0), "v0"), [shift])


@pytest.mark.parametrize("seed", range(5))
def test_worst_combinations_against_trying_them_all(seed):
    network = random_network(seed, variables=5, most_states=3)
    target = max(network.variables, key=lambda name: len(network.parents[name]))
    others = [name for name in network.variables if name != target]

    def risk(conditions):
        return enumerated(network, [target], conditions)[1]

    expected = {}
    for names in (names for size in (1, 2, 3) for names in combinations(others, size)):
        for states in product(*(network.states[name] for name in names)):
            conditions = dict(zip(names, states, strict=True))
            fewer = [{name: conditions[name] for name in names if name != left} for left in names]
            if weighted_joint(network, conditions).sum() >= 0.05 and risk(conditions) >= max(map(risk, fewer)) + 0.01:
                expected[str(conditions)] = risk(conditions)
    found = worst_combinations(ask(network, target, state="s1"), 3, min_share=0.05, top=1000)["combinations"]
    assert expected
    assert {str(item["conditions"]): item["probability"] for item in found} == pytest.approx(expected)
    assert [item["probability"] for item in found] == pytest.approx(sorted(expected.values(), reverse=True))


def test_too_wide_a_search_is_refused():
    with pytest.raises(ModelError, match="Lower the number"):
        worst_combinations(ask(random_network(0, variables=40, most_parents=1)), 5)


@pytest.mark.parametrize("seed", SEEDS)
def test_an_arcs_influence_is_its_conditional_mutual_information(seed):
    network = random_network(seed, zeros=0.2)

    def bits(*names):
        return entropy(enumerated(network, names, {}).ravel(), base=2) if names else 0

    expected = {}
    for parent, child in network.arcs:
        rest = [name for name in network.parents[child] if name != parent]
        expected[parent, child] = bits(parent, *rest) + bits(child, *rest) - bits(parent, child, *rest) - bits(*rest)
    assert {arc: found.bits for arc, found in influences(network).items()} == pytest.approx(expected, abs=1e-9)


@pytest.mark.real_data
def test_states_that_are_no_identifiers_against_pgmpy(real_data):
    from pgmpy.inference import VariableElimination

    network = Network.read(real_data / "networks/child.bif")
    findings = {"CO2Report": ">=7.5", "LowerBodyO2": "<5", "XrayReport": "Asy/Patchy"}
    expected = VariableElimination(network.to_pgmpy()).query(["Disease"], findings, show_progress=False)
    result = answer(ask(network, "Disease", [f"{name}={state}" for name, state in findings.items()]))
    assert list(result["posterior"].values()) == pytest.approx(expected.values)


def test_names_and_states_may_hold_the_marks_that_separate_them():
    states = {"sex": ["a=b", "c"], "sex=coded": ["1,5", "2:3", "x"], "ill": ["yes", "no"]}
    question = ask(Network.uniform(states), "ill", ["sex=a=b", "sex=coded=1,5|2:3"])
    assert question.evidence == {"sex": "a=b", "sex=coded": ["1,5", "2:3"]}
