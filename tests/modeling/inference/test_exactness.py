from itertools import combinations

import numpy as np
import pytest

from modeling.errors import ModelError
from modeling.network import Network
from modeling.network.frames import encode
from tests.modeling.reference import enumerated, random_network, weighted_joint, with_gaps


def expected_counts(network, frame, weights):
    engine, codes = network.engine, encode(frame, network.states)
    log_likelihoods, counts = engine.expected_counts(network.flat_tables, codes, weights, keep_barren=True)
    return dict(zip(network.variables, engine.split(counts), strict=True)), weights @ log_likelihoods


def random_evidence(network, generator):
    evidence = {}
    for name, states in network.states.items():
        kind = generator.integers(7)
        if kind < 2:
            evidence[name] = str(generator.choice(states))
        elif kind == 2:
            evidence[name] = [str(state) for state in generator.choice(states, 2)]
        elif kind == 3:
            evidence[name] = {state: 3 * generator.random() for state in states}
    return evidence


@pytest.mark.parametrize("seed", range(40))
def test_every_kind_of_question_equals_enumeration(seed):
    network = random_network(seed, variables=8, most_parents=4, zeros=0.3 * (seed % 2), fewest_states=1)
    generator = np.random.default_rng(seed)
    for _ in range(8):
        evidence = random_evidence(network, generator)
        probability = weighted_joint(network, evidence).sum()
        names = [str(name) for name in generator.permutation(network.variables)[: generator.integers(1, 4)]]
        assert network.probability(evidence) == pytest.approx(probability, rel=1e-12, abs=0)
        if probability == 0:
            for ask, argument in [(network.query, names[0]), (network.joint, names)]:
                with pytest.raises(ModelError, match="impossible"):
                    ask(argument, evidence)
            continue
        np.testing.assert_allclose(network.joint(names, evidence), enumerated(network, names, evidence), atol=1e-12)
        for name, posterior in network.posteriors(evidence).items():
            expected = enumerated(network, [name], evidence)
            np.testing.assert_allclose(posterior, expected, atol=1e-12)
            np.testing.assert_allclose(network.query(name, evidence), expected, atol=1e-12)


@pytest.mark.parametrize("seed", range(10))
def test_batches_equal_enumeration(seed):
    network = random_network(seed, variables=7, most_parents=5, most_states=5, zeros=0.2)
    frame = with_gaps(network.sample(25, seed), 0.6, seed)
    weights = np.random.default_rng(seed).random(len(frame))
    rows = [row.dropna().to_dict() for _, row in frame.iterrows()]

    log_likelihoods = np.log([weighted_joint(network, row).sum() for row in rows])
    np.testing.assert_allclose(network.log_likelihood(frame), log_likelihoods, atol=1e-12)
    others = [{name: state for name, state in row.items() if name != "v3"} for row in rows]
    expected = [enumerated(network, ["v3"], row) for row in others]
    np.testing.assert_allclose(network.predict_proba(frame, "v3"), expected, atol=1e-12)
    np.testing.assert_allclose(network.posteriors_each(others, ["v3"])["v3"], expected, atol=1e-12)

    counts, total = expected_counts(network, frame, weights)
    assert total == pytest.approx(weights @ log_likelihoods)
    for name, parents in network.parents.items():
        family = sum(w * enumerated(network, [*parents, name], row) for w, row in zip(weights, rows, strict=True))
        np.testing.assert_allclose(counts[name], family, atol=1e-11)


def test_a_large_clique_of_small_tables_equals_enumeration():
    generator = np.random.default_rng(0)
    sizes = dict(zip("abcdef", [3, 5, 4, 2, 5, 3], strict=True))
    parents = {first + second: [first, second] for first, second in combinations(sizes, 2)}
    tables = {name: generator.dirichlet([1] * size) for name, size in sizes.items()}
    tables |= {name: generator.dirichlet([1, 1], [sizes[root] for root in name]) for name in parents}
    network = Network({name: range(table.shape[-1]) for name, table in tables.items()}, parents, tables)
    row = network.sample(1)[list(parents)]
    factors = [tables[name] for name in sizes] + [tables[name][..., int(row[name][0])] for name in parents]
    joint = np.einsum(",".join(tables) + "->abcdef", *factors)

    counts, log_likelihood = expected_counts(network, row, np.ones(1))
    assert log_likelihood == pytest.approx(np.log(joint.sum()))
    for name in parents:
        np.testing.assert_allclose(counts[name].sum(axis=-1), np.einsum(f"abcdef->{name}", joint) / joint.sum())
    for name in sizes:
        np.testing.assert_allclose(
            network.predict_proba(row, name).T[0], np.einsum(f"abcdef->{name}", joint) / joint.sum()
        )


