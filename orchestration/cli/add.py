"""`highsea add`, and the decisions about a delivery: `accept`, `withdraw` and `redate`."""

from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from orchestration.cli import options
from orchestration.cli.common import DATA, app, console, emit, messages, warn
from orchestration.errors import InputError, UnknownLayout
from orchestration.home import Home
from orchestration.home.raw import KINDS, Decision, Delivery, ReadOptions

DeliveryArgument = Annotated[str, typer.Argument(help="Its id or file name, as `highsea status` shows them.")]
_REVISED_KINDS = ("accidents", "ships")


@app.command(rich_help_panel=DATA, epilog="Example: highsea add accidents export.csv --released 2026-01-15")
def add(
    kind: Annotated[str, typer.Argument(help=f"One of {', '.join(KINDS)}.")],
    paths: Annotated[list[Path], typer.Argument(help="Files or folders.")],
    released: Annotated[
        str | None,
        typer.Option(
            metavar="YYYY-MM-DD",
            help="The day of the download. Later releases revise earlier ones.",
            show_default="today",
        ),
    ] = None,
    mapping: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="A mapping file, for a table in another layout.")
    ] = None,
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, typer.Option(help="For a file whose dates can be read both ways.")
    ] = None,
    encoding: options.Encoding = None,
    home: options.Home = None,
    as_json: options.Json = False,
) -> None:
    """Take in files or folders. The layout is known by its header; `highsea run` then uses them."""
    from orchestration.operations import intake

    day = _day(released) if released else None
    try:
        taken = intake.add(Home(home), kind.lower(), paths, day, ReadOptions(mapping, date_order, encoding))
    except UnknownLayout as error:
        others = ", ".join(other for other in KINDS if other != kind.lower())
        raise InputError(f"{error}\nIf it holds no {kind.lower()}, give its kind: {others}.") from None
    result = {
        "added": [
            {**_named(delivery), "records": reading.records, "rejected": len(reading.rejects), "notes": reading.notes}
            for delivery, reading in taken.added
        ],
        "known": [{**_named(delivery), "path": path} for path, delivery in taken.known],
        "repaired": [_named(delivery) for delivery in taken.repaired],
        "skipped": [{"path": path, "reason": reason} for path, reason in taken.skipped],
    }
    warn(note for _, reading in taken.added for note in reading.notes)
    emit(result, as_json, _show_intake)
    if day and (misdated := sorted({each.id for _, each in taken.known if each.released != day})):
        messages.print(f"A known file keeps its date. To change that: highsea redate {' '.join(misdated)} {day}")
    if not day and taken.added and kind.lower() in _REVISED_KINDS:
        ids = " ".join(each.id for each, _ in taken.added)
        messages.print(f"Dated today, so it revises earlier releases. If it is older: highsea redate {ids} DATE")


@app.command(rich_help_panel=DATA)
def accept(
    delivery: DeliveryArgument,
    reason: Annotated[str, typer.Option(help="Why; it is recorded.")],
    home: options.Home = None,
    as_json: options.Json = False,
) -> None:
    """Let a quarantined or withdrawn delivery in."""
    _decide(home, delivery, "accept", reason, as_json)


@app.command(rich_help_panel=DATA)
def withdraw(
    delivery: DeliveryArgument,
    reason: Annotated[str, typer.Option(help="Why; it is recorded.")] = "",
    home: options.Home = None,
    as_json: options.Json = False,
) -> None:
    """Take a delivery out of the models. Its file is kept."""
    _decide(home, delivery, "withdraw", reason, as_json)


@app.command(rich_help_panel=DATA)
def redate(
    deliveries: Annotated[list[str], typer.Argument(help="Ids or file names, as `highsea status` shows them.")],
    released: Annotated[str, typer.Argument(help="The right release date, as YYYY-MM-DD.")],
    home: options.Home = None,
    as_json: options.Json = False,
) -> None:
    """Correct the release date of deliveries."""
    from orchestration.steps.deliveries.verdicts import find

    place = Home(home)
    day, found = _day(released), [find(place, name) for name in deliveries]
    with place.locked():
        for each in found:
            place.raw.redate(each, day)
    said = "\n".join(f"{each.name} is now dated {day}." for each in found)
    emit([{**_named(each), "released": day} for each in found], as_json, lambda _: console.print(said))


def _decide(path: Path | None, name: str, action: Decision, reason: str, as_json: bool) -> None:
    from orchestration.steps.deliveries.verdicts import find

    home = Home(path)
    delivery = find(home, name)
    with home.locked():
        home.raw.decide(delivery, action, reason)
    said = f"{delivery.name} ({delivery.id}) is {'accepted' if action == 'accept' else 'withdrawn'}."
    result = {**_named(delivery), "decision": action, "reason": reason}
    emit(result, as_json, lambda _: console.print(f"{said} Call `highsea run` to bring the models up to date."))


def _day(text: str) -> date:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        raise InputError(f"A release date is written YYYY-MM-DD, not '{text}'.") from None
    if day > date.today():
        warning = f"{day} is in the future: until then, no new release will revise this one. `highsea redate` mends it."
        messages.print(warning, style="yellow")
    return day


def _named(delivery: Delivery) -> dict[str, Any]:
    return {
        "delivery": delivery.id,
        "file": delivery.name,
        "layout": delivery.layout,
        "released": delivery.released,
        "decision": delivery.decision,
    }


def _show_intake(result: dict[str, Any]) -> None:
    for each in result["added"]:
        rejected = f", {each['rejected']:,} unusable" if each["rejected"] else ""
        records = f"{each['records']:,} record{'s' * (each['records'] != 1)}"
        console.print(f"Added {each['file']} as {each['delivery']}: {each['layout']}, {records}{rejected}")
    for each in result["known"]:
        withdrawn = "; it is withdrawn, and `highsea accept` lets it in" if each["decision"] == "withdraw" else ""
        console.print(
            f"Already have {each['path'].name}: it is {each['delivery']}, released {each['released']}{withdrawn}"
        )
    for each in result["repaired"]:
        console.print(f"Repaired the damaged copy of {each['file']} ({each['delivery']})")
    for each in result["skipped"]:
        console.print(f"Skipped {each['path'].name}: {each['reason']}", style="yellow")
    if result["added"]:
        console.print("Next: `highsea run`.", style="dim")
