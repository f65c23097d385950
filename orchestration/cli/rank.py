"""`highsea rank`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from orchestration.cli import options
from orchestration.cli.common import STUDIES, app, emit, messages, open_version, warn
from orchestration.cli.sections import print_report
from orchestration.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


@app.command(rich_help_panel=STUDIES)
def rank(
    fleet: Annotated[
        Path | None, typer.Option(help="A table with a column imo: list only these ships.", exists=True, dir_okay=False)
    ] = None,
    top: Annotated[
        int | None, typer.Option(min=1, help="How many ships.", show_default="20; all in JSON or a file")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Also write the list as .csv, .xlsx or .parquet.")] = None,
    encoding: options.Encoding = None,
    home: options.Home = None,
    model: options.Model = "champion",
    as_json: options.Json = False,
) -> None:
    """List the fleet by the chance of an accident in the next year, with reasons."""
    from modeling.analysis.question import model_of
    from modeling.analysis.wording import Words
    from orchestration.report.ship_risk import COMPARISON, SHIPS_SHOWN, on_the_ranking, ranking_section

    bundle = open_version(home, model, "ship-risk")
    metrics, report, ranking = bundle.documents["metrics"], bundle.documents["report"], bundle.tables["ranking"]
    ranking = (_only(ranking, fleet, encoding) if fleet else ranking).iloc[:top]
    ranking = ranking.assign(year_from=metrics["forecast_from"], better_than_chance=metrics["better_than_chance"])
    if out:
        from orchestration.readers.tables import write_table

        write_table(ranking.assign(notes=" ".join(bundle.notes)), out)
        messages.print(f"Wrote {len(ranking):,} ships to {out}.")
    sections = [section for section in report["sections"] if section["title"] == COMPARISON]
    if metrics["better_than_chance"]:
        say = Words(model_of(bundle).variables)
        sections.insert(0, ranking_section(ranking.head(top or SHIPS_SHOWN), say))
    shown = {"findings": on_the_ranking(metrics, bundle.tables["ranking"]), "sections": sections}
    emit(_items(ranking) if as_json else shown, as_json, print_report)


def _only(ranking: "pd.DataFrame", fleet: Path, encoding: str | None) -> "pd.DataFrame":
    from orchestration.readers.tables import read_table
    from orchestration.readers.values import parse_imo_numbers

    names = ["imo", "imo_number", "imo_no"]
    table = read_table(fleet, names, encoding=encoding)
    warn(table.notes)
    if not table.find(names):
        raise InputError(f"{fleet.name} has no column imo. Its columns are: {', '.join(table.header[:20])}.")
    numbers = parse_imo_numbers(table.frame[table.find(names)[0]])
    if rows := sorted([*numbers.index[~numbers.isin(ranking["imo"])], *(reject.row for reject in table.rejects)]):
        messages.print(
            f"{len(rows):,} rows of {fleet.name} name no ranked ship and are left out, first row {rows[0]}. "
            "To rank a ship, add its register entry or an inspection, and run again."
        )
    return ranking[ranking["imo"].isin(numbers.dropna())]


def _items(ranking: "pd.DataFrame") -> list[dict[str, Any]]:
    ships = ranking.astype(object).where(ranking.notna(), None).to_dict("records")
    return [ship | {"reasons": ship["reasons"].split("; ") if ship["reasons"] else []} for ship in ships]
