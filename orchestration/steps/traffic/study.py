"""The traffic study: from AIS deliveries, through each day's Parquet, to the published bundle."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from modeling.bundles import Bundle
from orchestration.errors import MissingInput
from orchestration.steps.traffic.cluster import dask_client
from orchestration.warehouse.database import Warehouse

if TYPE_CHECKING:
    import pandas as pd

    from modeling.traffic.grid import Grid
    from orchestration.steps.traffic.days import DayStore
    from orchestration.steps.traffic.tasks import Day


def build_days(store: "DayStore") -> list["Day"]:
    """Work out each day that has changed, and return those."""
    with dask_client(store.settings.dask_scheduler if store.reports else None) as client:
        built = store.build(client)
    store.prune()
    return built


def gather_days(warehouse: Warehouse, store: "DayStore") -> dict[str, Any]:
    """What became of the reports of all days, and which ships they name."""
    from orchestration.steps.traffic.day_queries import LISTED_REJECTS

    build_days(store)
    outcomes = [
        query_files(
            store.files("outcomes"), "select delivery, outcome, sum(records)::bigint as records from rows group by all"
        )
    ]
    rejects = [query_files(store.files("rejects"), "select * exclude day from rows")]
    for delivery in store.reports:
        unreadable = partial(query_files, store.unreadable_files(delivery))
        outcomes.append(
            unreadable(
                "select ? as delivery, reason as outcome, count(*) as records from rows group by all", delivery.id
            )
        )
        rejects.append(
            unreadable("select ? as delivery, * from rows order by row limit ?", delivery.id, LISTED_REJECTS)
        )
    warehouse.write("derived.ais_outcomes", *outcomes)
    warehouse.write("derived.ais_rejects", *rejects)
    identities = """
        select mmsi, imo, name, arg_max(call_sign, day) as call_sign, arg_max(ship_type, day) as ship_type,
            min(day) as first_seen, max(day) as last_seen
        from rows where imo is not null or name is not null group by all order by all"""
    warehouse.write("derived.ais_identities", query_files(store.files("ships"), identities))
    return {"days": len(store.days)}


def gather_features(warehouse: Warehouse, store: "DayStore", era5_files: Sequence[Path]) -> dict[str, Any]:
    """Gathers the features of the latest days, and adds ERA5 wind and waves at the middle of each cell and period."""
    grid = _grid(store)
    days = store.latest("features", store.settings.max_rows)
    features = query_files(
        store.files("features", days), "select * exclude day from rows order by period_start, cell_y, cell_x"
    )
    if features.empty:
        warehouse.write("derived.ais_features")
        warehouse.write("derived.ais_coverage")
        return {}
    from orchestration.readers.weather import sample_weather

    features = features.assign(latitude=grid.centre(features["cell_y"]), longitude=grid.centre(features["cell_x"]))
    middles = features[["latitude", "longitude"]].assign(utc_time=features["period_start"] + grid.period / 2)
    weather = sample_weather(era5_files, middles)[["wind_speed", "wave_height"]]
    warehouse.write("derived.ais_features", features.join(weather).assign(**asdict(grid)))
    warehouse.write(
        "derived.ais_coverage", query_files(store.files("coverage", days), "select * exclude day from rows")
    )
    return {"days": len(days), "earlier days left out": len(store.days) - len(days)}


def learn_traffic(warehouse: Warehouse, store: "DayStore", notes: Sequence[str]) -> Bundle:
    """Fits danger levels, the forecast, accident probability, usual routes and the traffic graph."""
    if not store.reports:
        raise MissingInput("no AIS; add some with `highsea add ais`")
    from modeling.traffic.study import TrafficData, study_traffic
    from orchestration.readers.geography.shoreline import is_open_water
    from orchestration.steps.accidents.places import port_list

    features = warehouse.query("from fct_traffic")
    if features.empty:
        raise MissingInput(
            "no ship's position is left in the AIS deliveries; see derived.ais_outcomes and traffic.region"
        )
    days = store.latest("tracks", 2 * store.settings.max_rows)
    names = "select mmsi, arg_max(name, day) as name from rows group by mmsi"
    data = TrafficData(
        features=features,
        coverage=warehouse.query("from derived.ais_coverage"),
        tracks=query_files(store.files("tracks", days), "select * exclude (day, slot_start) from rows"),
        names=query_files(store.files("ships", days), names).set_index("mmsi")["name"],
        ports=port_list(warehouse),
        totals=_totals(warehouse, store),
        description=" ".join(notes),
        is_open_water=is_open_water,
    )
    return study_traffic(data, _grid(store), store.settings.levels, store.settings.alert_percentile)


def facts(bundle: Bundle) -> dict[str, Any]:
    return {name: bundle.documents["summary"][name] for name in ("ships", "positions", "cells")}


def _grid(store: "DayStore") -> "Grid":
    from modeling.traffic.grid import Grid

    return Grid(store.settings.cell_degrees, store.settings.period_hours)


def _totals(warehouse: Warehouse, store: "DayStore") -> dict[str, Any]:
    seen = """select count(distinct mmsi) as ships, sum(positions)::bigint as positions, count(distinct day) as days,
                  min(day)::varchar as first_day, max(day)::varchar as last_day
              from rows where positions > 0"""
    outcomes = warehouse.query(
        "select outcome, sum(records)::bigint as records from derived.ais_outcomes group by all order by all"
    )
    counts = dict(outcomes.itertuples(index=False))
    aside = {"repeat" if name == "merged" else name: count for name, count in counts.items() if name != "loaded"}
    return query_files(store.files("ships"), seen).iloc[0].to_dict() | {
        "records": sum(counts.values()),
        "set_aside": aside,
    }


def query_files(files: list[str], sql: str, *params: object) -> "pd.DataFrame":
    """Query Parquet files as the table `rows`. No files give an empty frame."""
    import pandas as pd

    if not files:
        return pd.DataFrame()
    with duckdb.connect() as database:
        database.read_parquet(files, hive_partitioning=False).create_view("rows")
        return database.execute(sql, params).df()
