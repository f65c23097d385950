"""Each delivery is parsed once; what its reader made of it is kept as Parquet."""

from collections.abc import Container
from importlib import import_module
from pathlib import Path
from types import ModuleType

import pandas as pd

from orchestration.home import Home
from orchestration.home.files import read_json, remove, staged, write_json
from orchestration.home.product import code_hash
from orchestration.home.raw import Delivery
from orchestration.readers.reading import Reading, Reject


def reader_of(kind: str) -> ModuleType:
    return import_module(f"orchestration.readers.{kind}")


def reading_of(home: Home, delivery: Delivery, only: Container[str] | None = None) -> Reading:
    """With `only`, just those of its tables are loaded."""
    folder = _folder(home, delivery)
    with home.cache_lock("readings"):
        if not folder.exists():
            _write(folder, delivery, reader_of(delivery.kind).read(delivery.path, delivery.options))
    facts = read_json(folder / "reading.json")
    names = [name for name in facts["tables"] if only is None or name in only]
    return Reading(
        layout=facts["layout"],
        source=facts["source"],
        records=facts["records"],
        tables={name: pd.read_parquet(folder / f"{name}.parquet") for name in names},
        rejects=[Reject(*reject) for reject in facts["rejects"]],
        columns=tuple(facts["columns"]),
    )


def keep_reading(home: Home, delivery: Delivery, reading: Reading) -> None:
    with home.cache_lock("readings"):
        _write(_folder(home, delivery), delivery, reading)


def _write(folder: Path, delivery: Delivery, reading: Reading) -> None:
    for stale in folder.parent.glob(f"{delivery.id}-*"):
        remove(stale)
    with staged(folder) as draft:
        draft.mkdir()
        for name, table in reading.tables.items():
            table.to_parquet(draft / f"{name}.parquet", index=False)
        write_json(draft / "reading.json", {**vars(reading), "tables": list(reading.tables)})


def _folder(home: Home, delivery: Delivery) -> Path:
    return home.cache("readings") / f"{delivery.id}-{code_hash('orchestration/readers', 'nlp/grammar')}"
