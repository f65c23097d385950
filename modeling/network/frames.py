"""DataFrames of labels to and from arrays of state numbers."""

from collections.abc import Mapping, Sequence
from numbers import Real

import numpy as np
import pandas as pd

from modeling.errors import ModelError
from modeling.inference.layout import CODE, MAX_STATES, MISSING
from modeling.network.labels import listing, state_code


def encode(frame: pd.DataFrame, states: Mapping[str, Sequence[str]], ignore: str | None = None) -> np.ndarray:
    """A column for each variable. Empty cells and absent columns are MISSING; other columns are passed over."""
    columns = columns_by_name(frame, states)
    codes = np.full((len(states), len(frame)), MISSING, CODE)
    for position, name in enumerate(states):
        if name in columns and name != ignore:
            codes[position] = _encode_column(name, states[name], columns[name])
    return np.ascontiguousarray(codes.T)


def decode(codes: np.ndarray, states: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    columns = zip(states.items(), codes.T, strict=True)
    return pd.DataFrame(
        {name: pd.array(labels, dtype="str").take(column, allow_fill=True) for (name, labels), column in columns}
    )


def states_of(frame: pd.DataFrame, ignore: str | None = None, most: int = MAX_STATES) -> dict[str, list[str]]:
    """Each column's categories or sorted values, leaving out columns with none or with more than `most`."""
    states = {}
    for name, column in columns_by_name(frame).items():
        labels = distinct_labels(column)[1] if name != ignore else []
        if len(labels) > most:
            continue
        if not isinstance(column.array, pd.Categorical):
            labels.sort(key=lambda label: (0, label, "") if isinstance(label, Real) else (1, 0, str(label)))
        # A column of whole numbers turns into floats as soon as it has a gap.
        texts = (str(int(label) if isinstance(label, float) and label.is_integer() else label) for label in labels)
        if found := list(dict.fromkeys(text for text in texts if text.strip())):
            states[name] = found
    return states


def columns_by_name(frame: pd.DataFrame, variables: Mapping[str, object] | None = None) -> dict[str, pd.Series]:
    """The frame's columns, or only those that are variables."""
    if not isinstance(frame, pd.DataFrame):
        raise ModelError(f"Expected a pandas DataFrame, not {type(frame).__name__}.")
    columns: dict[str, pd.Series] = {}
    for label, column in frame.items():
        name = str(label)
        if name in columns:
            raise ModelError(f"The table has two columns named {name!r}. Rename or remove one.")
        if variables is None or name in variables:
            columns[name] = column
    if variables and len(frame.columns) and not columns:
        raise ModelError(f"No column of the table is a variable. The variables are {listing(variables)}.")
    return columns


def distinct_labels(column: pd.Series) -> tuple[np.ndarray, list]:
    """Each cell's place in a list of labels, or -1 if it is empty, and that list."""
    if isinstance(column.array, pd.Categorical):
        return column.array.codes, column.array.categories.tolist()
    try:
        places, labels = column.array.factorize()
    except (TypeError, NotImplementedError) as error:
        raise ModelError(f"The column {column.name!r} holds lists or the like; each cell must be one label.") from error
    return places, labels.tolist()


def _encode_column(name: str, states: Sequence[str], column: pd.Series) -> np.ndarray:
    places, labels = distinct_labels(column)
    known = {state: code for code, state in enumerate(states)}
    lookup = np.full(len(labels) + 1, MISSING, CODE)
    for place, label in enumerate(labels):
        try:
            lookup[place] = known[label] if label in known else state_code(name, states, label)
        except ModelError as error:
            rows = np.flatnonzero(places == place)
            if len(rows):  # A Categorical may declare labels that it never uses.
                raise ModelError(f"Row {column.index[rows[0]]}: {error}") from None
    return lookup.take(places)
