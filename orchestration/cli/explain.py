"""`highsea explain`: which findings moved an answer."""

from typing import Any

from modeling.analysis.wording import as_typed, percent, points
from orchestration.cli import options
from orchestration.cli.asking import open_question, print_question, print_warnings
from orchestration.cli.common import ANALYSE, app, console, emit, print_table


@app.command(rich_help_panel=ANALYSE)
def explain(
    target: options.Target = None,
    given: options.Given = None,
    do: options.Do = None,
    state: options.State = None,
    model: options.Model = "champion",
    study: options.Study = "accidents",
    home: options.Home = None,
    as_json: options.Json = False,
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
