"""The search for similar accidents, over all those in a home's warehouse."""

import time
from contextlib import suppress
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from threading import Event, Thread
from typing import Any

import pandas as pd

from modeling.errors import ModelError
from modeling.similar import SimilarAccidents, Texts, cautions
from orchestration.errors import CheckFailed, InputError
from orchestration.home import Home, product
from orchestration.home.files import digest, remove, staged
from orchestration.steps.publish import notes_on_data
from orchestration.warehouse.database import published
from orchestration.warehouse.states import flag_codes

WATCH_SECONDS, LONGEST_WAIT_SECONDS = 1, 10


def similar_accidents(home: Home) -> SimilarAccidents:
    """Kept in memory until a run publishes another warehouse."""
    return _opened(home.root, home.warehouse.resolve())


def notes_on(home: Home, found: list[dict[str, Any]]) -> list[str]:
    """What must be said beside the result of a search."""
    return [*notes_on_data(home.deliveries, ["accidents"]), *cautions(found)]


def keep_ready(home: Home) -> None:
    """Index the accidents now, and in the background after each run, so that no search of a server waits for that."""
    is_ready = Event()

    def watch() -> None:
        while True:
            warehouse = home.warehouse.resolve()
            with suppress(CheckFailed, InputError, ModelError, OSError):  # a search meets the same, and tells the user
                similar_accidents(home).nearest(text="ship")
            is_ready.set()
            while home.warehouse.resolve() == warehouse:
                time.sleep(WATCH_SECONDS)

    Thread(target=watch, daemon=True).start()
    is_ready.wait(LONGEST_WAIT_SECONDS)


def searchable(home: Home) -> tuple[pd.DataFrame, dict[str, dict[str, Any]]]:
    """The accidents, and their variables with the other ways of writing their states."""
    with published(home) as connection:
        accidents = connection.sql("from fct_accidents order by accident_id").to_arrow_table().to_pandas()
    variables = {name: asdict(each) for name, each in home.variables.items()}
    for each in variables.values():
        each["aliases"] = {label: state for state, label in each["labels"].items()}
    variables["flag"]["aliases"] = {name: code for code, names in flag_codes().items() for name in (code, *names)}
    return accidents.astype({"deaths": "Int64"}), variables


@lru_cache(maxsize=1)
def _opened(root: Path, warehouse: Path) -> SimilarAccidents:
    home = Home(root)
    accidents, variables = searchable(home)
    return SimilarAccidents(accidents, variables, lambda: _texts(home, accidents["narrative"].dropna(), warehouse))


def _texts(home: Home, narratives: pd.Series, warehouse: Path) -> Texts:
    """Fitted at the first search by words after a run, and kept."""
    folder = home.cache("similar") / digest([warehouse.parent.name, product.code_hash("modeling/similar")])
    with home.cache_lock("similar"):
        if not folder.exists():
            for stale in folder.parent.glob("*"):
                remove(stale)
            with staged(folder) as draft:
                Texts.fit(narratives.tolist()).write(draft)
        return Texts.read(folder)
