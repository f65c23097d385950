"""`highsea learn`: the accident model's learning and validation, on any table."""

from pathlib import Path
from typing import Annotated, Any

import typer

from orchestration.cli import options
from orchestration.cli.common import MODELS, app, console, emit, print_table, warn


@app.command(rich_help_panel=MODELS)
def learn(
    table: Annotated[Path, typer.Argument(help="A CSV, Excel or Parquet table, one row a case. Cells may be empty.")],
    target: Annotated[str, typer.Option(help="The column to predict.")],
    out: Annotated[Path, typer.Option(help="A new folder for the bundle; other commands take it as --model.")],
    expert: Annotated[Path | None, typer.Option(help="An expert file: edges, states and arcs, in TOML.")] = None,
    weights: Annotated[str | None, typer.Option(help="A column of case weights.")] = None,
    ignore: Annotated[list[str] | None, typer.Option(help="A column to leave out; may be repeated.")] = None,
    thorough: Annotated[bool, typer.Option("--thorough", help="Ten times the resamples for arc strengths.")] = False,
    encoding: options.Encoding = None,
    home: options.Home = None,
    as_json: options.Json = False,
) -> None:
    """Learn a network from any table, and cross-validate it beside the baselines."""
    from modeling.validation.gate import beside_headline
    from orchestration.tools.learn import learn_file

    bundle, notes = learn_file(table, target, out, expert, weights, ignore or (), thorough, encoding)
    assert bundle.model is not None
    metrics = bundle.documents["metrics"]
    if reason := metrics["gate"]["reason"]:
        notes.append(f"Take care with this model: {reason}.")
    warn(notes)
    scores = beside_headline(metrics) if metrics["validated"] else {}
    result = {
        "out": str(out),
        "target": target,
        "rows": metrics["rows"],
        "variables": bundle.model.network.states,
        "arcs": bundle.model.network.arcs,
        "left_out": bundle.documents["left_out"],
        "scores": {
            model: {key: each[key] for key in ("log_loss", "accuracy", "auc")} for model, each in scores.items()
        },
        "notes": notes,
    }
    emit(result, as_json, _show)


def _show(result: dict[str, Any]) -> None:
    sizes = f"{len(result['variables'])} variables and {len(result['arcs'])} arcs from {result['rows']:,} rows"
    console.print(f"Learnt {sizes} into {result['out']}; its report.html tells more.")
    if result["scores"]:
        rows = [(model, *score.values()) for model, score in result["scores"].items()]
        print_table(["Model", "Log loss", "Accuracy", "AUC"], rows, f"Held-out scores for {result['target']}")
