"""`highsea models`, `promote`, `rollback` and `reproduce`."""

from typing import Annotated, Any

import typer

from orchestration.cli.common import MODELS, HomeOption, JsonOption, StudyOption, console, emit, print_table
from orchestration.home import Home

app = typer.Typer()

VersionArgument = Annotated[str, typer.Argument(help="Such as v0003, or just 3.")]


@app.command(rich_help_panel=MODELS)
def models(study: StudyOption = "accidents", home: HomeOption = None, as_json: JsonOption = False) -> None:
    """List the stored versions, with what the gate said of each."""
    from orchestration.operations.versions import summary

    registry = Home(home).registry(study)
    emit([summary(registry, version) for version in registry.versions()], as_json, _show_versions)


@app.command(rich_help_panel=MODELS)
def promote(
    version: VersionArgument, study: StudyOption = "accidents", home: HomeOption = None, as_json: JsonOption = False
) -> None:
    """Make a version the champion, whatever the gate said."""
    from orchestration.operations import versions

    champion = versions.promote(Home(home), study, version)
    emit({"champion": champion}, as_json, lambda _: console.print(f"{champion} is the champion."))


@app.command(rich_help_panel=MODELS)
def rollback(study: StudyOption = "accidents", home: HomeOption = None, as_json: JsonOption = False) -> None:
    """Return to the champion before this one."""
    from orchestration.operations import versions

    champion = versions.roll_back(Home(home), study)
    said = f"{champion} is the champion again, until there is new data or you promote another version."
    emit({"champion": champion}, as_json, lambda _: console.print(said))


@app.command(rich_help_panel=MODELS)
def reproduce(
    version: VersionArgument, study: StudyOption = "accidents", home: HomeOption = None, as_json: JsonOption = False
) -> None:
    """Rebuild a version from its recorded inputs, and compare. Exits 1 if it differs."""
    from orchestration.operations.reproduce import reproduce as rebuild

    result = rebuild(Home(home), study, version)
    emit(result, as_json, _show_comparison)
    raise typer.Exit(0 if result["identical"] else 1)


def _show_versions(versions: list[dict[str, Any]]) -> None:
    if not versions:
        console.print("There is no model yet. Add data and call `highsea run`.")
        return
    figures = ["latest_release", "deliveries", "rows", "log_loss", "auc"]
    rows = [
        [
            each["version"],
            "champion" if each["champion"] else "",
            *map(each.get, figures),
            each.get("problem") or each["reason"] or "passed",
        ]
        for each in versions
    ]
    print_table(["version", "", "latest release", "deliveries", "rows", "log loss", "AUC", "gate"], rows)


def _show_comparison(result: dict[str, Any]) -> None:
    if result["identical"]:
        console.print(f"{result['version']} is reproduced: the same rows, arcs, cut points and probabilities.")
        return
    console.print(f"{result['version']} came out differently:\n  " + "\n  ".join(result["differences"]), style="red")
    if not result["same_product"]:
        console.print(f"It was made by another build of Highsea (version {result['made_by']}).")
