"""Charts as plain data, which the macro `chart` of sections.html draws as SVG."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

WIDTH, HEIGHT = 400, 230


def figure(value: float) -> str:
    """To three digits, which is more than these estimates know."""
    if not math.isfinite(value):
        return "no limit"
    rounded = float(f"{value:.3g}")
    for size, suffix in ((1e9, "bn"), (1e6, "m")):
        if abs(rounded) >= size:
            return f"{rounded / size:,g}{suffix}"
    return f"{rounded:z,.8f}".rstrip("0").rstrip(".")


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    is_log: bool = False
    is_whole: bool = False
    """For years and ranks, which are written in full and have no fractions."""

    def place(self, value: float) -> float:
        """From 0 to 1; what lies beyond the axis is put on its end."""
        low, high, value = self.low, self.high, min(max(value, self.low), self.high)
        return math.log(value / low) / math.log(high / low) if self.is_log else (value - low) / (high - low)

    def ticks(self) -> list[tuple[float, str]]:
        if self.is_log:
            powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
            values = [first * 10.0**power for power in powers for first in ((1,) if len(powers) > 3 else (1, 2, 5))]
        else:
            unit = 10.0 ** math.floor(math.log10((self.high - self.low) / 7))
            step = next(unit * first for first in (1, 2, 5, 10) if (self.high - self.low) / (unit * first) <= 7)
            step = max(step, self.is_whole)
            values = [step * number for number in range(math.ceil(self.low / step), int(self.high // step) + 1)]
        inside = (value for value in values if self.low <= value <= self.high)
        return [(self.place(value), f"{value:.0f}" if self.is_whole else figure(value)) for value in inside]


@dataclass
class Chart:
    title: str
    x: Axis
    y: Axis
    caption: str = ""
    marks: list[dict[str, Any]] = field(default_factory=list)

    def line(self, xs: Iterable[float], ys: Iterable[float], kind: str = "line") -> None:
        """`kind` is line, dashed, whisker, or band for an outline to fill."""
        points = (f"{x},{y}" for x, y in map(self._at, xs, ys))
        self.marks.append({"kind": kind, "path": "M" + "L".join(points)})

    def dot(self, x: float, y: float, title: str, ends: Sequence[float] = (), is_marked: bool = False) -> None:
        if ends:
            self.line([x, x], ends, "whisker")
        self.marks.append({"kind": "dot", "at": self._at(x, y), "title": title, "marked": is_marked})

    def label(self, x: float, y: float, text: str) -> None:
        """Left out where it would cover another."""
        across, down = at = self._at(x, y)
        others = (mark["at"] for mark in self.marks if mark["kind"] == "label")
        if all(abs(across - other[0]) > 4.2 * len(text) + 14 or abs(down - other[1]) > 11 for other in others):
            self.marks.append({"kind": "label", "at": at, "text": text})

    def drawn(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "caption": self.caption,
            "x": {"title": self.x.title, "ticks": [(round(WIDTH * at, 1), text) for at, text in self.x.ticks()]},
            "y": {"title": self.y.title, "ticks": [(round(HEIGHT * (1 - at), 1), text) for at, text in self.y.ticks()]},
            "marks": self.marks,
        }

    def _at(self, x: float, y: float) -> tuple[float, float]:
        return round(WIDTH * self.x.place(x), 1), round(HEIGHT * (1 - self.y.place(y)), 1)
