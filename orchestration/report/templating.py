"""The templates that the report and the explorer share. Everything put into them is escaped."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from modeling.analysis import wording
from modeling.analysis.intervals import FEW_ROWS

FILTERS = ("digits_for", "listed", "number", "percent", "percent_range", "points", "sentence_case", "words")


@cache
def environment() -> Environment:
    """Templates name variables and states through `say`, which a page about a model replaces with that model's."""
    templates = Environment(
        loader=PackageLoader("orchestration.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {name: getattr(wording, name) for name in FILTERS} | {"highest": _highest, "coded": _coded}
    templates.tests["holds_figures"] = _holds_figures
    templates.globals |= {
        "FEW_ROWS": FEW_ROWS,
        "zip": zip,
        "say": wording.Words(),
        "points_between": wording.points_between,
    }
    return templates


def _coded(text: str) -> Markup:
    """A message with its `commands` set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def _holds_figures(column: str, rows: Iterable[Mapping[str, Any]]) -> bool:
    return all(re.fullmatch(r"(unknown|to|[^A-Za-z])*", wording.number(row[column])) for row in rows)


def _highest(posteriors: Iterable[Mapping[str, float]], baseline: Mapping[str, float]) -> dict[str, float]:
    every = [baseline, *posteriors]
    return {state: max(posterior[state] for posterior in every) for state in baseline}
