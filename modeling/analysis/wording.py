"""Numbers and findings in words, alike in the terminal, the explorer and the report."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Protocol

CAPITALS = {"imo", "sar", "iacs", "gt", "psc", "auc"}
CODED = {"flag", "class_society"}
EDGE = r"(?:minus_)?\d+(?:p\d+)?"


def percent(share: float | None, digits: int = 1) -> str:
    """A share that is not certain never reads as 0% or 100%."""
    if share is None:
        return "–"
    step = 10 ** -(digits + 2)
    if 0 < share < step / 2:
        return f"<{step:.{digits}%}"
    return f">{1 - step:.{digits}%}" if 1 - step / 2 < share < 1 - 1e-12 else f"{share:.{digits}%}"


def percent_range(ends: Sequence[float]) -> str:
    digits = max(digits_for(ends[1]), int(0 < ends[1] - ends[0] < 0.02))
    return f"{100 * ends[0]:.{digits}f}–{ends[1]:.{digits}%}"


def digits_for(largest: float) -> int:
    """The decimals that percentages up to this share need, so that rare outcomes can be told apart."""
    return 0 if largest >= 0.1 or largest <= 0 else 1 if largest >= 0.01 else 2


def points_between(before: float, after: float, digits: int = 1) -> str:
    """The change between two shares as they are printed, so that a reader's subtraction gives the same."""
    return f"{round(100 * after, digits) - round(100 * before, digits):+z.{digits}f}"


def points(change: float) -> str:
    """A change of probability in percentage points."""
    return f"{round(100 * change, 1) or 0.0:+.1f}"


def words(name: Any) -> str:
    """An identifier as it reads in a sentence."""
    return " ".join(word.upper() if word in CAPITALS else word for word in str(name).split("_"))


def state_words(state: str, variable: str) -> str:
    """A state as it reads: bins as numbers, and the codes of flags and class societies in capitals."""
    if variable in CODED and state.islower():
        return " ".join(
            word.upper() if len(word) <= 4 and word not in ("etc", "non") else word for word in state.split("_")
        )
    bin_name = re.fullmatch(f"(under|from)_({EDGE})(?:_to_({EDGE}))?", state)
    if not bin_name or variable == "imo_band":
        return words(state)
    side, *edges = filter(None, bin_name.groups())
    numbers = [float(edge.replace("minus_", "-").replace("p", ".")) for edge in edges]
    may_be_years = max(map(abs, numbers)) < 10_000 and variable != "gross_tonnage"
    first, *second = (f"{edge:.10g}" if may_be_years else f"{edge:,.10g}" for edge in numbers)
    return f"{first} to {second[0]}" if second else f"under {first}" if side == "under" else f"{first} or more"


def sentence_case(name: Any) -> str:
    text = words(name)
    return text[:1].upper() + text[1:]


class Labelled(Protocol):
    @property
    def label(self) -> str: ...

    @property
    def labels(self) -> Mapping[str, str]: ...


class Words:
    """A model's variables and states as they read: by their labels or, lacking those, by their names."""

    def __init__(self, variables: Mapping[str, Labelled] | None = None) -> None:
        self._variables = variables or {}

    def title(self, name: str) -> str:
        return sentence_case((name in self._variables and self._variables[name].label) or name)

    def name(self, name: str) -> str:
        """The title as it stands inside a sentence."""
        title = self.title(name)
        return title if title[1:2].isupper() else title[:1].lower() + title[1:]

    def state(self, name: str, state: str) -> str:
        return (name in self._variables and self._variables[name].labels.get(state)) or state_words(state, name)

    def findings(self, findings: Mapping[str, Any]) -> str:
        return ", ".join(
            f"{self.name(name)}: {_either(finding, partial(self.state, name))}" for name, finding in findings.items()
        )

    def scenario(self, result: Mapping[str, Any]) -> str:
        """The findings and interventions of a result."""
        parts = {"given": result["given"], "setting": result["do"]}
        return "; ".join(f"{word} {self.findings(findings)}" for word, findings in parts.items() if findings)


def as_typed(findings: Mapping[str, Any]) -> str:
    """Findings in the names that commands take."""
    return ", ".join(f"{name}={_either(finding, str)}" for name, finding in findings.items())


def _either(finding: Any, label: Callable[[str], str]) -> str:
    if isinstance(finding, Mapping):
        return " or ".join(f"{label(state)} (likelihood {weight:g})" for state, weight in finding.items())
    return " or ".join(map(label, [finding] if isinstance(finding, str) else finding))


def listed(items: Sequence[str], most: int | None = None) -> str:
    if most and len(items) > most:
        items = [*items[:most], f"{len(items) - most} more"]
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def number(value: Any, signed: bool = False) -> str:
    """Any cell of a table."""
    sign = "+" * signed
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:{sign},}" if isinstance(value, int) else f"{value:{sign}z,.3f}"
    return "–" if value is None else str(value)
