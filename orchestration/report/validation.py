"""The stored validation, arranged for the report."""

from typing import Any

from modeling.analysis.wording import sentence_case, words
from modeling.bundles import Bundle

MODELS = {
    "tsets": "This network (TSETS)",
    "ts": "Two-stage skeleton",
    "tan": "Tree-augmented naive Bayes",
    "nb": "Naive Bayes",
    "logistic": "Logistic regression",
    "boosted_trees": "Boosted trees",
    "gap_blind_trees": "Boosted trees, with blanks as no evidence",
    "class_shares": "Class shares alone",
}
SCHEMES = {
    "rolling": "trained on earlier years, tested on the next",
    "text_years": "tested on the years that have report text",
    "random": "random split",
    "cross_validation": "cross-validation",
    "sample": "a held-out sample",
}
EVIDENCE = {"first_notice": "first-notice evidence", "all": "all evidence"}


def summarise(bundle: Bundle) -> dict[str, Any] | None:
    """The metrics, and `comparisons`: the models' scores on each test, the headline's test first."""
    metrics = bundle.documents.get("metrics", {})
    if "validated" not in metrics:
        return None
    tests: dict[tuple[str, ...], list[dict[str, Any]]] = {}
    for score in metrics["scores"]:
        tests.setdefault(_test(score), []).append(score | {"label": MODELS.get(score["model"], words(score["model"]))})
    first = metrics["headline"] and _test(metrics["headline"])
    comparisons: list[dict[str, Any]] = [
        {"title": _title(*test), "scores": sorted(tests[test], key=lambda score: score["log_loss"])}
        for test in sorted(tests, key=lambda test: test != first)
    ]
    outcomes = {test[0]: _beside_rivals(scores) for test, scores in tests.items() if first and test[1:] == first[1:]}
    return {**metrics, "comparisons": comparisons, "outcomes": outcomes, "schemes": SCHEMES, "evidence": EVIDENCE}


def _beside_rivals(scores: list[dict[str, Any]]) -> list[Any]:
    """The log loss of the network, of the best other method and of the class shares; then its AUC and test rows."""
    losses = {score["model"]: score["log_loss"] for score in scores}
    ours = next(score for score in scores if score["model"] == "tsets")
    shares = losses.pop("class_shares", None)
    return [losses.pop("tsets"), min(losses.values(), default=None), shares, ours["auc"], ours["rows"]]


def _test(score: dict[str, Any]) -> tuple[str, ...]:
    return score["outcome"], score["cohort"], score["evidence"], score["scheme"]


def _title(outcome: str, cohort: str, evidence: str, scheme: str) -> str:
    where = "" if cohort == "all" else f", {words(cohort)}"
    return f"{sentence_case(outcome)}{where}, from {EVIDENCE[evidence]}: {SCHEMES[scheme]}"
