"""Where each variable's box and each arc go: stages in columns, and arcs threaded through the gaps between boxes."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from modeling.bundles import Model
from modeling.network import Network

BOX_WIDTH, TITLE_HEIGHT, STATE_HEIGHT, FOOTER_HEIGHT = 166, 18, 13, 11
COLUMN_GAP, BOX_GAP, HEADING_HEIGHT, MARGIN = 42, 11, 15, 20
LAPTOP_HEIGHT, USUAL_COLUMNS, UNTANGLING_SWEEPS = 620, 5, 3
CAUSES, EFFECTS = ("ship", "environment", "management", "human"), ("outcome", "consequence", "reporting")


@dataclass
class Box:
    name: str
    column: int
    y: float
    height: int
    stage: str
    heading: str = ""

    @property
    def x(self) -> int:
        return _left(self.column)

    @property
    def middle(self) -> float:
        return self.y + self.height / 2


@dataclass(frozen=True)
class Layout:
    boxes: list[Box]
    arcs: dict[tuple[str, str], str]
    width: int
    height: int


def lay_out(model: Model) -> Layout:
    """Place a network, by its variables' groups where it has them and from causes to effects otherwise."""
    heights = {
        name: TITLE_HEIGHT + STATE_HEIGHT * len(variable.states) + 2 + FOOTER_HEIGHT * (variable.observed is not None)
        for name, variable in model.variables.items()
    }
    network, columns = model.network, _columns_by_depth(model, heights) or _columns_by_stage(model, heights)
    height = max(_bottom(column) for column in columns)
    boxes = {box.name: box for column in columns for box in column}
    for column in columns:
        _stack(column, height)
    for column in (columns[::-1] + columns) * UNTANGLING_SWEEPS:
        _order_by_neighbours(column, boxes, network)
        _stack(column, height)
    lanes: Counter[tuple[int, float]] = Counter()
    to_reporting_first = sorted(network.arcs, key=lambda arc: boxes[arc[1]].stage != "reporting")  # they lie beneath
    arcs = {arc: _route(arc, boxes, columns, network, lanes) for arc in to_reporting_first}
    return Layout(
        [box for column in columns for box in column],
        arcs,
        _left(len(columns)) - COLUMN_GAP + MARGIN,
        round(height) + BOX_GAP,
    )


def _left(column: int) -> int:
    return MARGIN + column * (BOX_WIDTH + COLUMN_GAP)


def _bottom(column: list[Box]) -> float:
    return column[-1].y + column[-1].height if column else 0


def _stages(model: Model) -> dict[str, list[str]]:
    """The variables of each group, parents before their children."""
    depths: dict[str, int] = {}
    for name in model.network.parents_first:
        depths[name] = 1 + max((depths[parent] for parent in model.network.parents[name]), default=0)
    stages: dict[str, list[str]] = {stage: [] for stage in CAUSES}
    for name in sorted(model.network.variables, key=depths.__getitem__):
        stages.setdefault(model.variables[name].group, []).append(name)
    order = [stage for stage in stages if stage not in EFFECTS] + list(EFFECTS)
    return {stage: stages[stage] for stage in order if stages.get(stage)}


def _columns_by_depth(model: Model, heights: dict[str, int]) -> list[list[Box]] | None:
    """A column for each step from cause to effect, if the groups are no such steps and the result fits a laptop."""
    network, variables = model.network, model.variables
    if 3 * sum(variables[parent].group == variables[child].group for parent, child in network.arcs) <= 2 * len(
        network.arcs
    ):
        return None
    steps = dict.fromkeys(network.variables, 0)  # to the farthest effect
    for child in network.parents_first[::-1]:
        for parent in network.parents[child]:
            steps[parent] = max(steps[parent], steps[child] + 1)
    columns: list[list[Box]] = [[] for _ in range(max(steps.values()) + 1)]
    for name, step in steps.items():
        columns[-1 - step].append(Box(name, len(columns) - 1 - step, 0, heights[name], ""))
        _stack(columns[-1 - step])
    return columns if len(columns) <= USUAL_COLUMNS and max(map(_bottom, columns)) <= LAPTOP_HEIGHT else None


