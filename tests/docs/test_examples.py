"""The examples in the README and the manual, taken from the pages and run on synthetic data."""

import re
import shutil
import sys
import tomllib
from contextlib import suppress
from pathlib import Path

import duckdb
import pytest
import typer

from orchestration.home.settings import Settings
from orchestration.readers.elicitation import example_workbook
from tests.docs.pages import PAGES, ROOT, blocks, commands, mentioned_commands, shown
from tests.docs.placeholders import write_placeholders
from tests.orchestration.end_to_end.helpers import copy_of
from tests.serving import serving

# A whole run is dear, so only the README's is made. Servers have tests of their own.
ONLY_PARSED = {"run", "demo", "ui", "explore"}
# The file of the home that a page's TOML shows. It is in place while the page's examples run.
SHOWN_FILES = {"docs/analysis.md": "scenarios.toml", "docs/text.md": "lexicon.toml"}


def has_examples(page):
    return any(language in ("python", "sql") or commands(code) for language, code in blocks(page))


@pytest.fixture(scope="module")
def placeholders(tmp_path_factory):
    folder = tmp_path_factory.mktemp("placeholders")
    write_placeholders(folder)
    return folder


@pytest.fixture
def desk(placeholders, tmp_path, monkeypatch):
    """The reader's working folder, with no home yet."""
    monkeypatch.chdir(shutil.copytree(placeholders, tmp_path / "desk"))
    monkeypatch.delenv("HIGHSEA_HOME")
    monkeypatch.setenv("BROWSER", "true")  # or `highsea report` opens a window
    return tmp_path / "desk"


@pytest.fixture
def home(demo_home, desk):
    return copy_of(demo_home, desk / "highsea-home")


def succeed(call, command):
    outcome = call(*command)
    assert outcome.code == 0, f"highsea {' '.join(command)}\n{outcome.err}"


@pytest.mark.parametrize("page", PAGES)
def test_commands_parse(page, program, desk):
    for name, *arguments in (command for _, code in blocks(page) for command in commands(code)):
        if out := program.commands[name].make_context(name, arguments).params.get("out"):
            Path(out).touch()  # a later command may need it
    for name, *arguments in mentioned_commands(page):
        command = program if name.startswith("--") else program.commands[name]
        # A mention may lack a value or hold a placeholder. An unknown option is another error, and is raised first.
        with suppress(typer.BadParameter, typer.Exit):
            command.make_context(name, [name] if command is program else arguments)


@pytest.mark.parametrize("page", [page for page in PAGES if has_examples(page)])
def test_examples_run(page, home, cli):
    if page in SHOWN_FILES:
        home.user_file(SHOWN_FILES[page]).write_text(shown(page, "toml"))
    names = {}
    for language, code in blocks(page):
        if language == "python":
            exec(compile(code, page, "exec"), names)
        elif language == "sql":
            with duckdb.connect(home.warehouse, read_only=True) as warehouse:
                assert warehouse.sql(code).fetchall(), code
        for command in commands(code):
            if command[0] not in ONLY_PARSED:
                succeed(cli, command)
            if command[:2] == ["elicit", "--out"]:  # the experts' part
                Path(command[2]).write_bytes(example_workbook())


def test_toml_examples_are_valid():
    examples = [tomllib.loads(code) for page in PAGES for language, code in blocks(page) if language == "toml"]
    settings = [each for each in examples if each.keys() & Settings.model_fields.keys()]
    assert settings
    for each in settings:
        assert Settings.model_validate(each).model_fields_set == each.keys()


def test_the_explorer_answers_the_addresses_in_its_page(demo_home):
    page = (ROOT / "docs/explorer.md").read_text("utf-8")
    examples = re.findall(r"curl 'http://127.0.0.1:8050(.+)'", page)
    assert examples
    with serving([sys.executable, "-m", "orchestration.cli", "explore", "--home", demo_home.root]) as explorer:
        for address in examples:
            assert explorer.get(address).raise_for_status().json()
        routes = {*explorer.get("/api/openapi.json").json()["paths"], "/api/openapi.json"}
    assert set(re.findall(r"^\| `(/api/.+?)`", page, re.MULTILINE)) <= routes


@pytest.mark.slow
def test_the_readme_takes_a_newcomer_from_an_export_to_a_network_and_a_report(desk, highsea):
    for _, code in blocks("README.md"):
        for command in commands(code):
            succeed(highsea, command)
    for command in mentioned_commands("README.md"):
        if command[0] not in ONLY_PARSED:
            succeed(highsea, command)
    assert 'id="severity"' in (desk / "network.xdsl").read_text()
