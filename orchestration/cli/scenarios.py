"""`highsea scenarios`: tables, shifts, worst combinations and named scenarios."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from modeling.analysis.wording import percent, percent_range, points_between
from orchestration.cli import options
from orchestration.cli.asking import chance_words, explain_marks, marked, open_question, print_question, print_warnings
from orchestration.cli.common import ANALYSE, app, console, emit, print_table
from orchestration.errors import InputError
from orchestration.home import Home, studies

if TYPE_CHECKING:
    from modeling.analysis.question import Question
    from modeling.bundles import Bundle


STATES_ABREAST = 4


@app.command(rich_help_panel=ANALYSE, epilog="Example: highsea scenarios severity --by ship_type --given waters=port")
def scenarios(
    target: options.Target = None,
    by: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Tabulate the target by this variable.")] = None,
    shift: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=STATE:+10", help="Make a state more or less common by some points. Repeatable."),
    ] = None,
    worst: Annotated[
        int | None, typer.Option(min=1, metavar="K", help="Find the worst combinations of up to K conditions.")
    ] = None,
    among: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Limit --worst to these variables.")] = None,
    min_share: Annotated[
        float, typer.Option(min=0, max=1, help="For --worst: rarer combinations do not count.")
    ] = 0.01,
    file: Annotated[Path | None, typer.Option(help="Ask the named scenarios in this TOML file.")] = None,
    history: Annotated[bool, typer.Option("--history", help="Ask the named scenarios of every version.")] = False,
    given: options.Given = None,
    do: options.Do = None,
    state: options.State = None,
    model: options.Model = "champion",
    study: options.Study = "accidents",
    home: options.Home = None,
    as_json: options.Json = False,
) -> None:
    """Tabulate by group, shift a share, find the worst conditions, or ask your named scenarios.

    With no option: the tables of accident type and severity, the worst pairs, and the home's scenarios.toml.
    """
    from modeling.analysis.scenarios import cross_table, shift_marginals, stage_tables
    from modeling.analysis.tracked import evaluate_scenarios, read_scenarios
    from modeling.analysis.worst import worst_combinations

    question = open_question((home, model, study), target, given, do, state)
    overview = not (by or shift or worst or among or file or history)
    result: dict[str, Any] = {}
    if by or overview:
        result["tables"] = [cross_table(question, name) for name in by] if by else stage_tables(question)
    if shift:
        result["shift"] = shift_marginals(question, shift)
    if worst or among or overview:
        result["worst"] = worst_combinations(question, worst or 2, among=among or (), min_share=min_share)
    path = file or Home(home).user_file("scenarios.toml")
    if file or history or (overview and path.exists()):
        if not path.exists():
            raise InputError(f"There is no {path}. Write it, with a [[scenario]] table for each name and its findings.")
        named = read_scenarios(path.read_bytes(), path.name)
        if not named and not overview:
            raise InputError(f"{path} names no scenario. Add a [[scenario]] table with a name and findings.")
        result["tracked"] = [
            {"version": bundle.version, **outcome}
            for bundle in _versions(question, home, history)
            for outcome in evaluate_scenarios(bundle, named)
        ]
    emit(result, as_json, _show)


def _versions(question: "Question", home: Path | None, history: bool) -> list["Bundle"]:
    from modeling.bundles import read_bundle

    if not history:
        return [question.bundle]
    if question.bundle.study not in studies.STUDIES:
        raise InputError("--history asks each version of a study in the home. Leave out --model.")
    registry = Home(home).registry(question.bundle.study)
    return [read_bundle(registry.find(version)) for version in registry.versions()]


def _show(result: dict[str, Any]) -> None:
    for table in result.get("tables", ()):
        _show_table(table)
    if shift := result.get("shift"):
        print_question(shift)
        print_table(
            ["Shifted in turn", "From", "To", shift["state"], "Points"],
            [
                [
                    f"{step['variable']}={step['state']}",
                    *(percent(step[key]) for key in ("before", "after")),
                    *(
                        ["unknown", ""]
                        if step["variable"] in shift["unknown"] or not shift["answered"]
                        else [percent(step["probability"]), points_between(shift["probability"], step["probability"])]
                    ),
                ]
                for step in shift["steps"]
            ],
        )
        print_warnings(shift["warnings"])
    if worst := result.get("worst"):
        _show_worst(worst)
    if tracked := result.get("tracked"):
        print_table(["Scenario", "Version", "Outcome", "Probability", "95% interval"], map(_tracked_row, tracked))
        for item in tracked:
            print_warnings(item["answer"]["warnings"] if item["answer"] else (), f"{item['name']}: ")


def _show_table(table: dict[str, Any]) -> None:
    print_question(table, with_state=False)
    overall = {"state": "(any)", "posterior": table["baseline"], "matches": None, "unknown": not table["answered"]}
    rows = [*table["rows"], overall]
    states = list(table["baseline"])
    for start in range(0, len(states), STATES_ABREAST):
        some = states[start : start + STATES_ABREAST]
        cells = [
            [
                marked(row),
                *("unknown" if row["unknown"] else percent(row["posterior"][state]) for state in some),
                row["matches"],
            ]
            for row in rows
        ]
        print_table([table["by"], *some, "Matches"], cells)
    explain_marks(rows)
    print_warnings(
        f"{row['state']}: the matches disagree with the model; {percent(row['observed'])} of them are {table['state']}."
        for row in table["rows"]
        if row["disagrees"] and not row["unknown"]
    )
    print_warnings(table["warnings"])


def _show_worst(worst: dict[str, Any]) -> None:
    print_question(worst)
    rows = [
        [marked(item), percent(item["probability"]), percent(item["share"]), item["matches"]]
        for item in worst["combinations"]
    ]
    if rows:
        print_table(["Worst combinations", worst["state"], "Share", "Matches"], rows)
        explain_marks(worst["combinations"])
    elif worst["answered"]:
        console.print("No combination that is common enough raises it.")
    print_warnings(worst["warnings"])


def _tracked_row(item: dict[str, Any]) -> list[Any]:
    if not (answer := item["answer"]):
        return [item["name"], item["version"], item["problem"], None, None]
    interval = answer["interval"] and percent_range(answer["interval"][answer["state"]])
    outcome = f"{answer['target']}={answer['state']}"
    return [item["name"], item["version"], outcome, chance_words(answer, answer["probability"]), interval]
