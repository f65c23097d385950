"""How much each variable tells about a target."""

from collections.abc import Iterable
from math import log2
from typing import Any

from modeling.analysis import cautions
from modeling.analysis.effects import state_effects
from modeling.analysis.question import Question, aftermath


def sensitivity(question: Question) -> dict[str, Any]:
    """Rank the variables by mutual information with the target, in bits, and give the effect of each of their states.

    A variable is judged among the cases in which it is recorded: there the chance is `centre`, and `low` and `high`
    are the ends of its bar in a tornado chart. What the question settles is left out, and so is the target's
    aftermath: that a lost ship had an accident is no news. What the data cannot speak for is listed in `unknown`.
    """
    caveats = cautions.on_findings(question)
    variables, unknown = ranked_variables(question) if caveats.answered else ([], {})
    backwards = cautions.against_direction(question, [name for name in _unsettled(question) if name not in unknown])
    return question.heading() | {
        "entropy": _entropy(question.posterior.tolist()),
        "variables": variables,
        "unknown": unknown | cautions.absent(question),
        "answered": caveats.answered,
        "warnings": [*caveats.warnings, *backwards.values()],
    }


def ranked_variables(question: Question) -> tuple[list[dict[str, Any]], dict[str, str]]:
    """The ranked variables without their warnings, and why others cannot be ranked."""
    unknown = cautions.cannot_tell(question, _unsettled(question))
    effects = state_effects(question, [name for name in _others(question) if name not in unknown])
    variables = [_ranked(question, name, states) for name, states in effects.items() if len(_known(states)) > 1]
    return sorted(variables, key=lambda item: (-round(item["mutual_information"], 12), item["variable"])), unknown


def _others(question: Question) -> list[str]:
    skipped = {question.target, *aftermath(question)}
    return [name for name in question.variables if name not in skipped]


def _unsettled(question: Question) -> list[str]:
    return [name for name in _others(question) if name not in question.conditions]


def _ranked(question: Question, name: str, effects: list[dict[str, Any]]) -> dict[str, Any]:
    overall = [sum(effect["share"] * effect["posterior"][state] for effect in effects) for state in question.states]
    uncertainty = _entropy(overall)
    remaining = sum(effect["share"] * _entropy(effect["posterior"].values()) for effect in effects)
    information = max(0.0, uncertainty - remaining)
    low, *_, high = sorted(_known(effects), key=lambda effect: effect["probability"])
    return {
        "variable": name,
        "group": question.model.variables[name].group,
        "role": question.model.variables[name].role,
        "mutual_information": information,
        "share_of_entropy": information / uncertainty if uncertainty else 0.0,
        "centre": overall[question.index],
        "low": {key: low[key] for key in ("state", "probability", "matches")},
        "high": {key: high[key] for key in ("state", "probability", "matches")},
        "states": effects,
    }


def _known(effects: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [effect for effect in effects if not effect["unknown"]]


def _entropy(probabilities: Iterable[float]) -> float:
    return abs(sum(chance * log2(chance) for chance in probabilities if chance > 0))
