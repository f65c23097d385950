"""The result of one check. Plain data, so that reading it back loads nothing heavy."""

from dataclasses import dataclass, field
from typing import Literal

Level = Literal["error", "warning"]


@dataclass(frozen=True)
class Finding:
    """What a check expected and what came. `examples` holds a few rows as lines of text."""

    check: str
    passed: bool
    level: Level
    expected: str
    observed: str
    examples: list[str] = field(default_factory=list)
    advice: str = ""

    @property
    def blocks(self) -> bool:
        """Whether the data must stay out of the model."""
        return not self.passed and self.level == "error"
