"""What is to be learnt, and from what."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from modeling.bundles import Variable
from modeling.network.graph import Arc
from modeling.tsets.expert import Expert

# A variable without states gets them from SEID, in each fold anew.
NUMBER = Variable((), edges=())
NAMES = Variable((), other="other")
MOST_STATES = 24  # More names than this are grouped.
_FROM_EVENT = "What happened sets how far it can escalate."


class Certainty(NamedTuple):
    """What holds by definition: with the parent in this state, the child is in one of those."""

    parent: str
    state: str
    child: str
    possible: tuple[str, ...]
    reason: str


class Round(NamedTuple):
    """Arcs that compete with each other. What earlier rounds chose stays, unless it is among them."""

    arcs: Sequence[Arc]
    on_gaps: bool = True
    """Whether an arc may earn its place by telling which values are unrecorded."""


@dataclass(frozen=True)
class Problem:
    variables: Mapping[str, Variable]
    outcomes: tuple[str, ...]
    """The main one first."""
    expert: Expert
    allowed: Collection[Arc] | None = None
    """The arcs that the search may choose from; None leaves that to the data."""
    skeleton: Sequence[Arc] = ()
    """The arcs of the TS baseline, most important first."""
    doubling_cost: float = 1.0
    """The prior log odds against an arc away from the outcomes, for each doubling of its child's table."""
    table_cells: Mapping[str, int] = field(default_factory=dict)
    """The variables whose tables the search may grow past the usual cap, each with its own."""
    event: str | None = None
    """The one outcome that is evidence for the others."""
    details: Mapping[str, str] = field(default_factory=dict)
    """Outcomes that give the detail of another, which is evidence for them."""
    certainties: Sequence[Certainty] = ()
    gaps_tell: bool = False
    """Whether rows that lack a value differ from the rest. If so, `unrecorded` is a state of what is often lacking."""
    rounds: Callable[..., Sequence[Round]] | None = None
    """Given the search, the order in which arcs compete."""

    def required(self) -> dict[Arc, str]:
        """The arcs that every structure must have, with their reasons."""
        return (
            dict.fromkeys(self.founding(), _FROM_EVENT)
            | self.expert.required()
            | {(each.parent, each.child): each.reason for each in self.certainties}
        )

    def founding(self) -> list[Arc]:
        """The arcs that go most of the way to settling an outcome: from the event, and those of the certainties."""
        later = [(self.event, name) for name in self.outcomes if self.event in self.outcomes and name != self.event]
        forbidden = self.expert.opinions("forbidden")
        arcs = [
            *(arc for arc in later if arc not in forbidden),
            *((each.parent, each.child) for each in self.certainties),
        ]
        return list(dict.fromkeys(arcs))

    def withheld(self, outcome: str) -> list[str]:
        """What a test of the outcome may not see."""
        return [
            name for name in self.outcomes if name == outcome or name not in (self.event, self.details.get(outcome))
        ]


class TextSupport(NamedTuple):
    """The documents that state an arc, and how many would if its ends were only mentioned together by chance."""

    documents: int = 0
    expected: float = 0.0
    log_odds: float = 0.0


@dataclass(frozen=True)
class Training:
    frame: pd.DataFrame
    """Raw values, a column for each variable."""
    weights: np.ndarray
    text: Mapping[Arc, TextSupport] = field(default_factory=dict)
    ships: np.ndarray | None = None
    """Where each row is a ship: how many its accident has."""
