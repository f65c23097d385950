import pytest

from modeling.validation.gate import refusal


def metrics(loss=0.7, gap=0.01):
    place = {"scheme": "rolling", "outcome": "severity", "cohort": "all", "evidence": "first_notice"}
    scores = [place | {"model": "tsets", "log_loss": loss}, place | {"model": "class_shares", "log_loss": 0.85}]
    marginals = [{"variable": "flag", "observed": 1.0, "gap": gap}, {"variable": "age", "observed": 0.3, "gap": 0.5}]
    return {"validated": True, "headline": scores[0], "scores": scores, "marginals": marginals}


@pytest.mark.parametrize(
    ("difference", "interval", "refused"),
    [(0.03, [0.01, 0.05], True), (0.03, [-0.01, 0.07], False), (0.015, [0.01, 0.02], False), (-0.1, [-0.2, 0], False)],
)
def test_only_a_loss_that_is_both_large_and_sure_is_refused(difference, interval, refused):
    reason = refusal(metrics(), {"version": "v0001", "difference": difference, "interval": interval, "rows": 800})
    assert ("worse than the champion v0001" in reason) if refused else reason is None


@pytest.mark.parametrize(
    ("given", "words"),
    [(metrics(0.86), "class shares"), (metrics(float("nan")), "class shares"), (metrics(gap=0.2), "not valid")],
)
def test_a_useless_or_invalid_model_is_refused(given, words):
    assert words in refusal(given, None)
