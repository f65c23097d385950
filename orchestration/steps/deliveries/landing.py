"""Loads the rows of the deliveries in use into the tables that dbt starts from."""

import pandas as pd

from orchestration.home import Home
from orchestration.home.raw import KINDS
from orchestration.readers.reading import Reject
from orchestration.steps.deliveries.readings import reading_of
from orchestration.steps.deliveries.verdicts import in_use
from orchestration.steps.step import Facts, Step
from orchestration.warehouse import dbt
from orchestration.warehouse.database import write_table


def landing_step(home: Home) -> Step:
    """Its outputs are whichever landing tables the dbt project declares, hence a function."""
    tables = _tables_by_kind(home)
    return Step(
        load_deliveries,
        group="landing",
        reads=[f"deliveries.{kind}" for kind in KINDS],
        writes=[*tables, "landing.deliveries", "landing.rejects"],
        lineage={name: [f"deliveries.{kind}"] for name, kind in tables.items()},
    )


def load_deliveries(home: Home) -> Facts:
    """The rows of the deliveries in use, as their readers gave them."""
    frames: dict[str, list[pd.DataFrame]] = {name: [] for name in [*_tables_by_kind(home), "landing.rejects"]}
    deliveries = []
    for delivery in in_use(home):
        reading = reading_of(home, delivery)
        tables = {**reading.tables, "rejects": pd.DataFrame(reading.rejects, columns=Reject._fields)}
        for name, table in tables.items():
            frames[f"landing.{name}"].append(table.assign(delivery=delivery.id))
        deliveries.append(
            {
                "delivery": delivery.id,
                "kind": delivery.kind,
                "source": reading.source,
                "layout": reading.layout,
                "file_name": delivery.name,
                "released": delivery.released,
                "arrival": delivery.arrival,
                "records": reading.records,
                "synthetic": delivery.synthetic,
            }
        )
    write_table(home, "landing.deliveries", pd.DataFrame(deliveries))
    for name, parts in frames.items():
        write_table(home, name, *parts)
    return {}


def _tables_by_kind(home: Home) -> dict[str, str]:
    kinds = {name: source["config"].get("meta", {}).get("kind") for name, source in dbt.sources(home).items()}
    return {name: kind for name, kind in sorted(kinds.items()) if kind}
