"""Illustrative answers, made up to show the method. No expert gave them."""

from modeling.human_error.answers import Expert, triangle
from modeling.human_error.factors import QUESTIONS

NOTE = "Illustrative answers: no expert gave them, and these figures describe no real control centre."
WEIGHTS = {"Illustrative 1": 2.0, "Illustrative 2": 1.0, "Illustrative 3": 1.0}
ANSWERS: dict[str, tuple[str | float, ...]] = {
    "A3": ("low", "fairly low", 0.1),
    "A4": ("low", "low", 0.2),
    "A5": ("very low", "very low", 0.02),
    "A6": ("very low", "low", 0.03),
    "A7": ("low", "medium", 0.1),
    "A3>A2": ("fairly low", "medium", 0.3),
    "A5>A2": ("medium", "medium", 0.4),
    "A6>A2": ("fairly low", "fairly low", 0.25),
    "A7>A2": ("fairly low", "fairly high", 0.3),
    "A2": (0.01, "very low", 0.01),
    "A2>A1": ("medium", "fairly high", 0.4),
    "A4>A1": ("fairly low", "medium", 0.4),
    "A7>A1": ("low", "fairly low", 0.1),
    "A1": (0.01, "very low", 0.005),
    "A1>A": ("fairly low", "medium", 0.3),
    "A2>A": ("low", "fairly low", 0.15),
    "A": (0.002, 0.005, 0.001),
    "B2": ("fairly low", "fairly low", 0.15),
    "B3": ("low", "low", 0.05),
    "B4": ("very low", "low", 0.05),
    "B3>B1": ("medium", "high", 0.5),
    "B4>B1": ("fairly low", "medium", 0.2),
    "B1": (0.01, "very low", 0.01),
    "B1>B": ("medium", "fairly high", 0.6),
    "B2>B": ("low", "low", 0.05),
    "B": (0.002, 0.005, 0.002),
    "C2": ("low", "fairly low", 0.1),
    "C3": ("fairly low", "fairly high", 0.3),
    "C5": ("very low", "low", 0.05),
    "C2>C1": ("fairly low", "medium", 0.3),
    "C3>C1": ("low", "medium", 0.2),
    "C1": (0.02, "very low", 0.01),
    "C1>C4": ("low", "fairly low", 0.2),
    "C2>C4": ("fairly low", "fairly low", 0.25),
    "C4": (0.01, "very low", 0.01),
    "C4>C": ("fairly low", "fairly low", 0.2),
    "C5>C": ("fairly low", "medium", 0.3),
    "C": (0.002, 0.005, 0.001),
}


def example_panel() -> list[Expert]:
    return [
        Expert(name, weight, {code: triangle(ANSWERS[code][at]) for code in QUESTIONS})
        for at, (name, weight) in enumerate(WEIGHTS.items())
    ]


def is_illustrative(expert: Expert) -> bool:
    """By its name, or by its answers: renaming an example's column and changing a few cells makes no expert."""
    same = max(sum(expert.answers[code] == other.answers[code] for code in QUESTIONS) for other in example_panel())
    return "illustrative" in expert.name.casefold() or same > 0.9 * len(QUESTIONS)
