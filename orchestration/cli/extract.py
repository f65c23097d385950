"""`highsea extract`, the text mining on any file, and `highsea sentences`, what it found for an arc."""

from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.text import Text

from orchestration.cli.common import ANALYSE, HomeOption, JsonOption, ModelOption, console, emit, messages, open_bundle
from orchestration.errors import InputError
from orchestration.home import Home

if TYPE_CHECKING:
    from nlp.pipeline.findings import Findings, Relation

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


@app.command(rich_help_panel=ANALYSE, epilog="Example: highsea sentences fatigue accident_type")
def sentences(
    cause: Annotated[str, typer.Argument(help="The variable that the arc starts from.")],
    effect: Annotated[str, typer.Argument(help="The variable that it leads to.")],
    model: ModelOption = "champion",
    home: HomeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show every sentence that a model has for an arc, whether or not the arc was kept."""
    from modeling.analysis.question import ask

    bundle = open_bundle(home, model)
    if "relations" not in bundle.tables:
        raise InputError(f"The model {model} was learnt from no text. Name an accident model with --model.")
    parent, child = (ask(bundle, name).target for name in (cause, effect))
    relations = bundle.tables["relations"]
    stated = relations[(relations["cause_node"] == parent) & (relations["effect_node"] == child)]
    result = {
        "cause": parent,
        "effect": child,
        "documents": stated["document_id"].nunique(),
        "sentences": stated[["reference", "sentence", "cause", "effect", "cue", "hedged"]].to_dict("records"),
    }
    emit(result, as_json, _show_arc)


def _show_arc(arc: dict[str, Any]) -> None:
    documents = f"{arc['documents']:,} document{'s' * (arc['documents'] != 1)}"
    console.print(f"{arc['cause']} -> {arc['effect']}: stated in {documents}", style="bold")
    for (reference, sentence), group in groupby(arc["sentences"], key=itemgetter("reference", "sentence")):
        console.print(Text.assemble("\n  ", (reference, "magenta"), ": ", _highlighted(sentence, list(group))))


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
            console.print(Text.assemble("\n  ", _highlighted(sentence, relations)))
            for relation in relations:
                cause = _end(relation["cause"], relation["cause_nodes"], _CAUSE)
                effect = _end(relation["effect"], relation["effect_nodes"], _EFFECT)
                console.print(Text.assemble("    ", cause, " -> ", effect, " (hedged)" * relation["hedged"]))
        console.print()


def _highlighted(sentence: str, relations: "list[Relation]") -> Text:
    ends = {relation["cue"]: _CUE for relation in relations}
    ends |= {relation["effect"]: _EFFECT for relation in relations}
    ends |= {relation["cause"]: _CAUSE for relation in relations}
    return _marked(sentence, ends)


def _marked(sentence: str, styles: dict[str, str]) -> Text:
    text = Text(" ".join(sentence.split()))
    for words, style in styles.items():
        text.highlight_words([" ".join(words.split())], style)
    return text


def _end(words: str, nodes: list[str], style: str) -> Text:
    return Text.assemble((words, style), (f" [{', '.join(nodes)}]" if nodes else "", "dim"))
