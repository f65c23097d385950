import uuid

import dagster as dg

from orchestration.definitions.interruptions import settle
from orchestration.home import Home
from orchestration.operations import alerts


def test_a_dead_run_is_made_up_for_however_many_runs_a_team_has_had_since(tmp_path):
    home, dead, theirs = Home(tmp_path / "home"), str(uuid.uuid4()), str(uuid.uuid4())
    with dg.DagsterInstance.ephemeral() as team:
        team.add_run(dg.DagsterRun("their_job", theirs, status=dg.DagsterRunStatus.STARTED))
        assert settle(team, home, start_seconds=0) == []

        team.add_run(dg.DagsterRun("retrain", dead, status=dg.DagsterRunStatus.STARTED))
        (home.made(home.dagster / "alive") / dead).touch()
        for job in ["retrain", "their_job"] * 15:
            team.add_run(dg.DagsterRun(job, str(uuid.uuid4()), status=dg.DagsterRunStatus.SUCCESS))
        assert [run.run_id for run in settle(team, home, start_seconds=0)] == [dead]
        assert [team.get_run_by_id(each).status.value for each in (dead, theirs)] == ["FAILURE", "STARTED"]
    assert [alert["title"] for alert in alerts.raised(home)] == ["A run was interrupted"]
