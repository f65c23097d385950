"""`highsea status`."""

from typing import Any

import typer

from orchestration.cli.common import DATA, HomeOption, JsonOption, console, emit, print_table
from orchestration.home import Home

app = typer.Typer()

_MOST_UNKNOWN_VALUES = 10


@app.command(rich_help_panel=DATA)
def status(home: HomeOption = None, as_json: JsonOption = False) -> None:
    """Show the deliveries and what became of their rows, the checks, the coverage and the champions."""
    from orchestration.operations.status import overview

    emit(overview(Home(home)), as_json, _show)


def show_studies(studies: dict[str, dict[str, Any]]) -> None:
    for study, state in studies.items():
        if champion := state["champion"]:
            console.print(f"{study}: champion {describe_version(champion)}", style="bold")
        if challenger := state["challenger"]:
            reason = f". Not champion: {challenger['reason']}" if challenger.get("reason") else ""
            console.print(f"{study}: latest {describe_version(challenger)}{reason}", style="yellow")
        if state["lacking"]:
            console.print(f"{study}: not run. {state['lacking']}", style="dim")


def describe_version(summary: dict[str, Any]) -> str:
    parts = [summary["version"], summary.get("problem")]
    if summary.get("rows"):
        parts.append(f"learnt from {summary['rows']:,} rows")
    if summary.get("log_loss"):
        parts.append(f"held-out log loss {summary['log_loss']:.3f}")
    return ", ".join(filter(None, parts))


def _show(result: dict[str, Any]) -> None:
    console.print(f"Home: {result['home']}{' (synthetic data)' if result['synthetic'] else ''}\n")
    columns = ["delivery", "kind", "file", "released", "state", "records", "loaded", "merged", "rejected"]
    rows = [[each[column] for column in columns] for each in result["deliveries"]]
    print_table(columns, rows, "Deliveries")
    _show_checks(result["deliveries"])
    for each in result["deliveries"]:
        if each["kind"] == "reports" and each["layout"] != "report" and each["state"] != "withdrawn":
            console.print(f"{each['file']}: {each['layout']}", style="yellow")
    if result["coverage"]:
        rows = [[row["variable"], _share(row["before"]), _share(row["after"])] for row in result["coverage"]]
        print_table(["variable", "before fusion", "after"], rows, "Accidents with a value")
    if unknown := sorted(result["unknown_values"], key=lambda row: -row["records"]):
        rows = [[row["field"], row["value"], row["records"]] for row in unknown[:_MOST_UNKNOWN_VALUES]]
        print_table(["field", "value", "records"], rows, "Values that no vocabulary knows")
        console.print(f"All {len(unknown):,} are in the warehouse's fct_unknown_values.\n", style="dim")
    show_studies(result["studies"])
    for step, message in result["failures"].items():
        console.print(f"The last run failed in {step}: {message}", style="red")
    if result["inbox"]:
        console.print(f"Waiting in the inbox: {', '.join(path.name for path in result['inbox'])}")
    if result["inbox"] or not result["up_to_date"]:
        console.print("There is work for `highsea run`.")


def _show_checks(deliveries: list[dict[str, Any]]) -> None:
    from orchestration.checks.finding import Finding
    from orchestration.operations.alerts import describe

    failed = sum(len(each["failed_checks"]) for each in deliveries)
    console.print(f"Checks on deliveries: {sum(each['checks'] for each in deliveries):,} made, {failed} failed.\n")
    for each in deliveries:
        if each["failed_checks"] and each["state"] != "withdrawn":
            reason = f" ({each['reason']})" if each["reason"] else ""
            style = "bold red" if each["state"] == "quarantined" else "bold yellow"
            console.print(f"{each['file']} ({each['delivery']}) is {each['state']}{reason}:", style=style)
            console.print("\n".join(describe(Finding(**finding)) for finding in each["failed_checks"]) + "\n")


def _share(value: float | None) -> str:
    return "" if value is None else f"{value:4.0%}"
