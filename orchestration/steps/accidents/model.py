"""Learns and validates the accident model."""

from typing import Any

from modeling.bundles import Bundle


def learn_and_validate(training: Bundle, champion: Bundle | None, *, thorough: bool = False) -> Bundle:
    """Learns from all rows, then again in each fold, to score it beside the baselines and the champion."""
    from modeling.accidents.bundle import learn_accidents

    return learn_accidents(training, champion, thorough)


def gate(bundle: Bundle, champion: Bundle | None) -> str | None:
    """Validation has judged it already, since the comparison with the champion needs the folds."""
    return bundle.documents["metrics"]["gate"]["reason"]


def facts(bundle: Bundle) -> dict[str, Any]:
    from modeling.validation.gate import beside_headline

    assert bundle.model is not None
    network, metrics = bundle.model.network, bundle.documents["metrics"]
    size = {
        "variables": len(network.variables),
        "arcs": len(network.arcs),
        "without data": ", ".join(bundle.model.absent),
    }
    if not metrics["validated"]:
        return {**size, "not validated": metrics["note"]}
    headline = metrics["headline"]
    return {
        **{name: headline[name] for name in ("outcome", "log_loss", "accuracy", "auc")},
        "test rows": headline["rows"],
        "tested on": ", ".join(sorted(f["label"] for f in metrics["folds"] if f["scheme"] == headline["scheme"])),
        **{f"log_loss of {model}": score["log_loss"] for model, score in beside_headline(metrics).items()},
        **size,
    }
