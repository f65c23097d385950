"""The ship-risk study, from the mart of ship-years."""

from dataclasses import replace

from modeling.bundles import Bundle
from orchestration.home import Home
from orchestration.steps.accidents.kinds import kinds_behind_accidents
from orchestration.steps.publish import already_published, publish
from orchestration.steps.step import Facts, Lacking, step
from orchestration.warehouse.database import query
from orchestration.warehouse.states import declared_states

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
FLEET = """
    select years.*, ships.name from fct_ship_years as years left join dim_ships as ships using (imo) where is_latest
"""


@step(group="ship_risk", reads=["fct_ship_years", "dim_ships"], writes=["ship_risk_model"], check="report")
def publish_ship_risk(home: Home) -> Facts:
    """Learns which ships have accidents, tests that on ship-years not learnt from, and ranks the latest fleet."""
    kinds = (*kinds_behind_accidents(home), "inspections")
    bundle = already_published(home, "ship-risk", kinds) or learn_ship_risk(home)
    metrics = bundle.documents["metrics"]
    facts = {**metrics["headline"], **metrics["learnt_from"], "better_than_chance": metrics["better_than_chance"]}
    return {**publish(home, bundle, kinds=kinds), **facts}


def learn_ship_risk(home: Home) -> Bundle:
    ship_years = query(home, SAMPLE, [home.settings.training.since, home.settings.ship_risk.max_quiet_years])
    if ship_years.empty:
        raise Lacking(
            "no fleet for a year that the accidents cover; add inspections, EU MRV reports or a whole fleet's register"
        )
    from modeling.ship_risk.study import TooLittle, study
    from orchestration.report.ship_risk import describe

    fleet = query(home, FLEET)
    if fleet.empty:
        raise Lacking("no ship still in service to rank; add a later register or later inspections")
    try:
        bundle = study(ship_years, fleet, declared_states())
    except TooLittle as error:
        raise Lacking(str(error)) from None
    start = fleet["starts_on"].iloc[0]
    period = {
        "forecast_from": f"{start:%Y-%m-%d}",
        "forecast_is_past": start.year <= ship_years["starts_on"].max().year,
    }
    metrics = bundle.documents["metrics"] | period
    report = describe(metrics, bundle.tables["ranking"])
    return replace(bundle, documents={**bundle.documents, "metrics": metrics, "report": report})
