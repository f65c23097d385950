"""`highsea`, watched through Python's audit events.

KILL_AT="EVENT PATTERN N" ends the process with SIGKILL, or the signal KILL_WITH, at the Nth such event.
Any attempt to look up a host or to connect is written to the file CONNECTIONS and refused.
"""

import os
import re
import signal
import socket
import sys
from pathlib import Path

from orchestration.cli import main

kill_event, pattern, remaining = os.environ.get("KILL_AT", "- - 0").split()
remaining = int(remaining)
LOOK_UPS, CONTACTS = {"socket.getaddrinfo", "socket.gethostbyname"}, {"socket.connect", "socket.sendto"}
WATCHED = {kill_event, *LOOK_UPS, *CONTACTS}


def watch(event, arguments):
    if event in WATCHED:  # a run raises millions of other events
        act(event, arguments)


def act(event, arguments):
    global remaining
    if event == kill_event and re.search(pattern, " ".join(map(str, arguments))):
        remaining -= 1
        if not remaining:
            os.kill(os.getpid(), signal.Signals[os.environ.get("KILL_WITH", "SIGKILL")])
    is_connection = event in CONTACTS and arguments[0].family != socket.AF_UNIX
    if "CONNECTIONS" in os.environ and (is_connection or event in LOOK_UPS):
        with Path(os.environ["CONNECTIONS"]).open("a") as log:
            print(event, arguments, file=log)
        raise OSError("no connections in this test")


if __name__ == "__main__":
    sys.addaudithook(watch)
    main()
