import numpy as np
import pandas as pd
import pytest

from modeling.validation import columns
from modeling.validation.baselines import BASELINES, Task, boosted_trees, gap_blind_trees, logistic
from modeling.validation.folds import enough, random_folds, rolling_origin
from modeling.validation.metrics import losses


def loss_of(baseline, frame, chances):
    truth = (np.random.default_rng(5).random(len(frame)) < chances).astype(int)
    half = len(frame) // 2
    predicted = baseline(Task(frame[:half], truth[:half], np.ones(half), 2, frame[half:]))
    best = np.column_stack([1 - chances, chances])[half:]
    return (losses(truth[half:], predicted) - losses(truth[half:], best)).mean()


@pytest.mark.parametrize("baseline", [logistic, boosted_trees, gap_blind_trees])
def test_comes_near_the_true_probabilities(baseline):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"size": random.uniform(-2, 2, 3000), "kind": random.choice(["a", "b", "c"], 3000)})
    chances = 1 / (1 + np.exp(-frame["size"] - 1.5 * frame["kind"].eq("b")))
    assert loss_of(baseline, frame, chances.to_numpy()) < 0.02


def test_binning_beforehand_leaves_the_trees_as_they_would_be(monkeypatch):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"size": random.normal(size=1500)}).mask(random.random((1500, 1)) < 0.2)
    truth = (frame["size"].fillna(1) + random.normal(size=1500) > 0).to_numpy(int)
    task = Task(frame[:1000], truth[:1000], random.uniform(0.5, 2, 1000), 2, frame[1000:])
    quick = boosted_trees(task)
    monkeypatch.setattr(columns, "BINS", len(frame))
    assert quick == pytest.approx(boosted_trees(task))


def test_only_the_trees_read_gaps():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"kind": pd.Series(random.choice(["a", "b"], 2000)).mask(random.random(2000) < 0.5)})
    chances = np.where(frame["kind"].isna(), 0.9, 0.1)
    assert loss_of(boosted_trees, frame, chances) < 0.02
    assert loss_of(logistic, frame, chances) > 0.3
    assert loss_of(gap_blind_trees, frame, chances) > 0.15


def test_the_gap_blind_trees_still_infer_a_missing_value_from_the_rest_of_its_row():
    random = np.random.default_rng(0)
    kind = pd.Series(random.choice(["a", "b"], 4000))
    hint = kind.where(random.random(4000) < 0.9, kind.map({"a": "b", "b": "a"}))
    frame = pd.DataFrame({"kind": kind[:2000], "hint": hint})
    chances = np.where(frame["kind"].isna(), np.where(hint == "a", 0.82, 0.18), np.where(kind == "a", 0.9, 0.1))
    assert loss_of(gap_blind_trees, frame, chances) < 0.03


@pytest.mark.parametrize("baseline", BASELINES.values())
def test_rare_and_unseen_states_and_names_get_a_probability(baseline):
    train = pd.DataFrame({"kind": ["a", "b"] * 30, "empty": np.nan})
    truth = np.array([0, 1] * 29 + [0, 2])
    predicted = baseline(Task(train, truth, np.ones(60), 4, pd.DataFrame({"kind": ["new", None], "empty": 1.0})))
    assert predicted.min() > 0
    assert predicted.sum(axis=1) == pytest.approx([1, 1])


def test_rolling_origin_tests_the_last_testable_years_and_learns_only_from_earlier_ones():
    years = np.repeat([2015, 2016, 2018, 2019, 2020], 60)
    folds = rolling_origin(years, [2015, 2016, 2018, 2019])
    assert [fold.label for fold in folds] == ["2016", "2018", "2019"]
    assert all(years[fold.train].max() < years[fold.test].min() for fold in folds)
    assert [fold.label for fold in enough(folds, years > 2015)] == ["2018", "2019"]


def test_random_folds_test_each_row_once_with_the_same_mix():
    outcome = np.repeat([0, 1], [80, 20])
    folds = random_folds("random", outcome)
    assert (sum(fold.test for fold in folds) == 1).all()
    assert [outcome[fold.test].sum() for fold in folds] == [4] * 5
