"""Noisy-OR tables for the three stages, joined by the event tree."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from modeling.human_error.factors import FACTORS, QUESTIONS, STAGES, TOTAL
from modeling.network import Network

STATES = ("no", "yes")


def build_network(chances: Sequence[float] | np.ndarray) -> Network:
    """The network for one probability a question, in the order of `QUESTIONS`."""
    chance = dict(zip(QUESTIONS, chances, strict=True))
    tables = {
        factor.name: noisy_or(chance[code], [chance[f"{cause}>{code}"] for cause in factor.causes])
        for code, factor in FACTORS.items()
    }
    # The stages share no factor, so "any stage fails" is the tree's P1 + (1-P1) P2 + (1-P1)(1-P2) P3.
    tables[TOTAL] = noisy_or(0, [1] * len(STAGES))
    return _graph().with_flat_tables(np.concatenate([tables[name].ravel() for name in _graph().variables]))


def noisy_or(leak: float, strengths: Sequence[float]) -> np.ndarray:
    """The effect stays away only if the leak and every cause that is present all fail to bring it about."""
    spared = np.array(1.0 - leak)
    for strength in strengths:
        spared = np.multiply.outer(spared, [1, 1 - strength])
    return np.stack([spared, 1 - spared], axis=-1)


@cache
def _graph() -> Network:
    parents = {factor.name: [FACTORS[cause].name for cause in factor.causes] for factor in FACTORS.values()}
    parents[TOTAL] = [FACTORS[code].name for code in STAGES]
    tables = {name: noisy_or(0, [0] * len(causes)) for name, causes in parents.items()}
    return Network(dict.fromkeys(parents, STATES), parents, tables)
