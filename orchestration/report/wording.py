"""Numbers and findings in words, alike in the terminal, the explorer and the report."""

from collections.abc import Mapping, Sequence
from typing import Any

CAPITALS = {"imo", "sar", "iacs", "gt", "psc", "auc"}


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


def sentence_case(name: Any) -> str:
    text = words(name)
    return text[:1].upper() + text[1:]


def conditions(findings: Mapping[str, Any], plain: bool = True) -> str:
    """Findings as a phrase, or without `plain` in the names that commands take."""
    spell = words if plain else str

    def value(finding: Any) -> str:
        if isinstance(finding, Mapping):
            return " or ".join(f"{spell(state)} (likelihood {weight:g})" for state, weight in finding.items())
        return spell(finding) if isinstance(finding, str) else " or ".join(map(spell, finding))

    return ", ".join(f"{spell(name)}{': ' if plain else '='}{value(finding)}" for name, finding in findings.items())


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
        return f"{value:{sign},}" if isinstance(value, int) else f"{value:{sign},.3f}"
    return "–" if value is None else str(value)
