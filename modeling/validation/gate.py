"""Whether a model may become champion."""

from collections.abc import Mapping
from typing import Any

WORSE_BY = 0.02
MARGINAL_GAP = 0.05
WELL_OBSERVED = 0.9


def refusal(metrics: Mapping[str, Any], champion: Mapping[str, Any] | None) -> str | None:
    """Why not, or None. `champion` is the paired difference of losses: this model's less the champion's."""
    if not metrics["validated"]:
        return metrics["note"]
    for marginal in metrics["marginals"]:
        # A variable's gaps may hide any states, so its true shares can lie that much further off.
        allowed = MARGINAL_GAP + 1 - marginal["observed"]
        if marginal["observed"] >= WELL_OBSERVED and not marginal["gap"] <= allowed:
            return f"it is not valid: its shares of {marginal['variable']} are {marginal['gap']:.0%} off the data's"
    headline, shares = metrics["headline"], beside_headline(metrics)["class_shares"]
    if not headline["log_loss"] < shares["log_loss"]:
        return (
            f"it does not beat the class shares on held-out rows: log loss {headline['log_loss']:.3f} against "
            f"{shares['log_loss']:.3f}"
        )
    if champion and champion["difference"] > WORSE_BY and champion["interval"][0] > 0:
        low, high = champion["interval"]
        return (
            f"it is worse than the champion {champion['version']}: log loss higher by {champion['difference']:.3f} "
            f"(95% interval {low:.3f} to {high:.3f}) on the same {champion['rows']:,} held-out rows"
        )
    return None


def beside_headline(metrics: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Each model's score on the headline's rows and evidence."""
    same = {key: metrics["headline"][key] for key in ("scheme", "outcome", "cohort", "evidence")}
    return {score["model"]: score for score in metrics["scores"] if same.items() <= score.items()}
