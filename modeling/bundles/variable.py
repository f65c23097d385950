"""How the raw values of one column become the states of one node."""

import math
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from modeling.errors import ModelError, Unsupported
from modeling.network.labels import meaning

if TYPE_CHECKING:
    import pandas as pd

# What R, pandas, SQL tools and spreadsheets write for an empty cell.
GAP_WORDS = frozenset({"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?"})
UNRECORDED = "unrecorded"

Role = Literal["condition", "text", "response", "event", "consequence", "reporting", "counting"]


@dataclass(frozen=True)
class Variable:
    states: tuple[str, ...]
    edges: tuple[float, ...] | None = None
    """For a number: state i holds edges[i-1] <= value < edges[i]."""
    span: tuple[float, float] | None = None
    """For a number: the range that the training data speaks for."""
    groups: Mapping[str, str] = field(default_factory=dict)
    """For a grouped name: the state of each name."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """Other ways to write the names in `groups`, in plain words, each with its name."""
    other: str | None = None
    """The state of names that `groups` does not list. Without it they are refused."""
    group: str = ""
    """Where it is drawn: ship, environment, management, human, reporting, outcome, ..."""
    description: str = ""
    unit: str = ""
    why_not_set: str = ""
    """Why a condition cannot be set from outside, if it cannot. The other roles have their own reasons."""
    observed: int | None = None
    """Training rows that have a value."""
    last_year: int | None = None
    """The latest year in which a training row has one."""
    reach: tuple[float, float] | None = None
    """For a number: the span widened to the edges and ranges of an expert file, where those lie beyond it."""
    label: str = ""
    labels: Mapping[str, str] = field(default_factory=dict)
    """Each state in a mariner's words."""
    filled_by: str = ""
    """What would give it data."""
    role: Role = "condition"
    """`text` is a factor that a narrative cites, `response` what is done afterwards, and `event` the type of accident.
    A `counting` variable is no fact about a case: see `Model.implied`."""
    of_ship: bool = False
    """Whether each ship in an accident has a value of its own."""
    implies: str | None = None
    """A counting variable that is `yes` whenever this one is given."""
    has_unrecorded: bool = False
    """Whether its last state is UNRECORDED, which holds the training rows that lack a value and is never a finding."""

    @property
    def intervenable(self) -> bool:
        return self.role in ("condition", "event") and not self.why_not_set

    @property
    def recorded(self) -> tuple[str, ...]:
        """The states that a finding can name."""
        return self.states[:-1] if self.has_unrecorded else self.states

    def state(self, name: str, value: Any) -> str:
        """The state for one finding. A number beyond both span and reach is refused, not moved to the nearest bin."""
        if state := self._named(value):
            return state
        if self.edges is None:
            if self.aliases and (known := self.member(value)):
                return self.groups[known]
            if self.other:
                return self.other
            choices = ", ".join(self.recorded) + (", or give a known code or name" if self.aliases else "")
            raise ModelError(f"{name} has no state '{value}'. Choose from {choices}.")
        number = _number(value)
        if number is None:
            unit = f" (in {self.unit}, without the unit)" if self.unit else ""
            raise ModelError(f"{name} takes a number{unit} or one of {', '.join(self.recorded)}, not '{value}'.")
        state = self.states[bisect_right(self.edges, number)]
        if (limits := self.reach or self.span) and not limits[0] <= number <= limits[1]:
            basis = "the training data and the expert file cover" if self.reach else "the training data covers"
            covered = f"{limits[0]:g} to {limits[1]:g} {self.unit}".strip()
            raise Unsupported(f"{name}={number:g} is unsupported: {basis} {covered}. The nearest state is {state}.")
        return state

    def member(self, value: Any) -> str | None:
        """The name in `groups` that a value spells, such as AUS for `Australia`."""
        text = str(value).strip()
        if text in self.groups:
            return text
        alike = [known for known in self.groups if meaning(known) == meaning(text)]
        return alike[0] if len(alike) == 1 else self.aliases.get(_plain_words(text))

    def encode(self, name: str, values: "pd.Series") -> "pd.Series":
        """The states for a column, empty where it is. Numbers beyond the span fall in the outer bins."""
        import pandas as pd

        if self.edges is not None and pd.api.types.is_numeric_dtype(values):
            numbers = values.to_numpy(dtype=float, na_value=np.nan)
            codes = np.where(np.isnan(numbers), -1, np.searchsorted(self.edges, numbers, side="right"))
        else:
            positions, distinct = pd.factorize(values)
            known = []
            for position, value in enumerate(distinct.tolist()):
                try:
                    known.append(self.code(name, value))
                except ModelError as error:
                    raise ModelError(f"Row {values.index[np.argmax(positions == position)]}: {error}") from None
            codes = np.array([*known, -1])[positions]
        return pd.Series(pd.Categorical.from_codes(codes, dtype=self._dtype), index=values.index, name=name)

    def code(self, name: str, value: Any) -> int:
        """The position of one cell's state; -1 for a gap."""
        if isinstance(value, str) and (not value.strip() or (value in GAP_WORDS and not self._named(value))):
            return -1
        if self.edges is not None and not self._named(value) and (number := _number(value)) is not None:
            return bisect_right(self.edges, number)
        return self.states.index(self.state(name, value))

    def _named(self, value: Any) -> str | None:
        text = str(value).strip()
        if text in self.recorded:
            return text
        matches = self._by_spelling.get(meaning(text), ())
        return self.groups.get(text) or (next(iter(matches)) if len(matches) == 1 else None)

    @cached_property
    def _dtype(self) -> "pd.CategoricalDtype":
        import pandas as pd

        return pd.CategoricalDtype(list(self.states))

    @cached_property
    def _by_spelling(self) -> dict[object, set[str]]:
        states: dict[object, set[str]] = {}
        for known, state in [*self.groups.items(), *zip(self.recorded, self.recorded, strict=True)]:
            states.setdefault(meaning(known), set()).add(state)
        return states


def _plain_words(text: str) -> str:
    """`cote d ivoire` for `Côte d'Ivoire`, as the vocabularies spell it."""
    letters = (each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each))
    return re.sub(r"[\W_]+", " ", "".join(letters)).strip()


def _number(value: Any) -> float | None:
    try:
        number = float(value)
    except (TypeError, ValueError):
        return None
    return number if math.isfinite(number) else None
