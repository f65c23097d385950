"""What is to be learnt, and from what."""

from collections.abc import Collection, Mapping, Sequence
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


@dataclass(frozen=True)
class Problem:
    variables: Mapping[str, Variable]
    outcomes: tuple[str, ...]
    """The main one first. An outcome is never evidence for those after it."""
    expert: Expert
    allowed: Collection[Arc] | None = None
    """The arcs that the search may choose from; None leaves that to the data."""
    skeleton: Sequence[Arc] = ()
    """The arcs of the TS baseline, most important first."""
    caution: float = 1.0
    """A factor on the ridges that suit the training rows; above 1 where later rows will differ from them."""
    doubling_cost: float = 1.0
    """The prior log odds against an arc away from the outcomes, for each doubling of its child's table."""
    table_cells: Mapping[str, int] = field(default_factory=dict)
    """The variables whose tables the search may grow past the usual cap, each with its own."""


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
