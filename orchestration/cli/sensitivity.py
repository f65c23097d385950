"""`highsea sensitivity`: which variables bear most on a target."""

from typing import Annotated, Any

import typer

from orchestration.cli.asking import (
    DoOption,
    GivenOption,
    StateOption,
    TargetArgument,
    explain_marks,
    marked,
    open_question,
    print_question,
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
from orchestration.report.wording import percent, points

app = typer.Typer()

HALF_BAR = 7


@app.command(rich_help_panel=ANALYSE, epilog="Example: highsea sensitivity severity --given waters=open_sea")
def sensitivity(
    target: TargetArgument = None,
    given: GivenOption = None,
    do: DoOption = None,
    state: StateOption = None,
    states: Annotated[bool, typer.Option("--states", help="Also list the effect of every state.")] = False,
    model: ModelOption = "champion",
    study: StudyOption = "accidents",
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Rank the variables by what they tell about a target, with a tornado chart of their effects."""
    from modeling.analysis.sensitivity import sensitivity as analyse

    result = analyse(open_question((home, model, study), target, given, do, state))
    emit(result, as_json, _show_states if states else _show)


def _show(result: dict[str, Any]) -> None:
    print_question(result)
    centre, variables = result["probability"], result["variables"]
    reach = max((abs(item[end]["probability"] - centre) for item in variables for end in ("low", "high")), default=0)

    def bar(end: dict[str, Any]) -> str:
        return "#" * round(HALF_BAR * abs(end["probability"] - centre) / max(reach, 1e-9))

    print_table(
        ["Variable", "Bits", "Lowest", "Tornado".center(2 * HALF_BAR + 1), "Highest"],
        [
            [
                item["variable"] + "*" * (item["group"] == "reporting"),
                f"{item['mutual_information']:.4f}",
                f"{percent(item['low']['probability'], 0)} {marked(item['low'])}",
                f"{bar(item['low']):.>{HALF_BAR}}|{bar(item['high']):.<{HALF_BAR}}",
                f"{percent(item['high']['probability'], 0)} {marked(item['high'])}",
            ]
            for item in variables
        ],
    )
    console.print(f"Bits: how much it tells. Lowest, highest: the chance of {result['state']} over its states.")
    if any(item["group"] == "reporting" for item in variables):
        console.print("* Largely reflects who reports what, not who is safer.")
    explain_marks(item[end] for item in variables for end in ("low", "high"))


def _show_states(result: dict[str, Any]) -> None:
    _show(result)
    print_table(
        ["Variable", "State", "Share", result["state"], "Points", "Matches"],
        [
            [
                item["variable"],
                effect["state"],
                percent(effect["share"]),
                percent(effect["probability"]),
                points(effect["probability"] - result["probability"]),
                effect["matches"],
            ]
            for item in result["variables"]
            for effect in item["states"]
        ],
    )
