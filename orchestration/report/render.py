"""A bundle's report: one HTML file that loads nothing and runs nothing, with the sections that it has data for."""

from typing import Any

from markupsafe import escape

from modeling.analysis.changes import compare, rows_of
from modeling.analysis.intervals import FEW_ROWS
from modeling.analysis.question import Question, ask, unit_of
from modeling.analysis.scenarios import stage_tables
from modeling.analysis.sensitivity import sensitivity
from modeling.analysis.structure import describe_arcs, describe_variable
from modeling.analysis.tracked import evaluate_scenarios, stored_scenarios
from modeling.analysis.trends import YEARS_SHOWN, trends
from modeling.analysis.wording import Words, sentence_case
from modeling.analysis.worst import conditions_of, worst_combinations
from modeling.bundles import Bundle
from modeling.errors import ModelError
from modeling.inference.threads import map_on_cores
from orchestration.report import cohort, findings, maps, traffic, trust, validation
from orchestration.report.changes import change_sentences, change_table
from orchestration.report.drawing import PAPER, draw_network
from orchestration.report.news import news
from orchestration.report.templating import environment
from orchestration.report.trends import sentence

# Pairs are searched among the variables that tell most, so that a wide table's report stays quick.
MOST_VARIABLES_PAIRED = 25


def render(bundle: Bundle, previous: Bundle | None = None) -> str:
    """`previous` is the champion that this bundle may replace."""
    own = {"findings": [], "limits": [], "sections": []} | bundle.documents.get("report", {})
    parts: dict[str, Any] = {
        "bundle": bundle,
        "title": title_of(bundle),
        "unit": unit_of(bundle),
        "say": Words(bundle.model.variables if bundle.model else None),
        "basis": _basis(bundle),
        "gate": bundle.documents.get("gate"),
        "deliveries": bundle.documents.get("inputs", {}).get("deliveries", []),
        "funnel": _funnel(bundle),
        "fusion": bundle.tables["coverage"].set_index("variable").to_dict("index")
        if "coverage" in bundle.tables
        else {},
        "changes": previous and _changes(previous, bundle),
        "validation": validation.summarise(bundle),
        "trends": _trends(bundle),
        "map": _map(bundle),
        "chart": traffic.chart(bundle) if bundle.study == "traffic" else "",
        "cohort": cohort.beside_the_paper(bundle),
        "sections": own["sections"],
        "model": bundle.model and _model_parts(ask(bundle)),
    }
    parts["findings"] = own["findings"] or (list(findings.findings(parts)) if bundle.model else [])
    parts["findings"] = [*parts["findings"], *filter(None, [parts["trends"] and sentence(parts["trends"])])]
    parts["trust"] = [*own["limits"], *trust.trust(parts)]
    parts["terms"] = list(findings.terms(parts))
    parts["limits"] = list(trust.limits(parts))
    return environment().get_template("report.html").render(parts)


def report_of(bundle: Bundle, risk: Bundle | None = None) -> bytes:
    """The stored report, or a new one for a model that has none, such as a network file.

    The risk study has versions of its own, so its part is put in only now. So is a later note, as on a withdrawal.
    """
    report = bundle.files["report.html"] if "report.html" in bundle.files else render(bundle).encode()
    for note in bundle.notes:
        if (said := escape(note).encode()) not in report:
            report = report.replace(b"</header>", b'<p class="note">%s</p></header>' % said, 1)
    if risk:
        parts = environment().get_template("risk_parts.html").module
        for name in ("findings", "contents", "section"):
            report = report.replace(f"<!--risk {name}-->".encode(), getattr(parts, name)(risk).encode())
    return report


def title_of(bundle: Bundle) -> str:
    return bundle.documents.get("study", {}).get("title") or sentence_case(bundle.study.replace("-", "_"))


def _model_parts(question: Question) -> dict[str, Any]:
    bundle, model = question.bundle, question.model
    rankings = map_on_cores(sensitivity, [question, *(ask(question, other) for other in model.targets[1:])])
    among = [item["variable"] for item in rankings[0]["variables"] if item["variable"] in conditions_of(question)]
    arcs = describe_arcs(question)
    try:
        tracked = evaluate_scenarios(bundle, stored_scenarios(bundle))
    except ModelError as error:  # a slip in this file must not hold back a model
        tracked = [{"name": "The file of scenarios", "answer": None, "problem": str(error)}]
    return {
        "question": question,
        "drawing": draw_network(question, arcs, PAPER),
        "variables": [describe_variable(question, name) for name in question.variables],
        "arcs": arcs,
        "sensitivity": rankings,
        "open_sea": _on_the_open_sea(question),
        "tables": stage_tables(question),
        "worst": worst_combinations(question, among=among[:MOST_VARIABLES_PAIRED]),
        "tracked": tracked,
    }


def _on_the_open_sea(question: Question) -> dict[str, Any] | None:
    """The ranking for the waters that the paper is about, if some but not all of the training accidents lie there."""
    if question.bundle.study != "accidents" or "waters" not in question.model.variables or not question.cases:
        return None
    if "open_sea" not in question.model.variables["waters"].recorded:
        return None
    at_sea = ask(question, given={"waters": "open_sea"})
    return (
        sensitivity(at_sea)
        if FEW_ROWS <= question.cases.matching(at_sea.evidence).sum() < len(question.cases)
        else None
    )


def _changes(previous: Bundle, bundle: Bundle) -> dict[str, Any]:
    changes = compare(previous, bundle)
    return {
        "since": previous.version,
        "news": list(news(previous, bundle, changes)),
        "sentences": change_sentences(changes),
        "rows": change_table(changes),
    }


def _basis(bundle: Bundle) -> str:
    """What the model was learnt from. This is the one count that the findings speak of."""
    if "training" not in bundle.tables:
        return ""
    period = f", from {min(days)} to {max(days)}" if (days := _days(bundle)) else ""
    return f"It rests on {rows_of(bundle):,} {unit_of(bundle)}s{period}."


def _days(bundle: Bundle) -> list[str]:
    rows = bundle.tables.get("training")
    return [str(day)[:10] for day in rows["occurred_on"].dropna()] if rows is not None and "occurred_on" in rows else []


def _trends(bundle: Bundle) -> dict[str, Any] | None:
    """From the first year learnt from, so that the report speaks of one period."""
    if "trends" not in bundle.tables or not bundle.tables["trends"]["year"].count():
        return None
    years = [int(day[:4]) for day in _days(bundle)]
    return trends(bundle, since=min(years) if years and max(years) - min(years) < YEARS_SHOWN else None)


def _funnel(bundle: Bundle) -> dict[str, int] | None:
    """How the delivered records come down to the accidents learnt from."""
    if "deliveries" not in bundle.tables or "training" not in bundle.tables:
        return None
    counts = {
        name: int(bundle.tables["deliveries"][name].sum()) for name in ("records", "rejected", "merged", "loaded")
    }
    return counts | {"learnt": len(bundle.tables["training"])}


def _map(bundle: Bundle) -> dict[str, Any] | None:
    if not (bundle.model and "training" in bundle.tables):
        return None
    own = bundle.documents.get("study", {}).get("map", {})
    question = ask(bundle, own.get("target"))
    assert question.training
    dots = maps.dots(bundle.tables["training"], question.training.codes(question.target) == question.index)
    state = question.say.findings({question.target: question.state})
    return dots and {"land": maps.land_path(*maps.WORLD), "state": state, "unit": unit_of(bundle), **own, **dots}
