"""The JSON API: a thin route for each analysis."""

from datetime import date
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import JSONResponse

from modeling.analysis import answer, explain, scenarios, sensitivity, structure, tracked, trends, worst
from modeling.analysis.question import Question, ask, unit_of
from modeling.bundles import Bundle, plain
from modeling.errors import ModelError
from orchestration.home import Home
from orchestration.readers.tables import to_csv
from orchestration.report import maps
from orchestration.report.wording import state_words
from orchestration.web.pages import fragment

Texts = Annotated[list[str], Query(default_factory=list)]
Format = Annotated[Literal["json", "html"], Query(alias="format", description="html gives the page's fragment.")]
MOST_ROWS = 1000


def router(home: Home, bundle: Bundle) -> APIRouter:
    routes = APIRouter(prefix="/api")
    opening = ask(bundle)
    arcs = {(arc["parent"], arc["child"]): arc for arc in structure.describe_arcs(bundle)}

    def pose(given: Texts, do: Texts, target: str | None = None, state: str | None = None) -> Question:
        return ask(opening, target, given, do, state)

    Asked = Annotated[Question, Depends(pose)]

    @routes.get("/model")
    def model() -> Response:
        """The model's variables and arcs."""
        variables = [structure.describe_variable(opening, name) for name in opening.network.variables]
        about = {"study": bundle.study, "version": bundle.version, "notes": bundle.notes, "unit": unit_of(bundle)}
        labels = {
            name: {state: state_words(state, name) for state in states}
            for name, states in opening.network.states.items()
        }
        return _reply(about | {"target": opening.target, "labels": labels, "variables": variables, "arcs": list(arcs)})

    @routes.get("/variable")
    def variable(name: str, form: Format = "json") -> Response:
        """A variable's states, neighbours and coverage."""
        return _reply(structure.describe_variable(opening, name), form, "variable")

    @routes.get("/arc")
    def arc(parent: str, child: str, form: Format = "json") -> Response:
        """An arc's influence, what data, text and expert file said of it, and its sentences."""
        if (parent, child) not in arcs:
            raise ModelError(f"The network has no arc from {parent} to {child}.")
        return _reply(arcs[parent, child], form, "arc")

    @routes.get("/query")
    def query(question: Asked) -> Response:
        """What `highsea query` gives, and in `beliefs` the posterior of every variable."""
        return _reply(answer.answer(question) | {"beliefs": question.network.posteriors(question.evidence)})

    @routes.get("/explain")
    def explanation(question: Asked, form: Format = "json") -> Response:
        """Each finding's contribution to the answer."""
        return _reply(explain.explain(question), form, "explain")

    @routes.get("/sensitivity")
    def ranking(question: Asked, form: Format = "json") -> Response:
        """Mutual information with the target, and each state's effect."""
        return _reply(sensitivity.sensitivity(question), form, "sensitivity")

    @routes.get("/table")
    def table(question: Asked, by: str, form: Format = "json") -> Response:
        """The target's distribution for each state of another variable."""
        return _reply(scenarios.cross_table(question, by), form, "table")

    @routes.get("/shift")
    def shifted(question: Asked, shift: Texts, form: Format = "json") -> Response:
        """The effect of making states more or less common; a shift is NAME=STATE:POINTS."""
        return _reply(scenarios.shift_marginals(question, shift), form, "shift")

    @routes.get("/worst")
    def worst_cases(
        question: Asked,
        among: Texts,
        size: Annotated[int, Query(ge=1)] = 2,
        min_share: Annotated[float, Query(ge=0, le=1)] = 0.01,
        form: Format = "json",
    ) -> Response:
        """The worst combinations of conditions that are not rare."""
        return _reply(worst.worst_combinations(question, size, among=among, min_share=min_share), form, "worst")

    @routes.get("/tracked")
    def named(form: Format = "json") -> Response:
        """The answers to the home's scenarios.toml."""
        path = home.user_file("scenarios.toml")
        listed = tracked.read_scenarios(path.read_bytes()) if path.is_file() else []
        return _reply(tracked.evaluate_scenarios(bundle, listed), form, "tracked")

    @routes.get("/trends")
    def yearly(by: str = "waters", since: int | None = None, form: Format = "json") -> Response:
        """Accidents by year and area."""
        return _reply(trends.trends(bundle, by, since), form, "trends")

    @routes.get("/matches")
    def matches(
        question: Asked,
        since: date | None = None,
        until: date | None = None,
        offset: Annotated[int, Query(ge=0)] = 0,
        limit: Annotated[int, Query(ge=0, le=MOST_ROWS)] = 50,
    ) -> Response:
        """The number of matching training rows, a page of them with the latest first, and their dots for a map."""
        rows = answer.matching_rows(question, since, until)
        marked = question.model.encode(rows.filter([question.target])).eq(question.state).any(axis=1).to_numpy()
        shown = rows.iloc[offset : offset + limit].astype(object)
        records = shown.where(shown.notna(), None).to_dict("records")
        return _reply({"count": len(rows), "state": question.state, "rows": records, "dots": maps.dots(rows, marked)})

    @routes.get("/matches.csv", response_class=Response)
    def matches_file(question: Asked, since: date | None = None, until: date | None = None) -> Response:
        """All the matching training rows."""
        download = {"Content-Disposition": 'attachment; filename="matches.csv"'}
        return Response(to_csv(answer.matching_rows(question, since, until)), headers=download, media_type="text/csv")

    return routes


def _reply(result: Any, form: str = "json", macro: str = "") -> Response:
    return fragment(macro, result) if form == "html" else JSONResponse(plain(result))
