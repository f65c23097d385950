"""`highsea explore`: the analyst's page."""

import socket
import sys
import webbrowser
from functools import partial
from typing import Annotated

import typer

from orchestration.cli import options
from orchestration.cli.common import ANALYSE, app, bundle_path, console, emit, open_bundle
from orchestration.errors import InputError
from orchestration.home import Home


@app.command(rich_help_panel=ANALYSE)
def explore(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8050,
    browser: Annotated[bool, typer.Option(help="Open the page, when called from a terminal.")] = True,
    model: options.Model = "champion",
    study: options.Study = "accidents",
    home: options.Home = None,
    as_json: options.Json = False,
) -> None:
    """Explore a model in the browser. The page is served to this machine only, until Ctrl+C."""
    import uvicorn

    from orchestration.tools.similar import keep_ready
    from orchestration.web.app import LOOPBACK, create_app

    place = Home(home)
    has_only_traffic = place.registry("traffic").champion() and not place.registry("accidents").versions()
    if study == "accidents" and model == "champion" and has_only_traffic:
        study = "traffic"
    start, locate = "", partial(bundle_path, home, model, study)
    if (bundle := open_bundle(home, model, study)).model is None:  # it has a page of its own, beside the accidents'
        if bundle.study != study or bundle.version != place.registry(study).champion():
            raise InputError(
                f"The page of the {bundle.study} study shows its champion: call `highsea explore --study "
                f"{bundle.study}`. For another version, use `highsea report`."
            )
        start, locate = study, partial(bundle_path, home)
    application = create_app(place, None if start and not place.registry("accidents").champion() else locate)
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise InputError(f"Port {port} is in use or not allowed. Choose another with --port.") from error
    with listener:
        keep_ready(place)
        # Or every reply waits some 40 ms for the acknowledgement of its headers.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/{start}"
        emit({"url": address}, as_json, lambda _: console.print(f"The explorer is at {address} (Ctrl+C stops it)."))
        sys.stdout.flush()
        if browser and console.is_terminal:
            webbrowser.open(address)
        uvicorn.Server(uvicorn.Config(application, log_level="warning")).run([listener])
