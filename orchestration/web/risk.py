"""The page of rates, forecasts, risk and measures, and its API, from the champion of the risk study."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, BeforeValidator, Field

from modeling.bundles import Bundle, plain
from modeling.errors import ModelError
from modeling.risk import forecast, rates
from modeling.risk.appraisal import appraise
from modeling.risk.fleet import label
from modeling.risk.loss_of_life import loss_of_life
from modeling.risk.measures import Measure
from modeling.risk.outcomes import OUTCOMES
from orchestration.home import Home
from orchestration.operations.versions import open_bundle
from orchestration.readers.tables import to_csv
from orchestration.report import risk
from orchestration.web.pages import page
from orchestration.web.served import Beside

Blank = BeforeValidator(lambda value: value or None)  # a form sends its empty fields too
Year = Annotated[Annotated[int, Field(ge=1900, le=2100)] | None, Blank]
Word = Annotated[str | None, Blank]
View = Literal["rates", "forecast", "loss", "measures"]
TITLES = {"rates": "Rates", "forecast": "Forecast", "loss": "Loss of life", "measures": "Measures"}


class Choices(BaseModel):
    """As the options of the commands."""

    view: View = "rates"
    by: Word = None
    outcome: str = "very_serious"
    since: Year = None
    until: Year = None
    year: Year = None
    flag: Word = None
    ship_type: Word = None
    fleet: Word = None
    threshold: Annotated[float | None, Blank] = None
    table: Literal["fn_curve"] | None = None


def router(home: Home) -> APIRouter:
    routes = APIRouter()

    def champion() -> Bundle:
        return open_bundle(home.refreshed(), home.registry("risk").find("champion"))

    @routes.get("/risk", include_in_schema=False)
    def risk_page(choices: Annotated[Choices, Query()], served: Beside) -> Response:
        bundle = champion() if home.registry("risk").champion() else None
        context: dict[str, Any] = {"sections": [], "error": None, "result": {}}
        if bundle:
            context["exposure"] = exposure = bundle.tables["exposure"]
            context["counted"] = {
                column: {group: label(bundle, column, group) for group in exposure[column].dropna().unique()}
                for column in ("flag", "ship_type")
            }
            try:
                result, in_words, _ = _answer(bundle, choices)
                tested = risk.backtest_section(bundle) if choices.view == "forecast" else None
                context |= {"result": result, "sections": [in_words(result), *filter(None, [tested])]}
            except ModelError as error:
                context["error"] = str(error)
        groups = forecast.GROUPS if choices.view == "forecast" else rates.GROUPS
        query = choices.model_dump(exclude_none=True)
        return page(
            "risk.html", served, bundle=bundle, query=query, views=TITLES, groups=groups, outcomes=OUTCOMES, **context
        )

    @routes.get("/api/risk")
    def as_json(choices: Annotated[Choices, Query()]) -> Response:
        """What `rates`, `forecast`, `risk` or `appraise` gives."""
        return JSONResponse(plain(_answer(champion(), choices)[0]))

    @routes.get("/api/risk.csv")
    def as_csv(choices: Annotated[Choices, Query()]) -> Response:
        """The same as a table."""
        result, _, rows = _answer(champion(), choices)
        name = {"Content-Disposition": f'attachment; filename="{choices.table or choices.view}.csv"'}
        return Response(to_csv(risk.download(rows, result)), media_type="text/csv", headers=name)

    return routes


def _answer(bundle: Bundle, asked: Choices) -> tuple[dict[str, Any], Callable[[Any], Any], list[Any]]:
    """The result, what puts it into words, and its rows."""
    period = asked.since, asked.until, asked.fleet
    if asked.view == "rates":
        by = asked.by or ("flag" if bundle.tables["exposure"]["flag"].count() else "year")
        result = rates.rates(bundle, by, asked.outcome, *period)
        return result, risk.rates_section, result["rows"]
    if asked.view == "forecast":
        result = forecast.forecast(bundle, asked.year, asked.by)
        return result, risk.forecast_section, risk.forecast_rows(result)
    if asked.view == "loss":
        flags, types = ([each] if each else [] for each in (asked.flag, asked.ship_type))
        result = loss_of_life(bundle, flags, types, *period)
        return result, risk.loss_section, result[asked.table or "by_type"]
    stored = bundle.documents["measures"]
    if not stored["measures"]:
        raise ModelError(stored["problem"])
    threshold = stored["threshold"] if asked.threshold is None else asked.threshold
    result = appraise(bundle, [Measure(**each) for each in stored["measures"]], threshold, *period)
    return result, risk.appraisal_section, risk.measure_rows(result)
