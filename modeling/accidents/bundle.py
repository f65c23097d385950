"""The accident bundle, from its inputs to a model and then to a verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from modeling.accidents.champion import against_champion, held_out_table
from modeling.accidents.skeleton import ADVERSE, EVENT
from modeling.accidents.study import study_of
from modeling.bundles import Bundle, Model, Variable
from modeling.tsets.study import Study, learn
from modeling.tsets.validate import hold_out, metrics_of
from modeling.validation.agreement import agreement
from modeling.validation.gate import refusal


def learn_accidents(bundle: Bundle, champion: Bundle | None = None, thorough: bool = False) -> Bundle:
    """Adds the model, the table `held_out` and the documents `arcs`, `study` and `metrics`, with the gate's verdict."""
    study = study_of(bundle, thorough)
    pooled, (bundle, agreed) = hold_out(study, meanwhile=partial(_with_agreement, bundle, study))
    assert bundle.model is not None
    counted = {"rows": len(bundle.tables["training"]), "sources": bundle.documents["recipe"]["sources"]}
    metrics = metrics_of(study, bundle.model, pooled) | counted | {"agreement": agreed}
    comparisons = list(against_champion(study, pooled, champion)) if champion else []
    reason = refusal(metrics, comparisons)
    metrics["gate"] = {"passed": reason is None, "reason": reason, "champion": comparisons}
    tables = {**bundle.tables, "held_out": held_out_table(study, pooled)}
    return replace(bundle, documents={**bundle.documents, "metrics": metrics}, tables=tables)


def _with_agreement(bundle: Bundle, study: Study) -> tuple[Bundle, dict[str, Any]]:
    bundle = _with_model(bundle, study)
    assert bundle.model is not None
    outcome = bundle.model.targets[0]
    state = ADVERSE.get(outcome) or bundle.model.query(outcome).idxmax()
    return bundle, agreement(bundle.model, outcome, state, bundle.tables["training"], study.frame)


def _with_model(bundle: Bundle, study: Study) -> Bundle:
    """Adds the model, and the documents `arcs` and `study`."""
    (model, arcs), recipe = learn(study), bundle.documents["recipe"]
    accidents, variables = bundle.tables["training"], dict(model.variables)
    for name in variables.keys() & set(recipe["variables"]):
        years = study.frame["occurred_year"][study.frame[name].notna()]
        observed = (
            study.frame["accident_id"][years.index].nunique() if variables[name].of_ship else accidents[name].count()
        )
        variables[name] = replace(variables[name], last_year=int(years.max()), observed=int(observed))
    for parent, child in model.network.arcs:
        if parent in model.targets and variables[child].role == "condition":
            reason = f"whether it is recorded depends on {parent}, so its records cannot tell its effect"
            variables[child] = replace(variables[child], why_not_set=reason)
    if "flag" in variables:
        variables["flag"] = _with_every_flag(variables["flag"], recipe["flags"])
    filled_by = {name: study.problem.variables[name].filled_by for name in model.absent}
    about = {
        "title": "Marine accidents",
        "unit": "accident",
        "outcomes": list(model.targets),
        "adverse": {name: state for name, state in ADVERSE.items() if name in model.targets},
        "aftermath": {name: _aftermath(model, name) for name in model.targets},
        "thorough": study.thorough,
    }
    documents = {**bundle.documents, "study": about, "arcs": arcs}
    return replace(bundle, model=replace(model, variables=variables, filled_by=filled_by), documents=documents)


def _aftermath(model: Model, outcome: str) -> list[str]:
    """The other outcomes, but for the type: that a fatal accident is very serious is no news."""
    return [name for name in model.targets if name not in (outcome, EVENT)]


def _with_every_flag(variable: Variable, flags: Mapping[str, Sequence[str]]) -> Variable:
    """Countries can be listed, so no catch-all is needed, and a slip cannot pass for a rare flag."""
    assert variable.other is not None
    groups = dict.fromkeys(flags, variable.other) | dict(variable.groups)
    aliases = {alias: code for code, names in flags.items() for alias in names}
    return replace(variable, groups=groups, aliases=aliases, other=None)
