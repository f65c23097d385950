"""A home as commit e5a476b left it, from 600 synthetic accidents.

In it one export was redated, one accepted and a register withdrawn; two runs made v0001 and v0002, and a rollback went
back to v0001. `answers.json` has what that commit's commands then printed.
"""

import tarfile
from pathlib import Path

import pytest

from orchestration.home import Home
from orchestration.home.files import read_json


@pytest.fixture
def home(tmp_path):
    with tarfile.open(Path(__file__).with_name("home-e5a476b.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return Home(tmp_path / "home")


def assert_as_before(home, cli):
    before = read_json(home.root / "answers.json")
    for query in before["queries"]:
        if "--study" not in query["command"] or home.registry("human-error").champion() == "v0001":
            assert cli(*query["command"], "--json").json["posterior"] == pytest.approx(query["posterior"], abs=1e-12)
    status = cli("status", "--json").json
    assert status["studies"]["accidents"]["champion"]["version"] == "v0001"
    return before["deliveries"], status["deliveries"]


def test_its_versions_answer_as_before(home, cli):
    before, now = assert_as_before(home, cli)
    kept = ("delivery", "file", "released", "reason")
    assert [[each[name] for name in kept] for each in now] == [[each[name] for name in kept] for each in before]


@pytest.mark.slow
def test_it_runs_and_its_rollback_holds_until_there_is_new_data(home, cli):
    challenger = cli("run", "--json").json["studies"]["accidents"]["challenger"]
    assert (challenger["version"], "the rollback to v0001 holds" in challenger["reason"]) == ("v0003", True)
    before, now = assert_as_before(home, cli)
    assert [{name: each[name] for name in before[0]} for each in now] == before

    cli("withdraw", before[0]["delivery"])
    assert cli("run", "--json").json["studies"]["accidents"]["champion"]["version"] == "v0004"
