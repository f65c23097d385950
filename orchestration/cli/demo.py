"""`highsea demo`."""

import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from orchestration.cli import options
from orchestration.cli.common import DATA, app, console, emit, messages
from orchestration.cli.run import retrain, show_run
from orchestration.home import Home

_NEXT = {
    "query severity --given waters=open_sea --given ship_type=fishing": "ask the model",
    "explore": "the network in a browser",
    "report": "the monthly report",
    "ui": "lineage and runs in Dagster",
    "status": "what became of each delivery",
}


@app.command(rich_help_panel=DATA)
def demo(
    home: Annotated[Path, typer.Option("--home", help="A folder for the demo alone.")] = Path("highsea-demo"),
    as_json: options.Json = False,
) -> None:
    """Generate synthetic deliveries in the real formats, and run everything on them."""
    from orchestration.demo.fill import fill

    messages.print(f"Generating synthetic deliveries in {home}. They describe no real ship or accident.")
    fill(Home(home))
    result = retrain(Home(home))
    emit(result, as_json, lambda result: _show(result, home))
    raise typer.Exit(result["exit_code"])


def _show(result: dict[str, Any], home: Path) -> None:
    show_run(result)
    console.print("\nAll of this is synthetic. Try next:", style="bold")
    for command, purpose in _NEXT.items():
        console.print(f"  highsea {command} --home {shlex.quote(str(home))}  # {purpose}")
