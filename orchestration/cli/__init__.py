"""The `highsea` command. Each module here adds its commands to `app`, and imports its work only when called."""

import atexit
import gc
import sys
from collections.abc import Sequence
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from modeling.errors import DamagedBundle, ModelError
from orchestration.cli.common import ANALYSE, DATA, MODELS, STUDIES, app, messages
from orchestration.discovery import modules_of
from orchestration.errors import CheckFailed, InputError
from orchestration.home import product


def main(arguments: Sequence[str] | None = None) -> None:
    # The big imports make millions of lasting objects, which the default would scan again and again.
    gc.set_threshold(200_000, 100)
    atexit.register(gc.freeze)  # and several times more at the exit
    try:
        _application()(arguments, prog_name="highsea")
    except (CheckFailed, DamagedBundle) as error:
        _stop(str(error), 1)
    except (InputError, ModelError) as error:
        _stop(str(error), 2)
    except OSError as error:
        is_usage = isinstance(error, FileNotFoundError | IsADirectoryError | NotADirectoryError | PermissionError)
        _stop(f"{error.strerror}: {error.filename}" if error.filename else str(error), 2 if is_usage else 1)


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_flags(super().get_params(ctx))


class _Program(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_flags(super().get_params(ctx))


def _with_bare_flags(parameters: list[Any]) -> list[Any]:
    """Typer's help shows `--json <bool>`, as though a flag took a value."""
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    return parameters


def _application() -> typer.Typer:
    application = typer.Typer(cls=_Program, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    application.callback()(_options)
    modules_of(__name__)  # importing a module adds its commands to `app`
    panels: list[str | None] = [DATA, ANALYSE, MODELS, STUDIES]
    commands = sorted(app.registered_commands, key=lambda command: command.callback.__module__)
    for command in commands:
        command.cls = _Command
    application.registered_commands = sorted(commands, key=lambda command: panels.index(command.rich_help_panel))
    return application


def _print_version(asked: bool) -> None:
    if asked:
        print(f"highsea {product.version()}")
        raise typer.Exit


def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Marine accident risk: from accident exports to a validated Bayesian network. Start with `highsea demo`."""


def _stop(message: str, code: int) -> None:
    messages.print(f"Error: {message}", style="red")
    sys.exit(code)
