"""HTML for the browser: whole pages, and the fragments that show one result each."""

from functools import cache
from typing import Any

from fastapi.responses import HTMLResponse
from jinja2 import ChoiceLoader, Environment, PackageLoader

from orchestration.report.templating import environment

FRAGMENTS = ("analyses.html", "details.html", "cases.html", "trends.html")


@cache
def _templates() -> Environment:
    return environment().overlay(
        loader=ChoiceLoader([PackageLoader(f"orchestration.{part}") for part in ("web", "report")])
    )


def page(template: str, **context: Any) -> HTMLResponse:
    return HTMLResponse(_templates().get_template(template).render(context))


def fragment(macro: str, result: Any, **context: Any) -> HTMLResponse:
    """A result drawn by its macro, which is the report's own where the report has one."""
    modules = (_templates().get_template(name).make_module(context) for name in FRAGMENTS)
    return HTMLResponse(next(getattr(module, macro) for module in modules if hasattr(module, macro))(result))


def shared_style() -> str:
    return _templates().get_template("style.css").render()
