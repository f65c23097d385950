"""What makes states, parents and tables a network."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import prod
from typing import Any

import numpy as np

from modeling.errors import ModelError
from modeling.inference.layout import MAX_AXES, MAX_STATES
from modeling.network.labels import unknown_variable

MAX_VARIABLES = 10_000  # Ordering them takes a byte for each pair.
MAX_TABLE_CELLS = 2**25
EXACT_ENOUGH = 1e-6  # Such a row is kept to the last digit, so that answers equal other programs' on the same file.
_ROUNDED = 0.0201  # Such a row, as in 0.33 0.33 0.33, is rescaled.


def checked_states(states: Mapping[str, Iterable[Any]]) -> dict[str, list[str]]:
    if not states:
        raise ModelError("A network needs at least one variable.")
    if len(states) > MAX_VARIABLES:
        raise ModelError(f"The network has {len(states):,} variables; the limit is {MAX_VARIABLES:,}.")
    checked = {name: [str(state) for state in labels] for name, labels in states.items()}
    for name, labels in checked.items():
        if not isinstance(name, str) or not name:
            raise ModelError(f"A variable's name must be text, not {name!r}.")
        if not 1 <= len(labels) <= MAX_STATES:
            raise ModelError(f"{name} has {len(labels):,} states; a variable needs from 1 to {MAX_STATES:,}.")
        _refuse_repeats(name, "state", labels)
    return checked


def checked_parents(states: Mapping[str, Sequence[str]], parents: Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
    checked = {name: list(parents.get(name, ())) for name in states}
    for name in (*parents, *(parent for others in checked.values() for parent in others)):
        if name not in states:
            raise unknown_variable(name, states)
    for name, others in checked.items():
        _refuse_repeats(name, "parent", others)
    return checked


def table_shape(states: Mapping[str, Sequence[str]], name: str, parents: Sequence[str]) -> tuple[int, ...]:
    shape = tuple(len(states[member]) for member in (*parents, name))
    if prod(shape) > MAX_TABLE_CELLS or len(shape) > MAX_AXES:
        raise ModelError(
            f"The table of {name} is too large for exact inference: {len(parents)} parents and {prod(shape):,} cells, "
            f"where the limits are {MAX_AXES - 1} and {MAX_TABLE_CELLS:,}. Give it fewer parents, or merge states."
        )
    return shape


def checked_table(states: Mapping[str, Sequence[str]], name: str, parents: Sequence[str], values: Any) -> np.ndarray:
    shape = table_shape(states, name, parents)
    if values is None:
        raise ModelError(f"{name} has no table.")
    try:
        table = np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        raise ModelError(f"The table of {name} is not an array of numbers.") from None
    if table.shape != shape:
        raise ModelError(f"The table of {name} has the shape {table.shape}; its parents and states need {shape}.")
    if not table.min() >= 0:
        raise ModelError(f"The table of {name} holds {table.min()}, which is no probability.")
    totals = table.sum(axis=-1, keepdims=True)
    errors = np.abs(totals - 1)
    if errors.max() <= EXACT_ENOUGH:
        return table
    if errors.max() > _ROUNDED:
        worst = np.unravel_index(errors.argmax(), errors.shape)
        given = "".join(f" | {parent}={states[parent][code]}" for parent, code in zip(parents, worst, strict=False))
        raise ModelError(f"The probabilities of {name}{given} sum to {totals[worst]:.6g}, not to 1.")
    return table / totals


def _refuse_repeats(name: str, kind: str, items: Sequence[str]) -> None:
    if len(set(items)) < len(items):
        raise ModelError(f"{name} has the {kind} {Counter(items).most_common(1)[0][0]!r} twice.")
