"""The rows that the network learns from."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

_OF_ACCIDENT = ("accident_id", "reference", "occurred_on", "occurred_year", "from_narrative", "type_is_learnt")


def without(rows: pd.DataFrame, lists: pd.Series) -> pd.DataFrame:
    """Blanks the variables that each row's list names."""
    named = lists.explode().dropna()
    blanked = {name: rows[name].mask(rows.index.isin(named.index[named == name])) for name in set(named) & set(rows)}
    return rows.assign(**blanked)


def training_tables(
    accidents: pd.DataFrame, ships: pd.DataFrame, declared: Mapping[str, Mapping[str, Any]]
) -> dict[str, pd.DataFrame]:
    """`training` has a row for each accident, and `training_ships` one for each ship, or one if none is named.

    A value that a register has only because the ship survived, or was scrapped, would give the outcome away.
    """
    accidents, ships = (without(rows, rows["from_later_register"]) for rows in (accidents, ships))
    of_ship = [name for name, each in declared.items() if each["of_ship"]]
    shared = accidents[[*_OF_ACCIDENT, *(name for name in declared if name not in of_ship)]]
    rows = shared.merge(ships[["accident_id", "ship_no", *of_ship]], "left", "accident_id")
    return {"training": accidents, "training_ships": rows.assign(ship_no=rows["ship_no"].fillna(1).astype(int))}
