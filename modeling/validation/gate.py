"""Whether a model may become champion."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import NormalDist
from typing import Any

WORSE_BY = 0.02
MARGINAL_GAP = 0.05
WELL_OBSERVED = 0.9
ALL_BUT = 0.99
LEAST_VALUES = 30


def refusal(metrics: Mapping[str, Any], champion: Sequence[Mapping[str, Any]] = ()) -> str | None:
    """Why not, or None. `champion` has each outcome's paired difference of losses: this model's less the champion's."""
    if not metrics["validated"]:
        return metrics["note"]
    return next(
        (reason for faults in (_invalid(metrics), _useless(metrics), _worse(champion)) for reason in faults), None
    )


def beside_headline(metrics: Mapping[str, Any], outcome: str | None = None) -> dict[str, dict[str, Any]]:
    """Each model's score in the main test of an outcome, by default the headline's."""
    scores = [each for each in metrics["scores"] if each["outcome"] == (outcome or metrics["headline"]["outcome"])]
    same = ("scheme", "cohort", "evidence")
    return {each["model"]: each for each in scores if all(each[key] == scores[0][key] for key in same)}


def _invalid(metrics: Mapping[str, Any]) -> Iterator[str]:
    for marginal in metrics["marginals"]:
        name, observed = marginal["variable"], marginal["observed"]
        # A variable's gaps may hide any states, so its true shares can lie that much further off.
        if observed >= WELL_OBSERVED and not marginal["gap"] <= MARGINAL_GAP + 1 - observed:
            yield f"it is not valid: its shares of {name} are {marginal['gap']:.0%} off the data's"
        # A source may well cover one sea area or one kind of ship, but not one state of the environment.
        one_sided = marginal["states"] > 2 and marginal["share"] >= ALL_BUT and marginal["values"] >= LEAST_VALUES
        if one_sided and observed < WELL_OBSERVED and marginal["group"] == "environment":
            yield (
                f"it is not valid: {name} is known in {observed:.0%} of the rows and is all but always "
                f"{marginal['commonest']} there, so its other states are not being recorded. Supply those, or write "
                f"`leave_out = true` under `[variables.{name}]` in the expert file"
            )


def _useless(metrics: Mapping[str, Any]) -> Iterator[str]:
    """The main outcome must beat the class shares. A rare one may have too few cases for that, but must not lose.

    Good probabilities can name the likeliest state a little less often than always naming the commonest does. So
    lower accuracy counts against a model only where chance cannot explain it.
    """
    outcomes = dict.fromkeys(score["outcome"] for score in metrics["scores"])
    # Bonferroni's correction. Among several outcomes that nothing foretells, one would else lose by chance.
    wider = NormalDist().inv_cdf(0.025 / len(outcomes)) / NormalDist().inv_cdf(0.025)
    for outcome in outcomes:
        scores = beside_headline(metrics, outcome)
        own, shares = scores["tsets"], scores["class_shares"]
        lead, (_, at_most) = shares["versus_tsets"]["difference"], shares["versus_tsets"]["interval"]
        is_beaten = lead < -WORSE_BY and lead + wider * (at_most - lead) < 0
        if is_beaten or (outcome == metrics["headline"]["outcome"] and not own["log_loss"] < shares["log_loss"]):
            yield (
                f"it does not beat the class shares of {outcome} on held-out rows: log loss {own['log_loss']:.3f} "
                f"against {shares['log_loss']:.3f}"
            )
        lead, (at_least, _) = shares["accuracy_versus_tsets"]["difference"], shares["accuracy_versus_tsets"]["interval"]
        if lead > WORSE_BY and lead + wider * (at_least - lead) > 0:
            yield (
                f"it names the right {outcome} for {own['accuracy']:.0%} of held-out rows, and always naming the "
                f"commonest does for {shares['accuracy']:.0%}"
            )


def _worse(champion: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    for each in champion:
        low, high = each["interval"]
        if each["difference"] > WORSE_BY and low > 0:
            yield (
                f"it is worse than the champion {each['version']}: log loss on {each['outcome']} higher by "
                f"{each['difference']:.3f} (95% interval {low:.3f} to {high:.3f}) on the same {each['rows']:,} "
                "held-out rows"
            )
