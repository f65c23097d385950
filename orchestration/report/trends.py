"""Trends in words."""

from typing import Any


def change_words(change: dict[str, Any]) -> str:
    """As the end of a sentence about a count or a rate."""
    (low, high), (first, last) = change["interval"], change["years"]
    figures = f"{change['yearly']:+.1%} a year (95% interval {low:+.1%} to {high:+.1%})"
    verb = "fell" if high < 0 else "rose" if low > 0 else "showed no clear change"
    return f"{verb} in {first}–{last}: {figures}"


def sentence(result: dict[str, Any]) -> str:
    """How all accidents developed; empty if there are too few years to tell."""
    total = result["series"][0]
    changes = {"Reported accidents": total["change"], "Very serious ones": total["very_serious_change"]}
    return " ".join(f"{what} {change_words(change)}." for what, change in changes.items() if change)
