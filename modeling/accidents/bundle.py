"""The accident bundle, from its inputs to a model and then to a verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from modeling.accidents.champion import against_champion
from modeling.accidents.study import study_of
from modeling.bundles import Bundle, Variable
from modeling.tsets.study import learn
from modeling.tsets.validate import hold_out, metrics_of
from modeling.validation.gate import refusal


def with_model(bundle: Bundle, thorough: bool = False) -> Bundle:
    """Adds the model, and the documents `arcs` and `study`."""
    study = study_of(bundle)
    model, arcs = learn(study, thorough)
    years = study.frame["occurred_year"]
    variables = {
        name: replace(variable, last_year=int(years[study.frame[name].notna()].max()) if variable.observed else None)
        for name, variable in model.variables.items()
    }
    if "flag" in variables:
        variables["flag"] = _with_every_flag(variables["flag"], bundle.documents["recipe"]["flags"])
    about = {
        "title": "Marine accidents",
        "unit": "accident",
        "outcomes": list(model.targets),
        "adverse": {"severity": "very_serious"},
    }
    documents = {**bundle.documents, "study": about, "arcs": arcs}
    return replace(bundle, model=replace(model, variables=variables), documents=documents)


def _with_every_flag(variable: Variable, flags: Mapping[str, Sequence[str]]) -> Variable:
    """Countries can be listed, so no catch-all is needed, and a slip cannot pass for a rare flag."""
    assert variable.other is not None
    groups = dict.fromkeys(flags, variable.other) | dict(variable.groups)
    aliases = {alias: code for code, names in flags.items() for alias in names}
    return replace(variable, groups=groups, aliases=aliases, other=None)


def with_metrics(bundle: Bundle, champion: Bundle | None = None) -> Bundle:
    """Adds the document `metrics`, with the gate's verdict."""
    assert bundle.model is not None
    study, recipe = study_of(bundle), bundle.documents["recipe"]
    pooled = hold_out(study)
    metrics = metrics_of(study, bundle.model, pooled) | {"sources": recipe["sources"]}
    comparison = against_champion(study, pooled, champion) if champion else None
    reason = refusal(metrics, comparison)
    metrics["gate"] = {"passed": reason is None, "reason": reason, "champion": comparison}
    return replace(bundle, documents={**bundle.documents, "metrics": metrics})
