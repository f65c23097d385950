"""`highsea report`: open or save a model's report."""

import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from orchestration.cli import options
from orchestration.cli.common import ANALYSE, app, console, emit, open_bundle
from orchestration.errors import InputError
from orchestration.home import Home
from orchestration.home.files import write_atomically


@app.command(rich_help_panel=ANALYSE)
def report(
    out: Annotated[
        Path | None, typer.Option(help="Save a copy to mail as this .html file, instead of opening it.")
    ] = None,
    model: options.Model = "champion",
    study: options.Study = "accidents",
    home: options.Home = None,
    as_json: options.Json = False,
) -> None:
    """Open a model's report: one HTML file with the findings, the validation and what changed."""
    from orchestration.operations.versions import risk_beside
    from orchestration.report.render import report_of

    bundle = open_bundle(home, model, study)
    risk = risk_beside(Home(home), bundle)
    if out and out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The report is HTML: end {out.name} in .html. For a PDF, print it from a browser.")
    if out:
        write_atomically(out, report_of(bundle, risk))
    elif bundle.folder and "report.html" in bundle.files:
        out = bundle.folder / "report.html"
        if (current := report_of(bundle, risk)) != bundle.files["report.html"]:
            write_atomically(out := Home(home).cache("reports") / "report.html", current)
        if not as_json:
            webbrowser.open(out.resolve().as_uri())
    else:
        raise InputError(f"{model} has no stored report. Make one with --out FILE.html.")
    emit({"report": str(out.resolve())}, as_json, lambda _: console.print(f"The report is {out.resolve()}"))
