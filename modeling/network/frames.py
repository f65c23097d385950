"""DataFrames of labels to and from arrays of state numbers."""

from collections.abc import Collection, Mapping, Sequence
from numbers import Real
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from modeling.errors import ModelError
from modeling.inference.layout import CODE, MISSING
from modeling.inference.threads import map_on_cores
from modeling.network.labels import listing, state_code

_EMPTY = pa.scalar(-1, pa.int32())
_FEW_ROWS = 32
_BLOCK_ROWS = 100_000  # Bounds the working memory.
_ROWS_WORTH_THREADS = 8000


class Column(NamedTuple):
    places: np.ndarray  # Each cell's place in `labels`, or -1 if it is empty.
    labels: list
    declared: bool  # The labels are a Categorical's: in a meaningful order, and perhaps unused.


def encode(frame: pd.DataFrame, states: Mapping[str, Sequence[str]], ignore: str | None = None) -> np.ndarray:
    """A column for each variable. Empty cells and absent columns are MISSING; other columns are passed over."""
    codes = np.empty((len(frame), len(states)), CODE)
    if len(frame) <= _FEW_ROWS:  # Finding each column's distinct labels would cost more than looking up every cell.
        cells = {name: _cells(column) for name, column in _named_columns(frame, states, ignore).items()}
        for row in range(len(frame)):
            try:
                codes[row] = [state_code(v, states[v], cells[v][row]) if v in cells else MISSING for v in states]
            except ModelError as error:
                raise ModelError(f"Row {frame.index[row]}: {error}") from None
        return codes
    for start in range(0, len(frame), _BLOCK_ROWS):
        block = frame.iloc[start : start + _BLOCK_ROWS] if len(frame) > _BLOCK_ROWS else frame
        codes[start : start + _BLOCK_ROWS] = encode_columns(read_columns(block, states, ignore), states, block.index)
    return codes


def encode_columns(columns: Mapping[str, Column], states: Mapping[str, Sequence[str]], index: pd.Index) -> np.ndarray:
    codes = np.full((len(states), len(index)), MISSING, CODE)
    for row, (name, labels) in zip(codes, states.items(), strict=True):
        if name in columns:
            _lookup(name, labels, columns[name], index).take(columns[name].places, out=row, mode="wrap")
    return np.ascontiguousarray(codes.T)


def decode(codes: np.ndarray, states: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    columns = zip(states.items(), codes.T, strict=True)
    return pd.DataFrame(
        {name: pd.array(labels, dtype="str").take(column, allow_fill=True) for (name, labels), column in columns}
    )


def read_columns(
    frame: pd.DataFrame, variables: Collection[str] | None = None, ignore: str | None = None
) -> dict[str, Column]:
    """All the columns, or those that are variables."""
    series = _named_columns(frame, variables, ignore)
    spread = map_on_cores if len(frame) >= _ROWS_WORTH_THREADS else map
    return dict(zip(series, spread(_read_column, list(series.values())), strict=True))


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


def _cells(column: pd.Series) -> list:
    array = column.array
    return array.__arrow_array__().to_pylist() if isinstance(array, pd.arrays.ArrowStringArray) else column.tolist()


def states_in(column: Column) -> list[str]:
    """A Categorical's categories, or else the values: numbers by size, then text."""
    labels = column.labels
    if not column.declared:
        labels = sorted(labels, key=lambda label: (0, label, "") if isinstance(label, Real) else (1, 0, str(label)))
    # A column of whole numbers turns into floats as soon as it has a gap.
    texts = (str(int(label) if isinstance(label, float) and label.is_integer() else label).strip() for label in labels)
    return list(dict.fromkeys(filter(None, texts)))


def _read_column(column: pd.Series) -> Column:
    array = column.array
    if isinstance(array, pd.Categorical):
        return Column(array.codes, array.categories.tolist(), True)
    if isinstance(array, pd.arrays.ArrowStringArray):  # As `factorize` does it, in a fraction of the calls.
        encoded = array.__arrow_array__().dictionary_encode().combine_chunks()
        places, labels = encoded.indices.fill_null(_EMPTY).to_numpy(), encoded.dictionary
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
