"""The ship-risk study, from the mart of ship-years."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from modeling.bundles import Bundle
from orchestration.errors import MissingInput
from orchestration.home.settings.ship_risk import ShipRisk
from orchestration.home.variables import Declaration
from orchestration.warehouse.database import Warehouse
from orchestration.warehouse.states import describe

# Every year with an accident, and a sample of the others that depends on nothing but the ships and the years.
SAMPLE = """
    with known as (from fct_ship_years where accident is not null and year(starts_on) >= $1),
    quiet as (select count(*) as years from known where not accident)
    select *, 1.0::double as weight from known where accident
    union all
    (
        select known.*, greatest(years / $2, 1) from known, quiet where not accident
        order by md5_number(imo || ' ' || starts_on) limit $2
    )
"""
PLACED = f"""
    select years.*, latitude, longitude, sea_area, waters, time_of_day
    from ({SAMPLE}) as years left join fct_accidents using (accident_id)
"""
FLEET = """
    select years.*, ships.name from fct_ship_years as years left join dim_ships as ships using (imo) where is_latest
"""


def facts(bundle: Bundle) -> dict[str, Any]:
    metrics = bundle.documents["metrics"]
    return {**metrics["headline"], **metrics["learnt_from"], "better_than_chance": metrics["better_than_chance"]}


def learn_ship_risk(
    warehouse: Warehouse, settings: ShipRisk, since: int, variables: Mapping[str, Declaration]
) -> Bundle:
    ship_years = warehouse.query(PLACED, [since, settings.max_quiet_years])
    if ship_years.empty:
        raise MissingInput(
            "no fleet for a year that the accidents cover; add inspections, EU MRV reports or a whole fleet's register"
        )
    from modeling.ship_risk.study import TooLittle, study
    from orchestration.report import ship_risk as report

    fleet = warehouse.query(FLEET)
    if fleet.empty:
        raise MissingInput("no ship still in service to rank; add a later register or later inspections")
    # A home may keep its sources' own types of ship and accident.
    described = describe(variables, ship_years.rename(columns={"cause": "accident_type"}), fleet)
    try:
        bundle = study(ship_years, fleet, described)
    except TooLittle as error:
        raise MissingInput(str(error)) from None
    start = fleet["starts_on"].iloc[0]
    period = {
        "forecast_from": f"{start:%Y-%m-%d}",
        "forecast_is_past": start.year <= ship_years["starts_on"].max().year,
    }
    bundle = replace(bundle, documents={**bundle.documents, "metrics": bundle.documents["metrics"] | period})
    return replace(bundle, documents={**bundle.documents, "report": report.describe(bundle)})
