"""`highsea trace`: where each value of one accident came from."""

from itertools import groupby
from typing import Annotated, Any

import typer

from orchestration.cli import options
from orchestration.cli.common import DATA, app, console, emit, print_table
from orchestration.home import Home

LONGEST_CELL = 300


@app.command(rich_help_panel=DATA)
def trace(
    reference: Annotated[str, typer.Argument(help="Such as C0011068, or helcom:2019_0042.")],
    home: options.Home = None,
    as_json: options.Json = False,
) -> None:
    """Follow one accident from its delivered rows to its final values."""
    from orchestration.tools.trace import trace as follow

    emit(follow(Home(home), reference), as_json, _show)


def _show(accident: dict[str, Any]) -> None:
    console.print(f"Accident {_line(accident['accident_id'])}", style="bold")
    for each in accident["references"]:
        name = f"{each['source']}:{each['reference']}"
        if each["merge_rule"]:
            console.print(_line(f"Merged with {name}: {each['merge_rule']}"))
        if each["reject_reason"]:
            console.print(_line(f"{name} is rejected: {each['reject_reason']}"), style="yellow")
    for pair in accident["doubtful"]:
        console.print(_line(f"May be the same as {pair['accident_id']}: {pair['doubt']}"), style="yellow")
    _show_records(accident["records"])
    if accident["corrections"]:
        rows = [[_line(cell) for cell in correction.values()] for correction in accident["corrections"]]
        print_table(["Record", "Field", "Old", "New", "Rule"], rows, "Corrections")
    for ship_no, values in groupby(accident["values"], lambda value: value["ship_no"]):
        title = {0: "Final values", 1: "Ship 1 (the subject)"}.get(ship_no, f"Ship {ship_no}")
        rows = [[value["field"], _line(value["value"]), _line(_origin(value))] for value in values]
        print_table(["Field", "Value", "From"], rows, title)


def _show_records(records: list[dict[str, Any]]) -> None:
    shown: dict[str, dict[str, str]] = {}
    for record in records:
        where = f"{record['file_name']}, row {record['row']}, released {record['released']}"
        console.print(f"\nDelivered: {_line(record['reference'])} in {_line(where)}", style="bold")
        if record["delivered"] == shown.get(record["reference"]):
            console.print("  the same as before", style="dim")
            continue
        shown[record["reference"]] = record["delivered"]
        for column, cell in record["delivered"].items():
            console.print(f"  {_line(column)}: {_line(cell)}")
    console.print()


def _origin(value: dict[str, Any]) -> str:
    record = value["reference"] and f"{value['reference']} of {value['released']}"
    return ", ".join(filter(None, [value["source"], record, value["method"], value["sentence"]]))


def _line(cell: Any) -> str:
    text = " ".join(("" if cell is None else str(cell)).split())
    return text if len(text) <= LONGEST_CELL else f"{text[:LONGEST_CELL]}… (--json has all)"
