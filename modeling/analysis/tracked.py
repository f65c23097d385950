"""Named scenarios from a TOML file, to be asked of every version."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from modeling.analysis.answer import answer
from modeling.analysis.question import ask
from modeling.bundles import Bundle
from modeling.errors import ModelError

STORED_AS = "home/scenarios.toml"
KEYS = {"name": str, "target": str, "state": str, "given": dict, "do": dict, "study": str}


@dataclass(frozen=True)
class Scenario:
    name: str
    target: str | None = None
    state: str | None = None
    given: dict[str, Any] = field(default_factory=dict)
    do: dict[str, Any] = field(default_factory=dict)
    study: str | None = None
    """Asked only of this study's models; by default, of every model."""


def read_scenarios(content: bytes, file_name: str = "scenarios.toml") -> list[Scenario]:
    try:
        document = tomllib.loads(content.decode("utf-8-sig"))
    except ValueError as error:
        raise ModelError(f"{file_name} is not TOML in UTF-8: {error}.") from None
    entries = document.pop("scenario", [])
    if document or not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise ModelError(f"{file_name} may hold only [[scenario]] tables.")
    names: set[str | None] = {None}
    for number, entry in enumerate(entries, 1):
        where = f"{file_name}, scenario {number}"
        for key, value in entry.items():
            if key not in KEYS:
                raise ModelError(f"{where}: unknown key '{key}'. Use {', '.join(KEYS)}.")
            if not isinstance(value, KEYS[key]):
                raise ModelError(f"{where}: '{key}' must be {'text' if KEYS[key] is str else '{ NAME = VALUE }'}.")
        if entry.get("name") in names:
            raise ModelError(f"{where} needs a name of its own.")
        names.add(entry["name"])
    return [Scenario(**entry) for entry in entries]


def stored_scenarios(bundle: Bundle) -> list[Scenario]:
    """The scenarios that the home held when this version was published."""
    return read_scenarios(bundle.files.get(STORED_AS, b""))


def evaluate_scenarios(bundle: Bundle, scenarios: Sequence[Scenario]) -> list[dict[str, Any]]:
    """Each scenario's name and `answer`, or the `problem` for which this version cannot answer it."""
    results = []
    for scenario in scenarios:
        if scenario.study not in (None, bundle.study):
            continue
        try:
            question = ask(bundle, scenario.target, scenario.given, scenario.do, scenario.state)
            results.append({"name": scenario.name, "answer": answer(question), "problem": None})
        except ModelError as error:
            results.append({"name": scenario.name, "answer": None, "problem": str(error)})
    return results
