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


def jobs(assets: list[dg.AssetsDefinition]) -> list:
    return [
        dg.define_asset_job(RETRAIN, assets, description="Brings everything up to date; publishes if the gate passes."),
        dg.define_asset_job(
            CHECK_INBOX, dg.AssetSelection.groups("deliveries"), description="Takes in and checks new files."
        ),
    ]


def monthly_schedule(home: Home) -> dg.ScheduleDefinition:
    if not is_valid_cron_string(home.settings.schedule.cron):
        raise InputError("schedule.cron is not a valid cron line. '0 3 1 * *' is 03:00 on the first of each month.")

    @dg.schedule(
        job_name=RETRAIN,
        cron_schedule=home.settings.schedule.cron,
        execution_timezone="UTC",
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def monthly_retrain() -> dg.RunRequest | dg.SkipReason:
        """Retrains when deliveries, decisions, settings, the user's files or Highsea itself have changed."""
        try:
            is_idle = not inbox.waiting(home) and is_up_to_date(home.refreshed())
        except (CheckFailed, InputError):
            is_idle = False  # the run will meet the same trouble, and alert
        return dg.SkipReason("Nothing new since the last run.") if is_idle else dg.RunRequest()

    return monthly_retrain


def inbox_sensor(home: Home) -> dg.SensorDefinition:
    @dg.sensor(job_name=CHECK_INBOX, minimum_interval_seconds=30, default_status=dg.DefaultSensorStatus.RUNNING)
    def new_files(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Starts a check when files in the inbox have stopped changing."""
        with suppress(CheckFailed), home.locked():  # a run that holds the lock does this itself
            fail_dead_runs(context.instance, home.refreshed())
            alerts.send(home)
        finished = inbox.finished(home, inbox.QUIET_SECONDS)
        if not finished:
            return dg.SkipReason("No finished file in the inbox.")
        return dg.RunRequest(run_key=digest([(path, path.stat().st_ctime_ns) for _, path in finished]))

    return new_files
