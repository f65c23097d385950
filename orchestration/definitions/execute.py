"""Materialises the stale assets in this process, recorded where the UI will find them."""

import signal
import uuid
from collections.abc import Callable, Sequence

import dagster as dg
from sqlalchemy.exc import DatabaseError

from orchestration.definitions import inputs, interruptions
from orchestration.definitions.active_run import RETRAIN, ActiveRun
from orchestration.definitions.history import Lineage
from orchestration.definitions.instance import LOCATION, open_instance, quick_history
from orchestration.definitions.location import assets_of
from orchestration.definitions.specs import keys_of
from orchestration.errors import CheckFailed, Terminated
from orchestration.home import Home
from orchestration.operations.run import Run

_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
# Without it, the UI does not list the run under its job.
_IN_LOCATION = {".dagster/repository": f"__repository__@{LOCATION}"}


def materialize(home: Home, *names: str) -> None:
    """Bring these tables or assets up to date, with what they need, and raise whatever stops one."""
    with home.locked():
        run = Run(home.refreshed())
        retrain(run, names=names)
    for error in run.errors:
        raise error


def retrain(run: Run, announce: Callable[[str], None] = lambda work: None, names: Sequence[str] = ()) -> None:
    """What fails in a step is recorded in `run`; this raises only if Dagster itself could not go on."""
    assets, run_id = assets_of(run.home), str(uuid.uuid4())
    try:
        with quick_history(), open_instance(run.home) as instance:
            interruptions.settle(instance, run.home)
            interruptions.show_alive(run.home, run_id)
            active = ActiveRun(run, instance, run_id, Lineage(assets))
            active.announce = announce
            wanted = active.lineage.upstream(keys_of(*names)) if names else active.lineage.specs
            if stale := active.stale(wanted):
                _execute(assets, active, stale)
            else:
                active.record.run_id = active.record.build
            active.finish()
    except DatabaseError as error:
        raise CheckFailed(
            f"Dagster's history cannot be used: {error.orig}. If it is damaged, delete {run.home.dagster}."
        ) from None


def _execute(assets: list[dg.AssetsDefinition], active: ActiveRun, selection: list[dg.AssetKey]) -> None:
    instance, run_id = active.instance, active.record.run_id
    job = dg.Definitions(
        assets=[*inputs.specs(), *assets],
        jobs=[dg.define_asset_job(RETRAIN, dg.AssetSelection.assets(*selection).required_multi_asset_neighbors())],
        resources={"run": active, "home": active.home},
    ).resolve_job_def(RETRAIN)
    with interruptions.noting_signals() as received, active.warehouse.connect():
        result = job.execute_in_process(_QUIET, instance, run_id=run_id, tags=_IN_LOCATION, raise_on_error=False)
    ending = result.all_events[-1].event_specific_data
    error = getattr(ending, "error", None)
    if error and signal.SIGTERM in received:
        raise Terminated(run_id)
    if error:
        interruptions.mark_as_explained(instance, run_id)
        if error.cls_name in (KeyboardInterrupt.__name__, dg.DagsterExecutionInterruptedError.__name__):
            raise KeyboardInterrupt
    if not (result.success or active.outcome.errors or any(each.level == "error" for each in active.outcome.alerts)):
        errors = [getattr(event.event_specific_data, "error", None) for event in result.all_events if event.is_failure]
        raise CheckFailed(f"Dagster could not finish the run: {next(filter(None, errors), 'no cause given')}")
