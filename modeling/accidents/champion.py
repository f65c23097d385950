"""The paired comparison of a challenger with the champion, on accidents that neither had learnt from."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from modeling.bundles import Bundle, Model
from modeling.tsets.study import Study
from modeling.tsets.trials import evidence_for
from modeling.tsets.validate import Pooled, joined, main_tests
from modeling.validation.folds import LEAST_TEST_ROWS
from modeling.validation.metrics import losses, paired_difference

KEY = ["scheme", "outcome", "accident_id", "ship_no"]


def held_out_table(study: Study, pooled: Pooled) -> pd.DataFrame:
    """The network's predictions in validation, which a later challenger is compared with."""
    tables = []
    for (scheme, outcome, _), by_model in main_tests(pooled).items():
        rows, _, predicted = joined(study, by_model["tsets"])
        tables.append(_keys(study, scheme, outcome, rows).assign(chances=list(predicted)))
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=[*KEY, "chances"])


def against_champion(study: Study, pooled: Pooled, champion: Bundle) -> Iterator[dict[str, Any]]:
    """For each outcome that both can be tested on: the challenger's loss less the champion's.

    The champion predicts an accident as it did in its own validation or, if it never saw it, as published.
    """
    assert champion.model is not None
    for (scheme, outcome, evidence), by_model in main_tests(pooled).items():
        states = study.problem.variables[outcome].states
        if outcome not in champion.model.targets or champion.model.variables[outcome].states != states:
            continue
        rows, actual, own = joined(study, by_model["tsets"])
        keys, other = _keys(study, scheme, outcome, rows), np.full(own.shape, np.nan)
        if "held_out" in champion.tables and len(champion.tables["held_out"]):
            stored = keys.merge(champion.tables["held_out"], "left", KEY)["chances"].dropna()
            other[stored.index] = np.reshape(stored.tolist(), (-1, len(states)))
        unseen = ~keys["accident_id"].isin(champion.tables["training"]["accident_id"]).to_numpy()
        if unseen.any():
            given = _readable(champion.model, evidence_for(study, outcome, evidence).iloc[rows[unseen]])
            other[unseen] = champion.model.predict_proba(given, outcome)
        shared = ~np.isnan(other[:, 0])
        if shared.sum() >= LEAST_TEST_ROWS:
            difference = paired_difference(losses(actual, own)[shared], losses(actual, other)[shared])
            yield {"version": champion.version, "outcome": outcome, **difference, "rows": int(shared.sum())}


def _keys(study: Study, scheme: str, outcome: str, rows: np.ndarray) -> pd.DataFrame:
    ships = study.frame[["accident_id", "ship_no"]].iloc[rows].reset_index(drop=True)
    return ships.assign(scheme=scheme, outcome=outcome)[KEY]


def _readable(model: Model, rows: pd.DataFrame) -> pd.DataFrame:
    """A value that was not declared in the champion's time is a gap to it."""
    columns = {}
    for name in model.variables.keys() & set(rows):
        variable, values = model.variables[name], rows[name]
        is_number = variable.edges is not None and pd.api.types.is_numeric_dtype(values)
        known = values.isin([*variable.recorded, *variable.groups])
        columns[name] = values if is_number or variable.other else values.where(known)
    return pd.DataFrame(columns)
