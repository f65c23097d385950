"""Interruptions, `highsea ui` in real processes, and a team's own Dagster instance."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import dagster as dg
import pytest

from orchestration.definitions.automation import interruption_sensor
from orchestration.definitions.execute import materialize
from orchestration.definitions.instance import open_instance
from orchestration.home.files import remove, write_atomically
from orchestration.operations import alerts, intake
from tests.orchestration.end_to_end.helpers import add, champion_network
from tests.orchestration.end_to_end.watched import killed
from tests.serving import PATIENCE, serving

pytestmark = pytest.mark.slow

UI = [sys.executable, "-m", "orchestration.cli", "ui"]
AIS = "MMSI,BaseDateTime,LAT,LON,SOG,COG\n219000001,2020-05-01T10:00:00,40.5,-73.9,9,90\n"
LAUNCH = """mutation ($job: String!, $tags: [ExecutionTag!]) {
  launchRun(executionParams: {
    selector: {repositoryLocationName: "highsea", repositoryName: "__repository__", jobName: $job}
    executionMetadata: {tags: $tags}
  }) { ... on LaunchRunSuccess { run { runId } } }
}"""
RUNS = "{ runsOrError { ... on Runs { results { runId jobName status tags { key value } } } } }"
ASSETS = "{ assetNodes { assetKey { path } isMaterializable staleStatus assetMaterializations(limit: 1) { runId } } }"


def ask(client, query, **variables):
    return client.post("/graphql", json={"query": query, "variables": variables}).json()["data"]


def runs(client):
    return {run["runId"]: run for run in ask(client, RUNS)["runsOrError"]["results"]}


def launch(client, job, tags=()):
    return ask(client, LAUNCH, job=job, tags=list(tags))["launchRun"]["run"]["runId"]


def until(condition, pause=1.0):
    deadline = time.monotonic() + 2 * PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(pause)


def not_fresh(client):
    assets = [each for each in ask(client, ASSETS)["assetNodes"] if each["isMaterializable"]]
    return {
        "/".join(each["assetKey"]["path"]): each["staleStatus"] for each in assets if each["staleStatus"] != "FRESH"
    }


@pytest.mark.parametrize(("stop", "is_alerted"), [(signal.SIGINT, False), (signal.SIGTERM, True)])
def test_sigterm_is_alerted_and_made_up_for_but_ctrl_c_is_not(home, cli, exports, webhook, stop, is_alerted):
    write_atomically(home.root / "highsea.toml", webhook.setting)
    cli(*add(exports[3]))
    code, said = killed("open run/highsea/models/intermediate 2", "run", using=stop)
    assert (code, "interrupted" in said, "Traceback" in said) == (128 + stop, True, False)
    assert "worker" not in said.split("Threads left:")[1]  # dbt's would write on, with the home unlocked
    with open_instance(home) as instance:
        assert instance.get_run_records(limit=1)[0].dagster_run.status == dg.DagsterRunStatus.FAILURE
        again = list(interruption_sensor(home)(dg.build_sensor_context(instance)))
    assert [request.job_name for request in again] == ["retrain"] * is_alerted
    assert ["interrupted" in alert["title"] for alert in webhook.received] == [True] * is_alerted
    assert len(alerts.raised(home)) == is_alerted


def test_a_restart_makes_up_for_a_kill_while_starting_a_kill_in_a_backfill_and_a_missed_tick(home, webhook, tmp_path):
    write_atomically(home.root / "highsea.toml", webhook.setting)
    write_atomically(tmp_path / "day.csv", AIS)
    intake.add(home, "ais", [tmp_path / "day.csv"])
    materialize(home, "ais_reports")
    remove(home.cache("findings"))

    # The backfill waits for this lock, so it is sure to be in mid-run.
    with home.cache_lock("findings"), serving(UI, "/server_info", stop=signal.SIGKILL) as client:
        assert client.get("/", headers={"Host": "elsewhere.example"}).status_code == 400
        assert client.post("/graphql", headers={"Origin": "http://elsewhere.example"}).status_code == 403
        assert not_fresh(client)["landing/ais_deliveries"] == "STALE"
        backfill = launch(client, "ais_backfill", [{"key": "dagster/partition", "value": "2020-05-01"}])
        until((home.dagster / "alive" / backfill).exists)
        retrain = launch(client, "retrain")
        until(lambda: runs(client)[retrain]["status"] == "STARTING", pause=0.05)

    missed = datetime.now(UTC).replace(second=0, microsecond=0) + timedelta(minutes=1)
    cron = f"{missed.minute} {missed.hour} {missed.day} * *"
    write_atomically(home.root / "highsea.toml", f"{webhook.setting}[schedule]\ncron = '{cron}'")
    until(lambda: datetime.now(UTC) > missed)

    with serving(UI, "/server_info") as client:
        assert [runs(client)[each]["status"] for each in (backfill, retrain)] == ["FAILURE"] * 2

        def succeeded():
            done = [run for run in runs(client).values() if run["status"] == "SUCCESS"]
            by = ("dagster/sensor_name", "dagster/schedule_name")
            return {(run["jobName"], tag["value"]) for run in done for tag in run["tags"] if tag["key"] in by}

        until(lambda: len(succeeded()) == 3)
        again = {("ais_backfill", "interrupted_runs"), ("retrain", "interrupted_runs")}
        assert succeeded() == {*again, ("retrain", "monthly_retrain")}
        assert set(not_fresh(client).values()) == {"MISSING"}  # the studies that have no data
        assert "traffic_model" not in not_fresh(client)
    assert sum("interrupted" in alert["title"] for alert in webhook.received) == 2


@pytest.fixture
def postgres():
    """The address of a server of its own, which listens on a socket file only."""
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)
    if programs is None:
        pytest.skip("needs Debian's package postgresql")
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        shutil.chown(folder, user or os.geteuid())

        def call(program, *arguments):
            subprocess.run([programs / program, "-D", f"{folder}/data", *arguments], user=user, cwd=folder, check=True)

        call("initdb", "--username", "team", "--auth", "trust", "--no-sync", "--encoding", "UTF8")
        call("pg_ctl", "--log", f"{folder}/log", "--options", f"-F -h '' -k {folder}", "start")
        yield f"postgresql+psycopg2://team@/postgres?host={folder}"
        call("pg_ctl", "--mode", "immediate", "stop")


def test_the_definitions_run_in_a_teams_own_instance_on_postgresql(postgres, home, cli, exports, this_month, tmp_path):
    write_atomically(tmp_path / "team/dagster.yaml", f"storage:\n  postgres:\n    postgres_url: {postgres}\n")
    cli(*add(exports[3]))
    team = os.environ | {"DAGSTER_HOME": str(tmp_path / "team"), "DAGSTER_DISABLE_TELEMETRY": "1"}
    team |= {"DBT_TARGET": "production", "DBT_EMPTY": "true"}  # for their own dbt project
    command = ["dagster", "job", "execute", "-m", "orchestration.definitions.location", "-j", "retrain"]
    done = subprocess.run([sys.executable, "-m", *command], env=team, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr[-3000:]
    assert champion_network(home) == champion_network(this_month)
    with dg.DagsterInstance.from_config(str(tmp_path / "team")) as instance:
        assert "Postgres" in type(instance.run_storage).__name__
        event = instance.get_latest_materialization_event(dg.AssetKey(["champion", "accidents"]))
    assert event.asset_materialization.metadata["version"].value == "v0002"
    assert "Nothing new" in cli("run").out
