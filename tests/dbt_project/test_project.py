"""The dbt project as a whole: its conventions, its unit tests and its documentation."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from orchestration.home import Home
from orchestration.home.variables import built_in
from orchestration.warehouse import dbt
from tests.docs.pages import shown
from tests.orchestration.end_to_end.helpers import copy_of


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    nodes = dbt.manifest(Home(tmp_path_factory.mktemp("parsed")))["nodes"].values()
    return {node["name"]: node for node in nodes if node["resource_type"] == "model"}


def test_only_staging_reads_sources(models):
    assert {model["fqn"][1] for model in models.values() if model["sources"]} == {"staging"}


def test_every_mart_has_a_contract(models):
    marts = {name: model for name, model in models.items() if model["fqn"][1] == "marts"}
    assert "fct_accidents" in marts
    assert [name for name, model in marts.items() if not model["contract"]["enforced"]] == []


def test_every_declared_variable_is_a_column_of_its_kind(models):
    for name, variable in built_in().items():
        for mart in ["fct_accidents", *["fct_accident_ships"] * variable.of_ship]:
            assert models[mart]["columns"][name]["data_type"] == ("double" if variable.kind == "number" else "varchar")


def test_every_unit_test_passes(demo_home, tmp_path):
    home = copy_of(demo_home, tmp_path / "home")
    declared = dbt.manifest(home)["unit_tests"]
    results = dbt.invoke(home, "test", "--select", "test_type:unit")
    assert dbt.problems(results) == []
    assert {result.node.unique_id for result in results if result.status == "pass"} == set(declared)


@pytest.mark.slow
def test_the_manual_opens_dbts_documentation_for_a_home(demo_home, tmp_path):
    (tmp_path / "highsea-home").mkdir()
    shutil.copy(demo_home.warehouse, tmp_path / "highsea-home")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(["bash", "-ec", shown("docs/warehouse.md", "sh")], cwd=tmp_path, env=environment, check=True)
    assert "People dead or missing" in (tmp_path / "dbt-docs" / "static_index.html").read_text("utf-8")
