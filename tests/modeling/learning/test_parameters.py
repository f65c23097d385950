import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax

from modeling import ModelError, Network, fit_parameters
from modeling.learning.estimators import Counted, Softmax
from modeling.learning.parameters import run_em
from tests.modeling.reference import enumerated, random_network, with_gaps


def blank(network):
    return Network.uniform(network.states, network.arcs)


def family_error(truth, learnt):
    """The largest error in any family's joint distribution, which does not depend on the order of parents."""
    families = [[*parents, name] for name, parents in truth.parents.items()]
    return max(np.abs(enumerated(truth, family, {}) - enumerated(learnt, family, {})).max() for family in families)


def test_complete_rows_give_relative_frequencies_and_unseen_rows_are_uniform():
    frame = pd.DataFrame({"a": list("xxxy"), "b": list("ppqq"), "alone": list("uuuv"), "note": range(4)})
    network = Network.uniform({"a": "xyz", "b": "pqr", "alone": "uv"}, [("a", "b")])
    tables = fit_parameters(network, frame).tables
    np.testing.assert_allclose(tables["a"], [0.75, 0.25, 0])
    np.testing.assert_allclose(tables["b"], [[2 / 3, 1 / 3, 0], [0, 1, 0], [1 / 3] * 3])
    np.testing.assert_allclose(tables["alone"], [0.75, 0.25])
    smoothed = fit_parameters(network, frame, estimator=Counted(1)).tables
    np.testing.assert_allclose(smoothed["a"], np.array([4, 2, 1]) / 7)


def test_one_iteration_is_the_textbook_step():
    start = random_network(3)
    frame = with_gaps(start.sample(30, seed=1), 0.4)
    learnt = fit_parameters(start, frame, max_iter=1)
    for name, parents in start.parents.items():
        counts = sum(enumerated(start, [*parents, name], row.dropna().to_dict()) for _, row in frame.iterrows())
        seen = counts.sum(axis=-1) > 0
        np.testing.assert_allclose(learnt.tables[name][seen], counts[seen] / counts[seen].sum(axis=-1, keepdims=True))


@pytest.mark.parametrize("options", [{}, {"skip_barren": True, "start": "data"}])
def test_known_tables_are_recovered_with_30_percent_empty(options):
    truth = random_network(1, most_parents=2, most_states=3)
    frame = with_gaps(truth.sample(40_000, seed=2), 0.3)
    fit = run_em(blank(truth), frame, **options)
    assert fit.converged
    assert family_error(truth, fit.network) < 0.008
    assert fit.log_likelihood == pytest.approx(fit.network.log_likelihood(frame).sum())


def test_gaps_that_depend_on_other_cells_do_not_bias_a_rare_state():
    truth = Network({"a": "xy", "b": "pq"}, {"b": "a"}, {"a": [0.97, 0.03], "b": [[0.9, 0.1], [0.1, 0.9]]})
    frame = truth.sample(100_000, seed=1)
    frame.loc[(frame.b == "q") & (frame.index % 5 > 0), "a"] = None
    assert (frame.a.dropna() == "y").mean() < 0.012
    assert fit_parameters(blank(truth), frame, 500, 1e-10).tables["a"][1] == pytest.approx(0.03, abs=0.002)


@pytest.mark.parametrize("options", [{}, {"skip_barren": True}, {"accelerate": True}])
@pytest.mark.parametrize("estimator", [Counted(), Counted(0.5), Softmax(0.1), Softmax(5)])
@pytest.mark.parametrize("seed", range(3))
def test_the_objective_never_falls(seed, estimator, options):
    truth = random_network(seed, zeros=0.2)
    frame = with_gaps(truth.sample(300, seed), 0.5).drop(columns=truth.parents_first[0])
    objective = run_em(blank(truth), frame, 30, 0, estimator=estimator, **options).objective
    assert np.diff(objective).min() > -1e-9
    assert objective[-1] > objective[0]


def test_softmax_finds_the_optimum_that_a_general_optimiser_finds():
    counts = np.random.default_rng(0).poisson(np.random.default_rng(1).gamma(0.4, 30, (3, 4, 3))).astype(float)
    counts[2] = 0

    def logs_and_penalty(flat):
        effects = flat.reshape(8, 3)
        logs = log_softmax(effects[0] + effects[1:4, None] + effects[None, 4:], axis=-1)
        return logs, (np.repeat([0.01, 2.0, 0.3], [1, 3, 4])[:, None] * effects**2).sum() / 2

    def loss(flat):
        logs, penalty = logs_and_penalty(flat)
        return penalty - (counts * logs).sum()

    best = minimize(loss, np.zeros(24))
    estimate = Softmax({("a", "c"): 2.0, "c": 0.3})("c", ["a", "b"], counts)
    np.testing.assert_allclose(estimate.table, np.exp(logs_and_penalty(best.x)[0]), atol=1e-3)
    assert (counts * np.log(estimate.table)).sum() + estimate.log_prior == pytest.approx(-best.fun, abs=1e-3)


