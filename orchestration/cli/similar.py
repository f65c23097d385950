"""`highsea similar`."""

import textwrap
from typing import Annotated, Any

import typer

from orchestration.cli import options
from orchestration.cli.common import ANALYSE, app, console, emit, warn
from orchestration.errors import InputError
from orchestration.home import Home

EXAMPLE = "Example: highsea similar --given ship_type=fishing --given gross_tonnage=320 --text 'engine room flooding'"


@app.command(rich_help_panel=ANALYSE, epilog=EXAMPLE)
def similar(
    accident: Annotated[str | None, typer.Argument(help="An accident to start from, by its id or reference.")] = None,
    given: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="What is known: a state, several (A,B) or a number. Repeat it."),
    ] = None,
    text: Annotated[str, typer.Option(metavar="WORDS", help="A description of what happened.")] = "",
    top: Annotated[int, typer.Option(help="How many accidents.")] = 10,
    home: options.Home = None,
    as_json: options.Json = False,
) -> None:
    """Find the accidents nearest to a notice, a description or another accident, and what came of them."""
    from orchestration.tools.similar import notes_on, similar_accidents

    findings: dict[str, str] = {}
    for name, _, value in (each.partition("=") for each in given or ()):
        if not value.strip() or name.strip() in findings:
            raise InputError(f"Give {name} once, as NAME=VALUE; for either of two states, NAME=FIRST,SECOND.")
        findings[name.strip()] = value.strip()
    place = Home(home)
    found = similar_accidents(place).nearest(findings, text, accident, top)
    warn(notes_on(place, found))
    emit(found, as_json, _show)


def _show(found: list[dict[str, Any]]) -> None:
    from modeling.analysis.wording import words
    from modeling.similar import outcomes

    def values(fields: dict[str, Any]) -> str:
        return ", ".join(
            f"{words(name)} {f'{value:,.6g}' if isinstance(value, float) else words(value)}"
            for name, value in fields.items()
        )

    for each in found:
        named = [each["accident_id"], each["occurred_on"], each["ship_name"], f"{each['similarity']:.0%} alike"]
        console.print(" · ".join(map(str, filter(None, named))), style="bold")
        had = [words(name) for name in ("loss_of_life", "total_loss", "pollution") if each[name] == "yes"]
        came = [words(each["severity"] or ""), *had, each["deaths"] and f"{each['deaths']:,} dead"]
        lines = {
            "Outcome": ", ".join(filter(None, came)) or "not recorded",
            "Alike in": values(each["shared"]),
            "Shared words": ", ".join(each["words"]),
            "Differs in": values(each["differs"]),
            "Account": textwrap.shorten(each["narrative"] or "", 200),
        }
        console.print(*(f"  {label}: {line}" for label, line in lines.items() if line), "", sep="\n")
    counts = [f"{words(name)} {n['yes']} of {n['known']}" for name, n in outcomes(found).items() if n["known"]]
    console.print(f"Of these, where it is recorded: {', '.join(counts) or 'no outcome is'}.")
