"""The ways a command stops on purpose. Each message names the cause and what to do."""


class InputError(ValueError):
    """Bad input or usage: exit code 2."""


class UnknownLayout(InputError):
    """A readable file that is none of the layouts of its kind. Adding a folder skips such files."""


class CheckFailed(Exception):
    """A check stopped the work: exit code 1."""
