"""The network as SVG: with a belief bar for each state on a screen, and by names alone on paper and phones."""

from textwrap import wrap
from typing import Any

from markupsafe import Markup

from modeling.analysis.cautions import cannot_tell
from modeling.analysis.question import Question
from modeling.analysis.wording import percent
from modeling.network.layout import Box, Sheet, lay_out
from orchestration.report.templating import environment

# Each fits its medium at full size, so that the text is not scaled down.
SCREEN = Sheet(columns=5, box_width=150, column_gap=44, margin=22)
PAPER = Sheet(columns=4, box_width=122, column_gap=56, margin=36)
PHONE = Sheet(columns=1, box_width=170, column_gap=0, margin=190)
CAUSES, EFFECTS = ("ship", "environment", "human", "management"), ("outcome", "consequence", "reporting")
LINE, LETTER, FIGURE = 13, 5.7, 36  # pixels: a line's height, a letter's mean width, the room for a percentage
MOSTLY_KNOWN = 0.95


def draw_network(question: Question, arcs: list[dict[str, Any]], sheet: Sheet = SCREEN) -> Markup:
    """`arcs` are as `describe_arcs` gives them."""
    unknown = cannot_tell(question, question.variables)
    beliefs = question.beliefs() if sheet is SCREEN else {}
    nodes = {
        name: _node(question, name, sheet, beliefs[name].tolist() if beliefs else [], name in unknown)
        for name in _in_stages(question)
    }
    boxes = [Box(name, question.model.variables[name].group, node["height"]) for name, node in nodes.items()]
    described = {(arc["parent"], arc["child"]): arc for arc in arcs}
    context = {
        "layout": lay_out(boxes, list(described), sheet),
        "width": sheet.box_width,
        "line": LINE,
        "nodes": nodes,
        "arcs": described,
        "question": question,
        "say": question.say,
    }
    return Markup(environment().get_template("network.svg").render(context))


def _in_stages(question: Question) -> list[str]:
    """Group by group from causes to effects, and within a group parents before their children."""
    network, variables, depths = question.network, question.model.variables, dict[str, int]()
    for name in network.parents_first:
        depths[name] = 1 + max((depths[parent] for parent in network.parents[name]), default=0)
    groups = dict.fromkeys(variables[name].group for name in sorted(depths, key=depths.__getitem__))
    stages = [*CAUSES, *(group for group in groups if group not in CAUSES + EFFECTS), *EFFECTS]
    return sorted(question.variables, key=lambda name: (stages.index(variables[name].group), depths[name]))


def _node(question: Question, name: str, sheet: Sheet, beliefs: list[float], is_unknown: bool) -> dict[str, Any]:
    variable, say = question.model.variables[name], question.say
    title = _lines(say.title(name), (sheet.box_width - 8) / 1.08)
    top, rows = LINE * len(title) + 4, []
    cases = question.training and question.training.about([name])
    counts = cases.counts(name) if cases else None
    for position, (state, belief) in enumerate(zip(variable.recorded, beliefs, strict=False)):
        lines = _lines(say.state(name, state), sheet.box_width - 6, FIGURE)
        is_unseen = counts is not None and counts.any() and not counts[position]
        rows.append({"state": state, "lines": lines, "belief": belief, "y": top + 1, "unseen": is_unseen})
        top += LINE * len(lines)
    footer = ["effect unknown"] * is_unknown
    if beliefs and cases and counts is not None and 0 < counts.sum() < MOSTLY_KNOWN * len(cases):
        until = f", until {variable.last_year}" if variable.last_year else ""
        footer.append(f"known in {percent(counts.sum() / len(cases), 0)}{until}")
    height = top + LINE * len(footer) + 3 * bool(rows or footer)
    return {"title": title, "rows": rows, "footer": footer, "height": height, "unknown": is_unknown}


def _lines(text: str, width: float, beside_first: float = 0) -> list[str]:
    indent = " " * round(beside_first / LETTER)
    lines = wrap(text, int(width / LETTER), initial_indent=indent, max_lines=3, placeholder="…")
    return [line.strip() for line in lines] or [""]
