"""The risk study's commands: `rates`, `forecast`, `risk` and `appraise`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from orchestration.cli import options
from orchestration.cli.common import ANALYSE, app, console, emit, messages, open_version
from orchestration.cli.sections import print_report

if TYPE_CHECKING:
    from modeling.bundles import Bundle


@app.command(rich_help_panel=ANALYSE, epilog="Example: highsea rates --by flag --since 2015 --until 2023")
def rates(
    by: Annotated[str, typer.Option(help="flag, ship_type or year.")] = "flag",
    outcome: Annotated[str, typer.Option(help="very_serious, total_loss, loss_of_life or deaths.")] = "very_serious",
    since: options.Since = None,
    until: options.Until = None,
    fleet: options.Fleet = None,
    out: options.Out = None,
    model: options.Model = "champion",
    home: options.Home = None,
    as_json: options.Json = False,
) -> None:
    """Give accidents, losses or deaths per 1,000 ship-years, with intervals."""
    from modeling.risk.rates import rates as analyse
    from orchestration.report.risk import rates_section

    bundle = open_version(home, model, "risk")
    result = analyse(bundle, by, outcome, since, until, fleet)
    _answer(bundle, result, [rates_section(result)], result["rows"], out, as_json)


@app.command(rich_help_panel=ANALYSE, epilog="Example: highsea forecast --year 2025 --by sea_area")
def forecast(
    year: Annotated[int | None, typer.Option(help="The year.", show_default="the one after the data")] = None,
    by: Annotated[str | None, typer.Option(help="sea_area, accident_type or ship_type.")] = None,
    out: options.Out = None,
    model: options.Model = "champion",
    home: options.Home = None,
    as_json: options.Json = False,
) -> None:
    """Forecast a year's very serious accidents, fatal accidents and total losses, with 80% intervals."""
    from modeling.risk.forecast import forecast as analyse
    from orchestration.report.risk import backtest_section, forecast_rows, forecast_section

    bundle = open_version(home, model, "risk")
    result = analyse(bundle, year, by) | {"backtest": bundle.documents["metrics"]["backtest"]}
    sections = [forecast_section(result), *filter(None, [backtest_section(bundle)])]
    _answer(bundle, result, sections, forecast_rows(result), out, as_json)


@app.command(rich_help_panel=ANALYSE, epilog="Example: highsea risk --flag PAN --flag LBR")
def risk(
    flag: Annotated[list[str] | None, typer.Option(help="Only ships of this flag. Repeat it for several.")] = None,
    ship_type: Annotated[list[str] | None, typer.Option(help="Only ships of this type; likewise.")] = None,
    since: options.Since = None,
    until: options.Until = None,
    fleet: options.Fleet = None,
    out: options.Out = None,
    model: options.Model = "champion",
    home: options.Home = None,
    as_json: options.Json = False,
) -> None:
    """Give a fleet's potential loss of life by accident type, and its F-N curve."""
    from modeling.risk.loss_of_life import loss_of_life
    from orchestration.report.risk import fn_section, loss_section

    bundle = open_version(home, model, "risk")
    result = loss_of_life(bundle, flag or (), ship_type or (), since, until, fleet)
    _answer(bundle, result, [loss_section(result), fn_section(result)], result["by_type"], out, as_json)


@app.command(rich_help_panel=ANALYSE, epilog="Start with: highsea appraise measures.toml --example")
def appraise(
    file: Annotated[Path, typer.Argument(help="The measures, as TOML or a workbook.")],
    example: Annotated[bool, typer.Option("--example", help="Write an example into FILE, to edit.")] = False,
    threshold: Annotated[
        float | None,
        typer.Option(help="The most that averting a death may cost.", show_default="the file's, else 3,000,000"),
    ] = None,
    since: options.Since = None,
    until: options.Until = None,
    fleet: options.Fleet = None,
    out: options.Out = None,
    encoding: options.Encoding = None,
    model: options.Model = "champion",
    home: options.Home = None,
    as_json: options.Json = False,
) -> None:
    """Work out the lives that measures save and the cost of averting a fatality, and rank them."""
    from orchestration.readers.measures import write_example
    from orchestration.report.risk import appraisal_section, measure_rows
    from orchestration.tools.appraise import appraise_file

    if example:
        write_example(file)
        emit({"written": file}, as_json, lambda _: console.print(f"Wrote {file}. Its figures are made up: edit them."))
        return
    bundle = open_version(home, model, "risk")
    result = appraise_file(bundle, file, threshold, encoding, since=since, until=until, fleet=fleet)
    whole = appraisal_section(result)
    # Side by side, the measures would not fit a terminal.
    label, *names = whole["rows"][0]
    each = [
        {"title": name, "text": "", "rows": [{label: row[label], "": row[name]} for row in whole["rows"] if row[name]]}
        for name in names
    ]
    _answer(bundle, result, [whole | {"rows": []}, *each], measure_rows(result), out, as_json)


def _answer(
    bundle: "Bundle", result: dict[str, Any], sections: list[Any], rows: Sequence[Any], out: Path | None, as_json: bool
) -> None:
    if out:
        from orchestration.readers.tables import write_table
        from orchestration.report.risk import download

        write_table(download(rows, result), out)
        messages.print(f"Wrote {out}.")

    def show(_: Any) -> None:
        print_report({"findings": [], "sections": sections})
        console.print(*(note for note in result["notes"] if note not in bundle.notes), soft_wrap=False, style="dim")

    emit(result, as_json, show)
