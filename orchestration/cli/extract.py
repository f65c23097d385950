"""`highsea extract`, the text mining on any file, and `highsea sentences`, what it found for an arc."""

from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.table import Table
from rich.text import Text

from orchestration.cli import options
from orchestration.cli.common import ANALYSE, app, console, emit, open_bundle, warn
from orchestration.errors import InputError
from orchestration.home import Home

if TYPE_CHECKING:
    from nlp.pipeline.findings import Findings, Relation


_CAUSE, _EFFECT, _CUE = "bold yellow", "bold cyan", "underline"
_VERDICTS = {
    "contributed": "What contributed",
    "did_not_contribute": "What did not contribute",
    "risk": "Findings as to risk",
    "other": "Other findings",
}


@app.command(rich_help_panel=ANALYSE)
def extract(
    file: Annotated[Path, typer.Argument(help="A text, a PDF, or a table with a text in each row.")],
    column: Annotated[str | None, typer.Option(help="The table's column that holds the texts.")] = None,
    encoding: options.Encoding = None,
    everything: Annotated[
        bool, typer.Option("--all", help="For a report, also show each sentence that names a factor or a cause.")
    ] = False,
    home: options.Home = None,
    as_json: options.Json = False,
) -> None:
    """Find a report's conclusions and factors, or the factors and causes in a text or a column of a table."""
    from orchestration.tools.extract import extract_file

    items, notes = extract_file(Home(home), file, column, encoding)
    warn(notes + [f"{place} was not read: {found['unread']}." for place, found in items.items() if found["unread"]])
    emit(list(items.values()), as_json, lambda _: _show(items, everything))


@app.command(rich_help_panel=ANALYSE, epilog="Example: highsea sentences fatigue accident_type")
def sentences(
    cause: Annotated[str, typer.Argument(help="The variable that the arc starts from.")],
    effect: Annotated[str, typer.Argument(help="The variable that it leads to.")],
    model: options.Model = "champion",
    home: options.Home = None,
    as_json: options.Json = False,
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


def _show(items: "dict[str, Findings]", everything: bool) -> None:
    for place, findings in items.items():
        if findings["unread"]:
            continue
        console.print(Text(place, "bold"))
        _show_conclusions(findings)
        _show_facts(findings)
        if everything or findings["has_conclusions"] is None:
            _show_sentences(findings)
        console.print()


def _show_conclusions(findings: "Findings") -> None:
    if findings["summary"]:
        summary = Table.grid(padding=(0, 1))  # a table wraps its text, where the console's own lines do not
        summary.add_row(" ", Text(findings["summary"]))
        console.print(summary)
    for kind, title in _VERDICTS.items():
        statements = Table.grid(padding=(0, 1))
        for each in (each for each in findings["verdicts"] if each["kind"] == kind):
            factors = f" [{', '.join(each['factors'])}]" if each["factors"] else ""
            statements.add_row("  -", Text.assemble(each["statement"], (factors, "magenta")))
        if statements.rows:
            console.print(Text(f"\n  {title}", "bold"), statements)
    if findings["has_conclusions"] is not None:
        console.print()


def _show_facts(findings: "Findings") -> None:
    console.print(f"  factors: {', '.join(findings['factors']) or 'none cited'}", style="bold")
    for label, factors in (("ruled out", findings["ruled_out"]), ("only mentioned", findings["mentioned"])):
        if factors:
            console.print(f"  {label}: {', '.join(factors)}")
    measures = {"wind": (findings["wind_speed"], "m/s"), "waves": (findings["wave_height"], "m")}
    facts = [f"type: {findings['accident_type']}"] if findings["accident_type"] else []
    facts += [f"{name}: {value:g} {unit}" for name, (value, unit) in measures.items() if value is not None]
    if facts:
        console.print("  " + "; ".join(facts))


def _show_sentences(findings: "Findings") -> None:
    for found in findings["evidence"]:
        marks = {"denied": found["denied"], "hedged": found["hedged"], "mentioned": found["mentioned"]}
        label = found["factor"] + next((f" ({mark})" for mark, holds in marks.items() if holds), "")
        sentence = _marked(found["sentence"], {found["words"]: "bold"})
        console.print(Text.assemble("\n  ", (label, "magenta"), ": ", sentence))
    for stated, group in groupby(findings["relations"], key=itemgetter("sentence")):
        relations = list(group)
        console.print(Text.assemble("\n  ", _highlighted(stated, relations)))
        for relation in relations:
            cause = _end(relation["cause"], relation["cause_nodes"], _CAUSE)
            effect = _end(relation["effect"], relation["effect_nodes"], _EFFECT)
            console.print(Text.assemble("    ", cause, " -> ", effect, " (hedged)" * relation["hedged"]))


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
