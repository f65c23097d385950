"""`highsea run`."""

import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from modeling.errors import DamagedBundle, ModelError
from orchestration.cli import options
from orchestration.cli.common import DATA, app, console, emit, messages
from orchestration.cli.status import show_studies
from orchestration.errors import InputError, Terminated
from orchestration.home import Home

if TYPE_CHECKING:
    from orchestration.operations.run import Run

NOTABLE_SECONDS = 0.5  # A step with nothing to do takes less, and leaves no line.


@app.command(rich_help_panel=DATA)
def run(
    thorough: Annotated[bool, typer.Option("--thorough", help="Add the slow extras of validation.")] = False,
    home: options.Home = None,
    as_json: options.Json = False,
) -> None:
    """Check and link the deliveries, learn a model, and make it champion if it passes its tests."""
    result = retrain(Home(home, thorough=thorough))
    emit(result, as_json, show_run)
    if result["new"] and result["studies"]["accidents"]["champion"] and not (as_json or result["exit_code"]):
        console.print("Next: `highsea report`, `highsea explore` or `highsea query`.", style="dim")
    raise typer.Exit(result["exit_code"])


def retrain(home: Home) -> dict[str, Any]:
    from orchestration.operations import inbox, status
    from orchestration.operations.run import is_up_to_date, open_run

    if not (home.raw.folder.exists() or home.user_files or inbox.waiting(home)):
        raise InputError(
            f"There is no data in {home.root}. Start with `highsea add accidents FILE`, or try `highsea demo`."
        )
    started = time.monotonic()
    with _interruptible(), open_run(home) as current:
        current.alert(*inbox.left_out(home))
        if is_new := not is_up_to_date(current.home):
            with _progress() as announce:
                announce("load the pipeline")
                from orchestration.definitions import execute

                execute.retrain(current, announce)
    return {
        "new": is_new,
        "seconds": round(time.monotonic() - started, 1),
        "exit_code": _exit_code(current),
        "alerts": [asdict(alert) for alert in current.alerts],
        "unsent": current.unsent,
        **status.overview(current.home),
    }


def show_run(result: dict[str, Any]) -> None:
    failed = {f"Failed: {step}": message for step, message in result["failures"].items()}
    for alert in result["alerts"]:
        if alert["title"] not in failed:
            messages.print(f"\n{alert['title']}", style="bold red" if alert["level"] == "error" else "bold yellow")
            messages.print(alert["body"])
    for title, message in failed.items():
        messages.print(f"\n{title}", style="bold red")
        messages.print(message)
    for line in result["unsent"]:
        messages.print(line, style="yellow")
    states = [delivery["state"] for delivery in result["deliveries"]]
    counts = ", ".join(f"{states.count(state)} {state}" for state in dict.fromkeys(states)) or "none"
    ending = f"{'Stopped' if failed else 'Done'} in {result['seconds']:.0f} s."
    console.print(f"\n{ending if result['new'] else 'Nothing new since the last run.'} Deliveries: {counts}.")
    if unknown := len(result["unknown_values"]):
        console.print(f"Words that no vocabulary knows became gaps: {unknown:,}. `highsea status` shows them.")
    show_studies(result["studies"])


def _exit_code(current: "Run") -> int:
    errors = current.errors
    if any(isinstance(error, InputError | ModelError) and not isinstance(error, DamagedBundle) for error in errors):
        return 2
    return int(bool(errors) or any(alert.level == "error" for alert in current.alerts))


@contextmanager
def _interruptible() -> Iterator[None]:
    def terminate(*_: object) -> None:
        raise Terminated

    before = signal.signal(signal.SIGTERM, terminate)
    try:
        yield
    except KeyboardInterrupt as stop:
        messages.print(
            "The run was interrupted. The champions stay; `highsea run` does the work again.", style="yellow"
        )
        raise typer.Exit(128 + (signal.SIGTERM if isinstance(stop, Terminated) else signal.SIGINT)) from None
    finally:
        signal.signal(signal.SIGTERM, before)


@contextmanager
def _progress() -> Iterator[Callable[[str], None]]:
    """Shows what is being done, and leaves a line with its time when the next thing starts."""
    work, since = "", 0.0

    def announce(next_work: str) -> None:
        nonlocal work, since
        if work and (seconds := time.monotonic() - since) >= NOTABLE_SECONDS:
            messages.print(f"{seconds:5.1f} s  {work}", style="dim")
        work, since = next_work, time.monotonic()
        spinner.update(next_work)

    with messages.status("") as spinner:
        yield announce
        announce("")
