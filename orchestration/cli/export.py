"""`highsea export`: the network as a file for other programs."""

from pathlib import Path
from typing import Annotated, Any

import typer

from orchestration.cli import options
from orchestration.cli.common import ANALYSE, app, console, emit, open_bundle


@app.command(rich_help_panel=ANALYSE)
def export(
    file: Annotated[
        Path, typer.Argument(help="The file to write: .bif, .xdsl (GeNIe), .net (Hugin) or .xml (XMLBIF).")
    ],
    model: options.Model = "champion",
    study: options.Study = "accidents",
    home: options.Home = None,
    as_json: options.Json = False,
) -> None:
    """Write the network for GeNIe, Hugin, pgmpy or pyAgrum."""
    from modeling.analysis.question import model_of

    bundle = open_bundle(home, model, study)
    network = model_of(bundle).network
    renamed = network.write(file, " ".join(bundle.notes))
    sizes = {"variables": len(network.variables), "arcs": len(network.arcs)}
    emit({"file": str(file), **sizes, "renamed": renamed, "notes": bundle.notes}, as_json, _show)


def _show(result: dict[str, Any]) -> None:
    console.print(f"Wrote {result['variables']} variables and {result['arcs']} arcs to {result['file']}.")
    for note in result["renamed"]:
        console.print(note)
