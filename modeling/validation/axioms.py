"""The two axioms of the accident-network paper: effects go the declared way, and they add up."""

from collections.abc import Collection, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from modeling.network import Network

SHIFT = 0.1
_ROUNDING = 1e-12


class Influence(NamedTuple):
    """A cause, and those of its states that should make the effect likelier."""

    cause: str
    adverse: Collection[str]


def check_axioms(network: Network, target: str, state: str, influences: Sequence[Influence]) -> list[dict[str, Any]]:
    """Axiom 1 for each cause: with its adverse states ten points likelier, the target's state is no less likely.

    Axiom 2 for them all: shifted together, they raise it at least as much as any part of them does.
    """
    shifts = {influence.cause: _shift(network, influence) for influence in influences}
    subsets = [part for size in range(len(shifts) + 1) for part in combinations(shifts, size)]
    posteriors = network.posteriors_each([{cause: shifts[cause] for cause in part} for part in subsets], [target])
    chances = dict(zip(subsets, posteriors[target][:, network.states[target].index(state)].tolist(), strict=True))

    def outcome(axiom: int, causes: tuple[str, ...], before: float) -> dict[str, Any]:
        after = chances[causes]
        found = {"axiom": axiom, "target": target, "state": state, "causes": list(causes)}
        return found | {"before": before, "after": after, "passed": after >= before - _ROUNDING}

    results = [outcome(1, (cause,), chances[()]) for cause in shifts]
    if len(shifts) > 1:
        results.append(outcome(2, subsets[-1], max(chances[part] for part in subsets[:-1])))
    return results


def _shift(network: Network, influence: Influence) -> dict[str, float]:
    """The likelihoods that raise the adverse states by SHIFT, or half-way to certainty if there is less room."""
    states = network.states[influence.cause]
    adverse = np.isin(states, list(influence.adverse))
    before = network.posteriors(targets=[influence.cause])[influence.cause][adverse].sum()
    after = before + min(SHIFT, (1 - before) / 2)
    ratio = (1 - after) / after * before / (1 - before) if 0 < before < 1 else 1.0
    return dict(zip(states, np.where(adverse, 1.0, ratio).tolist(), strict=True))
