"""`highsea missing`: the ships whose particulars are worth looking up."""

from pathlib import Path
from typing import Annotated, Any

import typer

from orchestration.cli import options
from orchestration.cli.common import DATA, app, console, emit
from orchestration.home import Home


@app.command(rich_help_panel=DATA)
def missing(
    out: Annotated[Path, typer.Option(help="The file to write: .csv or .xlsx.")] = Path("missing-ships.csv"),
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
    home: options.Home = None,
    as_json: options.Json = False,
) -> None:
    """Write the ships that lack tonnage or year built, to look up and add back."""
    from orchestration.errors import InputError
    from orchestration.readers.tables import write_table
    from orchestration.tools.missing_ships import missing_ships

    ships = missing_ships(Home(home))
    if out.exists() and not overwrite:
        raise InputError(f"{out} exists, and may hold what you have looked up. Give another --out, or --overwrite.")
    write_table(ships, out)
    lacking = ships[["gross_tonnage", "year_built"]].isna().sum()
    emit({"file": out, "ships": len(ships), **{f"without_{name}": n for name, n in lacking.items()}}, as_json, _show)


def _show(result: dict[str, Any]) -> None:
    console.print(
        f"Wrote {result['ships']:,} ships to {result['file']}: {result['without_gross_tonnage']:,} lack a tonnage "
        f"and {result['without_year_built']:,} a year built."
    )
    if result["ships"]:
        console.print(f"Fill in what you find, then: highsea add ships {result['file']}")
