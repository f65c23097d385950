import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import modeling
from tests.modeling.reference import random_network, with_gaps

PACKAGE = Path(modeling.__file__).parent


def run(code, **environment):
    finished = subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | environment,
        cwd=PACKAGE.parent,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def test_threads_that_share_a_network_get_their_own_answers():
    network = random_network(0, variables=25, most_parents=4)
    frames = [with_gaps(network.sample(300, seed), 0.6, seed) for seed in range(16)]
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(network.log_likelihood, frames))
    np.testing.assert_array_equal(together, [network.log_likelihood(frame) for frame in frames])


QUERY = """
import sys
from modeling import Network
print(Network.uniform({"a": "xy", "b": "xy"}, [("a", "b")]).posteriors({"b": "x"})["a"])
"""


def test_a_query_with_cached_kernels_loads_no_heavy_library():
    random_network(0).posteriors()
    heavy = "print(sorted({'pandas', 'pgmpy', 'pyarrow', 'scipy.linalg', 'scipy.stats'} & set(sys.modules)))"
    assert run(QUERY + heavy) == "[0.5 0.5]\n[]\n"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_process_can_use_all_the_cores_again():
    code = """
import multiprocessing
from tests.modeling.reference import random_network
network = random_network(0, variables=20)
rows = network.sample(20_000)
def total(_):
    return network.log_likelihood(rows).sum()
before = total(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map(total, [0, 1]) == [before] * 2)
"""
    assert run(code) == "True\n"


@pytest.mark.slow
@pytest.mark.parametrize("writable", [True, False])
def test_kernels_are_cached_where_asked_or_nowhere(tmp_path, writable):
    (tmp_path / "file").touch()
    folder = tmp_path / ("cache" if writable else "file/cache")
    assert run(QUERY, NUMBA_CACHE_DIR=str(folder)) == "[0.5 0.5]\n"
    assert any(tmp_path.rglob("*.nbc")) == writable
    assert not any(PACKAGE.rglob("*.nb[ci]"))


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs POSIX signals")
def test_a_very_long_batch_can_be_interrupted():
    code = """
import itertools, signal
from modeling import Network
roots = [f"r{number}" for number in range(11)]
arcs = [(root, a + b) for a, b in itertools.combinations(roots, 2) for root in (a, b)]
network = Network.uniform(dict.fromkeys([name for arc in arcs for name in arc], "abcd"), arcs)
rows = network.sample(200_000).drop(columns=roots)
network.posteriors()
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.alarm(2)
try:
    network.log_likelihood(rows)
except KeyboardInterrupt:
    print("stopped")
"""
    assert run(code) == "stopped\n"
