"""The model that the explorer serves. It is looked up for each request, so a new champion needs no restart."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, Query, Request
from markupsafe import Markup

from modeling.analysis.question import Question, ask
from modeling.analysis.structure import describe_arcs, describe_variable
from modeling.bundles import Bundle
from orchestration.home import Home
from orchestration.home.files import digest
from orchestration.operations.versions import open_bundle
from orchestration.report.drawing import draw_network

Locate = Callable[[], Path]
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


def _posed(served: Current, given: Texts, do: Texts, target: str | None = None, state: str | None = None) -> Question:
    return ask(served.opening, target, given, do, state)


Asked = Annotated[Question, Depends(_posed)]
