"""`highsea ui`: Dagster's web server in this process, and its daemon in another. Neither outlives the other."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Awaitable, Callable
from typing import Any

import uvicorn
from fastapi.datastructures import Headers
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import PlainTextResponse

from orchestration.definitions import interruptions
from orchestration.definitions.instance import open_instance, workspace_file
from orchestration.errors import CheckFailed
from orchestration.home import Home

LOOPBACK = "127.0.0.1"

Application = Callable[[Any, Any, Any], Awaitable[None]]


def serve(home: Home, port: int) -> None:
    from dagster_webserver.cli import dagster_webserver

    with open_instance(home) as instance:
        interruptions.settle(instance, home, start_seconds=0)  # whatever was starting them has gone
    os.environ.update(HIGHSEA_HOME=str(home.root), PYTHONWARNINGS="ignore")
    os.chdir(home.dagster)  # Dagster reads a .env file in the folder where it starts
    sys.stdout.flush()
    # A shell starts background jobs with SIGINT ignored, and Dagster would then ignore SIGTERM too.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    options = ["--workspace", str(workspace_file(home)), "--log-level", "warning", "--code-server-log-level", "error"]
    # The web server takes no middleware, so ours goes on where it hands its application to uvicorn.
    run = uvicorn.run
    uvicorn.run = lambda app, **given: run(guarded(app), **given)
    with subprocess.Popen([sys.executable, "-m", __name__, *options], stdin=subprocess.PIPE) as daemon:
        _interrupt_after(daemon.wait)
        try:
            dagster_webserver.main([*options, "--host", LOOPBACK, "--port", str(port)], standalone_mode=False)
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
    if daemon.returncode:
        raise CheckFailed(f"Dagster's daemon ended with code {daemon.returncode}, so nothing would run unattended.")


def guarded(app: Application) -> Application:
    """Dagster has no login. Keep out foreign names that resolve to loopback, and the pages of other sites."""

    async def same_site_only(scope: Any, receive: Any, send: Any) -> None:
        headers = Headers(raw=scope.get("headers", []))
        is_foreign = headers.get("origin", "").partition("://")[2] not in ("", headers.get("host"))
        # A link from elsewhere may open a page, but not send a command.
        is_foreign |= headers.get("sec-fetch-site", "none").endswith("-site") and "graphql" in scope["path"]
        answer = PlainTextResponse("Other sites may not use this server.", 403) if is_foreign else app
        await answer(scope, receive, send)

    return TrustedHostMiddleware(same_site_only, allowed_hosts=[LOOPBACK, "localhost"])


def _interrupt_after(wait: Callable[[], object]) -> None:
    def watch() -> None:
        wait()
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=watch, daemon=True).start()


if __name__ == "__main__":
    from importlib.metadata import entry_points

    _interrupt_after(lambda: os.read(0, 1))  # the pipe closes when the web server's process ends, even by a kill
    sys.argv[1:1] = ["run"]
    entry_points(group="console_scripts")["dagster-daemon"].load()()
