"""Severities as states, so that releases can be compared when their wording differs."""

from functools import cache
from importlib.resources import files

import pandas as pd

from orchestration.readers.tables import header_key


def graded(words: pd.Series) -> pd.Series:
    """The state of each word that the shipped vocabulary knows, or NA for the likes of `Unspecified`. Others stay."""
    states = {word: _states().get(header_key(word), word) for word in words.dropna().unique()}
    return words.map(states).astype("str")


def in_vocabulary(words: pd.Series) -> pd.Series:
    return words.isin([word for word in words.dropna().unique() if header_key(word) in _states()])


@cache
def _states() -> dict[str, str | None]:
    seeds = files("dbt_project") / "seeds"
    with (seeds / "vocabularies/vocabulary.csv").open("rb") as file:
        vocabulary = pd.read_csv(file, keep_default_na=False).query("field in ('severity', 'any')")
    pairs = zip(vocabulary["words"], vocabulary["state"], strict=True)
    return {header_key(spelling): state or None for words, state in pairs for spelling in (words, state)}
