"""A study of any table: which columns are variables, and of what kind."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from modeling.bundles import Bundle, Variable
from modeling.errors import ModelError
from modeling.learning.seid import equal_shares
from modeling.network.labels import unknown_variable
from modeling.tsets.expert import Expert, VariableAdvice
from modeling.tsets.problem import MOST_STATES, NAMES, NUMBER, Problem
from modeling.tsets.states import binned, plain_number
from modeling.tsets.study import Study, learn
from modeling.tsets.validate import hold_out, metrics_of
from modeling.validation.folds import Fold, enough, random_folds
from modeling.validation.gate import refusal

MOST_COLUMNS = 200
MOST_TARGET_STATES = 50
MOST_CODES = 6  # Up to this many distinct numbers are states, not measurements.
MOST_REPEATED_ROWS = 200_000
MOST_VALIDATED_CELLS = 3_000_000
_LIKE_A_KEY = re.compile(r"(?i:(^|[\W_])(id|no|nr|key|ref|index|imo|mmsi)([\W_]|$))|[a-z]I[dD]$")


def learn_table(
    frame: pd.DataFrame,
    target: str,
    expert: Expert | None = None,
    weights: str | None = None,
    ignore: Collection[str] = (),
    thorough: bool = False,
) -> Bundle:
    """Learns and cross-validates a network for `target`. Columns of a numeric type are numbers; the rest are names.

    `weights` names a column of case weights. The document `left_out` says why each unused column was not used.
    """
    expert = expert or Expert()
    for name in [target, *ignore, *filter(None, [weights])]:
        if name not in frame:
            raise unknown_variable(name, list(frame))
    if target in [*ignore, weights]:
        raise ModelError(f"The target {target} cannot also be ignored or hold the weights.")
    hidden = [name for name, advice in expert.variables.items() if advice.states and name not in frame]
    frame = frame.assign(**dict.fromkeys(hidden))
    expert.check(list(frame), "The expert file")
    left_out = dict.fromkeys(ignore, "asked for")
    for name in frame.columns.drop([target, *ignore, *filter(None, [weights])]):
        if name not in expert.variables and (reason := _unusable(frame[name])):
            left_out[name] = reason
    frame, sizes = _weighted(frame, weights)
    frame = frame.drop(columns=list(left_out))
    if not 2 <= frame.shape[1] <= MOST_COLUMNS:
        raise ModelError(f"The table has {frame.shape[1]} usable columns; learning takes 2 to {MOST_COLUMNS}.")
    variables = {name: _declared(frame[name], expert.advice(name), name == target) for name in frame}
    frame = frame.assign(**{name: _as_text(frame[name]) for name, each in variables.items() if each.edges is None})

    codes = variables[target].encode(target, frame[target]).cat.codes.to_numpy()
    folds = enough(_folds(codes, frame.shape[1]), codes >= 0)
    study = Study(Problem(variables, (target,), expert), frame, sizes, folds, {"all": frame}, thorough=thorough)
    model, arcs = learn(study)
    pooled, _ = hold_out(study)
    metrics = metrics_of(study, model, pooled)
    reason = refusal(metrics)
    metrics["gate"] = {"passed": reason is None, "reason": reason, "champion": []}
    left_out |= dict.fromkeys(model.absent, "no value is common enough to learn from")
    about = {"title": f"A network for {target}", "unit": "row", "outcomes": [target]}
    documents = {"study": about, "arcs": arcs, "metrics": metrics, "left_out": left_out}
    return Bundle("table", model, documents | {"expert": expert.model_dump(mode="json")}, {"training": frame})


def _folds(codes: np.ndarray, columns: int) -> list[Fold]:
    """In a very large table one sample to learn from and another to test on tell as much, and the baselines fit."""
    graded = np.flatnonzero(codes >= 0)
    if len(codes) <= (most := MOST_VALIDATED_CELLS // columns):
        return random_folds("cross_validation", codes)
    parts = random_folds("", codes[graded], max(5, -(-len(graded) // most)))
    train, test = np.zeros((2, len(codes)), bool)
    test[graded] = parts[0].test
    train[graded] = np.any([part.test for part in parts[1 : 1 + max(1, most * len(parts) // len(graded))]], axis=0)
    return [Fold("sample", "a sample", train, test)]


def _unusable(column: pd.Series) -> str | None:
    values = column.dropna()
    distinct = values.nunique()
    if distinct < 2:
        return "it never varies" if distinct else "it is empty"
    if pd.api.types.is_numeric_dtype(values):
        is_whole = distinct > MOST_STATES and (values % 1 == 0).all()
        counts_rows = is_whole and distinct == len(values) and values.max() - values.min() < 1.2 * distinct
        is_key = is_whole and distinct > len(values) / 10 and _LIKE_A_KEY.search(str(column.name))
        return "it looks like an identifier" if counts_rows or is_key else None
    if distinct > MOST_STATES / 2 and values.head(10_000).astype("str").str.count(r"\s+").mean() > 5:
        return "it looks like free text"
    if distinct > MOST_STATES / 2 and distinct > len(values) / 2:
        return "it looks like an identifier: most of its values differ"
    return None


def _weighted(frame: pd.DataFrame, weights: str | None) -> tuple[pd.DataFrame, np.ndarray]:
    """Whole weights count cases, and the rows are repeated: holding out a row must not hold out all cases like it."""
    if weights is None:
        return frame, np.ones(len(frame))
    sizes = pd.to_numeric(frame[weights], errors="coerce").to_numpy(float, na_value=np.nan)
    sound = np.isfinite(sizes) & (sizes >= 0)
    if not sound.all() or not sizes.any():
        row = frame.index[sound.argmin()]
        raise ModelError(f"Row {row}: {weights} is {frame[weights][row]}. Weights run from 0 up, and not all are 0.")
    frame = frame.drop(columns=weights)
    if (sizes % 1 == 0).all() and sizes.sum() <= MOST_REPEATED_ROWS:
        return frame.iloc[np.repeat(np.arange(len(frame)), sizes.astype(int))], np.ones(int(sizes.sum()))
    return frame[sizes > 0], sizes[sizes > 0]


def _declared(column: pd.Series, advice: VariableAdvice, is_target: bool) -> Variable:
    name, distinct = column.name, column.dropna().drop_duplicates().sort_values()
    is_number = pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)
    if advice.states:
        return Variable(tuple(advice.states))
    if advice.is_for_number and not is_number:
        raise ModelError(f"The expert file gives edges for {name}, which is not a column of numbers.")
    if is_target and len(distinct) < 2:
        raise ModelError(f"The target {name} never varies, so there is nothing to learn.")
    if advice.is_for_number or (is_number and len(distinct) > (MOST_STATES / 2 if is_target else MOST_CODES)):
        if not is_target:
            return NUMBER
        return binned(NUMBER, column, sorted({*(advice.edges or equal_shares(column, 3)), *advice.add_edges}))
    if is_target and len(distinct) > MOST_TARGET_STATES:
        raise ModelError(f"The target {name} has {len(distinct):,} values; the limit is {MOST_TARGET_STATES}.")
    return Variable(tuple(_as_text(distinct))) if is_target or len(distinct) <= MOST_STATES else NAMES


def _as_text(column: pd.Series) -> pd.Series:
    is_float = pd.api.types.is_float_dtype(column)
    return (column.map(plain_number, na_action="ignore") if is_float else column).astype("str")
