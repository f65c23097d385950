"""The search itself."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from modeling.errors import ModelError
from modeling.network.labels import unknown_variable
from modeling.similar.fields import Field
from modeling.similar.texts import Texts

ADVERSE = {"severity": "very_serious", "loss_of_life": "yes", "total_loss": "yes", "pollution": "yes"}
SHOWN = ("accident_id", "reference", "occurred_on", "ship_name", "ship_type", "accident_type", *ADVERSE, "deaths")
LEAST_WEIGHT = 0.03  # beside the field that tells most: whatever is given counts for something
NEAR = 0.3
MOST_LISTED = 1_000
WORDS_SHOWN = 6
NOTHING_SHARED = "No accident has anything in common with what you gave, so these are simply the latest."


class SimilarAccidents:
    """`accidents` are rows of `fct_accidents`. `texts` gives the space of those that have a narrative, in their order.

    `variables` has each one's `group`, and its `unit` if it is a number, else perhaps its `states` and `aliases`.
    """

    def __init__(
        self, accidents: pd.DataFrame, variables: Mapping[str, Mapping[str, Any]], texts: Callable[[], Texts]
    ) -> None:
        if accidents.empty:
            raise ModelError("There are no accidents to search. Add some with `highsea add accidents`.")
        self._accidents, self._variables, self._open_texts = accidents, variables, texts
        self._fields = {name: Field.of(accidents[name], each) for name, each in variables.items() if name in accidents}
        results = [pd.factorize(accidents[name])[0] for name in ADVERSE if accidents[name].count()]
        results = results or [pd.factorize(accidents["accident_type"])[0]]
        tells = {name: sum(map(field.information, results)) for name, field in self._fields.items()}
        most = max(each for name, each in tells.items() if self._is_notice(name)) or 1
        self.weights = {name: float(np.clip(each / most, LEAST_WEIGHT, 1)) for name, each in tells.items()}
        """How much each variable tells about what came of an accident."""
        self._ids = pd.Index(accidents["accident_id"])
        self._narrated = np.flatnonzero(accidents["narrative"].notna())
        days = (pd.to_datetime(accidents["occurred_on"]) - pd.Timestamp(1800, 1, 1)).dt.days
        self._recency = days.fillna(0).to_numpy(float) * 1e-11  # too little to do more than settle ties

    def nearest(
        self, given: Mapping[str, Any] | None = None, text: str = "", accident_id: str | None = None, top: int = 10
    ) -> list[dict[str, Any]]:
        """The nearest first, and the latest among equals.

        An accident stands for its narrative and circumstances, not for what came of it.
        """
        if not 1 <= top <= MOST_LISTED:
            raise ModelError(f"Ask for 1 to {MOST_LISTED:,} accidents, not {top:,}.")
        given = {name: value for name, value in (given or {}).items() if value not in (None, "", [])}
        if stranger := next((name for name in given if name not in self._fields), None):
            raise unknown_variable(stranger, self._fields)
        own = self._position(accident_id) if accident_id else None
        if own is not None:
            row = self._accidents.iloc[own].dropna()
            given = {name: [row[name]] for name in self._fields if name in row and self._is_notice(name)} | given
            text = text or row.get("narrative", "")
        elif not given and not text.strip():
            raise ModelError("Say what is known: a finding, some words or an accident.")
        words = self._texts.weights(text) if text.strip() else {}
        distances = {name: self._fields[name].distances(finding) for name, finding in given.items()}
        similarity = self._similarity(distances, words)
        order = -(similarity + self._recency)
        if own is not None:
            order[own] = np.inf
        top = min(top, len(order) - (own is not None))
        found = np.argpartition(order, top - 1)[:top]
        found = found[np.lexsort([found, order[found]])]
        rows = self._accidents.filter({*SHOWN, "narrative", *distances}).iloc[found]
        records = rows.astype(object).where(rows.notna(), None).to_dict("records")
        return [
            {name: row.get(name) for name in (*SHOWN, "narrative")}
            | {"similarity": float(similarity[at]), **self._reasons(at, row, distances, words)}
            for at, row in zip(found, records, strict=True)
        ]

    @cached_property
    def _texts(self) -> Texts:
        return self._open_texts()

    def _is_notice(self, name: str) -> bool:
        return name == "accident_type" or self._variables[name]["group"] != "outcome"

    def _position(self, accident: str) -> int:
        if accident in self._ids:
            return int(self._ids.get_loc(accident))
        if len(found := np.flatnonzero(self._accidents["reference"] == accident)) != 1:
            raise ModelError(f"There is no accident '{accident}'. Give its id, or a reference that only it has.")
        return int(found[0])

    def _similarity(self, distances: Mapping[str, np.ndarray], words: dict[str, float]) -> np.ndarray:
        """The fields together count as much as the words."""
        similarity = np.zeros(len(self._accidents), np.float32)
        total = sum(self.weights[name] for name in distances)
        for name, each in distances.items():
            similarity += ((1 - each) * (self.weights[name] / total))[self._fields[name].codes]
        if words:
            similarity[self._narrated] += self._texts.nearness(words).clip(0, 1)
        return np.clip(similarity / (1 + bool(words and distances)), 0, 1)

    def _reasons(
        self, position: int, row: Mapping[str, Any], distances: Mapping[str, np.ndarray], words: dict[str, float]
    ) -> dict[str, Any]:
        reasons: dict[str, Any] = {"shared": {}, "differs": {}}
        for name in sorted(distances, key=lambda name: -self.weights[name]):
            # That a narrative is silent on a factor is no reason worth giving.
            if (code := self._fields[name].codes[position]) >= 0 and row[name] != "not_cited":
                reasons["shared" if distances[name][code] <= NEAR else "differs"][name] = row[name]
        theirs = self._texts.weights(row["narrative"] or "") if words else {}
        common = sorted(words.keys() & theirs, key=lambda word: (-words[word] * theirs[word], word))
        return reasons | {"words": common[:WORDS_SHOWN]}


def cautions(accidents: Sequence[Mapping[str, Any]]) -> list[str]:
    return [] if any(each["similarity"] > 1e-6 for each in accidents) else [NOTHING_SHARED]


def outcomes(accidents: Sequence[Mapping[str, Any]]) -> dict[str, dict[str, int]]:
    """What came of them: for each outcome, how many had it, and of how many it is known."""
    return {
        state if name == "severity" else name: {
            "yes": sum(each[name] == state for each in accidents),
            "known": sum(each[name] is not None for each in accidents),
        }
        for name, state in ADVERSE.items()
    }
