"""The three stages' factors and arcs, and the questions whose answers fill their tables."""

from typing import NamedTuple


class Factor(NamedTuple):
    name: str
    event: str
    """Completes "How likely is it that ..."."""
    causes: tuple[str, ...] = ()


FACTORS = {
    "A3": Factor("fatigue", "the operator is overtired"),
    "A4": Factor("information_overload", "the operator is overloaded with information"),
    "A5": Factor("low_responsibility", "the operator feels too little responsibility"),
    "A6": Factor("poor_condition", "the operator is in poor physical or mental condition"),
    "A7": Factor("complacency", "the operator relies too much on the automation"),
    "A2": Factor("low_vigilance", "the operator is not vigilant", ("A3", "A5", "A6", "A7")),
    "A1": Factor("neglected_ship", "the operator neglects one of several ships", ("A2", "A4", "A7")),
    "A": Factor("late_perception", "the danger is noticed too late", ("A1", "A2")),
    "B2": Factor("inexperience", "the staff lack experience of emergencies"),
    "B3": Factor("misunderstanding", "the staff misunderstand the ship's information"),
    "B4": Factor("weather_ignored", "the staff overlook the weather and the sea"),
    "B1": Factor("poor_choice", "the staff choose an unsuitable measure", ("B3", "B4")),
    "B": Factor("decision_failure", "no effective measure is decided on", ("B1", "B2")),
    "C2": Factor("poor_awareness", "the operator has a poor picture of the situation"),
    "C3": Factor("no_ship_sense", "the operator has no feel for the ship"),
    "C5": Factor("poor_training", "the operator is not trained enough"),
    "C1": Factor("detachment", "the operator feels detached from the scene", ("C2", "C3")),
    "C4": Factor("poor_interaction", "operator and machine work badly together", ("C1", "C2")),
    "C": Factor("operation_failure", "a right decision is carried out wrongly", ("C4", "C5")),
}
STAGES = {"A": "perception", "B": "decision", "C": "execution"}
TOTAL = "human_error"


def _questions() -> dict[str, str]:
    """A factor's own code asks for its prior, or for its leak if it has causes; `A3>A2` for the strength of an arc."""
    questions = {}
    for code, factor in FACTORS.items():
        for cause in factor.causes:
            questions[f"{cause}>{code}"] = (
                f"Suppose {FACTORS[cause].event}. How likely is this alone to mean that {factor.event}?"
            )
        setting = f"With none of {', '.join(factor.causes)} present" if factor.causes else "In an emergency"
        questions[code] = f"{setting}, how likely is it that {factor.event}?"
    return questions


QUESTIONS = _questions()
