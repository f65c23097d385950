"""The ship-risk study."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import dagster as dg

from orchestration.definitions.active_run import ActiveRun
from orchestration.definitions.studies import model_asset, publish_model
from orchestration.home import Home
from orchestration.home.studies import SHIP_RISK
from orchestration.steps import ship_risk
from orchestration.steps.accidents.kinds import ais_if_heard


@model_asset(
    SHIP_RISK, reads=["fct_ship_years", "fct_accidents", "dim_ships"], code=["orchestration/steps/ship_risk.py"]
)
def ship_risk_model(context: dg.AssetExecutionContext, run: dg.ResourceParam[ActiveRun]) -> Iterator[Any]:
    """Learns which ships have accidents, tests that on ship-years not learnt from, and ranks the latest fleet."""
    settings, variables = run.home.settings, run.home.variables
    learn = partial(ship_risk.learn_ship_risk, run.warehouse, settings.ship_risk, settings.training.since, variables)
    yield from publish_model(context, run, SHIP_RISK, learn, ship_risk.facts, ais_if_heard(run.warehouse))


def assets(home: Home) -> list[dg.AssetsDefinition]:
    return [ship_risk_model]
