"""`highsea explain`: which findings moved an answer."""

from typing import Any

import typer

from modeling.analysis.wording import as_typed, percent, points
from orchestration.cli.asking import (
    DoOption,
    GivenOption,
    StateOption,
    TargetArgument,
    open_question,
    print_question,
    print_warnings,
)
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
    print_warnings(result["warnings"])
    if not result["answered"]:
        return
    if not result["findings"]:
        console.print("There is nothing to explain. Add findings with --given.")
        return
    print_table(
        ["Finding", "Points", "With it alone", "Without it"],
        [
            [
                as_typed({item["variable"]: item["finding"]}),
                "unknown" if item["variable"] in result["unknown"] else points(item["contribution"]),
                "unknown" if item["variable"] in result["unknown"] else percent(item["alone"]),
                percent(item["without"]),
            ]
            for item in result["findings"]
        ],
    )
    move = f"from {percent(result['baseline'])}, wherever these are recorded, to {percent(result['probability'])}"
    console.print(f"The points sum to the move {move}." + " Their split is estimated." * (not result["exact"]))
