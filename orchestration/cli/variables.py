"""`highsea variables`: the names and states that a question can use."""

from typing import Annotated, Any

import typer

from modeling.analysis.wording import listed, percent
from orchestration.cli import options
from orchestration.cli.common import ANALYSE, app, console, emit, messages, open_bundle, print_table

MOST_MEMBERS = 12


@app.command(rich_help_panel=ANALYSE)
def variables(
    name: Annotated[str | None, typer.Argument(help="One variable, to see each state's share and rows.")] = None,
    model: options.Model = "champion",
    study: options.Study = "accidents",
    home: options.Home = None,
    as_json: options.Json = False,
) -> None:
    """List the model's variables: what each means, its states, and how often it is known."""
    from modeling.analysis.cautions import absent
    from modeling.analysis.question import ask
    from modeling.analysis.structure import describe_variable

    question = ask(open_bundle(home, model, study), name)
    names = [question.target] if name else question.variables
    emit([describe_variable(question, each) for each in names], as_json, _show_states if name else _show)
    if not name:
        for reason in dict.fromkeys(absent(question).values()):
            messages.print(reason, style="yellow")


def _show(described: list[dict[str, Any]]) -> None:
    for variable in described:
        _introduce(variable)
        number = f"a number{variable['unit'] and ' in ' + variable['unit']}, or " * (variable["edges"] is not None)
        console.print(f"  {number}{', '.join(state['state'] for state in variable['states'])}", style="dim")


def _show_states(described: list[dict[str, Any]]) -> None:
    [variable] = described
    _introduce(variable)
    print_table(
        ["State", "Means", "Share", "Training rows", "Holds" * any(state["members"] for state in variable["states"])],
        [
            [
                state["state"],
                state["label"],
                "unknown" if variable["observed"] and not state["rows"] else percent(state["probability"]),
                state["rows"],
                listed(state["members"], MOST_MEMBERS),
            ]
            for state in variable["states"]
        ],
    )


def _introduce(variable: dict[str, Any]) -> None:
    until = f", until {variable['last_year']}" if variable["last_year"] else ""
    known = f" (known in {percent(variable['observed'] / variable['rows'], 0)}{until})" if variable["rows"] else ""
    console.print(variable["name"], style="bold", end="")
    console.print(f"{variable['description'] and ': ' + variable['description']}{known}")
    if variable["unknown"]:
        console.print(f"  {variable['unknown']}", style="yellow")
