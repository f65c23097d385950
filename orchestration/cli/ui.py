"""`highsea ui`."""

import socket
from typing import Annotated

import typer

from orchestration.cli import options
from orchestration.cli.common import DATA, app, console, emit
from orchestration.errors import InputError
from orchestration.home import Home
from orchestration.home.raw import KINDS


@app.command(rich_help_panel=DATA)
def ui(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port on this machine.")] = 3000,
    home: options.Home = None,
    as_json: options.Json = False,
) -> None:
    """Run unattended: retrain monthly, watch the inbox, and serve Dagster's view of lineage and runs.

    The time is schedule.cron in the home's highsea.toml; restart this after changing it.
    """
    from orchestration.definitions.automation import checked_cron
    from orchestration.definitions.server import serve

    place = Home(home)
    cron = checked_cron(place)
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise InputError(f"Port {port} cannot be used ({error.strerror}). Choose another with --port.") from None
    for kind in KINDS:
        place.made(place.inbox(kind))
    url = f"http://127.0.0.1:{port}"
    said = f"Lineage and runs will be at {url} in a few seconds. Ctrl+C stops them.\n"
    said += f"Retraining on `{cron}` (UTC), and watching {place.inbox('KIND')}."
    if not place.settings.alerts.channels:
        said += "\nalerts.channels is not set, so alerts reach nobody. `highsea alerts` shows them."
    emit({"url": url, "cron": cron}, as_json, lambda _: console.print(said))
    serve(place, port)
