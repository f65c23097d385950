"""Where each variable's box and each arc go: stages in columns, and each arc in a lane of its own between the boxes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from modeling.network.graph import Arc

BOX_GAP, HEADING_HEIGHT, LANE, PORT = 8, 16, 3, 6


@dataclass(frozen=True)
class Sheet:
    """The room that a drawing has."""

    columns: int
    box_width: int
    column_gap: int
    margin: int
    """On the left, where arcs within the first column bend."""


@dataclass
class Box:
    name: str
    stage: str
    height: float
    heading: str = ""
    column: int = 0
    x: float = 0
    y: float = 0
    lanes: list[Arc] = field(default_factory=list)
    """The arcs that pass beneath it."""

    @property
    def middle(self) -> float:
        return self.y + self.height / 2

    @property
    def bottom(self) -> float:
        return self.y + self.height + BOX_GAP + LANE * len(self.lanes)


@dataclass(frozen=True)
class Layout:
    boxes: list[Box]
    arcs: dict[Arc, str]
    width: int
    height: int


def lay_out(boxes: Sequence[Box], arcs: Sequence[Arc], sheet: Sheet) -> Layout:
    """Place the boxes in their order, down one column after another, and give each arc an SVG path."""
    named, columns = {box.name: box for box in boxes}, _columns(boxes, sheet)
    for (name, _), attached in _sides(named, arcs).items():
        named[name].height = max(named[name].height, PORT * len(attached))
    _stack(columns)
    passed = {arc: _thread(arc, named, columns) for arc in arcs}
    _stack(columns)
    for box in boxes:
        box.lanes.sort(key=lambda arc: sum(named[name].middle for name in arc))
    ports = _ports(named, arcs, passed)
    paths = {arc: _path(arc, named, passed[arc], ports, sheet) for arc in arcs}
    height = max(column[-1].bottom for column in columns)
    return Layout(list(boxes), paths, round(columns[-1][0].x) + sheet.box_width + 2, round(height))


def _columns(boxes: Sequence[Box], sheet: Sheet) -> list[list[Box]]:
    """As even in height as their order allows."""
    limit = max(box.height for box in boxes)
    while len(columns := _filled(boxes, limit)) > sheet.columns:
        limit *= 1.02
    for number, column in enumerate(columns):
        for above, box in pairwise([None, *column]):
            assert box is not None
            box.column, box.x = number, sheet.margin + number * (sheet.box_width + sheet.column_gap)
            box.heading = "" if above and above.stage == box.stage else box.stage
    return columns


def _filled(boxes: Sequence[Box], limit: float) -> list[list[Box]]:
    columns: list[list[Box]] = []
    used = limit
    for box in boxes:
        if used + box.height > limit:
            columns.append([])
            used = 0
        columns[-1].append(box)
        used += box.height + BOX_GAP
    return columns


def _stack(columns: list[list[Box]]) -> None:
    for column in columns:
        top = 2.0
        for box in column:
            box.y = top + HEADING_HEIGHT * bool(box.heading)
            top = box.bottom


def _thread(arc: Arc, named: dict[str, Box], columns: list[list[Box]]) -> list[Box]:
    """In each column between its ends, the box beneath which the arc passes: near its line, and not crowded."""
    parent, child = named[arc[0]], named[arc[1]]
    step, passed = 1 if child.column > parent.column else -1, []
    for number in range(parent.column + step, child.column, step):
        straight = parent.middle + (child.middle - parent.middle) * (number - parent.column) / (
            child.column - parent.column
        )
        passed.append(min(columns[number], key=lambda box: abs(box.y + box.height - straight) + 10 * len(box.lanes)))
        passed[-1].lanes.append(arc)
    return passed


def _sides(named: dict[str, Box], arcs: Sequence[Arc]) -> dict[tuple[str, bool], list[Arc]]:
    """The arcs at each box's right side (True) and at its left."""
    sides = defaultdict(list)
    for arc in arcs:
        for name, other in (arc, arc[::-1]):
            sides[name, named[other].column > named[name].column].append(arc)
    return sides


def _ports(named: dict[str, Box], arcs: Sequence[Arc], passed: dict[Arc, list[Box]]) -> dict[tuple[Arc, str], float]:
    """The height at which each arc meets each of its boxes. They share a side in the order of where they lead."""
    ports = {}
    for (name, _), attached in _sides(named, arcs).items():
        box, leads_to = named[name], {}
        for arc in attached:
            route = [named[arc[0]].middle, *(each.y + each.height for each in passed[arc]), named[arc[1]].middle]
            leads_to[arc] = route[1] if name == arc[0] else route[-2]
        for position, arc in enumerate(sorted(attached, key=leads_to.__getitem__)):
            ports[arc, name] = box.y + box.height * (position + 0.5) / len(attached)
    return ports


def _path(arc: Arc, named: dict[str, Box], passed: list[Box], ports: dict[tuple[Arc, str], float], sheet: Sheet) -> str:
    parent, child = named[arc[0]], named[arc[1]]
    start, end = ports[arc, parent.name], ports[arc, child.name]
    if parent.column == child.column:
        room, length = sheet.column_gap if parent.column else sheet.margin, abs(end - start)
        bend = parent.x - (12 + (1.3 * room - 12) * length / (length + 250))
        return f"M{parent.x},{start:.1f}C{bend:.1f},{start:.1f} {bend:.1f},{end:.1f} {child.x},{end:.1f}"
    near, far = (0, sheet.box_width) if child.column > parent.column else (sheet.box_width, 0)
    points = [(parent.x + far, start)]
    for box in passed:
        lane = box.y + box.height + BOX_GAP / 2 + LANE * (box.lanes.index(arc) + 0.5)
        points += [(box.x + near, lane), (box.x + far, lane)]
    points.append((child.x + near, end))
    curves = (
        f"C{(x0 + x1) / 2},{y0:.1f} {(x0 + x1) / 2},{y1:.1f} {x1},{y1:.1f}" for (x0, y0), (x1, y1) in pairwise(points)
    )
    return f"M{points[0][0]},{start:.1f}" + "".join(curves)
