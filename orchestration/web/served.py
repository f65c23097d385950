"""The model that the explorer serves. It is looked up for each request, so a new champion needs no restart."""

from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, Query, Request
from markupsafe import Markup

from modeling.analysis.question import Question, ask, unit_of
from modeling.analysis.structure import describe_arcs, describe_variable
from modeling.analysis.wording import sentence_case
from modeling.bundles import Bundle
from orchestration.home import Home
from orchestration.home.files import digest
from orchestration.home.variables import Declaration
from orchestration.operations.versions import open_bundle
from orchestration.report.drawing import draw_network

Locate = Callable[[], Path]
Degrees = Annotated[float, Query(ge=-720, le=720)]
Texts = Annotated[list[str], Query(default_factory=list)]


def edition_of(bundle: Bundle) -> str:
    """Changes with all that a page shows of the model before it asks anything."""
    return digest([bundle.version, bundle.notes])


class Served:
    def __init__(self, home: Home, path: Path) -> None:
        self.home, self.bundle = home, open_bundle(home.refreshed(), path)
        self.opening = ask(self.bundle)
        self.edition = edition_of(self.bundle)

    @property
    def has_casebook(self) -> bool:
        """Whether this is an accident model of the home, whose warehouse then holds its accidents."""
        folder = self.bundle.folder
        is_own = folder is not None and folder.resolve().parent == self.home.registry("accidents").folder.resolve()
        return is_own and self.home.warehouse.exists()

    @property
    def views(self) -> dict[str, str]:
        """Those that the model has data for, with their names on the tabs."""
        offered = {
            "network": "Network",
            "sensitivity": "Sensitivity",
            "scenarios": "Scenarios",
            "matches": f"{sentence_case(unit_of(self.bundle))}s" * ("training" in self.bundle.tables),
            "similar": "Similar" * self.has_casebook,
            "trends": "Trends" * ("trends" in self.bundle.tables),
        }
        return {view: name for view, name in offered.items() if name}

    @cached_property
    def declared(self) -> Mapping[str, Declaration]:
        """An accident also has values of variables that the model lacks."""
        return self.home.refreshed().variables if self.has_casebook else {}

    @cached_property
    def variables(self) -> dict[str, dict[str, Any]]:
        return {name: describe_variable(self.opening, name) for name in self.opening.variables}

    @cached_property
    def arcs(self) -> dict[tuple[str, str], dict[str, Any]]:
        return {(arc["parent"], arc["child"]): arc for arc in describe_arcs(self.opening)}

    @cached_property
    def drawing(self) -> Markup:
        return draw_network(self.opening, list(self.arcs.values()))


def follow(home: Home, locate: Locate) -> Callable[[], Served]:
    opened = lru_cache(maxsize=1)(lambda path, decisions: Served(home, path))
    return lambda: opened(locate(), len(home.raw.decisions.entries()))  # a withdrawal adds a note


def _current(request: Request) -> Served:
    served: Served = request.app.state.served()
    request.state.edition = served.edition
    return served


Current = Annotated[Served, Depends(_current)]


def _beside(request: Request) -> Served | None:
    served: Served | None = request.app.state.served()
    return served


Beside = Annotated[Served | None, Depends(_beside)]
"""For the tabs of another study's page, which is served without an accident model too."""


def _posed(served: Current, given: Texts, do: Texts, target: str | None = None, state: str | None = None) -> Question:
    return ask(served.opening, target, given, do, state)


Asked = Annotated[Question, Depends(_posed)]
