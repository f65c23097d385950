"""The risk study."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import dagster as dg

from orchestration.definitions.active_run import ActiveRun
from orchestration.definitions.studies import model_asset, publish_model
from orchestration.home import Home
from orchestration.home.studies import MEASURE_FILES, RISK
from orchestration.steps import risk
from orchestration.steps.accidents.kinds import ais_if_heard

_MARTS = ("fct_accidents", "fct_releases", "fct_exposure", "fct_exposure_ships")
_CODE = ("steps/risk.py", "steps/accidents/years.py", "steps/accidents/training_rows.py", "readers/measures.py")


@model_asset(RISK, reads=_MARTS, code=[f"orchestration/{path}" for path in _CODE])
def risk_model(context: dg.AssetExecutionContext, run: dg.ResourceParam[ActiveRun]) -> Iterator[Any]:
    """Sets the accidents against the fleet, back-tests the forecasts, and appraises the home's measures."""
    measures = [run.home.user_file(name) for name in MEASURE_FILES]
    assess = partial(risk.assess_risk, run.warehouse, run.home.settings.training, run.home.variables, measures)
    yield from publish_model(context, run, RISK, assess, risk.facts, ais_if_heard(run.warehouse))


def assets(home: Home) -> list[dg.AssetsDefinition]:
    return [risk_model]
