"""Where each variable's box and each arc go: stages in columns, and each arc in a lane of its own between the boxes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import copysign

from modeling.network.graph import Arc

BOX_GAP, HEADING_HEIGHT, LANE, PORT, CORNER, ARROWHEAD = 8, 16, 3, 6, 6, 7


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


@dataclass
class Crossing:
    """An arc's way through one gap between columns."""

    start: tuple[float, float]
    end: tuple[float, float]
    track: float = 0
    """Where it runs upright."""

    @property
    def top(self) -> float:
        return min(self.start[1], self.end[1])

    @property
    def bottom(self) -> float:
        return max(self.start[1], self.end[1])

    def overlaps(self, other: "Crossing") -> bool:
        return self.top < other.bottom + PORT and other.top < self.bottom + PORT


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
    routes = {arc: _crossings(arc, named, passed[arc], ports, sheet) for arc in arcs}
    _give_tracks([crossing for route in routes.values() for crossing in route], sheet)
    paths = {arc: _path(route) for arc, route in routes.items()}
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


def _crossings(
    arc: Arc, named: dict[str, Box], passed: list[Box], ports: dict[tuple[Arc, str], float], sheet: Sheet
) -> list[Crossing]:
    """Its way through each gap between columns. An arc within a column turns round in the gap on the left."""
    parent, child = named[arc[0]], named[arc[1]]
    near, far = (0, sheet.box_width) if child.column > parent.column else (sheet.box_width, 0)
    if parent.column == child.column:
        near = far = 0
    points = [(parent.x + far, ports[arc, parent.name])]
    for box in passed:
        lane = box.y + box.height + BOX_GAP / 2 + LANE * (box.lanes.index(arc) + 0.5)
        points += [(box.x + near, lane), (box.x + far, lane)]
    points.append((child.x + near, ports[arc, child.name]))
    return [Crossing(start, end) for start, end in zip(points[::2], points[1::2], strict=True)]


def _give_tracks(crossings: list[Crossing], sheet: Sheet) -> None:
    """Crossings of one gap share an upright track only if they do not overlap, so that no arc hides another."""
    gaps: dict[float, list[list[Crossing]]] = defaultdict(list)
    for crossing in sorted(crossings, key=lambda each: each.bottom - each.top):
        tracks = gaps[max(crossing.start[0], crossing.end[0])]
        free = next((track for track in tracks if not any(map(crossing.overlaps, track))), None)
        if free is None:
            tracks.append(free := [])
        free.append(crossing)
    for right, tracks in gaps.items():
        room = (sheet.margin if right == sheet.margin else sheet.column_gap) - ARROWHEAD
        for number, track in enumerate(tracks):
            for crossing in track:
                crossing.track = right - ARROWHEAD - room * (number + 0.5) / (len(tracks) + 0.5)


def _path(crossings: list[Crossing]) -> str:
    """Level and upright lines, with rounded corners."""
    path = "M{},{:.1f}".format(*crossings[0].start)
    for each in crossings:
        (x0, y0), (x1, y1), x = each.start, each.end, each.track
        radius = min(CORNER, abs(y1 - y0) / 2, abs(x - x0), abs(x1 - x))
        into, down, out = (copysign(radius, way) for way in (x - x0, y1 - y0, x1 - x))
        path += f"H{x - into:.1f}Q{x:.1f},{y0:.1f} {x:.1f},{y0 + down:.1f}"
        path += f"V{y1 - down:.1f}Q{x:.1f},{y1:.1f} {x + out:.1f},{y1:.1f}H{x1}"
    return path
