"""Whether a new traffic study may replace the one in use. Each is judged on its own later periods."""

from typing import Any

from modeling.bundles import Bundle

PARTS = {
    "levels": "danger levels",
    "forecast": "forecast",
    "accident_probability": "accident probability",
    "routes": "ships' predicted positions",
    "graph": "traffic graph",
}
WORSE, SIGNIFICANCE = 1.1, 0.05
"""A simple rule must have an error this many times smaller, and not by chance, to count as better."""
LEAST_MILES = 0.1
LEAST_SHARE_WITHIN = 0.7


def refusal(bundle: Bundle, champion: Bundle | None) -> str | None:
    """A study is refused if it lacks a model, or has one that fails its test, where the champion's is sound.

    The first one passes, since its counts and map hold whatever its models are worth. Its findings name their faults.
    """
    if champion is None:
        return None
    new, old = bundle.documents["summary"], champion.documents["summary"]
    lost = {part: f"it has no {PARTS[part]} ({reason.rstrip('.')})" for part, reason in new["not_fitted"].items()}
    worse = [fault for part, fault in (lost | faults(new)).items() if old[part] and part not in faults(old)]
    return f"unlike {champion.version}, {'; '.join(worse)}" if worse else None


def faults(summary: dict[str, Any]) -> dict[str, str]:
    """What is wrong with each fitted model that fails its test."""
    tests = {"forecast": _forecast, "accident_probability": _accident_probability, "routes": _routes}
    return {part: fault for part, test in tests.items() if summary[part] and (fault := test(summary[part]))}


def _forecast(report: dict[str, Any]) -> str | None:
    errors = {row["method"]: row for row in report["errors"] if row["variable"] == "ships"}
    ours, last = errors["gaussian_network"]["rmse"], errors["last_value"]
    if ours > WORSE * last["rmse"] and last["p_value"] is not None and last["p_value"] < SIGNIFICANCE:
        return f"the forecast is off by {ours:.2f} ships, and repeating the last period by only {last['rmse']:.2f}"
    return None


def _accident_probability(report: dict[str, Any]) -> str | None:
    if report.get("beats_chance", True):
        return None
    return f"accident probability ranks later cells no better than chance (AUC {report['tests'][0]['auc']:.2f})"


def _routes(report: dict[str, Any]) -> str | None:
    ours, reckoned = (row["mean_miles"] for row in report["errors"])
    if ours > WORSE * reckoned + LEAST_MILES:
        return f"predicted positions are off by {ours:.2f} miles, and dead reckoning by only {reckoned:.2f}"
    if report["share_within_radius"] < LEAST_SHARE_WITHIN:
        return f"only {report['share_within_radius']:.0%} of ships were within their circle, which should hold 90%"
    return None
