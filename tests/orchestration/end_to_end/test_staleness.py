"""A run computes what is stale and no more, and Dagster shows what is so."""

import dagster as dg
import pandas as pd
import pytest

from orchestration.definitions.instance import open_instance
from orchestration.definitions.location import definitions
from orchestration.home.files import remove, write_atomically
from orchestration.home.studies import STUDIES
from tests.orchestration.end_to_end.helpers import add, copy_of

pytestmark = pytest.mark.slow


def last_run(home):
    """The metadata of each asset that the last run materialised."""
    with open_instance(home) as instance:
        [record] = instance.get_run_records(limit=1)
        events = [entry.asset_materialization for entry in instance.all_logs(record.dagster_run.run_id)]
    return {event.asset_key.to_user_string(): event.metadata for event in events if event}


def shown(home, *key):
    with open_instance(home) as instance:
        event = instance.get_latest_materialization_event(dg.AssetKey(key))
    return event and {name: each.value for name, each in event.asset_materialization.metadata.items()}


def renewed(home):
    return {study for study in STUDIES if home.registry(study).latest() != "v0001"}


def test_a_traffic_setting_or_a_day_of_ais_renews_the_traffic_study_alone(demo_home, tmp_path, cli):
    home = copy_of(demo_home, tmp_path / "copy")
    write_atomically(home.root / "highsea.toml", "[traffic]\nlevels = 4")
    assert cli("run", "--home", home.root).code == 0
    assert (set(last_run(home)), renewed(home)) == ({"traffic_model"}, {"traffic"})

    [ais] = [each for each in home.deliveries if each.kind == "ais"]
    reports = pd.read_csv(ais.path, dtype=str)
    day = reports[reports["BaseDateTime"].str.startswith("2010-03-26")]
    day.assign(BaseDateTime=day["BaseDateTime"].str.replace("03-26", "03-27")).to_csv(tmp_path / "day.csv", index=False)
    cli("add", "ais", tmp_path / "day.csv", "--home", home.root)
    assert cli("run", "--home", home.root).code == 0
    computed = {name for name, metadata in last_run(home).items() if "unchanged" not in metadata}
    assert {"ais_day", "fct_traffic", "traffic_model", "warehouse"} <= computed
    assert computed.isdisjoint({"int_accidents", "derived/accident_places", "derived/text_findings"})
    assert (renewed(home), home.registry("traffic").latest()) == ({"traffic"}, "v0003")
    assert "Nothing new" in cli("run", "--home", home.root).out


def test_a_model_shows_its_scores_and_a_study_without_data_is_not_materialised(home):
    model = shown(home, "accident_model")
    assert 0 < model["log_loss"] < model["log_loss of class_shares"]
    assert (bool(model["tested on"]), model["report"].endswith("v0001/report.html")) == (True, True)
    files = [record.data for record in shown(home, "deliveries", "accidents")["files"].records]
    assert [(each["file"], each["rows"] > 0) for each in files] == [(each.name, True) for each in home.deliveries]
    assert {column.type for column in shown(home, "int_accidents")["dagster/column_schema"].columns} >= {"DATE"}
    assert [shown(home, name) for name in ("traffic_model", "human_error_model")] == [None, None]
    with open_instance(home) as instance:
        assert [record.dagster_run.is_success for record in instance.get_run_records()] == [True]


def test_a_model_is_not_published_from_stale_tables(home, cli, exports):
    cli(*add(exports[3]))
    job = definitions(home).resolve_implicit_global_asset_job_def()  # what "Materialize" in the UI launches
    with open_instance(home) as instance:
        result = job.execute_in_process(
            instance=instance, asset_selection=[dg.AssetKey("accident_model")], raise_on_error=False
        )
    [failure] = result.get_step_failure_events()
    assert "stale" in failure.step_failure_data.error.message
    assert home.registry("accidents").versions() == ["v0001"]


def test_nothing_is_made_from_the_empty_tables_of_a_new_build_file(home):
    remove(home.build)
    job = definitions(home).resolve_job_def("retrain")
    with open_instance(home) as instance:
        places = dg.AssetKey(["derived", "accident_places"])
        result = job.execute_in_process(instance=instance, asset_selection=[places], raise_on_error=False)
    [failure] = result.get_step_failure_events()
    assert "must be built first" in failure.step_failure_data.error.message


def test_a_refused_file_turns_the_run_red_with_its_cause_until_it_is_deleted(home, exports, monkeypatch):
    monkeypatch.setattr("orchestration.operations.inbox.QUIET_SECONDS", 0)
    write_atomically(home.inbox("accidents") / "cut.csv", exports[3].path.read_bytes()[:5_000].rpartition(b",")[0])
    job = definitions(home).resolve_job_def("check_inbox")

    def check_inbox():
        with open_instance(home) as instance:
            result = job.execute_in_process(instance=instance, raise_on_error=False)
        [check] = [each for each in result.get_asset_check_evaluations() if each.check_name == "nothing_refused"]
        return result, check

    result, check = check_inbox()
    [row] = check.metadata["failed"].records
    [refused] = home.inbox("refused").glob("*/cut.csv")
    assert (result.success, check.passed, row.data["check"]) == (False, False, "cut.csv")
    assert ("cut off" in row.data["found"], f"rm {refused}" in row.data["what to do"]) == (True, True)
    refused.unlink()
    result, check = check_inbox()
    assert (result.success, check.passed) == (True, True)
