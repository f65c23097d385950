import subprocess
import sys

import dagster as dg
import networkx as nx
import pytest

from orchestration.definitions.location import definitions
from orchestration.home.studies import STUDIES
from tests.orchestration.end_to_end.helpers import copy_of


@pytest.fixture
def home(demo_home, tmp_path):
    return copy_of(demo_home, tmp_path / "home")


def test_every_study_has_a_champion_and_every_record_is_accounted_for(cli, home):
    status = cli("status", "--json").json
    assert status["synthetic"]
    assert [study for study in STUDIES if not status["studies"][study]["champion"]] == []
    for each in status["deliveries"]:
        assert each["state"] == "used"
        assert each["records"] == each["loaded"] + each["merged"] + each["rejected"] > 0


def test_a_copied_home_has_nothing_new(cli, home):
    again = cli("run")
    assert (again.code, home.registry("accidents").versions()) == (0, ["v0001"])
    assert "Nothing new" in again.out


def test_the_demo_refuses_a_home_with_real_data(cli, exports, tmp_path):
    cli("add", "accidents", exports[0].path, "--home", tmp_path / "mine")
    assert cli("demo", "--home", tmp_path / "mine").code == 2


def test_the_lineage_is_one_described_graph(home):
    specs = definitions(home).resolve_all_asset_specs()
    lineage = nx.DiGraph([(dep.asset_key, spec.key) for spec in specs for dep in spec.deps])
    assert nx.is_weakly_connected(lineage)
    group = {spec.key: spec.group_name for spec in specs}
    between_groups = nx.DiGraph([(group[a], group[b]) for a, b in lineage.edges if group[a] != group[b]])
    assert list(nx.simple_cycles(between_groups)) == []
    assert [spec.key for spec in specs if not spec.description or spec.key not in lineage] == []
    schemas = {spec.key: spec.metadata.get("dagster/column_schema") for spec in specs}
    assert [(key, c.name) for key, s in schemas.items() if s for c in s.columns if not c.description] == []


def test_the_schedule_skips_until_something_is_new(home):
    tick = definitions(home).resolve_schedule_def("monthly_retrain").evaluate_tick
    assert "Nothing new" in tick(dg.build_schedule_context()).skip_message
    home.user_file("expert.toml").write_text("# changed")
    assert len(tick(dg.build_schedule_context()).run_requests) == 1


def test_the_sensor_waits_until_a_file_is_quiet(home, exports, monkeypatch):
    tick = definitions(home).resolve_sensor_def("new_files").evaluate_tick
    home.inbox("accidents").mkdir(parents=True)
    (home.inbox("accidents") / "new.csv").write_bytes(exports[0].path.read_bytes())
    with dg.DagsterInstance.ephemeral() as instance:
        assert tick(dg.build_sensor_context(instance)).run_requests == []
        monkeypatch.setattr("orchestration.operations.inbox.QUIET_SECONDS", 0)
        assert len(tick(dg.build_sensor_context(instance)).run_requests) == 1


@pytest.mark.parametrize("command", ["--help", "status", "run", "query severity"])
def test_light_commands_load_nothing_heavy(home, command):
    python = [sys.executable, "-X", "importtime", "-m", "orchestration.cli"]
    done = subprocess.run([*python, *command.split()], capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert loaded.isdisjoint({"dagster", "dbt", "pgmpy", "spacy", "great_expectations", "sklearn", "pandas"})
