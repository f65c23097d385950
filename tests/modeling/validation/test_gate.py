import pytest

from modeling.validation.gate import refusal


def scores(outcome, loss, shares_lead=0.0):
    place = {"scheme": "rolling", "outcome": outcome, "cohort": "all", "evidence": "first_notice"}
    versus = {
        name: {"difference": difference, "interval": [difference - 0.03, difference + 0.03]}
        for name, difference in (("versus_tsets", 0.85 - loss), ("accuracy_versus_tsets", shares_lead))
    }
    return [
        place | {"model": "tsets", "log_loss": loss, "accuracy": 0.5},
        place | {"model": "class_shares", "log_loss": 0.85, "accuracy": 0.5 + shares_lead} | versus,
    ]


def metrics(loss=0.7, gap=0.01, pollution=0.7, shares_lead=0.0):
    both = [*scores("severity", loss), *scores("pollution", pollution, shares_lead)]
    usual = {"group": "ship", "states": 4, "values": 500, "share": 0.5}
    marginals = [
        usual | {"variable": "flag", "observed": 1.0, "gap": gap},
        usual | {"variable": "age", "observed": 0.3, "gap": 0.5},
    ]
    return {"validated": True, "headline": both[0], "scores": both, "marginals": marginals}


@pytest.mark.parametrize(
    ("difference", "interval", "refused"),
    [(0.03, [0.01, 0.05], True), (0.03, [-0.01, 0.07], False), (0.015, [0.01, 0.02], False), (-0.1, [-0.2, 0], False)],
)
def test_only_a_loss_that_is_both_large_and_sure_is_refused(difference, interval, refused):
    compared = {"version": "v0001", "outcome": "injury", "difference": difference, "interval": interval, "rows": 800}
    reason = refusal(metrics(), [compared])
    assert ("worse than the champion v0001: log loss on injury" in reason) if refused else reason is None


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (metrics(0.86), "class shares of severity"),
        (metrics(float("nan")), "class shares of severity"),
        (metrics(pollution=0.9), "class shares of pollution"),
        (metrics(shares_lead=0.05), "always naming the commonest does for 55%"),
        (metrics(gap=0.2), "not valid"),
    ],
)
def test_a_useless_or_invalid_model_is_refused(given, words):
    assert words in refusal(given)


def test_a_lesser_outcome_may_trail_the_shares_within_chance():
    assert refusal(metrics(pollution=0.86, shares_lead=0.025)) is None


def test_chance_has_more_room_among_more_outcomes():
    few = metrics(pollution=0.887)
    many = few | {"scores": [*few["scores"], *(score for name in "abcd" for score in scores(name, 0.7))]}
    assert "class shares of pollution" in refusal(few)
    assert refusal(many) is None
