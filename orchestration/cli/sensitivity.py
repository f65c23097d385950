"""`highsea sensitivity`: which variables bear most on a target."""

from typing import Annotated, Any

import typer

from modeling.analysis.wording import digits_for, percent, points_between
from orchestration.cli import options
from orchestration.cli.asking import explain_marks, marked, open_question, print_question, print_warnings
from orchestration.cli.common import ANALYSE, app, console, emit, print_table

HALF_BAR = 7
ENDS = ("low", "high")


@app.command(rich_help_panel=ANALYSE, epilog="Example: highsea sensitivity severity --given waters=open_sea")
def sensitivity(
    target: options.Target = None,
    given: options.Given = None,
    do: options.Do = None,
    state: options.State = None,
    states: Annotated[bool, typer.Option("--states", help="Also list the effect of every state.")] = False,
    model: options.Model = "champion",
    study: options.Study = "accidents",
    home: options.Home = None,
    as_json: options.Json = False,
) -> None:
    """Rank the variables by what they tell about a target, with a tornado chart of their effects."""
    from modeling.analysis.sensitivity import sensitivity as analyse

    result = analyse(open_question((home, model, study), target, given, do, state))
    emit(result, as_json, _show_states if states else _show)


def _show(result: dict[str, Any]) -> None:
    print_question(result)
    if not result["answered"]:
        print_warnings(result["warnings"])
        return
    variables = result["variables"]
    reach = max((abs(item[end]["probability"] - item["centre"]) for item in variables for end in ENDS), default=0)
    digits = digits_for(max((item["high"]["probability"] for item in variables), default=1))

    def bar(item: dict[str, Any], end: str) -> str:
        return "#" * round(HALF_BAR * abs(item[end]["probability"] - item["centre"]) / max(reach, 1e-9))

    print_table(
        ["Variable", "Tells", "Lowest", "Tornado".center(2 * HALF_BAR + 1), "Highest"],
        [
            [
                item["variable"] + "*" * (item["role"] == "reporting") + "+" * (item["role"] == "response"),
                percent(item["share_of_entropy"]),
                f"{percent(item['low']['probability'], digits)} {marked(item['low'])}",
                f"{bar(item, 'low'):.>{HALF_BAR}}|{bar(item, 'high'):.<{HALF_BAR}}",
                f"{percent(item['high']['probability'], digits)} {marked(item['high'])}",
            ]
            for item in variables
        ],
    )
    console.print("Tells: the share of the uncertainty that knowing it removes, wherever it is recorded.")
    console.print(f"Lowest, highest: the chance of {result['state']} over its states.")
    if any(item["role"] == "reporting" for item in variables):
        console.print("* Largely reflects who reports what, not who is safer.")
    if any(item["role"] == "response" for item in variables):
        console.print("+ A response: it follows the worse accidents, and does not cause them.")
    explain_marks(item[end] for item in variables for end in ENDS)
    print_warnings([*result["warnings"], *result["unknown"].values()])


def _show_states(result: dict[str, Any]) -> None:
    _show(result)
    print_table(
        ["Variable", "State", "Share", result["state"], "Points", "Matches", "Theirs, if it disagrees"],
        [
            [
                item["variable"],
                effect["state"],
                percent(effect["share"]),
                "unknown" if effect["unknown"] else percent(effect["probability"]),
                "" if effect["unknown"] else points_between(item["centre"], effect["probability"]),
                effect["matches"],
                percent(effect["observed"]) if effect["disagrees"] else "",
            ]
            for item in result["variables"]
            for effect in item["states"]
        ],
    )
