"""The options and wording that the analysis commands share."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from orchestration.cli.common import console, open_bundle
from orchestration.report.wording import conditions, percent

if TYPE_CHECKING:
    from modeling.analysis.question import Question

TargetArgument = Annotated[
    str | None, typer.Argument(help="The variable to ask about.", show_default="the model's main outcome")
]
StateOption = Annotated[
    str | None,
    typer.Option("--state", help="The target's state to follow.", show_default="the study's adverse state"),
]
GivenOption = Annotated[
    list[str] | None,
    typer.Option(
        "--given",
        metavar="NAME=VALUE",
        help="A finding: a state or number, either of some states (A,B), or likelihoods (A:0.7,B:0.3). Repeatable.",
    ),
]
DoOption = Annotated[
    list[str] | None,
    typer.Option("--do", metavar="NAME=VALUE", help="An intervention: set a variable instead of observing it."),
]


def open_question(
    source: tuple[Path | None, str, str],
    target: str | None,
    given: list[str] | None,
    do: list[str] | None,
    state: str | None = None,
) -> "Question":
    """`source` is the home, model and study that the options name."""
    from modeling.analysis.question import ask

    return ask(open_bundle(*source), target, given or (), do or (), state)


def print_question(result: Mapping[str, Any], *, with_state: bool = True) -> None:
    subject = f"{result['target']} = {result['state']}: {percent(result['probability'])}"
    console.print(subject if with_state else result["target"], style="bold")
    for key, words in (("given", "given"), ("do", "setting")):
        if result[key]:
            console.print(f"  {words} {conditions(result[key], plain=False)}")
    if result["assumption"]:
        console.print(result["assumption"], style="yellow")
