import os
import shutil
import subprocess
import sys

import duckdb

from orchestration.home import Home


def add(export):
    return ["add", "accidents", export.path, "--released", export.released]


def copy_of(home, folder):
    return Home(shutil.copytree(home.root, folder, symlinks=True))


def champion_network(home):
    return (home.registry("accidents").find("champion") / "model.json").read_text()


def accidents_in(home):
    with duckdb.connect(home.warehouse, read_only=True) as warehouse:
        return warehouse.sql("from fct_accidents order by accident_id").fetchall()


def watched(*arguments, **environment):
    command = [sys.executable, "-m", "tests.orchestration.end_to_end.watched", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment, check=False)
