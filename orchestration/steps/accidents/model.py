"""The accident model's steps. Each leaves its bundle in the cache for the next, so any one can run alone."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from modeling.bundles import Bundle, read_bundle, write_bundle
from orchestration.errors import CheckFailed
from orchestration.home import Home
from orchestration.home.files import remove, staged
from orchestration.steps import inputs
from orchestration.steps.accidents.kinds import kinds_behind_accidents
from orchestration.steps.publish import already_published, champion_of, publish
from orchestration.steps.step import Facts, Lacking, step

MARTS = ("fct_accidents", "fct_causal_relations", "fct_text_mentions", "fct_deliveries", "fct_coverage")


@step(group="model", reads=[*MARTS, "own_files"], writes=["training_table"], check="stop")
def training_table(home: Home) -> Facts:
    """The accidents to learn from, with the text and expert evidence on arcs. A failed check stops the run."""
    if not any(delivery.kind == "accidents" for delivery in home.deliveries):
        raise Lacking("no accidents; add some with `highsea add accidents`")
    from orchestration.checks.training import check_training_table
    from orchestration.steps.accidents.training_rows import gather

    bundle = gather(home)
    recipe, rows = bundle.documents["recipe"], bundle.tables["training"]
    findings = check_training_table(rows, recipe["states"])
    remove(_stage(home, "training_table"))
    if not any(finding.blocks for finding in findings):
        _leave(home, "training_table", bundle)
    return {
        "rows": len(rows),
        "sources": ", ".join(recipe["sources"]["used"]),
        "held_apart": ", ".join(f"{name} ({count:,})" for name, count in recipe["sources"]["held_apart"].items()),
        "causal_relations": len(bundle.tables["relations"]),
        "findings": findings,
    }


@step(group="model", reads=["training_table"], writes=["learnt_network"])
def learn_network(home: Home) -> Facts:
    """States by SEID, arcs by TSETS from data, text and the expert file, and softmax tables by EM, on all the rows."""
    rows = _take(home, "training_table")
    if not (bundle := already_published(home, "accidents", kinds_behind_accidents(home))):
        from modeling.accidents.bundle import with_model

        bundle = with_model(rows, home.thorough)
    _leave(home, "learnt_network", bundle)
    assert bundle.model is not None
    network = bundle.model.network
    return {
        "variables": len(network.variables),
        "arcs": len(network.arcs),
        "cells": len(network.flat_tables),
        "without_data": ", ".join(bundle.model.absent),
    }


@step(group="model", reads=["learnt_network"], writes=["validated_network"])
def validate_network(home: Home) -> Facts:
    """Learns everything again in each fold, scores it beside the baselines, and compares it with the champion."""
    bundle = _take(home, "learnt_network")
    if "metrics" not in bundle.documents:  # else it is the published version, which stood in for learning
        from modeling.accidents.bundle import with_metrics

        bundle = with_metrics(bundle, champion_of(home, "accidents"))
    _leave(home, "validated_network", bundle)
    return _validation_facts(bundle.documents["metrics"])


@step(group="model", reads=["validated_network"], writes=["accident_model"], check="report")
def publish_network(home: Home) -> Facts:
    """Stores the model as the next version, and makes it champion if the gate lets it."""
    bundle = _take(home, "validated_network")
    return publish(home, bundle, bundle.documents["metrics"]["gate"]["reason"], kinds_behind_accidents(home))


def _validation_facts(metrics: dict[str, Any]) -> Facts:
    from modeling.validation.gate import beside_headline

    if not metrics["validated"]:
        return {"not_validated": metrics["note"]}
    headline = metrics["headline"]
    facts = {name: headline[name] for name in ("outcome", "rows", "log_loss", "accuracy", "auc")}
    facts |= {f"log_loss_of_{model}": score["log_loss"] for model, score in beside_headline(metrics).items()}
    facts["tested_on"] = ", ".join(fold["label"] for fold in metrics["folds"] if fold["scheme"] == headline["scheme"])
    return {name: value for name, value in facts.items() if value is not None}


def _stage(home: Home, name: str) -> Path:
    return home.cache("accident_model") / name


def _leave(home: Home, name: str, bundle: Bundle) -> None:
    remove(_stage(home, name))
    with staged(_stage(home, name)) as draft:
        write_bundle(draft, replace(bundle, version=inputs.fingerprint(home)))


def _take(home: Home, name: str) -> Bundle:
    """Refuses what was made from other inputs, since a version must record the inputs that it really had."""
    bundle = read_bundle(_stage(home, name)) if _stage(home, name).exists() else None
    if bundle is None or bundle.version != inputs.fingerprint(home):
        raise CheckFailed(f"{name} is missing or out of date. Materialise it first, or call `highsea run`.")
    return bundle
