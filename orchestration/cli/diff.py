"""`highsea diff`: what changed between two models."""

from typing import Annotated, Any

import typer

from orchestration.cli import options
from orchestration.cli.common import MODELS, app, console, emit, open_bundle, print_table
from orchestration.report.changes import change_sentences, change_table


@app.command(rich_help_panel=MODELS)
def diff(
    old: Annotated[str, typer.Argument(help="A version, a bundle folder or a network file.")],
    new: Annotated[str, typer.Argument(help="The model to compare it with.")] = "champion",
    study: options.Study = "accidents",
    home: options.Home = None,
    as_json: options.Json = False,
) -> None:
    """Compare two models: data, settings, arcs, cut points, metrics and tracked scenarios."""
    from modeling.analysis.changes import compare

    emit(compare(open_bundle(home, old, study), open_bundle(home, new, study)), as_json, _show)


def _show(changes: dict[str, Any]) -> None:
    for sentence in change_sentences(changes):
        console.print(sentence)
    if rows := change_table(changes):
        print_table(
            ["Figure", *(f"{side.title()} {changes[side] or ''}".strip() for side in ("old", "new")), "Change"], rows
        )
