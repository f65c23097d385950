"""From a panel's answers to a bundle: the pooled network, its intervals, and where the experts disagree."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from modeling.bundles import Bundle, Model, Variable
from modeling.human_error.answers import Expert, draw_pools, pool, shares, triangles
from modeling.human_error.example import NOTE, is_illustrative
from modeling.human_error.factors import FACTORS, QUESTIONS, STAGES, TOTAL
from modeling.human_error.network import STATES, build_network

DRAWS = 1_000
OUTCOMES = (TOTAL, *(FACTORS[code].name for code in STAGES))


def study(experts: Sequence[Expert]) -> Bundle:
    experts = sorted(experts, key=lambda expert: expert.name)  # The order of the columns must not move the draws.
    pooled = pool(experts)
    variables = {
        factor.name: Variable(STATES, group=STAGES[code[0]], description=f"{code}: {factor.event}.")
        for code, factor in FACTORS.items()
    }
    variables[TOTAL] = Variable(STATES, group="outcome", description="The emergency is mishandled at some stage.")
    metrics = _metrics(experts, pooled)
    about = {"title": "Human error in shore control", "unit": "emergency", "adverse": dict.fromkeys(variables, "yes")}
    return Bundle(
        "human-error",
        Model(build_network(pooled), variables, (TOTAL,)),
        {"study": about, "metrics": metrics},
        notes=(NOTE,) if any(map(is_illustrative, experts)) else (),
    )


def _metrics(experts: Sequence[Expert], pooled: np.ndarray) -> dict[str, Any]:
    own = triangles(experts).mean(axis=-1)
    headline = _failures(pooled)
    drawn = [_failures(chances) for chances in draw_pools(experts, DRAWS)]
    return {
        "headline": headline,
        "intervals": {name: np.quantile([each[name] for each in drawn], [0.025, 0.975]).tolist() for name in OUTCOMES},
        "experts": [
            {"name": expert.name, "weight": float(share), **_failures(chances)}
            for expert, share, chances in zip(experts, shares(experts), own, strict=True)
        ],
        "questions": sorted(
            (_disagreement(code, at, own[:, at], pooled) for at, code in enumerate(QUESTIONS)),
            key=lambda question: -question["swing"],
        ),
    }


def _disagreement(code: str, at: int, answers: np.ndarray, pooled: np.ndarray) -> dict[str, Any]:
    """`swing` is how far the total moves between the lowest and the highest answer to this question alone."""
    ends = float(answers.min()), float(answers.max())
    low, high = (_failures(np.where(np.arange(len(pooled)) == at, end, pooled))[TOTAL] for end in ends)
    return {
        "code": code,
        "question": QUESTIONS[code],
        "pooled": float(pooled[at]),
        "lowest": ends[0],
        "highest": ends[1],
        "swing": high - low,
    }


def _failures(chances: np.ndarray) -> dict[str, float]:
    return {name: float(posterior[1]) for name, posterior in build_network(chances).posteriors({}, OUTCOMES).items()}
