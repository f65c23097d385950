"""Servers for the length of a test."""

import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx

PATIENCE = 300  # seconds; Dagster starts slowly on a busy machine


@contextmanager
def serving(command, ready="/", stop=signal.SIGINT, **options):
    """A client of a command that takes --port, once the path `ready` answers. Afterwards its processes are stopped."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = subprocess.Popen([*map(str, command), "--port", str(port)], start_new_session=True, **options)
    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE, trust_env=False) as client:
            _wait_for(server, client, ready)
            yield client
    finally:
        os.killpg(server.pid, stop)
        with suppress(subprocess.TimeoutExpired):
            server.wait(20)
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def _wait_for(server, client, path):
    deadline = time.monotonic() + PATIENCE
    while True:
        with suppress(httpx.ConnectError):
            client.get(path).raise_for_status()
            return
        assert server.poll() is None, f"{server.args} ended with {server.returncode}"
        assert time.monotonic() < deadline, f"{server.args} does not answer"
        time.sleep(0.2)
