"""Which findings moved an answer, and by how much."""

from collections.abc import Iterator
from itertools import combinations
from math import comb
from typing import Any

import numpy as np

from modeling.analysis.answer import answer
from modeling.analysis.question import Question

MOST_FINDINGS_EXACTLY = 10
SAMPLED_ORDERS = 50

# A finding, the findings known before it, and the weight of that step.
Step = tuple[str, frozenset[str], float]


def explain(question: Question) -> dict[str, Any]:
    """Split the move from the baseline to the answer among the findings. Interventions count towards the baseline.

    A finding's contribution is its Shapley value: what it adds, averaged over the orders in which the findings could
    have come in. Contributions therefore sum to the whole move, even where two findings tell the same thing.
    The baseline is taken among the cases in which these variables are recorded, since being recorded causes nothing.
    """
    heading = question.heading()
    names = sorted(question.evidence)
    everything, nothing = frozenset(names), frozenset[str]()
    exact = len(names) <= MOST_FINDINGS_EXACTLY
    steps = list(_every_step(names) if exact else _sampled_steps(names))
    subsets = list(
        {everything, nothing}
        | {known for name in names for known in (frozenset({name}), everything - {name})}
        | {before for _, before, _ in steps}
    )
    implied = question.model.implied(question.interventions, [question.target, *names])
    cases = [implied | {name: question.evidence[name] for name in known} for known in subsets]
    posteriors = question.network.posteriors_each(cases, [question.target])[question.target]
    chance = dict(zip(subsets, posteriors[:, question.index].tolist(), strict=True))
    contributions = dict.fromkeys(names, 0.0)
    for name, before, weight in steps:
        contributions[name] += weight * (chance[before | {name}] - chance[before])
    findings = [
        {
            "variable": name,
            "finding": question.evidence[name],
            "contribution": contributions[name],
            "alone": chance[frozenset({name})],
            "without": chance[everything - {name}],
        }
        for name in sorted(names, key=lambda name: -abs(contributions[name]))
    ]
    checked = answer(question)
    caveats = {key: checked[key] for key in ("answered", "unknown", "warnings")}
    return heading | {"baseline": chance[nothing], "exact": exact, "findings": findings} | caveats


def _every_step(names: list[str]) -> Iterator[Step]:
    for name in names:
        others = [other for other in names if other != name]
        for size in range(len(names)):
            weight = 1 / (len(names) * comb(len(others), size))
            yield from ((name, frozenset(before), weight) for before in combinations(others, size))


def _sampled_steps(names: list[str]) -> Iterator[Step]:
    random = np.random.default_rng(0)
    for _ in range(SAMPLED_ORDERS):
        drawn = [names[position] for position in random.permutation(len(names))]
        for order in (drawn, drawn[::-1]):  # an order and its reverse err in opposite directions
            for position, name in enumerate(order):
                yield name, frozenset(order[:position]), 1 / (2 * SAMPLED_ORDERS)
