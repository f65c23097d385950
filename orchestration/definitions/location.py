"""All definitions of one home. Dagster loads `defs`, for the home that HIGHSEA_HOME names."""

import dagster as dg

from orchestration.definitions import (
    accidents,
    automation,
    deliveries,
    human_error,
    inputs,
    risk,
    ship_risk,
    traffic,
    warehouse,
)
from orchestration.definitions.history import Lineage
from orchestration.definitions.resources import HomeResource, RunResource
from orchestration.home import Home


def assets_of(home: Home) -> list[dg.AssetsDefinition]:
    modules = (deliveries, accidents, ship_risk, human_error, traffic, risk)
    assets = [asset for module in modules for asset in module.assets(home)]
    return [*assets, *warehouse.assets(home, assets)]


def definitions(home: Home) -> dg.Definitions:
    assets = assets_of(home)
    place, lineage = HomeResource(path=str(home.root)), Lineage(assets)
    return dg.Definitions(
        assets=[*inputs.specs(), *assets],
        jobs=automation.JOBS,
        schedules=[] if automation.settings_fault(home) else [automation.monthly_schedule(home)],
        sensors=[automation.inbox_sensor(home), automation.interruption_sensor(home)],
        resources={"home": place, "lineage": lineage, "run": RunResource(home=place, lineage=lineage)},
        executor=dg.in_process_executor,  # DuckDB has one writer, and the imports are paid once
    )


@dg.definitions
def defs() -> dg.Definitions:
    return definitions(Home())
