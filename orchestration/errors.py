"""The ways a command stops on purpose. Each message names the cause and what to do."""


class InputError(ValueError):
    """Bad input or usage: exit code 2."""


class UnknownLayout(InputError):
    """A readable file that is none of the layouts of its kind. Adding a folder skips such files."""


class CheckFailed(Exception):
    """A check stopped the work: exit code 1."""


class MissingInput(Exception):
    """A study has too little data to run, which is no failure. The message says what to add."""


class Terminated(KeyboardInterrupt):
    """SIGTERM. Unlike Ctrl+C, it comes with nobody watching, so it raises an alert."""

    def __init__(self, run_id: str | None = None) -> None:
        self.run_id = run_id
