"""`highsea elicit`: the questions of the human-error study out, and the answers back in."""

from pathlib import Path
from typing import Annotated

import typer

from orchestration.cli import options
from orchestration.cli.common import STUDIES, app, console, emit, open_bundle
from orchestration.cli.sections import print_report
from orchestration.errors import CheckFailed, InputError
from orchestration.home import Home
from orchestration.home.files import write_atomically


@app.command(rich_help_panel=STUDIES)
def elicit(
    filled: Annotated[
        Path | None,
        typer.Argument(help="A filled workbook to read back.", exists=True, dir_okay=False, show_default=False),
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Write a new workbook here, not in the home.")] = None,
    experts: Annotated[int, typer.Option(min=1, max=100, help="How many columns a new workbook has.")] = 3,
    example: Annotated[bool, typer.Option("--example", help="Fill a new workbook with illustrative answers.")] = False,
    home: options.Home = None,
    as_json: options.Json = False,
) -> None:
    """Write the workbook of human-error questions, or read it back and publish its model.

    Without a file, it writes the home's human_error.xlsx, or reads it if it is there.
    """
    from orchestration.steps.human_error import WORKBOOK, take_answers
    from orchestration.steps.publish import gate_finding

    own = Home(home).user_file(WORKBOOK)
    if filled and (out or example):
        raise InputError("--out and --example write a new workbook. Leave them out to read one back.")
    if not filled and (out or example or not own.exists()):
        _write(out or own, experts, example, as_json)
        return
    stored = take_answers(Home(home), filled or own)
    bundle = open_bundle(home, str(stored.version), "human-error")
    result = {**bundle.documents["metrics"], "version": bundle.version, "notes": bundle.notes}
    emit(result, as_json, lambda _: print_report(bundle.documents["report"]))
    if not (gate := gate_finding(Home(home), stored)).passed:
        raise CheckFailed(f"{gate.observed}\n{gate.advice}")


def _write(path: Path, experts: int, example: bool, as_json: bool) -> None:
    from modeling.human_error.example import NOTE
    from orchestration.readers.elicitation import blank_workbook, example_workbook

    if path.suffix.lower() != ".xlsx":
        raise InputError(f"End the name {path} in .xlsx.")
    if path.exists():
        raise InputError(f"{path} exists, and may hold answers. Name another file with --out.")
    write_atomically(path, example_workbook() if example else blank_workbook(experts))
    advice = NOTE if example else "Each expert fills a column."
    message = f"Wrote {path}. {advice} Read it back with `highsea elicit FILE`."
    emit({"workbook": path, "notes": [NOTE] * example}, as_json, lambda _: console.print(message))
