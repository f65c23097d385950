"""A network and an answer as HTML for a notebook's cell."""

from typing import Any

from modeling.analysis.question import Question
from modeling.analysis.structure import describe_arcs
from orchestration.report.drawing import draw_network
from orchestration.report.templating import environment


def network_html(question: Question) -> str:
    return _cell(question, drawing=draw_network(question, describe_arcs(question)), result=None)


def answer_html(question: Question, result: dict[str, Any]) -> str:
    return _cell(question, drawing=None, result=result)


def _cell(question: Question, **shown: Any) -> str:
    return environment().get_template("cell.html").render(say=question.say, notes=question.bundle.notes, **shown)
