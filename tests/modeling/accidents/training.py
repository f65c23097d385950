"""Synthetic rows as the bundle that the accident model is learnt from."""

import pandas as pd

from modeling.accidents.rows import training_tables
from modeling.accidents.study import read_expert
from modeling.bundles import Bundle
from orchestration.home.variables import built_in
from orchestration.warehouse.states import describe, flag_codes


def statements(*rows):
    table = pd.DataFrame(rows, columns=["document_id", "cause_node", "effect_node", "occurred_on"])
    return table.assign(
        accident_id=table["document_id"], occurred_on=pd.to_datetime(table["occurred_on"]), sentence="", reference=""
    )


def bundle_of(rows, other_ships=None, relations=None, variables=None, expert=None):
    """`rows` has `accident_id`, `occurred_year` and any variables. `other_ships` gives some a second ship."""
    variables = variables or built_in()
    usual = {
        **{name: float("nan") if each.kind == "number" else None for name, each in variables.items()},
        **{name: [[]] * len(rows) for name in ("from_narrative", "from_later_register")},
        "reference": rows["accident_id"],
        "occurred_on": pd.to_datetime(rows["occurred_year"].astype(str), format="%Y"),
        "type_is_learnt": False,
    }
    rows = rows.assign(**{name: value for name, value in usual.items() if name not in rows}).reset_index(drop=True)
    ships = [rows.assign(ship_no=1)]
    if other_ships is not None:
        ships.append(other_ships.assign(ship_no=2, from_later_register=[[]] * len(other_ships)))
    ships = pd.concat(ships, ignore_index=True)
    declared = describe(variables, rows, ships)
    recipe = {
        "variables": declared,
        "flags": flag_codes(),
        "expert": read_expert(expert, declared).model_dump(),
        "last_full_year": 2023,
        "half_life": 0,
        "sources": {},
    }
    relations = statements() if relations is None else relations
    text = {"relations": relations, "mentions": relations.assign(node=None)}
    return Bundle("accidents", None, {"recipe": recipe}, training_tables(rows, ships, declared) | text)
