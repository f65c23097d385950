"""`highsea models`, `promote`, `rollback` and `reproduce`."""

from typing import Annotated, Any

import typer

from orchestration.cli import options
from orchestration.cli.common import MODELS, app, console, emit, messages, print_table
from orchestration.home import Home

Version = Annotated[str, typer.Argument(help="Such as v0003, or just 3.")]


@app.command(rich_help_panel=MODELS)
def models(study: options.Study = "accidents", home: options.Home = None, as_json: options.Json = False) -> None:
    """List the stored versions, with their scores and whether each passed the tests to become champion."""
    from orchestration.operations.versions import summary

    place = Home(home)
    registry = place.registry(study)
    listed = [summary(place, study, version) for version in registry.versions()]
    emit(
        listed,
        as_json,
        lambda _: _show_versions(listed) if listed else console.print(f"{place.root} has no {study} model yet."),
    )


@app.command(rich_help_panel=MODELS)
def promote(
    version: Version, study: options.Study = "accidents", home: options.Home = None, as_json: options.Json = False
) -> None:
    """Make a version the champion, the model that commands use, even if it failed its tests."""
    from orchestration.operations import versions

    champion = versions.promote(Home(home), study, version)
    emit({"champion": champion}, as_json, lambda _: console.print(f"{champion} is the champion."))


@app.command(rich_help_panel=MODELS)
def rollback(study: options.Study = "accidents", home: options.Home = None, as_json: options.Json = False) -> None:
    """Return to the champion before this one. For any other version, use `highsea promote`."""
    from orchestration.operations import versions

    champion = versions.roll_back(Home(home), study)
    still_used = [{"delivery": each.id, "file": each.name} for each in versions.left_behind(Home(home), study)]
    emit({"champion": champion, "still_used": still_used}, as_json, _show_rollback)


@app.command(rich_help_panel=MODELS)
def reproduce(
    version: Version, study: options.Study = "accidents", home: options.Home = None, as_json: options.Json = False
) -> None:
    """Rebuild a version from its recorded inputs, and compare. Exits 1 if it differs."""
    from orchestration.definitions.execute import materialize
    from orchestration.operations.reproduce import reproduce as rebuild

    Home(home).registry(study).find(version)
    messages.print("Rebuilding it in a home of its own, which takes about as long as a first run.", style="dim")
    result = rebuild(Home(home), study, version, materialize)
    emit(result, as_json, _show_comparison)
    raise typer.Exit(0 if result["identical"] else 1)


def _show_versions(versions: list[dict[str, Any]]) -> None:
    if any(each.get("synthetic") for each in versions):
        console.print("Learnt from synthetic data.", style="yellow")
    figures = ["latest_release", "deliveries", "rows", "log_loss", "auc"]
    rows = [
        [
            each["version"],
            "champion" if each["champion"] else "rolled back" if each.get("rolled_back") else "",
            *map(each.get, figures),
            each.get("problem") or (each["reason"] or "passed") + "; holds withdrawn data" * bool(each["withdrawn"]),
        ]
        for each in versions
    ]
    print_table(["version", "", "latest release", "deliveries", "rows", "log loss", "AUC", "gate"], rows)


def _show_rollback(result: dict[str, Any]) -> None:
    console.print(
        f"{result['champion']} is the champion again, until there is new data or you promote another version."
    )
    if result["still_used"]:
        console.print("The next model will learn from these later deliveries again. If one is at fault, take it out:")
    for each in result["still_used"]:
        console.print(f"  highsea withdraw {each['delivery']}  # {each['file']}")


def _show_comparison(result: dict[str, Any]) -> None:
    if result["identical"]:
        console.print(f"{result['version']} is reproduced: the same rows, arcs, cut points and probabilities.")
        return
    console.print(f"{result['version']} came out differently:\n  " + "\n  ".join(result["differences"]), style="red")
    if not result["same_product"]:
        console.print(f"It was made by another build of Highsea ({result['made_by']}). Reproduce it with that one.")
