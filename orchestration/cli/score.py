"""`highsea score`: a posterior for every row of a table."""

from pathlib import Path
from typing import Annotated, Any

import typer

from modeling.analysis.wording import listed
from orchestration.cli import options
from orchestration.cli.common import ANALYSE, app, console, emit, messages, open_bundle, warn
from orchestration.errors import InputError


@app.command(rich_help_panel=ANALYSE)
def score(
    file: Annotated[
        Path,
        typer.Argument(
            help="A CSV, Parquet or Excel table, its columns named as in `highsea variables`. Cells may be empty."
        ),
    ],
    out: Annotated[Path, typer.Option(help="The .csv, .parquet or .xlsx file to write.")],
    target: Annotated[
        str | None, typer.Option(help="The variable to predict.", show_default="the model's main outcome")
    ] = None,
    encoding: options.Encoding = None,
    model: options.Model = "champion",
    study: options.Study = "accidents",
    home: options.Home = None,
    as_json: options.Json = False,
) -> None:
    """Add a column p_STATE for each state of the target to every row of a table."""
    from modeling.analysis.question import ask
    from orchestration.tools.score import score_file

    if out.exists() and file.exists() and out.samefile(file):
        raise InputError(f"--out would replace {file}, and lose its formatting and other sheets. Name a new file.")
    question = ask(open_bundle(home, model, study), target)
    result = score_file(question, file, out, encoding)
    warn([*result["reading"], *result["warnings"]])
    for row in result["left_out"]:
        messages.print(f"Row {row['row']} was left out: it is {row['reason']}.")
    for name, count in result["unsupported"].items():
        messages.print(
            f"Unsupported: in {count:,} rows {name} lies outside the range that the training data covers. They were "
            "scored as the nearest bin.",
            style="yellow",
        )
    emit(result | {"notes": question.bundle.notes}, as_json, _show)


def _show(result: dict[str, Any]) -> None:
    console.print(f"Scored {result['target']} for {result['rows']:,} rows into {result['out']}.")
    console.print(f"Evidence: {', '.join(result['used'])}.")
    if result["unused"]:
        console.print(f"Copied but not used: {listed(result['unused'], 20)}. `highsea variables` lists what counts.")
