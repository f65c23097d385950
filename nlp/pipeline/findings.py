"""What the pipeline found in one text, as plain data that JSON can hold."""

from typing import TypedDict

MAX_CHARACTERS = 1_000_000
NOT_ENGLISH = "not English"


class Relation(TypedDict):
    cause: str
    effect: str
    cue: str
    sentence: str  # with the sentence before or the list after, if an end is there
    cause_nodes: list[str]
    effect_nodes: list[str]
    hedged: bool


class Evidence(TypedDict):
    factor: str
    words: str
    sentence: str
    denied: bool
    hedged: bool


class Findings(TypedDict):
    factors: list[str]  # those that are cited
    relations: list[Relation]
    evidence: list[Evidence]
    states: dict[str, str | None]  # each factor: cited, not_cited, or None where the text does not go into it
    nodes: list[str]  # every variable that the text mentions
    accident_type: str | None
    wind_speed: float | None
    wave_height: float | None
    unread: str | None  # why the text could not be read


def unread_findings(reason: str, factors: list[str]) -> Findings:
    """A text that could not be read says nothing, not even that a factor is absent."""
    return Findings(
        factors=[],
        relations=[],
        evidence=[],
        states=dict.fromkeys(factors),
        nodes=[],
        accident_type=None,
        wind_speed=None,
        wave_height=None,
        unread=reason,
    )
