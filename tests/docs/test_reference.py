"""The reference names everything that exists, and nothing else."""

import json
import re

from orchestration.home import SETTINGS_FILE, USER_FILES
from orchestration.home.settings import Settings
from tests.docs.pages import ROOT

REFERENCE = (ROOT / "docs/reference.md").read_text("utf-8")


def rows(heading):
    """The cells of a section's table rows that start with code."""
    section = REFERENCE.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in re.findall(r"^\| `.*", section, re.M)]


def test_every_command_has_its_line_with_all_its_options(program):
    def options(text):
        return set(re.findall(r"--[a-z-]+", text))

    shared = options(" ".join(row[0] for row in rows("Shared options")))
    listed = {row[0].split()[1]: options(row[1]) for row in rows("Commands")}
    assert listed == {
        name: options(" ".join((each.secondary_opts or each.opts)[0] for each in command.params)) - shared
        for name, command in program.commands.items()
    }


def test_every_setting_has_its_default():
    listed = {key: None if default == "none" else json.loads(default) for key, default, _ in rows("Settings")}
    defaults = Settings().model_dump(mode="json")
    assert listed == {f"{section}.{key}": value for section in defaults for key, value in defaults[section].items()}


def test_every_file_of_the_user_is_named():
    assert {row[0].rstrip("/") for row in rows("Your own files")} == {SETTINGS_FILE, *USER_FILES}
