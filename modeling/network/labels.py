"""Matching what people write to the names of variables and states."""

from collections.abc import Collection, Sequence
from decimal import Decimal, InvalidOperation
from difflib import get_close_matches
from typing import Any

import numpy as np

from modeling.errors import ModelError
from modeling.inference.layout import MISSING

_MOST_LISTED = 30


def unknown_variable(name: Any, variables: Collection[str]) -> ModelError:
    close = get_close_matches(str(name).casefold(), {known.casefold() for known in variables}, n=1)
    if close:
        meant = next(known for known in variables if known.casefold() == close[0])
        return ModelError(f"There is no variable {name!r}. Did you mean {meant!r}?")
    return ModelError(f"There is no variable {name!r}. The variables are {listing(variables)}.")


def state_code(variable: str, states: Sequence[str], label: Any) -> int:
    """The state's number, or MISSING for an empty label.

    A label that is no state as it stands may differ in case or in spaces around it, or be the same number:
    a CSV reader turns TRUE into True, and 1 into 1.0.
    """
    if isinstance(label, str) and label in states:
        return states.index(label)
    if is_empty(label):
        return MISSING
    if str(label) in states:
        return states.index(str(label))
    meanings = {meaning(str(label)), *([Decimal(int(label))] if isinstance(label, bool | np.bool_) else [])}
    matches = [code for code, state in enumerate(states) if meaning(state) in meanings]
    if len(matches) == 1:
        return matches[0]
    shown = repr(str(label))
    if matches:
        raise ModelError(f"{shown} could be several states of {variable}: {listing([states[m] for m in matches])}.")
    raise ModelError(f"{shown} is no state of {variable}. Its states are {listing(states)}.")


def listing(names: Collection[str]) -> str:
    shown = ", ".join(list(names)[:_MOST_LISTED])
    return shown if len(names) <= _MOST_LISTED else f"{shown} and {len(names) - _MOST_LISTED:,} more"


def is_empty(label: Any) -> bool:
    if isinstance(label, str):
        return not label.strip()
    return label is None or str(label) in ("nan", "<NA>", "NaT")


def meaning(text: str) -> str | Decimal:
    """Equal for `Open sea` and `open_sea`, and for `1.0` and `1`."""
    words = text.strip().casefold().replace(" ", "_")
    try:
        number = Decimal(words)
    except InvalidOperation:
        return words
    return number if number.is_finite() and "_" not in words else words
