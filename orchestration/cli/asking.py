"""The question and wording that the analysis commands share."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from modeling.analysis.wording import as_typed, percent
from orchestration.cli.common import console, open_bundle

if TYPE_CHECKING:
    from modeling.analysis.question import Question


def open_question(
    source: tuple[Path | None, str, str],
    target: str | None,
    given: list[str] | None,
    do: list[str] | None,
    state: str | None = None,
) -> "Question":
    """`source` is the home, model and study that the options name."""
    from modeling.analysis.question import ask

    return ask(open_bundle(*source), target, given or (), do or (), state)


def scenario_words(result: Mapping[str, Any]) -> list[str]:
    parts = {"given": result["given"], "setting": result["do"]}
    return [f"{word} {as_typed(findings)}" for word, findings in parts.items() if findings]


def marked(effect: Mapping[str, Any]) -> str:
    """A state or a combination, with a dagger if few training rows speak for its figures."""
    return (effect["state"] if "state" in effect else as_typed(effect["conditions"])) + "†" * _is_thin(effect)


def explain_marks(effects: Iterable[Mapping[str, Any]]) -> None:
    from modeling.analysis.intervals import FEW_ROWS

    if any(map(_is_thin, effects)):
        console.print(f"† Under {FEW_ROWS} training rows match: the figure is borrowed from other cases.")


def _is_thin(effect: Mapping[str, Any]) -> bool:
    from modeling.analysis.intervals import FEW_ROWS

    return effect["matches"] is not None and effect["matches"] < FEW_ROWS


def print_warnings(warnings: Iterable[str], prefix: str = "") -> None:
    for warning in dict.fromkeys(warnings):
        console.print(prefix + warning, style="yellow")


def chance_words(result: Mapping[str, Any], chance: float) -> str:
    """No figure is shown for a finding that no training row has."""
    return percent(chance) if result["answered"] else "unknown"


def print_question(result: Mapping[str, Any], *, with_state: bool = True) -> None:
    subject = f"{result['target']} = {result['state']}: {chance_words(result, result['probability'])}"
    console.print(subject if with_state else result["target"], style="bold")
    for phrase in scenario_words(result):
        console.print(f"  {phrase}")
    if result["assumption"]:
        console.print(result["assumption"], style="yellow")
