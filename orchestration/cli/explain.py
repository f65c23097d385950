"""`highsea explain`: which findings moved an answer."""

from typing import Any

import typer

from orchestration.cli.asking import DoOption, GivenOption, StateOption, TargetArgument, open_question, print_question
from orchestration.cli.common import (
    ANALYSE,
    HomeOption,
    JsonOption,
    ModelOption,
    StudyOption,
    console,
    emit,
    print_table,
)
from orchestration.report.wording import conditions, percent, points

app = typer.Typer()


@app.command(rich_help_panel=ANALYSE)
def explain(
    target: TargetArgument = None,
    given: GivenOption = None,
    do: DoOption = None,
    state: StateOption = None,
    model: ModelOption = "champion",
    study: StudyOption = "accidents",
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show which findings moved an answer, and by how much."""
    from modeling.analysis.explain import explain as analyse

    emit(analyse(open_question((home, model, study), target, given, do, state)), as_json, _show)


def _show(result: dict[str, Any]) -> None:
    print_question(result)
    if not result["findings"]:
        console.print("There is nothing to explain. Add findings with --given.")
        return
    print_table(
        ["Finding", "Points", "With it alone", "Without it"],
        [
            [
                conditions({item["variable"]: item["finding"]}, plain=False),
                points(item["contribution"]),
                percent(item["alone"]),
                percent(item["without"]),
            ]
            for item in result["findings"]
        ],
    )
    move = f"from {percent(result['baseline'])}, with no findings, to {percent(result['probability'])}"
    console.print(f"The points sum to the move {move}." + " Their split is estimated." * (not result["exact"]))
