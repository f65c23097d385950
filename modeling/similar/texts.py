"""Narratives as points in a space of topics: TF-IDF, reduced by SVD."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

import numpy as np

WORD = re.compile(r"[^\W\d_]{2,30}")
TOPICS = 150
MOST_WORDS = 30_000
MOST_FITTED = 20_000  # narratives; more would show the same topics


@dataclass(frozen=True)
class Texts:
    words: np.ndarray
    rarity: np.ndarray
    topics: np.ndarray
    """A row for each word."""
    points: np.ndarray
    """A row of length 1 for each narrative, or of zeros if none of its words is known."""

    @classmethod
    def fit(cls, narratives: Sequence[str]) -> "Texts":
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
        from sklearn.utils.extmath import randomized_svd
        from threadpoolctl import threadpool_limits

        ignored = ENGLISH_STOP_WORDS - {"fire", "bottom", "side", "back", "front", "bill", "empty", "full"}
        sample = narratives[:: len(narratives) // MOST_FITTED + 1]
        if all(word in ignored for text in sample for word in _words(text)):
            return cls(np.array([], str), np.zeros(0), np.zeros((0, 1)), np.zeros((len(narratives), 1)))
        counter = TfidfVectorizer(
            analyzer=lambda text: [word for word in _words(text) if word not in ignored],
            sublinear_tf=True,
            max_features=MOST_WORDS,
            dtype=np.float32,
        )
        weights = counter.fit_transform(sample)
        with threadpool_limits(1):  # on matrices this narrow, threads mostly wait for each other
            topics = np.ascontiguousarray(randomized_svd(weights, TOPICS, n_iter=4, random_state=0)[2].T)
        points = (weights if len(sample) == len(narratives) else counter.transform(narratives)) @ topics
        return cls(counter.get_feature_names_out().astype(str), counter.idf_, topics, _unit(points))

    @classmethod
    def read(cls, folder: Path) -> "Texts":
        return cls(*(np.load(folder / f"{field.name}.npy", mmap_mode="r") for field in fields(cls)))

    def write(self, folder: Path) -> None:
        folder.mkdir()
        for field in fields(self):
            np.save(folder / f"{field.name}.npy", getattr(self, field.name))

    def weights(self, text: str) -> dict[str, float]:
        """The known words of a text, with their TF-IDF."""
        counts = Counter(word for word in _words(text) if word in self._positions)
        return {word: (1 + np.log(count)) * self.rarity[self._positions[word]] for word, count in counts.items()}

    def nearness(self, weights: dict[str, float]) -> np.ndarray:
        """Each narrative's cosine with a text."""
        point = np.array(list(weights.values())) @ self.topics[[self._positions[word] for word in weights]]
        return np.einsum("nt,t->n", self.points, _unit(point).astype(self.points.dtype))  # `@` would wake threads

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {word: position for position, word in enumerate(self.words.tolist())}


def _words(text: str) -> list[str]:
    return WORD.findall(text.casefold())


def _unit(points: np.ndarray) -> np.ndarray:
    return points / np.maximum(np.linalg.norm(points, axis=-1, keepdims=True), 1e-12)
