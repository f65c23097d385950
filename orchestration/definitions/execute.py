"""Runs the retrain job in this process, recorded where the UI will find it."""

from sqlalchemy.exc import DatabaseError

from orchestration.definitions import instance as dagster_instance
from orchestration.definitions import location
from orchestration.definitions.automation import RETRAIN
from orchestration.errors import CheckFailed
from orchestration.operations.build import Build

_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def retrain(build: Build) -> None:
    """What fails in a step is recorded in `build`; this raises only if Dagster itself could not go on."""
    job = location.definitions(build.home).resolve_job_def(RETRAIN)
    try:
        with dagster_instance.open_instance(build.home) as instance:
            dagster_instance.fail_dead_runs(instance, build.home)
            result = job.execute_in_process(
                run_config=_QUIET,
                instance=instance,
                resources={"build": build},
                # Without the first tag, the UI does not list the run under its job.
                tags={
                    ".dagster/repository": f"__repository__@{dagster_instance.LOCATION}",
                    **dagster_instance.process_tag(),
                },
                raise_on_error=False,
            )
    except DatabaseError as error:
        raise CheckFailed(
            f"Dagster's history cannot be used: {error.orig}. If it is damaged, delete {build.home.dagster}."
        ) from None
    if not result.success and not build.errors:
        errors = [event.event_specific_data.error for event in result.all_events if event.is_failure]  # type: ignore[union-attr]
        raise CheckFailed(f"Dagster could not finish the run: {next(filter(None, errors), 'no cause given')}")
