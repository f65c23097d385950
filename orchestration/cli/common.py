"""The list that commands join, and the output that they share."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer
from rich.console import Console
from rich.segment import Segment

from modeling.plain import plain
from orchestration.errors import InputError
from orchestration.home import Home

if TYPE_CHECKING:
    from modeling.bundles import Bundle

app = typer.Typer()
# The panels of `highsea --help`.
DATA, ANALYSE, MODELS, STUDIES = "Bring data in and run", "Analyse", "Manage models", "Other studies"

_SHORT = 15  # characters: an id, a date or a number

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class PlainConsole(Console):
    """Drops the control characters by which delivered text could steer the terminal."""

    def render(self, *arguments: Any, **keywords: Any) -> Iterable[Segment]:
        for part in super().render(*arguments, **keywords):
            yield part if part.control else part._replace(text=_CONTROLS.sub("", part.text))


# Markup is off: ship names and narratives may hold brackets. Style with rich.text.Text or `style=`.
console = PlainConsole(markup=False, highlight=False, emoji=False, soft_wrap=True)
messages = PlainConsole(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


def bundle_path(home: Path | None, model: str = "champion", study: str = "accidents") -> Path:
    registry = Home(home).registry(study)
    named = Path(model)
    is_version = model == "champion" or model.lstrip("vV").isdigit()
    return named if not is_version and (named.exists() or named.suffix or named.parent.name) else registry.find(model)


def open_bundle(home: Path | None, model: str = "champion", study: str = "accidents") -> "Bundle":
    """The bundle that the options name. Its notes go to standard error, so that no output lacks them."""
    from orchestration.operations import versions

    bundle = versions.open_bundle(Home(home), bundle_path(home, model, study))
    warn(bundle.notes)
    return bundle


def open_version(home: Path | None, model: str, study: str) -> "Bundle":
    """For a command that can use only this study's bundles, while `model` may name any folder or file."""
    bundle = open_bundle(home, model, study)
    if bundle.study != study:
        raise InputError(f"{model} is no version of the {study} study. `highsea models --study {study}` lists those.")
    return bundle


def warn(notes: Iterable[str]) -> None:
    for note in notes:
        messages.print(note, style="yellow")


def emit(result: Any, as_json: bool, show: Callable[[Any], None]) -> None:
    """Print a command's result: as JSON, or through `show` for people."""
    if as_json:
        print(json.dumps(plain(result), indent=1))
    else:
        show(result)


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]], title: str | None = None) -> None:
    from rich import box
    from rich.table import Table

    rows = list(rows)
    cells = [list(map(_cell, row)) for row in rows]
    table = Table(
        title=title,
        title_justify="left",
        title_style="bold",
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        collapse_padding=True,
    )
    # Piped output has no width of its own, and folded cells would defeat grep.
    screen = console if console.is_terminal else PlainConsole(markup=False, emoji=False, width=200)
    widths = [max(map(len, column)) for column in zip(header, *cells, strict=True)]
    # Rich crops what may not fold, so short columns are kept whole only if that leaves room for the others.
    has_room = sum(min(width, _SHORT) + 2 for width in widths) <= screen.width
    for position, (name, width) in enumerate(zip(header, widths, strict=True)):
        justify: Any = "right" if any(isinstance(row[position], int | float) for row in rows) else "left"
        table.add_column(name, justify=justify, overflow="fold", no_wrap=has_room and width <= _SHORT)
    for row in cells:
        table.add_row(*row)
    screen.print(table)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return f"{value:,}" if type(value) is int else "" if value is None else str(value)
