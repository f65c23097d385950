"""`highsea score`: a posterior for every row of a table."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from orchestration.cli.common import (
    ANALYSE,
    HomeOption,
    JsonOption,
    ModelOption,
    StudyOption,
    console,
    emit,
    messages,
    open_bundle,
)
from orchestration.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from modeling.bundles import Variable
    from orchestration.readers.tables import Table

app = typer.Typer()


@app.command(rich_help_panel=ANALYSE)
def score(
    file: Annotated[Path, typer.Argument(help="A CSV, Parquet or Excel table. An empty cell is unobserved.")],
    out: Annotated[Path, typer.Option(help="The .csv, .parquet or .xlsx file to write.")],
    target: Annotated[
        str | None, typer.Option(help="The variable to predict.", show_default="the model's main outcome")
    ] = None,
    model: ModelOption = "champion",
    study: StudyOption = "accidents",
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add a column p_STATE for each state of the target to every row of a table."""
    from modeling.analysis.question import ask
    from modeling.errors import ModelError
    from orchestration.readers.tables import read_table, write_table

    question = ask(open_bundle(home, model, study), target)
    variables = question.model.variables
    table = read_table(file, expect=list(variables), every_row=True)
    assert table.typed is not None
    if table.rejects:
        first = table.rejects[0]
        raise InputError(f"{file.name}, row {first.row}: {first.reason}. Mend or remove it; every row gets a score.")
    used = [name for name in variables if name in table.frame and name != question.target]
    if not used:
        raise InputError(f"No column of {file.name} is a variable to predict from. Use {', '.join(variables)}.")
    findings = table.frame[used].assign(
        **{name: _numbers(table, name) for name in used if variables[name].edges is not None}
    )
    try:
        scores = question.model.predict_proba(findings, question.target).add_prefix("p_")
    except ModelError as error:
        raise InputError(f"{file.name}: {error}") from None
    rows = table.typed
    if taken := [name for name in scores if name in rows]:
        raise InputError(f"{file.name} already has a column {taken[0]}. Rename or remove it.")
    write_table(rows.assign(**scores), out)

    unsupported = {name: count for name in used if (count := _beyond_span(findings[name], variables[name]))}
    for name, count in unsupported.items():
        low, high = variables[name].span or (0, 0)
        messages.print(
            f"Unsupported: in {count:,} rows {name} lies outside the {low:g} to {high:g} that the training data "
            "covers. They were scored as the nearest bin.",
            style="yellow",
        )
    result = {"rows": len(rows), "target": question.target, "out": str(out), "used": used, "unsupported": unsupported}
    emit(result, as_json, _show)


def _numbers(table: "Table", name: str) -> "pd.Series":
    """The column's numbers. Cells that are none may name a state, and are left for the model to judge."""
    from pandas.api.types import is_numeric_dtype

    from orchestration.readers.values import parse_numbers

    assert table.typed is not None
    column, stored = table.frame[name], table.typed.iloc[:, table.frame.columns.get_loc(name)]
    numbers = parse_numbers(stored if is_numeric_dtype(stored) else column, whole=name == "gross_tonnage")
    words = column.notna() & numbers.isna()
    return numbers.astype(object).mask(words, column) if words.any() else numbers


def _beyond_span(column: "pd.Series", variable: "Variable") -> int:
    import pandas as pd

    if not variable.span:
        return 0
    numbers = pd.to_numeric(column, errors="coerce")
    return int(((numbers < variable.span[0]) | (numbers > variable.span[1])).sum())


def _show(result: dict[str, Any]) -> None:
    console.print(f"Scored {result['target']} for {result['rows']:,} rows into {result['out']}.")
    console.print(f"Evidence: {', '.join(result['used'])}.")
