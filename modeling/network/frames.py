"""DataFrames of labels to and from arrays of state numbers."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from modeling.errors import ModelError
from modeling.inference.layout import CODE, MISSING
from modeling.inference.threads import map_on_cores
from modeling.network.labels import listing, state_code

_EMPTY = pa.scalar(-1, pa.int32())
_CELLS_WORTH_THREADS = 2_000_000


class Column(NamedTuple):
    places: np.ndarray  # Each cell's place in `labels`, or -1 if it is empty.
    labels: list
    declared: bool  # The labels are a Categorical's: in a meaningful order, and perhaps unused.


def encode(frame: pd.DataFrame, states: Mapping[str, Sequence[str]], ignore: str | None = None) -> np.ndarray:
    """A column for each variable. Empty cells and absent columns are MISSING; other columns are passed over."""
    return encode_columns(_named_columns(frame, states, ignore), states, frame.index)


def encode_columns(
    columns: Mapping[str, pd.Series | Column], states: Mapping[str, Sequence[str]], index: pd.Index
) -> np.ndarray:
    codes = np.full((len(states), len(index)), MISSING, CODE)

    def fill(position: int, name: str) -> None:
        column = columns[name]
        if isinstance(column, pd.Series):
            if (places := _exact_places(column, states[name])) is not None:
                np.subtract(places, 1, out=codes[position])
                return
            column = _read_column(column)
        codes[position] = _lookup(name, states[name], column, index).take(column.places)

    _each(lambda item: fill(*item), [item for item in enumerate(states) if item[1] in columns], len(index))
    return np.ascontiguousarray(codes.T)


def decode(codes: np.ndarray, states: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    columns = zip(states.items(), codes.T, strict=True)
    return pd.DataFrame(
        {name: pd.array(labels, dtype="str").take(column, allow_fill=True) for (name, labels), column in columns}
    )


def read_columns(frame: pd.DataFrame, ignore: str | None = None) -> dict[str, Column]:
    series = _named_columns(frame, None, ignore)
    return dict(zip(series, _each(_read_column, list(series.values()), len(frame)), strict=True))


def _each(function: Callable[[Any], Any], columns: list, rows: int) -> list:
    return map_on_cores(function, columns) if rows * len(columns) >= _CELLS_WORTH_THREADS else [*map(function, columns)]


def _named_columns(frame: pd.DataFrame, variables: Collection[str] | None, ignore: str | None) -> dict[str, pd.Series]:
    if not isinstance(frame, pd.DataFrame):
        raise ModelError(f"Expected a pandas DataFrame, not {type(frame).__name__}.")
    series: dict[str, pd.Series] = {}
    for label, column in frame.items():
        name = str(label)
        if name in series:
            raise ModelError(f"The table has two columns named {name!r}. Rename or remove one.")
        if variables is None or name in variables:
            series[name] = column
    if variables and len(frame.columns) and not series:
        raise ModelError(f"No column of the table is a variable. The variables are {listing(variables)}.")
    return {name: column for name, column in series.items() if name != ignore}


def states_in(column: Column) -> list[str]:
    """A Categorical's categories, or else the values: numbers by size, then text."""
    labels = column.labels
    if not column.declared:
        labels = sorted(labels, key=lambda label: (0, label, "") if isinstance(label, Real) else (1, 0, str(label)))
    # A column of whole numbers turns into floats as soon as it has a gap.
    texts = (str(int(label) if isinstance(label, float) and label.is_integer() else label).strip() for label in labels)
    return list(dict.fromkeys(filter(None, texts)))


def _exact_places(column: pd.Series, states: Sequence[str]) -> np.ndarray | None:
    """Each cell's place in `[None, *states]`, in the usual case: text that is spelt as the states are."""
    if not isinstance(array := column.array, pd.arrays.ArrowStringArray):
        return None
    places = pc.call_function("index_in", [array.__arrow_array__()], _among(*states))
    return None if places.null_count else places.to_numpy()


@lru_cache(4096)
def _among(*states: str) -> pc.SetLookupOptions:
    return pc.SetLookupOptions(pa.array([None, *states], pa.large_string()))


def _read_column(column: pd.Series) -> Column:
    array = column.array
    if isinstance(array, pd.Categorical):
        return Column(array.codes, array.categories.tolist(), True)
    if isinstance(array, pd.arrays.ArrowStringArray):  # As `factorize` does it, in a fraction of the calls.
        encoded = array.__arrow_array__().dictionary_encode().combine_chunks()
        indices, labels = encoded.indices, encoded.dictionary
        places = (indices.fill_null(_EMPTY) if indices.null_count else indices).to_numpy()
    else:
        try:
            places, labels = array.factorize()
        except (TypeError, NotImplementedError):
            raise ModelError(f"The column {column.name!r} holds lists or the like; a cell must be one label.") from None
    return Column(places.astype(np.min_scalar_type(-1 - len(labels))), labels.tolist(), False)


def _lookup(name: str, states: Sequence[str], column: Column, index: pd.Index) -> np.ndarray:
    """The code of each label, and last that of an empty cell."""
    known = {state: code for code, state in enumerate(states)}
    codes = [MISSING] * (len(column.labels) + 1)
    for place, label in enumerate(column.labels):
        try:
            codes[place] = known[label] if label in known else state_code(name, states, label)
        except ModelError as error:
            rows = np.flatnonzero(column.places == place)
            if len(rows):
                raise ModelError(f"Row {index[rows[0]]}: {error}") from None
    return np.array(codes, CODE)
