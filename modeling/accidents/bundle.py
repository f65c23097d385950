"""The accident bundle, from its inputs to a model and then to a verdict."""

from dataclasses import replace

from modeling.accidents.champion import against_champion
from modeling.accidents.study import study_of
from modeling.bundles import Bundle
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
    about = {
        "title": "Marine accidents",
        "unit": "accident",
        "outcomes": list(model.targets),
        "adverse": {"severity": "very_serious"},
    }
    documents = {**bundle.documents, "study": about, "arcs": arcs}
    return replace(bundle, model=replace(model, variables=variables), documents=documents)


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
