"""`highsea` in a process of its own, watched through Python's audit events.

As a script it refuses any attempt to look up a host or to connect, and writes it to the file CONNECTIONS.
"""

import itertools
import multiprocessing
import os
import re
import signal
import socket
import sys
import tempfile
import threading
from pathlib import Path

LOOK_UPS, CONTACTS = {"socket.getaddrinfo", "socket.gethostbyname"}, {"socket.connect", "socket.sendto"}
# A server imports these once and forks each process, which halves the time of a short run.
LIBRARIES = ["dagster_dbt", "dbt.adapters.duckdb", "great_expectations", "spacy", "sklearn.ensemble"]


def killed(point, *arguments, using=signal.SIGKILL):
    """The exit code and errors of a command that gets a signal at `point`. "EVENT PATTERN N" is the Nth such event."""
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(LIBRARIES)
    with tempfile.NamedTemporaryFile("r") as errors:
        given = point, using, list(map(str, arguments)), dict(os.environ), errors.name
        process = processes.Process(target=_run_until, args=given)
        process.start()
        process.join()
        return process.exitcode, errors.read()


def _run_until(point, stop, arguments, environment, errors):
    from orchestration.cli import main

    (name, pattern, number), seen = point.split(), itertools.count(1)

    def watch(event, details):
        if event == name and re.search(pattern, " ".join(map(str, details))) and next(seen) == int(number):
            os.kill(os.getpid(), stop)

    os.environ.clear()
    os.environ.update(environment)
    os.dup2(os.open(errors, os.O_WRONLY), 2)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # as in a terminal, even if pytest runs in the background
    sys.addaudithook(watch)
    try:
        main(arguments)
    finally:
        print("Threads left:", threading.enumerate(), file=sys.stderr)


def _refuse_connections(event, details):
    if event in LOOK_UPS or (event in CONTACTS and details[0].family != socket.AF_UNIX):
        with Path(os.environ["CONNECTIONS"]).open("a") as log:
            print(event, details, file=log)
        raise OSError("no connections in this test")


if __name__ == "__main__":
    sys.addaudithook(_refuse_connections)
    from orchestration.cli import main

    main()
