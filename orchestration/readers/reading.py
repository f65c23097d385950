"""What every reader returns. The reader of a kind is the module of that name, with `SUFFIXES` and `read`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from orchestration.home.raw import ReadOptions

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["ReadOptions", "Reading", "Reject"]


class Reject(NamedTuple):
    row: int
    reason: str
    delivered: str


@dataclass(frozen=True)
class Reading:
    layout: str
    source: str
    """The series whose releases revise each other."""
    records: int
    """How many records the file holds, rejected ones included."""
    tables: dict[str, "pd.DataFrame"] = field(default_factory=dict)
    """Rows by landing table. Each has `row`, the number of its record in the file."""
    rejects: list[Reject] = field(default_factory=list)
    columns: tuple[str, ...] = ()
    """The header as delivered."""
    notes: list[str] = field(default_factory=list)
    """What the user should know about how the file was read."""
