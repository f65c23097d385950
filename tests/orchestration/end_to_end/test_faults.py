import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from orchestration.home import Home
from tests.orchestration.end_to_end.helpers import accidents_in, add, champion_network, copy_of, watched
from tests.orchestration.end_to_end.watched import killed

pytestmark = pytest.mark.slow

DURING_ADD = [
    "shutil.copyfile raw/deliveries 1",
    r"open partial.*delivery\.json 1",
    r"os.rename deliveries/\w{12}\b(?!/) 1",
    "os.rename cache/readings 1",
]
DURING_RUN = [
    r"os.rename last_run\.json 1",
    "sqlite3.connect history/runs 3",
    "os.rename cache/findings 1",
    "open run/highsea/models/staging 1",
    "open run/highsea/models/intermediate 4",
    "open run/highsea/models/marts 3",
    r"open partial.*bundle\.json 1",
    "os.rename build/training_table 1",
    "shutil.copyfile warehouses 1",
    r"os.rename warehouses/\d 1",
    r"os.rename home/warehouse\.duckdb 1",
    r"shutil.rmtree warehouses/\d 1",
    r"open accidents/\.partial.*model\.json 1",
    "os.rename accidents/v0002 1",
    "os.rename accidents/champion 1",
    "os.rename accidents/history 1",
    r"os.rename last_run\.json 2",
]


def assert_still_serves(home, cli, last_month, this_month):
    assert cli("query", "severity", "--home", home.root).code == 0
    assert champion_network(home) in (champion_network(last_month), champion_network(this_month))
    assert accidents_in(home) in (accidents_in(last_month), accidents_in(this_month))


def assert_ends_undisturbed(home, cli, this_month):
    finished = cli("run", "--home", home.root)
    assert finished.code == 0, finished.err
    assert home.registry("accidents").versions() == ["v0001", "v0002"]
    assert champion_network(home) == champion_network(this_month)
    assert accidents_in(home) == accidents_in(this_month)


@pytest.mark.parametrize("series", [0, 1])
def test_kills_lose_nothing(series, home, cli, exports, last_month, this_month):
    """Each command starts from what the killed one before it left."""
    for command, points in [(add(exports[3]), DURING_ADD), (["run"], DURING_RUN)]:
        for point in points[series::2]:
            code, errors = killed(point, *command)
            assert code == -signal.SIGKILL, (point, errors)
            assert_still_serves(home, cli, last_month, this_month)
        assert cli(*add(exports[3])).code == 0
    assert_ends_undisturbed(home, cli, this_month)


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", disk], check=False).returncode:
        pytest.skip("needs the right to mount a small file system")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_loses_nothing(small_disk, cli, highsea, exports, last_month, this_month):
    home = copy_of(last_month, small_disk / "home")
    ballast = small_disk / "ballast"
    for command, free_kilobytes in [(add(exports[3]), 40), (["run"], 0), (["run"], 300), (["run"], 3000)]:
        ballast.write_bytes(bytes(shutil.disk_usage(small_disk).free - 1024 * free_kilobytes))
        stopped = highsea(*command, "--home", home.root)
        assert stopped.code == 1, stopped.err
        assert "Traceback" not in stopped.err
        assert "space" in stopped.err or "disk is full" in stopped.err
        assert_still_serves(home, cli, last_month, this_month)
        ballast.unlink()
        assert cli(*add(exports[3]), "--home", home.root).code == 0
    assert_ends_undisturbed(home, cli, this_month)


def test_a_second_run_stops_and_a_reader_blocks_nothing(home, cli, highsea, exports, last_month, this_month):
    hold = (
        "import duckdb, sys; c = duckdb.connect(sys.argv[1]); c.sql('create table mine as select 1'); print(); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    cli(*add(exports[3]))
    with subprocess.Popen([sys.executable, "-uc", hold, home.warehouse], **pipes) as person:
        person.stdout.readline()
        with subprocess.Popen([sys.executable, "-m", "orchestration.cli", "run"], stderr=subprocess.PIPE) as first:
            first.stderr.readline()
            second = highsea("run")
            assert highsea("status").code == 0
            first.communicate()
        assert (first.returncode, second.code) == (0, 1)
        assert "Another run" in second.err
        person.kill()
    assert accidents_in(home) == accidents_in(this_month)


def test_a_run_from_dagster_waits_for_the_lock(home, cli, exports, this_month):
    cli(*add(exports[3]))
    location = ["-m", "orchestration.definitions.location"]
    command = [sys.executable, "-m", "dagster", "asset", "materialize", *location, "--select", "*int_accidents"]
    stale = home.build_file.stat().st_mtime_ns
    environment = os.environ | {"DAGSTER_HOME": str(home.dagster)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as dagster:
        with home.locked(wait=True):
            next(line for line in dagster.stderr if "RESOURCE_INIT_STARTED" in line)
            time.sleep(3)
            assert (dagster.poll(), home.build_file.stat().st_mtime_ns) == (None, stale)
        log = dagster.stderr.read()
    assert dagster.returncode == 0, log
    assert "Materialized value int_accidents" in log
    assert_ends_undisturbed(home, cli, this_month)  # what lies downstream of it is known to be stale


def test_raw_and_models_are_enough_anywhere_and_no_connection_is_tried(last_month, tmp_path):
    home = Home(tmp_path / "Sécurité maritime" / "l'équipe (100%)")
    for kept in ("raw", "models"):
        shutil.copytree(last_month.root / kept, home.root / kept)
    rebuilt = watched("run", "--home", home.root, CONNECTIONS=str(tmp_path / "connections"))
    assert rebuilt.returncode == 0, rebuilt.stderr
    assert accidents_in(home) == accidents_in(last_month)
    assert home.registry("accidents").versions() == ["v0001"]
    assert not (tmp_path / "connections").exists(), (tmp_path / "connections").read_text()


def test_a_failure_early_in_the_run_ends_it_and_keeps_what_was_published(home, cli, last_month):
    home.user_file("corrections.csv").write_text("record,field,value,reason\nC1,colour,red,none\n")
    stopped = cli("run")
    assert (stopped.code, "colour" in stopped.err) == (2, True)
    assert accidents_in(home) == accidents_in(last_month)


def test_a_damaged_delivery_stops_the_run_by_name(home, cli):
    stored = home.deliveries[0].path
    stored.write_bytes(stored.read_bytes().replace(b"1", b"2", 1))
    stopped = cli("run")
    assert (stopped.code, stored.name in stopped.err) == (1, True)
