"""`highsea traffic`: the summary of the traffic study, and its files for other programs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from orchestration.cli import options
from orchestration.cli.common import STUDIES, app, emit, messages, open_version
from orchestration.cli.sections import print_report
from orchestration.home.files import write_atomically

if TYPE_CHECKING:
    from modeling.bundles import Bundle


@app.command(rich_help_panel=STUDIES)
def traffic(
    out: Annotated[
        Path | None,
        typer.Option(
            help="A folder to fill with the tables as CSV, the alerts as GeoJSON and the graph as GEXF.",
            file_okay=False,
        ),
    ] = None,
    home: options.Home = None,
    model: options.Model = "champion",
    as_json: options.Json = False,
) -> None:
    """Summarise AIS traffic: danger levels, forecasts, accident probability and alerts."""
    bundle = open_version(home, model, "traffic")
    if out:
        _export(bundle, out)
    summary = {**bundle.documents["summary"], "version": bundle.version, "notes": bundle.notes}
    emit(summary, as_json, lambda _: print_report(bundle.documents["report"]))


def _export(bundle: "Bundle", folder: Path) -> None:
    from orchestration.readers.tables import to_csv

    files = {f"{name}.csv": to_csv(table) for name, table in bundle.tables.items()}
    files |= {name: bundle.files[name] for name in ("alerts.geojson", "traffic.gexf") if name in bundle.files}
    if bundle.notes:
        files["notes.txt"] = "".join(f"{note}\n" for note in bundle.notes).encode()
    for name, content in files.items():
        write_atomically(folder / name, content)
    messages.print(f"Wrote {', '.join(sorted(files))} in {folder}.")
