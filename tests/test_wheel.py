"""The built wheel, installed outside the checkout in a read-only folder, runs the demo and both servers."""

import os
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.serving import serving

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
PACKAGES = ("highsea", "orchestration", "modeling", "nlp", "dbt_project")
DEFINITIONS = """{
  repositoriesOrError { ... on RepositoryConnection { nodes {
    name
    location { name }
    schedules { name scheduleState { status } }
    sensors { name sensorState { status } }
  } } }
  assetNodes { assetKey { path } dependencyKeys { path } }
}"""
RUNS = """query ($repository: String!, $location: String!) {
  pipelineOrError(params: {pipelineName: "retrain", repositoryName: $repository, repositoryLocationName: $location}) {
    ... on Pipeline { runs { status } }
  }
}"""


def files_of(folder):
    return {path.relative_to(folder) for package in PACKAGES for path in (folder / package).rglob("*")}


def state_of(folder):
    """Root may write to a read-only folder, so only a comparison shows that nothing did."""
    return {path: path.stat().st_ctime_ns for path in [folder, *folder.rglob("*")]}


def test_the_installed_wheel_works_and_stays_unchanged(tmp_path):
    site, programs = install(tmp_path / "environment")
    folder = tmp_path / "work"
    folder.mkdir()
    outside = {"cwd": folder, "env": {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}}
    check_contents(site, programs / "python", outside)

    subprocess.run(["chmod", "-R", "a-w", site], check=True)
    before = state_of(site)
    try:
        subprocess.run([programs / "highsea", "demo"], check=True, **outside)
        with serving([programs / "highsea", "explore", "--home", "highsea-demo"], **outside) as explorer:
            check_explorer(explorer)
        with serving([programs / "highsea", "ui", "--home", "highsea-demo"], "/server_info", **outside) as dagster:
            check_dagster(dagster)
        assert state_of(site) == before
        assert [path.name for path in folder.iterdir()] == ["highsea-demo"]
    finally:
        subprocess.run(["chmod", "-R", "u+w", site], check=True)


def install(folder):
    """An environment that holds the wheel alone, and borrows its dependencies from ours."""
    venv.create(folder, symlinks=True)
    site = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    # A folder added this way has its own .pth files ignored, and with them the editable install of the checkout.
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    [wheel] = folder.glob("*.whl")
    subprocess.run([folder / "bin/python", "-m", "installer", "--compile-bytecode", "0", wheel], check=True)
    return site, folder / "bin"


def check_contents(site, python, outside):
    missing = [path for path in files_of(ROOT) - files_of(site) if (ROOT / path).is_file()]
    assert [path for path in missing if "__pycache__" not in path.parts] == []
    where = f"for name in {PACKAGES}: print(*__import__(name).__path__)"
    found = subprocess.check_output([python, "-c", where], text=True, **outside)
    assert found.splitlines() == [str(site / package) for package in PACKAGES]


def check_explorer(explorer):
    linked = re.findall(r'(?:src|href)="([^"]+\.(?:js|css|svg))"', explorer.get("/").text)
    assert linked
    assert {explorer.get(address).status_code for address in linked} == {200}
    posterior = explorer.get("/api/query", params={"target": "severity", "given": "waters=open_sea"}).json()[
        "posterior"
    ]
    assert sum(posterior.values()) == pytest.approx(1)


def check_dagster(dagster):
    def ask(query, **variables):
        return dagster.post("/graphql", json={"query": query, "variables": variables}).json()["data"]

    definitions = ask(DEFINITIONS)
    [repository] = definitions["repositoriesOrError"]["nodes"]
    schedules = {each["name"]: each["scheduleState"]["status"] for each in repository["schedules"]}
    sensors = {each["name"]: each["sensorState"]["status"] for each in repository["sensors"]}
    assert schedules == {"monthly_retrain": "RUNNING"}
    assert "new_files" in sensors
    assert set(sensors.values()) == {"RUNNING"}

    parents = {
        "/".join(node["assetKey"]["path"]): ["/".join(key["path"]) for key in node["dependencyKeys"]]
        for node in definitions["assetNodes"]
    }
    [training_table] = [asset for asset in parents if asset.endswith("fct_accidents")]
    assert "deliveries/accidents" in ancestors(training_table, parents)
    assert any(training_table in each for each in parents.values())

    job = ask(RUNS, repository=repository["name"], location=repository["location"]["name"])["pipelineOrError"]
    assert job["runs"] == [{"status": "SUCCESS"}]


def ancestors(asset, parents):
    found = [asset]
    for each in found:
        found += set(parents[each]) - set(found)
    return found
