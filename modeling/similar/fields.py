"""One variable of all accidents: how far each is from a value, and how much that tells."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from modeling.errors import ModelError
from modeling.network.labels import listing, meaning

BANDS = 8
NUMBER = r"-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?"
BIN = re.compile(rf"(under|from)? ?({NUMBER})(?: to ({NUMBER})| (or more))?")


@dataclass(frozen=True)
class Field:
    name: str
    values: pd.Index
    """Those that occur, in order."""
    codes: np.ndarray
    """Each accident's place among them; -1 for a gap."""
    shares: np.ndarray
    unit: str
    spellings: Mapping[Any, str] | None
    """For a category: the state that each way of writing one means."""

    @classmethod
    def of(cls, column: pd.Series, declared: Mapping[str, Any]) -> "Field":
        codes, values = pd.factorize(column, sort=True)
        shares = np.bincount(codes[codes >= 0], minlength=len(values)) / max(column.count(), 1)
        spellings = None
        if not declared.get("unit"):
            states = [*declared.get("states", ()), *values]
            written = [*declared.get("aliases", {}).items(), *zip(states, states, strict=True)]
            spellings = {meaning(word): state for word, state in written}
        return cls(str(column.name), values, codes, shares, declared.get("unit") or "", spellings)

    def distances(self, finding: Any) -> np.ndarray:
        """From 0 to 1, for each value and, last, for a gap, which is as far as a value drawn at random."""
        options = finding if isinstance(finding, list | tuple | set) else self._split(str(finding))
        known = np.min([self._distances(option) for option in options], axis=0)
        return np.append(known, known @ self.shares if len(known) else 1).astype(np.float32)

    def information(self, outcome: np.ndarray) -> float:
        """Mutual information with an outcome's codes, less what chance alone would give (Miller and Madow)."""
        known = (self.codes >= 0) & (outcome >= 0)
        if not known.any():
            return 0.0
        codes = (
            self.codes[known] if self.spellings is not None else (self._ranks * BANDS).astype(int)[self.codes[known]]
        )
        joint = np.bincount(codes * (width := outcome.max() + 1) + outcome[known], minlength=(codes.max() + 1) * width)
        joint = joint.reshape(-1, width) / known.sum()
        rows, columns = joint.sum(axis=1), joint.sum(axis=0)
        found = joint[joint > 0] @ np.log(joint[joint > 0] / np.outer(rows, columns)[joint > 0])
        return max(found - (np.count_nonzero(rows) - 1) * (np.count_nonzero(columns) - 1) / (2 * known.sum()), 0)

    @property
    def _ranks(self) -> np.ndarray:
        return self.shares.cumsum() - self.shares / 2

    def _split(self, text: str) -> Sequence[str]:
        is_one = self.spellings is None or meaning(text) in self.spellings
        return [text] if is_one else re.split(r"[,|]", text)

    def _distances(self, value: Any) -> np.ndarray:
        if self.spellings is not None:
            if meaning(str(value)) not in self.spellings:
                raise ModelError(f"{self.name} has no state '{value}'. It has {listing(self.values) or 'no values'}.")
            return np.asarray(self.values != self.spellings[meaning(str(value))], float)
        ends = self._ends(value)
        low, high = np.interp(ends, self.values, self._ranks) if len(self.values) else (0, 0)
        # By rank, so that the unit does not matter. Two values at random are a third of the ranks apart.
        return np.clip(3 * np.maximum(low - self._ranks, self._ranks - high), 0, 1)

    def _ends(self, value: Any) -> list[float]:
        """Of a number, or of a bin as a model names it or a page shows it."""
        if isinstance(value, int | float | np.number) and np.isfinite(value):
            return [float(value)] * 2
        text = re.sub(rf"(?<=\d) ?{re.escape(self.unit.casefold())}", "", str(value).casefold())
        text = text.replace("minus_", "-").replace("_", " ")
        if not (found := BIN.fullmatch(" ".join(re.sub(r"(?<=\d)p(?=\d)", ".", text).split()))):
            raise ModelError(f"{self.name} takes a number in {self.unit}, or a range such as 5 to 20, not '{value}'.")
        side, first, second, open_ended = found.groups()
        low, high = (float(number.replace(",", "")) for number in (first, second or first))
        is_open = (side == "from" or open_ended) and not second
        return [-np.inf, high] if side == "under" else [low, np.inf] if is_open else sorted([low, high])
