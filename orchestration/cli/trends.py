"""`highsea trends`: accidents by year and by any variable."""

from functools import partial
from typing import Annotated, Any

import typer

from modeling.analysis.wording import Words
from orchestration.cli import options
from orchestration.cli.common import ANALYSE, app, console, emit, open_bundle, print_table

STATES_ABREAST = 5


@app.command(rich_help_panel=ANALYSE, epilog="Example: highsea trends --by ship_type --since 2015")
def trends(
    by: Annotated[str, typer.Option(help="Any variable, such as sea_area, flag or accident_type.")] = "waters",
    since: options.Since = None,
    until: options.Until = None,
    out: options.Out = None,
    model: options.Model = "champion",
    study: options.Study = "accidents",
    home: options.Home = None,
    as_json: options.Json = False,
) -> None:
    """Count accidents by year and by a variable, with the very serious share and the yearly change."""
    from modeling.analysis import trends as analysis

    bundle = open_bundle(home, model, study)
    result = analysis.trends(bundle, by, since, until)
    if out:
        from orchestration.readers.tables import write_parts

        write_parts([analysis.table(result)], out, [*result["notes"], *result["remarks"]])
    emit(result, as_json, partial(_show, Words(bundle.model.variables if bundle.model else None)))


def _show(say: Words, result: dict[str, Any]) -> None:
    from orchestration.report.trends import sentence

    first, last = result["period"]
    console.print(f"Accidents of {first}–{last} by {say.name(result['by'])}, with the very serious share", style="bold")
    for start in range(0, len(result["series"]), STATES_ABREAST):
        states = result["series"][start : start + STATES_ABREAST]
        rows = [
            [f"{cells[0]['year']}{'*' * (cells[0]['year'] in result['filling_in'])}", *map(_cell, cells)]
            for cells in zip(*(state["years"] for state in states), strict=True)
        ]
        changes = [state["change"] for state in states]
        rows += [
            ["All", *map(_cell, states)],
            ["Yearly change", *(each and f"{each['yearly']:+.1%}" for each in changes)],
            ["95% interval", *(each and "{:+.1%} to {:+.1%}".format(*each["interval"]) for each in changes)],
        ]
        print_table(["Year", *(say.state(result["by"], state["area"]) for state in states)], rows)
    console.print(sentence(result), *result["remarks"], "(– not recorded; * incomplete)", soft_wrap=False)


def _cell(counts: dict[str, Any]) -> str:
    if counts["accidents"] is None:
        return "–"
    return f"{counts['accidents']:,}" + ("" if counts["share"] is None else f" ({counts['share']:.0%})")