def _columns_by_stage(model: Model, heights: dict[str, int]) -> list[list[Box]]:
    even_height = (sum(heights.values()) + BOX_GAP * len(heights)) / (USUAL_COLUMNS - 0.5)
    stages = _stages(model)
    # Without groups, short columns keep a small network from collapsing into one.
    limit = max(even_height, LAPTOP_HEIGHT if len(stages) > 2 else LAPTOP_HEIGHT / 4)
    columns: list[list[Box]] = [[]]
    previous = ""
    for stage, names in stages.items():
        needed = HEADING_HEIGHT + sum(heights[name] + BOX_GAP for name in names)
        if columns[-1] and ("outcome" in (stage, previous) or needed <= limit < _bottom(columns[-1]) + needed):
            columns.append([])
        for name in names:
            if columns[-1] and _bottom(columns[-1]) + BOX_GAP + heights[name] > limit:
                columns.append([])
            columns[-1].append(Box(name, len(columns) - 1, 0, heights[name], stage))
            _stack(columns[-1])
        previous = stage
    return columns


def _order_by_neighbours(column: list[Box], boxes: dict[str, Box], network: Network) -> None:
    """Within each stage, bring every box level with the variables that it is joined to. Outcomes keep their order."""

    def level(box: Box) -> float:
        joined = [boxes[name].middle for arc in network.arcs if box.name in arc for name in arc if name != box.name]
        return fmean(joined or [box.middle])

    stages = [box.stage for box in column]
    column.sort(key=lambda box: (stages.index(box.stage), 0 if box.stage == "outcome" else level(box)))


def _stack(column: list[Box], height: float = 0) -> None:
    """Set the boxes one below another, sharing among the gaps what is left of `height`."""
    top, stage = 2.0, ""
    for box in column:
        box.heading = box.stage if box.stage != stage else ""
        box.y = top + HEADING_HEIGHT * bool(box.heading)
        top, stage = box.y + box.height + BOX_GAP, box.stage
    spare = max(0, height - _bottom(column)) / (len(column) + 1)
    for position, box in enumerate(column, 1):
        box.y = round(box.y + spare * position)


def _route(
    arc: tuple[str, str],
    boxes: dict[str, Box],
    columns: list[list[Box]],
    network: Network,
    lanes: Counter[tuple[int, float]],
) -> str:
    parent, child = boxes[arc[0]], boxes[arc[1]]
    # Arrowheads share the child's side in the order of their parents' heights, so that they do not pile up.
    siblings = sorted(network.parents[child.name], key=lambda name: boxes[name].middle)
    end = child.y + child.height * (siblings.index(parent.name) + 1) / (len(siblings) + 1)
    if parent.column == child.column:
        bulge = min(MARGIN + 4, 16 + abs(end - parent.middle) / 20)
        start, x = parent.middle, parent.x
        return f"M{x},{start:.0f}C{x - bulge:.0f},{start:.0f} {x - bulge:.0f},{end:.0f} {x},{end:.0f}"
    step = 1 if child.column > parent.column else -1
    near, far = (0, BOX_WIDTH)[::step]
    points = [(parent.x + far, parent.middle)]
    for column in range(parent.column + step, child.column, step):
        straight = points[-1][1] + (end - points[-1][1]) / (abs(child.column - column) + 1)
        gap = min(_gaps(columns[column]), key=lambda y: abs(y - straight) + 12 * lanes[column, y])
        lane = gap + (0, 3, -3)[lanes[column, gap] % 3]
        lanes[column, gap] += 1
        points += [(_left(column) + near, lane), (_left(column) + far, lane)]
    points.append((child.x + near, end))
    curves = (
        f"C{(x0 + x1) / 2:.0f},{y0:.0f} {(x0 + x1) / 2 - 6 * step:.0f},{y1:.0f} {x1},{y1:.0f}"
        for (x0, y0), (x1, y1) in pairwise(points)
    )
    return f"M{points[0][0]},{points[0][1]:.0f}" + "".join(curves)


def _gaps(column: list[Box]) -> list[float]:
    return [box.y + box.height + BOX_GAP / 2 for box in column] + [
        box.y - BOX_GAP / 2 - HEADING_HEIGHT * bool(box.heading) for box in column[:1] if box.y > 2 * HEADING_HEIGHT
    ]
