"""How much each variable tells about a target."""

from collections.abc import Iterable
from math import log2
from typing import Any

from modeling.analysis.question import Question
from modeling.analysis.scenarios import state_effects


def sensitivity(question: Question) -> dict[str, Any]:
    """Rank the variables by mutual information with the target, in bits, and give the effect of each of their states.

    `low` and `high` are the ends of a variable's bar in a tornado chart. What the question settles is left out,
    and so is what the study names as the target's aftermath: that a lost ship had an accident is no news.
    """
    uncertainty = _entropy(question.posterior.tolist())
    variables = []
    aftermath = question.bundle.documents.get("study", {}).get("aftermath", {}).get(question.target, ())
    others = [name for name in question.network.variables if name != question.target and name not in aftermath]
    for name, effects in state_effects(question, others).items():
        if len(effects) < 2:
            continue
        remaining = sum(effect["share"] * _entropy(effect["posterior"].values()) for effect in effects)
        information = max(0.0, uncertainty - remaining)
        low, *_, high = sorted(effects, key=lambda effect: effect["probability"])
        variables.append(
            {
                "variable": name,
                "group": question.model.variables[name].group,
                "mutual_information": information,
                "share_of_entropy": information / uncertainty if uncertainty else 0.0,
                "low": {key: low[key] for key in ("state", "probability", "matches")},
                "high": {key: high[key] for key in ("state", "probability", "matches")},
                "states": effects,
            }
        )
    variables.sort(key=lambda item: (-round(item["mutual_information"], 12), item["variable"]))
    return question.heading() | {"entropy": uncertainty, "variables": variables}


def _entropy(probabilities: Iterable[float]) -> float:
    return abs(sum(chance * log2(chance) for chance in probabilities if chance > 0))
