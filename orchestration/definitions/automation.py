"""The jobs, the monthly schedule and the inbox sensor."""

from contextlib import suppress

import dagster as dg
from dagster._utils.schedules import is_valid_cron_string

from orchestration.definitions.instance import fail_dead_runs
from orchestration.errors import CheckFailed, InputError
from orchestration.home import Home
from orchestration.home.files import digest
from orchestration.operations import alerts, inbox
from orchestration.operations.run import is_up_to_date

RETRAIN, CHECK_INBOX = "retrain", "check_inbox"
# The UI keeps every event. Without this, a run also prints some hundred lines of them where `highsea ui` was started.
_WARNINGS_ONLY = {"loggers": {"console": {"config": {"log_level": "WARNING"}}}}


def jobs(assets: list[dg.AssetsDefinition]) -> list:
    return [
        dg.define_asset_job(RETRAIN, assets, description="Brings everything up to date; publishes if the gate passes."),
        dg.define_asset_job(
            CHECK_INBOX, dg.AssetSelection.groups("deliveries"), description="Takes in and checks new files."
        ),
    ]


def checked_cron(home: Home) -> str:
    if not is_valid_cron_string(cron := home.settings.schedule.cron):
        raise InputError(
            f"schedule.cron is '{cron}', which is no cron line. '0 3 1 * *' is 03:00 on each month's first."
        )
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
            is_idle = not inbox.waiting(home) and is_up_to_date(home.refreshed())
        except (CheckFailed, InputError):
            is_idle = False  # the run will meet the same trouble, and alert
        return dg.SkipReason("Nothing new since the last run.") if is_idle else dg.RunRequest(run_config=_WARNINGS_ONLY)

    return monthly_retrain


def inbox_sensor(home: Home) -> dg.SensorDefinition:
    @dg.sensor(job_name=CHECK_INBOX, minimum_interval_seconds=30, default_status=dg.DefaultSensorStatus.RUNNING)
    def new_files(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Starts a check when files in the inbox have stopped changing."""
        fault = _settings_fault(home.refreshed())
        with suppress(CheckFailed), home.locked():  # a run that holds the lock does this itself
            fail_dead_runs(context.instance, home.refreshed())
            inbox.alert_on_misplaced(home)
            if fault:
                alerts.record(home, [alerts.failure_alert(home.refreshed(), "the settings", fault)])
            alerts.send(home)
        if fault:
            return dg.SkipReason(fault)
        finished = inbox.finished(home, inbox.QUIET_SECONDS)
        if not finished:
            return dg.SkipReason("No finished file in the inbox.")
        return dg.RunRequest(
            run_key=digest([(path, path.stat().st_ctime_ns) for _, path in finished]), run_config=_WARNINGS_ONLY
        )

    return new_files


def _settings_fault(home: Home) -> str | None:
    """A run loads these definitions anew, so with faulty settings it would die before it could raise an alert."""
    try:
        checked_cron(home)
    except InputError as error:
        return f"{error} No run can start until this is mended."
    return None
