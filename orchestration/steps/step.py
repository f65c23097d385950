"""A step is a function of the home that says what it reads and writes. The order and the lineage follow from that."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from orchestration.home import Home
from orchestration.home.registry import STUDIES

Facts = dict[str, Any]
"""What a step reports: numbers and short texts for people, and under `findings` the results of its checks.

A step with several outputs may report under the name of each.
"""

SIDE_STUDIES = tuple(study.replace("-", "_") for study in STUDIES if study != "accidents")
"""Groups, and dbt tags, whose failure never blocks the accident model."""


class Lacking(Exception):
    """A study has too little input to run. The message says what to add."""


@dataclass(frozen=True)
class Step:
    run: Callable[[Home], Facts]
    group: str
    reads: Sequence[str]
    """dbt models, source tables such as `landing.ports`, and other steps' outputs."""
    writes: Sequence[str]
    """Source tables such as `derived.accident_places`, or any other name for what it makes."""
    check: Literal["report", "stop"] | None = None
    """Whether its findings show as an asset check, and whether an error among them stops what follows."""
    lineage: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For an output that depends on only some of `reads`: on which."""

    @property
    def name(self) -> str:
        return self.run.__name__

    @property
    def study(self) -> str:
        return self.group if self.group in SIDE_STUDIES else "accidents"

    @property
    def description(self) -> str:
        return inspect.cleandoc(self.run.__doc__ or "")

    def __call__(self, home: Home) -> Facts:
        return self.run(home)


def step(
    *, group: str, reads: Sequence[str], writes: Sequence[str], check: Literal["report", "stop"] | None = None
) -> Callable[[Callable[[Home], Facts]], Step]:
    return lambda run: Step(run, group, reads, writes, check)
