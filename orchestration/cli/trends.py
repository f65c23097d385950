"""`highsea trends`: accidents by year and area."""

from typing import Annotated, Any

import typer

from orchestration.cli.common import (
    ANALYSE,
    HomeOption,
    JsonOption,
    ModelOption,
    StudyOption,
    console,
    emit,
    open_bundle,
    print_table,
)

app = typer.Typer()

AREAS_ABREAST = 5


@app.command(rich_help_panel=ANALYSE)
def trends(
    by: Annotated[str, typer.Option(help="waters or sea_area.")] = "waters",
    since: Annotated[int | None, typer.Option(metavar="YEAR", help="The first year to show.")] = None,
    model: ModelOption = "champion",
    study: StudyOption = "accidents",
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Count accidents by year and area, with the share that was very serious."""
    from modeling.analysis.trends import trends as analyse

    emit(analyse(open_bundle(home, model, study), by, since), as_json, _show)


def _show(result: dict[str, Any]) -> None:
    console.print(f"Accidents by year and {result['by']}, with the very serious share", style="bold")
    for start in range(0, len(result["series"]), AREAS_ABREAST):
        areas = result["series"][start : start + AREAS_ABREAST]
        rows = [
            [f"{cells[0]['year']}{'*' * (cells[0]['year'] in result['filling_in'])}", *map(_cell, cells)]
            for cells in zip(*(area["years"] for area in areas), strict=True)
        ]
        print_table(["Year", *(area["area"] for area in areas)], [*rows, ["All", *map(_cell, areas)]])
    console.print("* Still filling in: accidents are often reported a year or more late.")


def _cell(counts: dict[str, Any]) -> str:
    return f"{counts['accidents']:,}" + ("" if counts["share"] is None else f" ({counts['share']:.0%})")
