"""`highsea compare`: two scenarios side by side."""

from typing import Annotated, Any

import typer

from modeling.analysis.wording import percent_range, points, points_between
from orchestration.cli import options
from orchestration.cli.asking import chance_words, open_question, print_warnings, scenario_words
from orchestration.cli.common import ANALYSE, app, console, emit, print_table


@app.command(
    rich_help_panel=ANALYSE,
    epilog="Example: highsea compare --given waters=open_sea --given ship_type=fishing --versus ship_type=tanker",
)
def compare(
    versus: Annotated[
        list[str],
        typer.Option(metavar="NAME=VALUE", help="What differs in B; the rest is as in A. Repeatable."),
    ],
    target: options.Target = None,
    given: options.Given = None,
    do: options.Do = None,
    model: options.Model = "champion",
    study: options.Study = "accidents",
    home: options.Home = None,
    as_json: options.Json = False,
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
    has_rows = bool(result["a"]["support"])
    print_table(
        [
            "State",
            *(label + " (95% interval)" * has_rows for label in answers),
            "B - A, points",
            *["Among A's matches", "Among B's"] * has_rows,
        ],
        [
            [
                state,
                *(_cell(answer, state) for answer in answers.values()),
                _difference(result, state),
                *(_counted(answer["support"], state) for answer in answers.values() if has_rows),
            ]
            for state in result["difference"]
        ],
    )
    for warning in dict.fromkeys([*result["a"]["warnings"], *result["b"]["warnings"]]):
        labels = [label for label, answer in answers.items() if warning in answer["warnings"]]
        print_warnings([warning], f"{' and '.join(labels)}: ")


def _cell(answer: dict[str, Any], state: str) -> str:
    interval = f" ({percent_range(answer['interval'][state])})" if answer["interval"] and answer["answered"] else ""
    return chance_words(answer, answer["posterior"][state]) + interval


def _difference(result: dict[str, Any], state: str) -> str:
    if result["cannot_tell"]:
        return "cannot tell"
    ends = result["difference_interval"] and result["difference_interval"][state]
    change = points_between(result["a"]["posterior"][state], result["b"]["posterior"][state])
    return change + (f" ({points(ends[0])} to {points(ends[1])})" if ends else "")


def _counted(support: dict[str, Any], state: str) -> str:
    return f"{support['outcomes'][state]:,} of {sum(support['outcomes'].values()):,}"