def test_softmax_keeps_the_marginal_and_some_mass_for_a_state_that_never_occurs():
    counts = np.array([[700.0, 100, 0], [50, 150, 0]])
    table = Softmax(50)("c", ["a"], counts).table
    np.testing.assert_allclose(counts.sum(axis=1) @ table, [750, 250, 0], atol=0.2)
    assert table.min() > 1e-6


def test_a_hidden_variable_is_found_from_a_uniform_start():
    signs = list("abcde")
    truth = Network(
        dict.fromkeys(["h", *signs], "01"),
        dict.fromkeys(signs, "h"),
        {"h": [0.7, 0.3]} | {sign: [[0.9, 0.1], [0.2, 0.8]] for sign in signs},
    )
    frame = truth.sample(20_000, seed=1).drop(columns="h")
    learnt = fit_parameters(blank(truth), frame, 300, 1e-9, restarts=3, seed=4)
    order = np.argsort(-learnt.tables["h"])
    np.testing.assert_allclose(learnt.tables["h"][order], truth.tables["h"], atol=0.015)
    np.testing.assert_allclose(learnt.tables["c"][order], truth.tables["c"], atol=0.02)
    assert learnt == fit_parameters(blank(truth), frame, 300, 1e-9, restarts=3, seed=4)


def test_acceleration_reaches_the_same_optimum_in_far_fewer_iterations():
    truth = random_network(1, most_parents=2, most_states=3)
    frame = with_gaps(truth.sample(3000, seed=2), 0.7)
    plain, quick = (run_em(blank(truth), frame, 2000, 1e-9, accelerate=option) for option in (False, True))
    assert quick.log_likelihood == pytest.approx(plain.log_likelihood, abs=0.01)
    assert len(quick.objective) < len(plain.objective) / 3


def test_weights_are_repeated_rows():
    truth = random_network(2)
    frame = with_gaps(truth.sample(200, seed=1), 0.3)
    frame["cases"] = np.arange(200) % 4
    repeated = frame.loc[frame.index.repeat(frame.cases)]
    assert fit_parameters(blank(truth), frame, weights="cases") == fit_parameters(blank(truth), repeated)


def test_not_a_bit_depends_on_the_order_of_rows_or_on_the_cores(monkeypatch):
    truth = random_network(4, variables=14)
    frame = with_gaps(truth.sample(20_000, seed=1), 0.4).assign(w=np.random.default_rng(0).random(20_000))
    learnt = fit_parameters(blank(truth), frame, 3, weights="w")
    for cores in (1, 5):
        monkeypatch.setattr("os.sched_getaffinity", lambda _, cores=cores: range(cores), raising=False)
        assert fit_parameters(blank(truth), frame.sample(frac=1, random_state=cores), 3, weights="w") == learnt


def test_zeros_in_the_start_do_not_rule_out_the_data_unless_the_table_is_fixed():
    start = Network({"a": "xy", "b": "pq"}, {"b": "a"}, {"a": [0.5, 0.5], "b": [[1, 0], [0.5, 0.5]]})
    frame = pd.DataFrame({"a": list("xxxy"), "b": list("pqqq")})
    learnt = fit_parameters(start, frame, fixed=["a"])
    np.testing.assert_allclose(learnt.tables["b"], [[1 / 3, 2 / 3], [0, 1]])
    np.testing.assert_array_equal(learnt.tables["a"], [0.5, 0.5])
    with pytest.raises(ModelError, match="a=x with b=q"):
        fit_parameters(start, frame, fixed=["b"])


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"a": []}, {}, "no rows"),
        ({"A ": ["x"]}, {}, "No column"),
        ({"a": ["x", "z"]}, {}, "Row 1: 'z' is no state of a"),
        ({"a": ["x", "y"]}, {"weights": [1, -1]}, "Row 1 has the weight -1"),
        ({"a": ["x", "y"]}, {"weights": [1, None]}, "Row 1 has the weight nan"),
        ({"a": ["x", "y"]}, {"weights": [1]}, "1 weights for 2 rows"),
        ({"a": ["x", "y"]}, {"weights": [0, 0]}, "zero"),
        ({"a": ["x", "y"]}, {"weights": "w"}, "no column 'w'"),
        ({"a": ["x", "y"]}, {"max_iter": 0}, "at least 1"),
    ],
)
def test_bad_input_is_named(columns, options, message):
    with pytest.raises(ModelError, match=message):
        fit_parameters(Network.uniform({"a": "xy"}), pd.DataFrame(columns), **options)
