"""The templates that the report and the explorer share. Everything put into them is escaped."""

from collections.abc import Iterable, Mapping
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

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
    templates.filters |= {name: getattr(wording, name) for name in FILTERS} | {"highest": _highest}
    templates.globals |= {
        "FEW_ROWS": FEW_ROWS,
        "zip": zip,
        "say": wording.Words(),
        "points_between": wording.points_between,
    }
    return templates


def _highest(posteriors: Iterable[Mapping[str, float]], baseline: Mapping[str, float]) -> dict[str, float]:
    every = [baseline, *posteriors]
    return {state: max(posterior[state] for posterior in every) for state in baseline}
