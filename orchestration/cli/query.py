"""`highsea query`: one posterior, with the data behind it."""

from pathlib import Path
from typing import Annotated, Any

import typer

from modeling.analysis.wording import percent, percent_range
from orchestration.cli import options
from orchestration.cli.asking import chance_words, open_question, print_question, print_warnings
from orchestration.cli.common import ANALYSE, app, console, emit, messages, print_table


@app.command(
    rich_help_panel=ANALYSE, epilog="Example: highsea query severity --given waters=open_sea --given gross_tonnage=320"
)
def query(
    target: options.Target = None,
    given: options.Given = None,
    do: options.Do = None,
    matches: Annotated[
        Path | None, typer.Option(help="Write the matching training rows to this .csv, .xlsx or .parquet file.")
    ] = None,
    model: options.Model = "champion",
    study: options.Study = "accidents",
    home: options.Home = None,
    as_json: options.Json = False,
) -> None:
    """Give a variable's probabilities under some findings, and how much data they rest on."""
    from modeling.analysis.answer import answer, matching_rows

    question = open_question((home, model, study), target, given, do)
    result = answer(question)
    if matches:
        from orchestration.readers.tables import write_parts

        rows = matching_rows(question)
        write_parts([rows], matches, question.bundle.notes)
        messages.print(f"Wrote {len(rows):,} rows to {matches}.")
    emit(result, as_json, _show)


def _show(result: dict[str, Any]) -> None:
    print_question(result, with_state=False)
    posterior, support = result["posterior"], result["support"]
    if support:
        print_table(
            ["State", "Probability", "95% interval", "Among the matches", "Their share"],
            [
                [
                    state,
                    chance_words(result, chance),
                    percent_range(result["interval"][state]),
                    support["outcomes"][state],
                    percent(support["shares"].get(state)),
                ]
                for state, chance in posterior.items()
            ],
        )
        counted = " Each ship in an accident counts." * (support["unit"] == "ship")
        known = sum(support["outcomes"].values())
        graded = f", {known:,} with a known {result['target']}" * (known < support["matches"])
        matches = f"{support['matches']:,} of {support['rows']:,} training {support['unit']}s match"
        console.print(f"{matches}{graded}.{counted}")
        for name, seen in support["findings"].items():
            until = f", until {seen['last_year']}" if seen["last_year"] else ""
            console.print(
                f"  {name} is known for {seen['observed']:,}{until}; this finding rests on {seen['matches']:,}"
            )
    else:
        print_table(["State", "Probability"], [[state, percent(chance)] for state, chance in posterior.items()])
    if result["given"]:
        console.print(f"Probability of these findings, by the model: {result['evidence_probability']:.3g}")
    print_warnings(result["warnings"])
