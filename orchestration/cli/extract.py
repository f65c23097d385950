"""`highsea extract`: the text mining on any file, outside a run."""

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from orchestration.cli.common import ANALYSE, HomeOption, JsonOption, console, emit, messages
from orchestration.home import Home

if TYPE_CHECKING:
    from nlp.pipeline.findings import Findings

app = typer.Typer()

_CAUSE, _EFFECT, _CUE = "bold yellow", "bold cyan", "underline"


@app.command(rich_help_panel=ANALYSE)
def extract(
    file: Annotated[Path, typer.Argument(help="A text, a PDF, or a table with a text in each row.")],
    column: Annotated[str | None, typer.Option(help="The table's column that holds the texts.")] = None,
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find the factors, causes and effects in a text, a PDF or a column of a table."""
    from orchestration.tools.extract import extract_file

    items = extract_file(Home(home), file, column)
    for place, findings in items.items():
        if findings["unread"]:
            messages.print(f"{place} was not read: {findings['unread']}.", style="yellow")
    emit(list(items.values()), as_json, lambda _: _show(items))


def _show(items: "dict[str, Findings]") -> None:
    for place, findings in items.items():
        if findings["unread"]:
            continue
        console.print(place, style="bold")
        measures = {"wind": (findings["wind_speed"], "m/s"), "waves": (findings["wave_height"], "m")}
        facts = [f"factors: {', '.join(findings['factors']) or 'none cited'}"]
        facts += [f"type: {findings['accident_type']}"] if findings["accident_type"] else []
        facts += [f"{name}: {value:g} {unit}" for name, (value, unit) in measures.items() if value is not None]
        console.print("  " + "; ".join(facts))
        for found in findings["evidence"]:
            label = found["factor"] + (" (denied)" if found["denied"] else " (hedged)" if found["hedged"] else "")
            console.print(
                Text.assemble("\n  ", (label, "magenta"), ": ", _marked(found["sentence"], {found["words"]: "bold"}))
            )
        for sentence, group in groupby(findings["relations"], key=lambda relation: relation["sentence"]):
            relations = list(group)
            ends = {relation["cue"]: _CUE for relation in relations}
            ends |= {relation["effect"]: _EFFECT for relation in relations}
            ends |= {relation["cause"]: _CAUSE for relation in relations}
            console.print(Text.assemble("\n  ", _marked(sentence, ends)))
            for relation in relations:
                cause = _end(relation["cause"], relation["cause_nodes"], _CAUSE)
                effect = _end(relation["effect"], relation["effect_nodes"], _EFFECT)
                console.print(Text.assemble("    ", cause, " -> ", effect, " (hedged)" * relation["hedged"]))
        console.print()


def _marked(sentence: str, styles: dict[str, str]) -> Text:
    text = Text(" ".join(sentence.split()))
    for words, style in styles.items():
        text.highlight_words([" ".join(words.split())], style)
    return text


def _end(words: str, nodes: list[str], style: str) -> Text:
    return Text.assemble((words, style), (f" [{', '.join(nodes)}]" if nodes else "", "dim"))
