"""HTML for the browser: whole pages, and the fragments that show one result each."""

from functools import cache
from typing import Any

from fastapi.responses import HTMLResponse
from jinja2 import ChoiceLoader, Environment, PackageLoader

from modeling import similar
from orchestration.report.templating import environment
from orchestration.web.served import Served

FRAGMENTS = ("analyses.html", "details.html", "cases.html", "trends.html")


@cache
def _templates() -> Environment:
    loaders = [PackageLoader(f"orchestration.{part}") for part in ("web", "report")]
    templates = environment().overlay(loader=ChoiceLoader(loaders))
    templates.globals = templates.globals | {"outcomes_of": similar.outcomes, "cautions_on": similar.cautions}
    return templates


def compile_fragments() -> None:
    """Or the first answer would wait for it."""
    for name in FRAGMENTS:
        _templates().get_template(name)


def page(template: str, served: Served | None, **context: Any) -> HTMLResponse:
    return HTMLResponse(_templates().get_template(template).render(context, served=served))


def fragment(macro: str, result: Any, **context: Any) -> HTMLResponse:
    """A result drawn by its macro, which is the report's own where the report has one."""
    modules = (_templates().get_template(name).make_module(context) for name in FRAGMENTS)
    return HTMLResponse(next(getattr(module, macro) for module in modules if hasattr(module, macro))(result))


def shared_style() -> str:
    return _templates().get_template("style.css").render()
