"""The network as SVG: with a belief bar for each state on a screen, and by names alone on paper."""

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
CAUSES, EFFECTS = ("ship", "environment", "human", "management"), ("outcome", "consequence", "reporting")
LINE, FIGURE = 13, 39  # pixels: a line's height, and the room for a percentage or for two compared
INDENT = 6  # of a label's further lines, which would else read as states
MOSTLY_KNOWN = 2 / 3
MANY_STATES, MOST_LINES = 20, 3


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
    cases = question.training and question.training.about([name])
    counts = cases.counts(name) if cases else None
    rows = [
        {
            "state": state,
            "position": position,
            "label": say.state(name, state),
            "belief": belief,
            "unseen": counts is not None and counts.any() and not counts[position],
        }
        for position, (state, belief) in enumerate(zip(variable.recorded, beliefs, strict=False))
        if state != "not_cited"  # it is what "cited" leaves
    ]
    bottom = _place(rows, LINE * len(title) + 4, sheet.box_width - 2)
    footer = "effect unknown" * is_unknown
    if not footer and rows and cases and counts is not None and counts.any():
        footer = _coverage(question, name, counts.sum() / len(cases))
    height = bottom + LINE * bool(footer) + 3 * bool(rows or footer)
    return {"title": title, "rows": rows, "footer": footer, "height": height, "unknown": is_unknown}


def _coverage(question: Question, name: str, share: float) -> str:
    """Only for a variable that is often missing, or no longer recorded."""
    variables = question.model.variables
    year, latest = variables[name].last_year, max(each.last_year or 0 for each in variables.values())
    until = f", until {year}" if year and year < latest else ""
    return f"known in {percent(share, 0)}{until}" if until or share < MOSTLY_KNOWN else ""


def _place(rows: list[dict[str, Any]], top: float, width: float) -> float:
    """Gives each row its lines and place, and returns where the last ends. Many short ones, like flags, go in pairs."""
    is_left_taken = False
    for row in rows:
        is_half = len(rows) > MANY_STATES and _width(row["label"]) + FIGURE + 4 <= width / 2
        is_right = is_half and is_left_taken
        row["lines"] = _lines(row["label"], width - 4 - INDENT, FIGURE - INDENT)
        row["width"] = width / 2 if is_half else width
        row["x"], row["y"] = (width / 2, top - LINE) if is_right else (0, top)
        top, is_left_taken = row["y"] + LINE * len(row["lines"]), is_half and not is_right
    return top


def _lines(text: str, width: float, beside_first: float = 0) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and _width(f"{lines[-1]} {word}") <= width - beside_first * (len(lines) == 1):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    if len(lines) > MOST_LINES:
        lines[MOST_LINES - 1 :] = [f"{lines[MOST_LINES - 1]}…"]
    return [_cut(line, width - beside_first * (not at)) for at, line in enumerate(lines)] or [""]


def _cut(line: str, width: float) -> str:
    return next(
        each for end in range(len(line), -1, -1) if _width(each := line[:end] + "…" * bool(line[end:])) <= width
    )


def _width(text: str) -> float:
    """Roughly, in 11-pixel Arial. Letters from beyond Europe are taken to be square."""
    narrow, wide = sum(letter in " ',.()-fijlrtI" for letter in text), sum(letter in "mwMW" for letter in text)
    square = sum(ord(letter) > 0x2E7F for letter in text)
    return 6.1 * len(text) - 3 * narrow + 3 * wide + 5 * square + 1.5 * sum(map(str.isupper, text))
