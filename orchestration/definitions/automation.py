"""The jobs, the monthly schedule and the sensors."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import dagster as dg

from orchestration.definitions import inputs, interruptions
from orchestration.definitions.active_run import RETRAIN
from orchestration.errors import CheckFailed, InputError
from orchestration.home import Home
from orchestration.home.files import digest
from orchestration.operations import alerts, inbox
from orchestration.operations.run import is_up_to_date
from orchestration.steps.deliveries.verdicts import verify

CHECK_INBOX, AIS_BACKFILL = "check_inbox", "ais_backfill"
MOST_ATTEMPTS = 3
"""Or a run that is killed for want of memory would be started again for ever."""

_ATTEMPT = "highsea/attempt"
# The UI keeps every event. Without this, a run also prints some hundred lines of them where `highsea ui` was started.
_job = partial(dg.define_asset_job, config={"loggers": {"console": {"config": {"log_level": "WARNING"}}}})
_ON = dg.DefaultSensorStatus.RUNNING

check_inbox = _job(CHECK_INBOX, dg.AssetSelection.groups("deliveries"), description="Takes in and checks new files.")
ais_backfill = _job(AIS_BACKFILL, "ais_day", description="Works out days of AIS, beside any retrain.")
retrain = _job(
    RETRAIN,
    dg.AssetSelection.all() - dg.AssetSelection.assets("ais_day"),
    description="Computes what is stale, and publishes each model that passes its gate.",
)
JOBS = [retrain, check_inbox, ais_backfill]


def checked_cron(home: Home) -> str:
    cron = home.settings.schedule.cron
    try:
        dg.ScheduleDefinition(job_name=RETRAIN, cron_schedule=cron)
    except dg.DagsterInvalidDefinitionError:
        raise InputError(
            f"schedule.cron is '{cron}', which is no cron line. '0 3 1 * *' is 03:00 on each month's first."
        ) from None
    return cron


def monthly_schedule(home: Home) -> dg.ScheduleDefinition:
    @dg.schedule(
        job_name=RETRAIN,
        cron_schedule=checked_cron(home),
        execution_timezone="UTC",
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def monthly_retrain() -> dg.RunRequest | dg.SkipReason:
        """Retrains when deliveries, decisions, settings, the user's files or Highsea itself have changed."""
        try:
            verify(home.refreshed())
            is_idle = not (inbox.waiting(home) or inbox.arriving(home)) and is_up_to_date(home.refreshed())
        except (CheckFailed, InputError):
            is_idle = False  # the run will meet the same trouble, and alert
        return dg.SkipReason("Nothing new since the last run.") if is_idle else dg.RunRequest()

    return monthly_retrain


def inbox_sensor(home: Home) -> dg.SensorDefinition:
    @dg.sensor(job_name=CHECK_INBOX, minimum_interval_seconds=30, default_status=_ON)
    def new_files(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Shows what has changed in the home, and starts a check when files in the inbox have stopped changing."""
        fault = settings_fault(home.refreshed())
        with suppress(CheckFailed), home.locked():  # a run that holds the lock does this itself
            inbox.alert_on_misplaced(home)
            if fault:
                alerts.record(home, [alerts.failure_alert(home.refreshed(), "the settings", fault)])
            alerts.send(home)
            if not fault:
                inputs.observe(context.instance, home.refreshed())
        if fault:
            return dg.SkipReason(fault)
        finished = inbox.finished(home, inbox.QUIET_SECONDS)
        if not finished:
            return dg.SkipReason("No finished file in the inbox.")
        return dg.RunRequest(run_key=digest([(path, path.stat().st_ctime_ns) for _, path in finished]))

    return new_files


def interruption_sensor(home: Home) -> dg.SensorDefinition:
    @dg.sensor(jobs=JOBS, minimum_interval_seconds=30, default_status=_ON)
    def interrupted_runs(context: dg.SensorEvaluationContext) -> Iterator[dg.RunRequest]:
        """Marks runs whose process has died as failed, raises an alert, and starts their work again."""
        for run in interruptions.settle(context.instance, home):
            attempt, days = int(run.tags.get(_ATTEMPT, 1)) + 1, interruptions.partition_tags(run)
            job = AIS_BACKFILL if days else run.job_name
            if attempt <= MOST_ATTEMPTS and job in (RETRAIN, CHECK_INBOX, AIS_BACKFILL):
                yield dg.RunRequest(run.run_id, job_name=job, tags={**days, _ATTEMPT: str(attempt)})

    return interrupted_runs


def settings_fault(home: Home) -> str | None:
    """The daemon loads the definitions anew each minute. They must load all the same, or no sensor could alert."""
    try:
        checked_cron(home)
    except InputError as error:
        return f"{error} Nothing runs unattended until this is mended."
    return None
