"""The accident study, set up from what its bundle stores. So any version can be learnt again from its bundle alone."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd

from modeling.accidents.recency import recency_weights
from modeling.accidents.rounds import rounds
from modeling.accidents.rows import without
from modeling.accidents.skeleton import (
    ADVERSE,
    CERTAINTIES,
    DEATH,
    DEATH_TOLL,
    EVENT,
    TOTAL_LOSS,
    TWO_STAGE,
    allowed_arcs,
    declare,
    outcomes_among,
)
from modeling.accidents.text_prior import text_support
from modeling.bundles import Bundle, Variable
from modeling.errors import ModelError
from modeling.network.graph import Arc
from modeling.tsets.expert import Direction, Expert
from modeling.tsets.problem import Problem, TextSupport
from modeling.tsets.states import LEAST_UNRECORDED
from modeling.tsets.study import Study
from modeling.validation.folds import (
    LEAST_TEST_ROWS,
    LEAST_TRAINING_ROWS,
    Fold,
    enough,
    later_years,
    random_folds,
    rolling_origin,
)

DOUBLING_COST = 3.0  # Weak arcs between mostly unknown variables add nothing but time.
RECORDED = "consequences_recorded"
# Under the usual cap, its ten states leave no room for parents that are known at first notice. Chosen up to 2020.
TABLE_CELLS = {
    EVENT: 250_000,
    "severity": 210_000,
    "total_loss": 100_000,
    "flag": 300_000,
    "sea_area": 300_000,
    RECORDED: 70_000,
}
DETAILS = {DEATH_TOLL: DEATH}
TEXT_YEARS = 3
COVERAGE = 1 / 3  # A year can test a variable if that is known for this share of what the best year has.


def read_expert(own: str | None, declared: Mapping[str, Mapping[str, Any]], origin: str = "expert.toml") -> Expert:
    """The default expert file, with the user's own laid over it."""
    default = Expert.parse(files(__package__).joinpath("expert.toml").read_text("utf-8"), "The default expert file")
    default = default.model_copy(update={"directions": [d for d in default.directions if _has_states(d, declared)]})
    expert = default if own is None else Expert.parse(own, origin).over(default)
    expert.check(declared, origin)
    numbers = [name for name, each in declared.items() if each["kind"] == "number"]
    for name, advice in expert.variables.items():
        if advice.states or (advice.is_for_number and name not in numbers):
            raise ModelError(f"{origin}: the states of {name} cannot be set. Edges can, for {', '.join(numbers)}.")
    return expert


def _has_states(direction: Direction, declared: Mapping[str, Mapping[str, Any]]) -> bool:
    """A source may keep its own types of accident or ship, of which the default file knows nothing."""
    adverse = () if isinstance(direction.adverse, str) else direction.adverse
    named = [(direction.effect, direction.state), *((direction.cause, state) for state in adverse)]
    return all(state in declared[name]["states"] for name, state in named)


def study_of(bundle: Bundle, thorough: bool = False) -> Study:
    """Reads the tables `training_ships`, `relations` and `mentions`, and the document `recipe`."""
    recipe, frame = bundle.documents["recipe"], bundle.tables["training_ships"]
    variables = declare(recipe["variables"], frame)
    outcomes = _learnable(frame[outcomes_among(variables)])
    unlearnt = [name for name in outcomes_among(variables) if name not in outcomes]
    # The classifier that read these types from narratives had learnt from the test years too.
    unlabelled = {EVENT: frame[EVENT].mask(frame["type_is_learnt"])}
    known = _tested(frame.assign(**unlabelled), outcomes)[list(variables)].drop(columns=unlearnt)
    from_text = [name for name, each in recipe["variables"].items() if each["from_text"]]
    categories = [name for name, variable in variables.items() if variable.edges is None]
    frame, variables = _with_recording(frame, variables, [name for name in outcomes[1:] if name in ADVERSE])
    problem = Problem(
        variables,
        outcomes,
        Expert.model_validate(recipe["expert"]),
        allowed_arcs(variables),
        TWO_STAGE,
        DOUBLING_COST,
        TABLE_CELLS,
        event=EVENT,
        details=DETAILS,
        certainties=CERTAINTIES,
        gaps_tell=True,
        rounds=rounds,
    )
    evidence = {"first_notice": without(known, frame["from_narrative"]).drop(columns=from_text)}
    folds = _folds(frame, evidence["first_notice"][list(problem.outcomes)], recipe["last_full_year"])
    if thorough and folds and folds[0].scheme == "rolling":
        evidence["all"] = known
        folds += _further_folds(frame, known[problem.outcomes[0]], from_text)
    return Study(
        problem,
        frame,
        np.ones(len(frame)),
        folds,
        evidence,
        cohorts={"open_sea": frame["waters"].eq("open_sea").to_numpy(bool, na_value=False)},
        text=partial(_text_support, bundle),
        emphasis=partial(recency_weights, half_life=recipe["half_life"], held=categories),
        ships=frame.groupby("accident_id")["ship_no"].transform("size").to_numpy(),
        fold_frame=frame.assign(**unlabelled),
        without_trees=() if thorough else [name for name in outcomes[1:] if name not in (DEATH, TOTAL_LOSS)],
        thorough=thorough,
    )


