"""Numbers and findings in words, alike in the terminal, the explorer and the report."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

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
    return f"{100 * ends[0]:.0f}–{ends[1]:.0%}"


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


def conditions(findings: Mapping[str, Any], plain: bool = True) -> str:
    """Findings as a phrase, or without `plain` in the names that commands take."""

    def phrase(name: str, finding: Any) -> str:
        states = [finding] if isinstance(finding, str) else list(finding)
        labels = [state_words(state, name) for state in states] if plain else states
        if isinstance(finding, Mapping):
            labels = [f"{label} (likelihood {finding[state]:g})" for label, state in zip(labels, states, strict=True)]
        return (f"{words(name)}: " if plain else f"{name}=") + " or ".join(labels)

    return ", ".join(phrase(name, finding) for name, finding in findings.items())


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
