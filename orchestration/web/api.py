"""The JSON API: a thin route for each analysis."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import JSONResponse

from modeling.analysis import answer, cautions, explain, scenarios, sensitivity, tracked, trends, worst
from modeling.analysis.findings import variable_name
from modeling.analysis.question import ask, unit_of
from modeling.bundles import plain
from modeling.errors import ModelError
from orchestration.readers.tables import to_csv
from orchestration.web.pages import fragment
from orchestration.web.served import Asked, Current, Texts

routes = APIRouter(prefix="/api")


def _replier(
    served: Current,
    form: Annotated[
        Literal["json", "html"], Query(alias="format", description="html is the page's fragment.")
    ] = "json",
    side: Annotated[
        Literal["A", "B"] | None, Query(description="The scenario that a fragment's caption names.")
    ] = None,
) -> Callable[[Any, str], Response]:
    context = {
        "say": served.opening.say,
        "side": side,
        "has_casebook": served.has_casebook,
        "declared": served.declared,
    }
    return lambda result, macro: fragment(macro, result, **context) if form == "html" else JSONResponse(plain(result))


Reply = Annotated[Callable[[Any, str], Response], Depends(_replier)]


@routes.get("/version")
def version(served: Current) -> dict[str, str | None]:
    """Which model answers now."""
    return {"study": served.bundle.study, "version": served.bundle.version}


@routes.get("/model")
def model(served: Current) -> Response:
    """The model's variables and arcs."""
    bundle, variables = served.bundle, served.variables
    described = {
        "study": bundle.study,
        "version": bundle.version,
        "notes": bundle.notes,
        "unit": unit_of(bundle),
        "target": served.opening.target,
        "labels": {name: {each["state"]: each["label"] for each in item["states"]} for name, item in variables.items()},
        "variables": list(variables.values()),
        "absent": cautions.absent(served.opening),
        "arcs": list(served.arcs),
    }
    return JSONResponse(plain(described))


@routes.get("/variable")
def variable(served: Current, name: str, reply: Reply) -> Response:
    """A variable's states, neighbours and coverage."""
    return reply(served.variables[variable_name(served.opening.model, name)], "variable")


@routes.get("/arc")
def arc(served: Current, parent: str, child: str, reply: Reply) -> Response:
    """An arc's influence and direction, what data, text and expert file said of it, and its sentences."""
    if (parent, child) not in served.arcs:
        raise ModelError(f"The network has no arc from {parent} to {child}.")
    return reply(served.arcs[parent, child], "arc")


@routes.get("/query")
def query(question: Asked) -> Response:
    """What `highsea query` gives, and in `beliefs` the posterior of every variable."""
    return JSONResponse(plain(answer.answer(question) | {"beliefs": question.beliefs()}))


@routes.get("/compare")
def compare(
    question: Asked,
    given: Annotated[list[str], Query(alias="b.given", default_factory=list)],
    do: Annotated[list[str], Query(alias="b.do", default_factory=list)],
) -> Response:
    """What `highsea compare` gives, for a scenario B that is written out whole."""
    a, b = answer.answer(question), answer.answer(ask(question, question.target, given, do, question.state))
    return JSONResponse(plain({"a": a, "b": b, **answer.difference(a, b)}))


@routes.get("/explain")
def explanation(question: Asked, reply: Reply) -> Response:
    """Each finding's contribution to the answer."""
    return reply(explain.explain(question), "explain")


@routes.get("/sensitivity")
def ranking(question: Asked, reply: Reply) -> Response:
    """Mutual information with the target, and each state's effect."""
    return reply(sensitivity.sensitivity(question), "sensitivity")


@routes.get("/table")
def table(question: Asked, by: str, reply: Reply) -> Response:
    """The target's distribution for each state of another variable."""
    return reply(scenarios.cross_table(question, by), "table")


@routes.get("/shift")
def shifted(question: Asked, shift: Texts, reply: Reply) -> Response:
    """The effect of making states more or less common; a shift is NAME=STATE:POINTS."""
    return reply(scenarios.shift_marginals(question, shift), "shift")


@routes.get("/worst")
def worst_cases(
    question: Asked,
    among: Texts,
    reply: Reply,
    size: Annotated[int, Query(ge=1)] = 2,
    min_share: Annotated[float, Query(ge=0, le=1)] = 0.01,
) -> Response:
    """The worst combinations of conditions that are not rare."""
    return reply(worst.worst_combinations(question, size, among=among, min_share=min_share), "worst")


@routes.get("/tracked")
def named(served: Current, reply: Reply) -> Response:
    """The answers to the home's scenarios.toml."""
    path = served.home.user_file("scenarios.toml")
    listed = tracked.read_scenarios(path.read_bytes()) if path.is_file() else []
    return reply(tracked.evaluate_scenarios(served.bundle, listed), "tracked")


@routes.get("/trends")
def yearly(
    served: Current, reply: Reply, by: str = "waters", since: int | None = None, until: int | None = None
) -> Response:
    """Accidents by year and by another variable."""
    return reply(trends.trends(served.bundle, by, since, until), "trends")


@routes.get("/trends.csv", response_class=Response)
def yearly_table(served: Current, by: str = "waters", since: int | None = None, until: int | None = None) -> Response:
    """The same as a table."""
    result = trends.trends(served.bundle, by, since, until)
    table = trends.table(result).assign(notes=" ".join([*result["notes"], *result["remarks"]]))
    return Response(to_csv(table), media_type="text/csv")