def _learnable(outcomes: pd.DataFrame) -> tuple[str, ...]:
    """Those that vary, the ones with enough rows to be validated first."""
    counts = outcomes.count()
    names = [name for name in outcomes if outcomes[name].nunique() > 1] or [counts.idxmax()]
    return tuple(sorted(map(str, names), key=lambda name: counts[name] < LEAST_TRAINING_ROWS + LEAST_TEST_ROWS))


def _tested(frame: pd.DataFrame, outcomes: Sequence[str]) -> pd.DataFrame:
    """The type is tested for every ship. What follows from it is the same for them all, and is tested once.

    The number of dead is tested on fatal accidents. Many of them have no count, while every other has its zero, so
    a test on all would reward a model for expecting too few deaths.
    """
    first = frame["ship_no"] == frame.groupby("accident_id")["ship_no"].transform("min")
    frame = frame.assign(**{DEATH_TOLL: frame[DEATH_TOLL].where(frame[DEATH].eq("yes") & frame[DEATH_TOLL].ne("zero"))})
    return frame.assign(**{name: frame[name].where(first) for name in outcomes if name != EVENT})


def _with_recording(
    frame: pd.DataFrame, variables: dict[str, Variable], consequences: list[str]
) -> tuple[pd.DataFrame, dict[str, Variable]]:
    """Consequences are recorded more often for graver accidents. So a consequence that is given also tells that."""
    recorded = frame[consequences].notna().any(axis=1)
    if not 0 < recorded.mean() <= 1 - LEAST_UNRECORDED:
        return frame, variables
    description = "Set it to yes along with any consequence, to speak of the accidents that have theirs recorded"
    leaf = Variable(("no", "yes"), group="reporting", description=description, role="counting")
    implying = {name: replace(variables[name], implies=RECORDED) for name in consequences}
    return frame.assign(**{RECORDED: np.where(recorded, "yes", "no")}), variables | implying | {RECORDED: leaf}


def _folds(frame: pd.DataFrame, outcomes: pd.DataFrame, last_full_year: int) -> list[Fold]:
    """Rolling origin over each outcome's last years. Where they are too few to roll, cross-validation stands in."""
    years, folds = frame["occurred_year"].to_numpy(int), dict[tuple[str, str], Fold]()
    shuffled = _by_accident("cross_validation", frame, outcomes.iloc[:, 0])
    for name in outcomes:
        known = outcomes[name].notna().to_numpy()
        told = outcomes.get(DETAILS.get(name), outcomes[name]).notna().to_numpy()
        tested = [year for year in _years_that_know(frame, told) if year <= last_full_year]
        for fold in enough(rolling_origin(years, tested), known) or enough(shuffled, known):
            shared = folds.get((fold.scheme, fold.label), fold)
            folds[fold.scheme, fold.label] = replace(shared, outcomes=(*shared.outcomes, str(name)))
    return list(folds.values())


def _further_folds(frame: pd.DataFrame, outcome: pd.Series, from_text: Sequence[str]) -> list[Fold]:
    """The last years that have text, and the paper's random split."""
    known = outcome.notna().to_numpy()
    told = _years_that_know(frame, frame[from_text].notna().any(axis=1).to_numpy())[-TEXT_YEARS:]
    text_years = [later_years("text_years", frame["occurred_year"].to_numpy(int), told)] if told else []
    return [*enough(text_years, known), *enough(_by_accident("random", frame, outcome)[:1], known)]


def _years_that_know(frame: pd.DataFrame, known: np.ndarray) -> list[int]:
    coverage = pd.Series(known).groupby(frame["occurred_year"].to_numpy(int)).mean()
    return coverage.index[coverage > COVERAGE * coverage.max()].tolist()


def _by_accident(scheme: str, frame: pd.DataFrame, outcome: pd.Series) -> list[Fold]:
    """Random folds that keep an accident's ships together."""
    accidents = pd.factorize(frame["accident_id"], sort=True)[0]
    codes = pd.Series(pd.factorize(outcome, sort=True)[0]).groupby(accidents).max().to_numpy()
    folds = random_folds(scheme, codes)
    return [replace(fold, train=fold.train[accidents], test=fold.test[accidents]) for fold in folds]


def _text_support(bundle: Bundle, fold: Fold | None) -> dict[Arc, TextSupport]:
    """A fold reads nothing on its test accidents and, if it is one in time, only what is dated before them."""
    tables = [bundle.tables["relations"], bundle.tables["mentions"]]
    if fold and fold.before is not None:
        tables = [table[table["occurred_on"].dt.year < fold.before] for table in tables]
    elif fold:
        held_out = bundle.tables["training_ships"]["accident_id"][~fold.train]
        tables = [table[~table["accident_id"].isin(held_out)] for table in tables]
    return text_support(*tables)
