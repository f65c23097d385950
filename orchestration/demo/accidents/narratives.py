"""Invented accounts that state an accident's causes, and deny some that it did not have."""

from random import Random
from typing import Any, NamedTuple

from orchestration.demo.accidents.truth import ARCS, NODES


class Wording(NamedTuple):
    phrases: list[str]
    denial: str


FACTORS = {
    "fatigue": Wording(["fatigue", "the watchkeeper's fatigue", "lack of sleep"], "Fatigue was not a factor."),
    "crew_incompetence": Wording(
        ["lack of training", "the crew's inexperience", "inadequate training"],
        "There was no evidence of a lack of training.",
    ),
    "poor_communication": Wording(
        ["poor communication", "a lack of communication"], "There was no evidence of poor communication."
    ),
    "assessment_failure": Wording(
        ["an inadequate risk assessment", "a misjudgement of the situation"], "The risk assessment was adequate."
    ),
    "poor_lookout": Wording(["a poor lookout", "the failure to keep a proper lookout"], "A proper lookout was kept."),
    "equipment_failure": Wording(
        ["an equipment failure", "a failure of the main engine", "a steering gear failure"],
        "No equipment failure was found.",
    ),
    "poor_emergency_preparedness": Wording(
        ["a lack of emergency drills", "poor emergency preparedness"], "Emergency drills were held regularly."
    ),
}
EVENTS = {
    "collision": ("collided with another ship", "the collision"),
    "contact": ("made contact with a jetty", "the contact"),
    "grounding": ("ran aground", "the grounding"),
    "fire": ("caught fire", "the fire"),
    "damage": ("suffered damage to her hull", "the damage"),
    "capsizing": ("capsized", "the capsizing"),
    "sinking": ("took on water and foundered", "the sinking"),
    "occupational": ("reported that a seafarer had a fall on deck", "the fall"),
}
LINKS = ["{cause} led to {effect}.", "{effect} was caused by {cause}.", "{cause} contributed to {effect}."]
RESPONSES = {
    "cited": ["The coast guard sent a rescue helicopter.", "A search and rescue operation was launched."],
    "not_cited": ["No search and rescue assistance was needed.", "The crew responded without outside assistance."],
}


def narrative(accident: Any, random: Random) -> str:
    happened, event = EVENTS[accident.accident_type]
    sentences = [f"Synthetic report. {accident.name} {happened}."]
    if random.random() < 0.7:
        sentences.append(
            f"The wind was {accident.wind_speed * 1.944:.0f} knots with a {accident.wave_height:.1f} m swell."
        )

    cited = {
        name: random.choice(words.phrases) for name, words in FACTORS.items() if getattr(accident, name) == "cited"
    }
    effects = {**cited, "accident_type": event, "severity": "the serious consequences"}
    for name, phrase in cited.items():
        targets = [effects[child] for parent, child in ARCS if parent == name and child in effects]
        sentences += [_sentence(random.choice(LINKS).format(cause=phrase, effect=target)) for target in targets]
        if not targets:
            sentences.append(_sentence(f"{phrase} was a contributing factor."))
    if not cited:
        sentences.append(_sentence(f"{event} was caused by an unforeseeable chain of events."))
    absent = [name for name in NODES if name in FACTORS and name not in cited]
    sentences += [FACTORS[name].denial for name in random.sample(absent, min(len(absent), random.randrange(3)))]
    return " ".join(sentences) + "\r\n\r\n" + random.choice(RESPONSES[accident.sar_support])


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:]
