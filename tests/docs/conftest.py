import pytest
import typer

from orchestration.cli import _application


@pytest.fixture(scope="session")
def program():
    """The command line as its parser sees it."""
    return typer.main.get_command(_application())
