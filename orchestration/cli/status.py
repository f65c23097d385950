"""`highsea status`."""

from itertools import groupby
from operator import itemgetter
from typing import Any

from modeling.analysis.wording import percent
from orchestration.cli import options
from orchestration.cli.common import DATA, app, console, emit, print_table
from orchestration.home import Home

_MOST_UNKNOWN_VALUES = 10


@app.command(rich_help_panel=DATA)
def status(home: options.Home = None, as_json: options.Json = False) -> None:
    """Show the deliveries and what became of their rows, the checks, the coverage and the champions."""
    from orchestration.operations.status import overview

    emit(overview(Home(home)), as_json, _show)


def show_studies(studies: dict[str, dict[str, Any]]) -> None:
    for study, state in studies.items():
        if champion := state["champion"]:
            console.print(f"{study}: champion {describe_version(champion)}", style="bold")
            if champion.get("withdrawn"):
                console.print(champion["withdrawn"], style="yellow")
        if challenger := state["challenger"]:
            why = "it was rolled back" if challenger.get("rolled_back") else challenger.get("reason")
            reason = f". Not champion: {why}" if why else ""
            console.print(f"{study}: latest {describe_version(challenger)}{reason}", style="yellow")
        if state["lacking"]:
            console.print(f"{study}: not run: {state['lacking']}", style="dim")


def describe_version(summary: dict[str, Any]) -> str:
    parts = [summary["version"], summary.get("problem")]
    if summary.get("rows"):
        parts.append(f"learnt from {summary['rows']:,} rows")
    if summary.get("log_loss"):
        parts.append(f"held-out log loss {summary['log_loss']:.3f}")
    return ", ".join(filter(None, parts))


def _show(result: dict[str, Any]) -> None:
    console.print(f"Home: {result['home']}{' (synthetic data)' if result['synthetic'] else ''}\n")
    ordered = sorted(result["deliveries"], key=itemgetter("kind", "released", "file"))
    for kind, group in groupby(ordered, itemgetter("kind")):
        deliveries = list(group)
        counts = [
            name for name in ("records", "loaded", "merged", "rejected") if any(each[name] for each in deliveries)
        ]
        columns = ["delivery", "file", "released", "state", *counts]
        print_table(columns, map(itemgetter(*columns), deliveries), f"Deliveries of {kind}")
    if any(each["merged"] for each in ordered):
        console.print("A merged record is not lost: it joins another record of the same thing.", style="dim")
    _show_checks(result["deliveries"])
    for each in result["deliveries"]:
        if each["kind"] == "reports" and each["layout"] != "report" and each["state"] != "withdrawn":
            console.print(f"{each['file']}: {each['layout']}", style="yellow")
    if result["coverage"]:
        rows = [[row["variable"], percent(row["before"], 0), percent(row["after"], 0)] for row in result["coverage"]]
        print_table(["variable", "as delivered", "after linking"], rows, "Accidents with a value")
    if unknown := sorted(result["unknown_values"], key=lambda row: -row["records"]):
        rows = [[row["field"], row["value"], row["records"]] for row in unknown[:_MOST_UNKNOWN_VALUES]]
        print_table(["field", "value", "records"], rows, "Values that no vocabulary knows")
        console.print(f"All {len(unknown):,} are in fct_unknown_values; vocabularies/ can name them.\n", style="dim")
    show_studies(result["studies"])
    for step, message in result["failures"].items():
        console.print(f"The last run failed in {step}: {message}", style="red")
    for path in result["refused"]:
        console.print(f"Refused, and `highsea alerts` says why: {path}", style="yellow")
    for path in result["misplaced"]:
        console.print(f"Not taken in, since it is in no folder of a kind such as accidents/: {path}", style="yellow")
    if result["inbox"]:
        console.print(f"Waiting in the inbox: {', '.join(path.name for path in result['inbox'])}")
    if not (result["deliveries"] or result["inbox"]):
        console.print("There are no deliveries here. Start with `highsea add accidents FILE`, or give another --home.")
    elif result["inbox"] or not result["up_to_date"]:
        console.print("There is work for `highsea run`.")


def _show_checks(deliveries: list[dict[str, Any]]) -> None:
    from orchestration.checks.finding import Finding
    from orchestration.operations.alerts import describe, remedy

    failed = sum(len(each["failed_checks"]) for each in deliveries)
    console.print(f"Checks on deliveries: {sum(each['checks'] for each in deliveries):,} made, {failed} failed.\n")
    for each in deliveries:
        if each["failed_checks"] and each["state"] != "withdrawn":
            reason = f" ({each['reason']})" if each["reason"] else ""
            style = "bold red" if each["state"] == "quarantined" else "bold yellow"
            console.print(f"{each['file']} ({each['delivery']}) is {each['state']}{reason}:", style=style)
            console.print("\n".join(describe(Finding(**finding)) for finding in each["failed_checks"]))
            console.print(f"{remedy(each['delivery'], each['state'])}\n")
