"""The human-error study."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import dagster as dg

from orchestration.definitions.active_run import ActiveRun
from orchestration.definitions.studies import model_asset, publish_model
from orchestration.home import Home
from orchestration.home.studies import HUMAN_ERROR
from orchestration.steps.human_error import WORKBOOK, pool_answers

_CODE = ["orchestration/steps/human_error.py", "orchestration/readers/elicitation.py"]


@model_asset(HUMAN_ERROR, reads=[], code=_CODE)
def human_error_model(context: dg.AssetExecutionContext, run: dg.ResourceParam[ActiveRun]) -> Iterator[Any]:
    """Pools the answers in the home's human_error.xlsx into noisy-OR networks under the event tree."""
    learn = partial(pool_answers, run.home.user_files.get(WORKBOOK), run.home.user_file(WORKBOOK))
    yield from publish_model(context, run, HUMAN_ERROR, learn, lambda bundle: bundle.documents["metrics"]["headline"])


def assets(home: Home) -> list[dg.AssetsDefinition]:
    return [human_error_model]
