"""What the pipeline found in one text, as plain data that JSON can hold."""

from typing import Literal, NamedTuple, TypedDict

MAX_CHARACTERS = 1_000_000
NOT_ENGLISH = "not English"
RESCUE = "sar_support"  # a response, not a cause

Verdict = Literal["contributed", "did_not_contribute", "risk", "other"]


class Statement(NamedTuple):
    """One of a board's conclusions."""

    text: str
    verdict: Verdict | None  # by the heading over it, if that tells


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
    mentioned: bool  # in a report, outside the conclusions that give its factors


class Conclusion(TypedDict):
    statement: str
    kind: Verdict
    factors: list[str]


class Findings(TypedDict):
    factors: list[str]  # those that are cited; in a report, by its conclusions
    mentioned: list[str]  # a report's other factors
    ruled_out: list[str]  # those that the text, or a report's conclusions, deny
    summary: str | None  # what happened, by a report's own summary
    has_conclusions: bool | None  # None unless the text is a report
    conclusions: list[str]
    verdicts: list[Conclusion]
    relations: list[Relation]
    evidence: list[Evidence]
    states: dict[str, str | None]  # each factor: cited, not_cited, or None where the text does not go into it
    nodes: list[str]  # every variable that the text mentions
    accident_type: str | None
    wind_speed: float | None
    wave_height: float | None
    unread: str | None  # why the text could not be read


def empty_findings(factors: list[str], unread: str | None = None) -> Findings:
    """A text that could not be read says nothing, not even that a factor is absent."""
    return Findings(
        factors=[],
        mentioned=[],
        ruled_out=[],
        summary=None,
        has_conclusions=None,
        conclusions=[],
        verdicts=[],
        relations=[],
        evidence=[],
        states=dict.fromkeys(factors),
        nodes=[],
        accident_type=None,
        wind_speed=None,
        wave_height=None,
        unread=unread,
    )