@pytest.mark.parametrize("seed", range(10))
def test_a_row_is_refused_just_when_it_is_impossible_even_far_from_the_target(seed):
    network = random_network(seed, variables=8, most_parents=2, zeros=0.4)
    rows = with_gaps(Network.uniform(network.states).sample(60, seed), 0.4, seed).drop(columns="v0")
    possible = np.array([weighted_joint(network, row.dropna().to_dict()).any() for _, row in rows.iterrows()])
    assert np.allclose(network.predict_proba(rows[possible], "v0").sum(axis=1), 1)
    for label in rows.index[~possible]:
        with pytest.raises(ModelError, match=f"Row {label} is impossible"):
            network.predict_proba(rows[possible | (rows.index == label)], "v0")


def test_completed_rows_follow_the_joint_posterior():
    network = random_network(5, variables=5, most_states=3, zeros=0.2)
    row = network.sample(1, seed=1)[["v0", "v4"]]
    codes = encode(row, network.states).repeat(40_000, axis=0)
    draws = network.engine.complete(network.flat_tables, codes, np.random.default_rng(0))
    expected = enumerated(network, network.variables, row.iloc[0].to_dict())
    shares = np.zeros(expected.shape)
    np.add.at(shares, tuple(draws.T), 1 / len(draws))
    np.testing.assert_allclose(shares, expected, atol=0.01)
    assert not shares[expected == 0].any()


def test_two_thousand_findings_that_disagree_do_not_underflow():
    children = [f"x{number}" for number in range(2001)]
    network = Network(
        {name: ["a", "b"] for name in ["cause", *children]},
        {name: ["cause"] for name in children},
        {"cause": [0.5, 0.5]} | {name: [[0.99, 0.01], [0.01, 0.99]] for name in children},
    )
    evidence = {name: "a" if number < 1000 else "b" for number, name in enumerate(children)}
    np.testing.assert_allclose(network.query("cause", evidence), [0.01, 0.99], rtol=1e-9)
    assert network.log_probability(evidence) == pytest.approx(1000 * np.log(0.99 * 0.01) + np.log(0.5))


def test_a_long_hidden_chain_equals_the_forward_algorithm():
    step, emit = np.array([[0.9, 0.1], [0.3, 0.7]]), np.array([[0.999, 0.001], [0.99, 0.01]])
    length = 600
    states = {f"{kind}{t}": ["0", "1"] for t in range(length) for kind in "hx"}
    parents = {f"x{t}": [f"h{t}"] for t in range(length)} | {f"h{t}": [f"h{t - 1}"] for t in range(1, length)}
    tables = {name: emit if name[0] == "x" else step for name in states} | {"h0": step[0]}
    belief, log_probability = np.array([1.0, 0.0]), 0.0
    for _ in range(length):
        belief = belief @ step * emit[:, 1]
        log_probability += np.log(belief.sum())
        belief /= belief.sum()

    network, evidence = Network(states, parents, tables), {f"x{t}": "1" for t in range(length)}
    np.testing.assert_allclose(network.query(f"h{length - 1}", evidence), belief, rtol=1e-9)
    assert network.log_probability(evidence) == pytest.approx(log_probability)


def test_tiny_probabilities_are_not_impossible():
    rare = [[1e-200, 1], [3e-200, 1]]
    network = Network(
        dict.fromkeys("cxyz", ("a", "b")), dict.fromkeys("xyz", "c"), {"c": [0.5, 0.5]} | dict.fromkeys("xyz", rare)
    )
    np.testing.assert_allclose(network.query("c", dict.fromkeys("xyz", "a")), [1 / 28, 27 / 28])
