"""`highsea compare`: two scenarios side by side."""

from typing import Annotated, Any

import typer

from orchestration.cli.asking import DoOption, GivenOption, TargetArgument, open_question, scenario_words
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
from orchestration.report.wording import percent, percent_range, points

app = typer.Typer()


@app.command(
    rich_help_panel=ANALYSE,
    epilog="Example: highsea compare --given waters=open_sea --given ship_type=fishing --versus ship_type=tanker",
)
def compare(
    versus: Annotated[
        list[str],
        typer.Option(metavar="NAME=VALUE", help="What differs in B; the rest is as in A. Repeatable."),
    ],
    target: TargetArgument = None,
    given: GivenOption = None,
    do: DoOption = None,
    model: ModelOption = "champion",
    study: StudyOption = "accidents",
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Set two scenarios side by side: A is --given and --do, and B is A changed by --versus."""
    from modeling.analysis.answer import compare_answers

    emit(compare_answers(open_question((home, model, study), target, given, do), versus), as_json, _show)


def _show(result: dict[str, Any]) -> None:
    answers = {"A": result["a"], "B": result["b"]}
    console.print(result["a"]["target"], style="bold")
    for label, answer in answers.items():
        support = answer["support"]
        matches = f" ({support['matches']:,} training {support['unit']}s match)" if support else ""
        console.print(f"  {label}: {'; '.join(scenario_words(answer)) or 'no findings'}{matches}")
    if result["a"]["assumption"]:
        console.print(result["a"]["assumption"], style="yellow")
    print_table(
        ["State", *(label + " (95% interval)" * bool(result["a"]["interval"]) for label in answers), "B - A, points"],
        [
            [state, *(_cell(answer, state) for answer in answers.values()), points(change)]
            for state, change in result["difference"].items()
        ],
    )
    for label, answer in answers.items():
        for warning in answer["warnings"]:
            console.print(f"{label}: {warning}", style="yellow")


def _cell(answer: dict[str, Any], state: str) -> str:
    interval = f" ({percent_range(answer['interval'][state])})" if answer["interval"] else ""
    return percent(answer["posterior"][state]) + interval
