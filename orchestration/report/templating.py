"""The templates that the report and the explorer share. Everything put into them is escaped."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from modeling.analysis.answer import FEW_ROWS
from modeling.analysis.question import Question
from modeling.analysis.structure import influences
from orchestration.report import layout, wording


@cache
def environment() -> Environment:
    templates = Environment(
        loader=PackageLoader("orchestration.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    for name in ("conditions", "number", "percent", "percent_range", "points", "sentence_case", "state_words", "words"):
        templates.filters[name] = getattr(wording, name)
    templates.globals |= {"FEW_ROWS": FEW_ROWS, "zip": zip}
    return templates


def draw_network(question: Question) -> Markup:
    """The network as SVG, with a belief bar for each state."""
    model, network = question.model, question.network
    bits = influences(network)
    context: dict[str, Any] = {
        "layout": layout.lay_out(model),
        "size": layout,
        "variables": model.variables,
        "targets": model.targets,
        "beliefs": network.posteriors(question.evidence),
        "rows": len(question.cases) if question.cases else None,
        "bits": bits,
        "most_bits": max([*bits.values(), 1e-9]),
    }
    return Markup(environment().get_template("network.svg").render(context))
