import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from filelock import FileLock

from orchestration.cli import main
from orchestration.home import Home


def pytest_runtest_setup(item):
    if item.get_closest_marker("real_data") and not os.environ.get("HIGHSEA_REAL_DATA"):
        pytest.skip("HIGHSEA_REAL_DATA does not name the folder of real files")


@pytest.fixture(autouse=True)
def no_ambient_home(monkeypatch, tmp_path):
    monkeypatch.setenv("HIGHSEA_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("DAGSTER_HOME", raising=False)  # a run in this process leaves it set


@pytest.fixture(scope="session")
def real_data():
    return Path(os.environ["HIGHSEA_REAL_DATA"]).resolve()


@pytest.fixture
def home(tmp_path):
    """An empty home, which is also the default of `cli`."""
    return Home(tmp_path / "home")


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Calls `highsea` in this process."""

    def call(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return call


@pytest.fixture(scope="session")
def highsea():
    """Calls `highsea` in a process of its own."""

    def call(*arguments, **environment):
        command = [sys.executable, "-m", "orchestration.cli", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment, check=False)
        return Outcome(done.returncode, done.stdout, done.stderr)

    return call


@pytest.fixture(scope="session")
def built_once(tmp_path_factory, highsea):
    """Makes a home from a list of commands, once for all workers. Tests that change it work on a copy."""

    def build(name, *commands):
        base = tmp_path_factory.getbasetemp()
        folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
        with FileLock(f"{folder}.lock"):
            if not folder.with_suffix(".built").exists():
                for command in commands:
                    outcome = highsea(*command, "--home", folder)
                    assert outcome.code == 0, outcome.out + outcome.err
                folder.with_suffix(".built").touch()
        return Home(folder)

    return build


@pytest.fixture(scope="session")
def demo_home(built_once):
    return built_once("demo-home", ["demo"])


@pytest.fixture(scope="session")
def real_home(built_once, real_data):
    """The three GISIS releases, run."""
    return built_once(
        "real-home",
        ["add", "accidents", real_data / "gisis_legacy", "--released", "2021-07-24"],
        ["add", "accidents", real_data / "gisis/export_2025-05_years_2020-2023.csv", "--released", "2025-05-08"],
        ["add", "accidents", real_data / "gisis/export_2026-01_years_2011-2023.csv", "--released", "2026-01-15"],
        ["run"],
    )
