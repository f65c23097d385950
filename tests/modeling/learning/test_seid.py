import numpy as np
import pandas as pd
import pytest

from modeling.learning.seid import cut_points, equal_shares, name_groups


def outcomes_of(chances, seed=0):
    return pd.DataFrame({"y": np.random.default_rng(seed).random(len(chances)) < chances})


def test_finds_the_planted_steps_as_round_numbers():
    values = pd.Series(np.random.default_rng(1).uniform(0, 1000, 8000))
    chances = np.select([values < 300, values < 700], [0.1, 0.5], 0.9)
    assert cut_points(values, outcomes_of(chances)) == [300, 700]


def test_noise_keeps_a_single_cut():
    values = pd.Series(np.random.default_rng(1).normal(size=3000))
    assert len(cut_points(values, outcomes_of(np.full(3000, 0.5)))) == 1


def test_an_added_edge_stays_even_beyond_the_data():
    values = pd.Series(np.random.default_rng(1).uniform(0, 20, 3000))
    assert cut_points(values, outcomes_of(np.where(values < 10, 0.2, 0.8)), keep=[25]) == [10, 25]


def test_a_value_that_fills_most_rows_gets_its_own_interval():
    values = pd.Series(np.r_[np.zeros(5000), np.random.default_rng(1).uniform(1, 500, 100)])
    edges = cut_points(values, outcomes_of(np.where(values > 0, 0.9, 0.1)))
    assert (values[values > 0] >= edges[0]).all()


@pytest.mark.parametrize("seed", range(15))
def test_edges_rise_within_the_data_whatever_its_scale_and_order(seed):
    random = np.random.default_rng(seed)
    size = int(random.integers(2, 600))
    values = pd.Series(random.lognormal(size=size) * 10.0 ** random.integers(-6, 9) * random.choice([-1, 1]))
    values[2:] = values[2:].mask(random.random(size - 2) < 0.2)
    outcomes = outcomes_of(values.rank(pct=True).fillna(0.5), seed)
    edges = cut_points(values, outcomes)
    assert 1 <= len(edges) <= 4
    assert edges == sorted(set(edges))
    assert values.min() < edges[0] <= edges[-1] <= values.max()
    assert cut_points(values[::-1], outcomes[::-1]) == edges


def test_common_names_stand_alone_like_ones_are_grouped_and_rare_ones_come_last():
    chances = {"a": 0.1, "b": 0.9, "c": 0.1, "d": 0.9}
    names = pd.Series([*np.repeat(list(chances), [500, 400, 300, 200]), *(f"rare{i}" for i in range(200))])
    assert name_groups(names, outcomes_of(names.map(chances).fillna(0.5)), alone=1) == [["a"], ["c"], ["b", "d"], []]


def test_an_outcome_is_cut_into_thirds():
    values = pd.Series(np.arange(900.0))
    shares = np.bincount(np.searchsorted(equal_shares(values, 3), values, side="right")) / 900
    assert shares == pytest.approx([1 / 3] * 3, abs=0.05)
