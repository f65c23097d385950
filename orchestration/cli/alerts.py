"""`highsea alerts`."""

from typing import Annotated, Any

import typer

from orchestration.cli import options
from orchestration.cli.common import DATA, app, console, emit
from orchestration.home import Home


@app.command(rich_help_panel=DATA)
def alerts(
    test: Annotated[bool, typer.Option("--test", help="Instead, send a test to each of alerts.channels.")] = False,
    home: options.Home = None,
    as_json: options.Json = False,
) -> None:
    """Show the alerts raised so far, the latest last."""
    from orchestration.operations.alerts import raised, send_test

    place = Home(home)
    if not test:
        emit(raised(place), as_json, lambda result: _show(result, place))
        return
    taken = send_test(place)
    emit({"taken": taken}, as_json, lambda _: _show_test(taken))
    raise typer.Exit(0 if all(taken) else 1)


def _show(raised: list[dict[str, Any]], home: Home) -> None:
    for alert in raised:
        unsent = " (a channel has yet to take it)" * alert["waiting"]
        console.print(f"{alert['at']}  {alert['title']}{unsent}", style="bold")
        console.print(f"{alert['body']}\n")
    if not raised:
        console.print(f"No alert has been raised in {home.root}.")


def _show_test(taken: list[bool]) -> None:
    for position, is_taken in enumerate(taken, start=1):
        outcome = "took the test" if is_taken else "did not take the test: check its address, and that it is up"
        console.print(f"Channel {position} {outcome}.")
