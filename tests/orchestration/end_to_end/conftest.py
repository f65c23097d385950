import pytest

from tests.orchestration.end_to_end.helpers import add, copy_of


@pytest.fixture(scope="session")
def last_month(built_once, exports):
    """A small home with a champion, before the latest release."""
    return built_once("last-month", *map(add, exports[:3]), ["run"])


@pytest.fixture(scope="session")
def this_month(built_once, exports):
    """The same deliveries and the latest release, in one undisturbed run."""
    return built_once("this-month", *map(add, exports), ["run"])


@pytest.fixture
def home(last_month, tmp_path):
    """A copy of `last_month` to change, which is also the default home of the commands."""
    return copy_of(last_month, tmp_path / "home")
