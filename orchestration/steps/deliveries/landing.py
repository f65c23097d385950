"""Loads the rows of the deliveries in use into the tables that dbt starts from."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd

from orchestration.home.raw import KINDS, Delivery
from orchestration.readers.reading import Reading, Reject
from orchestration.warehouse.database import Warehouse


def kinds_by_table(sources: Mapping[str, Any]) -> dict[str, tuple[str, ...]]:
    """Each landing table that dbt declares, with the kinds of delivery that fill it: that of its `meta`, or all."""
    kinds = {name: each["config"].get("meta", {}).get("kind") for name, each in sorted(sources.items())}
    found = {name: (kind,) if kind else KINDS for name, kind in kinds.items() if name.startswith("landing.")}
    return found | {"landing.deliveries": tuple(kind for kind in KINDS if kind != "ais")}


def load(
    warehouse: Warehouse,
    tables: Mapping[str, Sequence[str]],
    deliveries: Sequence[Delivery],
    read: Callable[[Delivery, list[str]], Reading],
) -> None:
    """Replace `tables`, each from the deliveries of its kinds."""
    frames: dict[str, list[pd.DataFrame]] = {name: [] for name in tables}
    for delivery in deliveries:
        if wanted := [name for name, kinds in tables.items() if delivery.kind in kinds]:
            found = _tables_of(delivery, read(delivery, [name.removeprefix("landing.") for name in wanted]))
            for name in found.keys() & wanted:
                frames[name].append(found[name].assign(delivery=delivery.id))
    for name, parts in frames.items():
        warehouse.write(name, *parts)


def _tables_of(delivery: Delivery, reading: Reading) -> dict[str, pd.DataFrame]:
    about = {
        "kind": delivery.kind,
        "source": reading.source,
        "layout": reading.layout,
        "file_name": delivery.name,
        "released": delivery.released,
        "arrival": delivery.arrival,
        "records": reading.records,
        "synthetic": delivery.synthetic,
    }
    shared = {
        "ais_deliveries" if delivery.kind == "ais" else "deliveries": pd.DataFrame([about]),
        "rejects": pd.DataFrame(reading.rejects, columns=Reject._fields),
    }
    return {f"landing.{name}": table for name, table in (reading.tables | shared).items()}
