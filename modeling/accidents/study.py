"""The accident study, set up from what its bundle stores. So any version can be learnt again from its bundle alone."""

from functools import partial
from importlib.resources import files

import numpy as np
import pandas as pd

from modeling.accidents.recency import recency_weights
from modeling.accidents.skeleton import FROM_TEXT, OUTCOMES, TWO_STAGE, UNITS, VARIABLES, allowed_arcs, declare
from modeling.accidents.text_prior import text_support
from modeling.bundles import Bundle
from modeling.errors import ModelError
from modeling.network.graph import Arc
from modeling.tsets.expert import Expert
from modeling.tsets.problem import Problem, TextSupport
from modeling.tsets.study import Study
from modeling.validation.folds import Fold, enough, later_years, random_folds, rolling_origin

CAUTION = 2.5  # Chosen on the accidents up to 2020.
DOUBLING_COST = 3.0  # Weak arcs between mostly unknown variables add nothing but time.
# Under the usual cap, its ten states leave no room for parents that are known at first notice. Chosen up to 2020.
TABLE_CELLS = {"accident_type": 250_000}
TEXT_YEARS = 3
TEXT_COVERAGE = 0.5  # A year has text if factors are known for this share of what the best year has.


def read_expert(own: str | None, origin: str = "expert.toml") -> Expert:
    """The default expert file, with the user's own laid over it."""
    default = Expert.parse(files(__package__).joinpath("expert.toml").read_text("utf-8"), "The default expert file")
    expert = default if own is None else Expert.parse(own, origin).over(default)
    expert.check(VARIABLES, origin)
    for name, advice in expert.variables.items():
        if advice.states or (advice.is_for_number and name not in UNITS):
            raise ModelError(f"{origin}: the states of {name} cannot be set. Edges can, for {', '.join(UNITS)}.")
    return expert


def study_of(bundle: Bundle) -> Study:
    """Reads the tables `training`, `relations` and `mentions`, and the document `recipe`."""
    recipe, frame = bundle.documents["recipe"], bundle.tables["training"]
    variables = declare(recipe["states"])
    outcomes = tuple(name for name in OUTCOMES if frame[name].count())
    expert = Expert.model_validate(recipe["expert"])
    problem = Problem(variables, outcomes, expert, allowed_arcs(), TWO_STAGE, CAUTION, DOUBLING_COST, TABLE_CELLS)
    known = _without(frame[list(variables)], frame["from_later_register"])
    first_notice = _without(known, frame["from_narrative"]).drop(columns=list(FROM_TEXT))
    return Study(
        problem,
        frame,
        np.ones(len(frame)),
        _folds(frame, first_notice[outcomes[0]], recipe["last_full_year"]),
        evidence={"first_notice": first_notice, "all": known},
        cohorts={"open_sea": frame["waters"].eq("open_sea").to_numpy(bool, na_value=False)},
        text=partial(_text_support, bundle),
        emphasis=partial(
            recency_weights, half_life=recipe["half_life"], held=[name for name in variables if name not in UNITS]
        ),
    )


def _without(values: pd.DataFrame, lists: pd.Series) -> pd.DataFrame:
    """Blanks the variables that each row's list names."""
    named = lists.explode().dropna()
    blanked = {
        name: values[name].mask(values.index.isin(named.index[named == name])) for name in set(named) & set(values)
    }
    return values.assign(**blanked)


def _folds(frame: pd.DataFrame, outcome: pd.Series, last_full_year: int) -> list[Fold]:
    """Rolling origin, the last years that have text, and the paper's random split.

    Where the rows span too few years to roll, cross-validation stands in.
    """
    years, graded = frame["occurred_year"].to_numpy(int), outcome.notna().to_numpy()
    codes = pd.factorize(outcome, sort=True)[0]
    rolling = enough(rolling_origin(years, min(last_full_year, years[graded].max(initial=0))), graded)
    if not rolling:
        return enough(random_folds("cross_validation", codes), graded)
    coverage = frame[list(FROM_TEXT)].notna().any(axis=1).groupby(years).mean()
    told = coverage.index[coverage > TEXT_COVERAGE * coverage.max()][-TEXT_YEARS:]
    text_years = [later_years("text_years", years, told.tolist())] if len(told) else []
    return [*rolling, *enough(text_years, graded), *enough(random_folds("random", codes)[:1], graded)]


def _text_support(bundle: Bundle, fold: Fold | None) -> dict[Arc, TextSupport]:
    """A fold reads nothing on its test accidents and, if it is one in time, only what is dated before them."""
    tables = [bundle.tables["relations"], bundle.tables["mentions"]]
    if fold and fold.before is not None:
        tables = [table[table["occurred_on"].dt.year < fold.before] for table in tables]
    elif fold:
        held_out = bundle.tables["training"]["accident_id"][~fold.train]
        tables = [table[~table["accident_id"].isin(held_out)] for table in tables]
    return text_support(*tables)
