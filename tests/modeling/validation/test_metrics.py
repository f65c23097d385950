import numpy as np
import pytest
from sklearn import metrics as oracle

from modeling.validation.metrics import paired_difference, summarise

STATES = ["a", "b", "c"]


def predictions(seed, rows=300):
    random = np.random.default_rng(seed)
    counts = random.integers(1, 8, (rows, 3))  # Few distinct values, so that there are ties.
    predicted = counts / counts.sum(axis=1, keepdims=True)
    return (random.random((rows, 1)) > predicted.cumsum(axis=1)).sum(axis=1), predicted


@pytest.mark.parametrize("seed", range(4))
def test_figures_equal_scikit_learns(seed):
    truth, predicted = predictions(seed)
    weights = np.random.default_rng(seed).uniform(0.2, 3, len(truth)) if seed % 2 else None
    found, called, weighted = (
        summarise(truth, predicted, STATES, weights),
        predicted.argmax(axis=1),
        {"sample_weight": weights},
    )
    assert found["log_loss"] == pytest.approx(oracle.log_loss(truth, predicted, **weighted))
    assert found["brier"] == pytest.approx(oracle.brier_score_loss(truth, predicted, **weighted))
    assert found["accuracy"] == pytest.approx(oracle.accuracy_score(truth, called, **weighted))
    assert found["auc"] == pytest.approx(oracle.roc_auc_score(truth, predicted, multi_class="ovr", **weighted), 1e-5)
    np.testing.assert_allclose(found["confusion"], oracle.confusion_matrix(truth, called, **weighted))
    own = [[found["classes"][state][key] for state in STATES] for key in ("precision", "recall", "f1", "support")]
    np.testing.assert_allclose(own, oracle.precision_recall_fscore_support(truth, called, **weighted))


def test_calibration_tells_true_probabilities_from_false_ones():
    truth, predicted = predictions(0, 5000)
    assert summarise(truth, predicted, STATES)["calibration"]["error"] < 0.02
    assert summarise(truth, predicted[:, [1, 2, 0]], STATES)["calibration"]["error"] > 0.1


def test_the_paired_interval_is_as_wide_as_the_normal_one():
    differences = np.random.default_rng(0).normal(0.1, 1, 2500)
    found = paired_difference(differences + 5, np.full(2500, 5.0))
    assert found["difference"] == pytest.approx(differences.mean())
    assert found["interval"] == pytest.approx(differences.mean() + np.array([-1.96, 1.96]) / 50, abs=0.008)


def test_a_single_class_has_no_auc():
    found = summarise(np.zeros(5, int), np.full((5, 3), 1 / 3), STATES)
    assert found["auc"] is None
    assert found["log_loss"] == pytest.approx(np.log(3))
