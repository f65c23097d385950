"""The maritime lexicon: the shipped file, extended by a user's file of the same form."""

import tomllib
from collections.abc import Collection
from itertools import accumulate
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from nlp.errors import LexiconError
from nlp.lexicon.patterns import parse_pattern, spellings

MAX_EXTENSION_BYTES = 200_000
MAX_ALL_SPELLINGS = 200_000
SHIPPED = Path(__file__).with_name("maritime.toml")


class Entries(BaseModel):
    """The patterns of one concept."""

    model_config = ConfigDict(extra="forbid")

    phrases: list[str] = []  # cite the concept unless they are denied
    duties: list[str] = []  # cite it when they are said to be lacking
    subjects: list[str] = []  # cite it when their clause finds any fault with them
    topics: list[str] = []  # cite it anywhere in a clause that tells of something not done or done badly
    names: list[str] = []  # cite it when they are given as a cause, or ticked on a form
    ambiguous: list[str] = []  # as phrases, but not in a text that uses the word in another sense
    not_beside: list[str] = []  # in their sentence, an ambiguous word or a subject has another sense
    not_after: list[str] = []  # no later phrase in their sentence cites it, until that turns to a cause
    unless: list[str] = []  # other senses: nothing inside them cites it


class Concept(Entries):
    node: str | None = None  # the variable that it belongs to, if that has another name
    factor: bool = False
    rank: int | None = None  # of a state of accident_type: a text gets the lowest that it asserts, then the earliest


class Extension(BaseModel):
    model_config = ConfigDict(extra="forbid")

    lists: dict[str, list[str]] = {}
    concepts: dict[str, Entries] = {}


class Lexicon(BaseModel):
    lists: dict[str, list[str]]
    concepts: dict[str, Concept]

    @property
    def factors(self) -> list[str]:
        """The variables whose value comes from text."""
        return [name for name, concept in self.concepts.items() if concept.factor]

    def node(self, concept: str) -> str:
        return self.concepts[concept].node or concept


def read_data(name: str) -> dict[str, Any]:
    """One of the data files beside this module."""
    return tomllib.loads(SHIPPED.with_name(name).read_text(encoding="utf-8"))


def load_lexicon(extension: Path | None = None, own_factors: Collection[str] = ()) -> Lexicon:
    """The shipped lexicon, with the entries of `extension` added if that file exists. It words the `own_factors`."""
    lexicon = Lexicon(**read_data(SHIPPED.name))
    for name in own_factors:
        lexicon.concepts.setdefault(name, Concept()).factor = True
    if extension is not None and extension.exists():
        _add_file(lexicon, extension)
    for name in own_factors:
        if not any(getattr(lexicon.concepts[name], kind) for kind in Entries.model_fields):
            raise LexiconError(
                f"{name} comes from text but has no words. Give [concepts.{name}] phrases in lexicon.toml."
            )
    return lexicon


def _add_file(lexicon: Lexicon, extension: Path) -> None:
    try:
        if extension.stat().st_size > MAX_EXTENSION_BYTES:
            raise LexiconError(f"The file is over the limit of {MAX_EXTENSION_BYTES:,} bytes. Shorten it.")
        _extend(lexicon, Extension(**tomllib.loads(extension.read_text(encoding="utf-8-sig"))))
    except ValidationError as error:
        fault = error.errors()[0]
        raise LexiconError(
            f"{extension}: {'.'.join(map(str, fault['loc']))}: {fault['msg']}. The file may have [lists] and "
            "[concepts.NAME] with phrases, duties, subjects, topics, names, ambiguous, not_beside, not_after and "
            "unless, each a list of patterns."
        ) from None
    except (UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise LexiconError(f"{extension} is not TOML in UTF-8: {error}. Correct it and save it as UTF-8.") from None
    except LexiconError as error:
        raise LexiconError(f"{extension}: {error}") from None


def _extend(lexicon: Lexicon, extension: Extension) -> None:
    for name, words in extension.lists.items():
        lexicon.lists.setdefault(name.lower(), []).extend(words)
        spellings(f"@{name.lower()}", lexicon.lists)
    for name, entries in extension.concepts.items():
        if name not in lexicon.concepts:
            raise LexiconError(
                f"There is no concept {name!r}. For a factor of your own, declare [{name}] in variables.toml with "
                f"from_text = true. Otherwise use one of: {', '.join(lexicon.concepts)}."
            )
        for kind, patterns in entries:
            getattr(lexicon.concepts[name], kind).extend(patterns)
    _check_size(lexicon)


def _check_size(lexicon: Lexicon) -> None:
    """The shipped patterns count too, since a longer list gives each that uses it more spellings."""
    entries = (getattr(concept, kind) for concept in lexicon.concepts.values() for kind in Entries.model_fields)
    runs = dict.fromkeys(run for patterns in entries for pattern in patterns for run in parse_pattern(pattern).runs)
    if any(total > MAX_ALL_SPELLINGS for total in accumulate(len(spellings(run, lexicon.lists)) for run in runs)):
        raise LexiconError(
            f"Together the patterns are over the limit of {MAX_ALL_SPELLINGS:,} spellings. Put `~0` between the parts "
            "of those with many choices."
        )
