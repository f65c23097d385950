"""The traffic study: from AIS deliveries, through each day's Parquet, to the published bundle."""

from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING

import duckdb

from orchestration.home import Home
from orchestration.steps.deliveries.verdicts import judge
from orchestration.steps.step import Facts, Lacking, step
from orchestration.warehouse.database import query, write_table

if TYPE_CHECKING:
    import pandas as pd

    from modeling.traffic.grid import Grid
    from orchestration.steps.traffic.days import DayStore

KINDS_READ = ("ais", "accidents", "weather", "ports")


def day_store(home: Home, *, check_new: bool = True) -> "DayStore":
    from orchestration.steps.traffic.days import DayStore

    used = [each.delivery for each in judge(home, check_new=check_new) if each.is_used and each.delivery.kind == "ais"]
    return DayStore(home.cache("ais"), used, home.settings.traffic)


@step(
    group="traffic",
    reads=["deliveries.ais", "maritime_identification_digits", "open_registers", "ais_type_words"],
    writes=["ais_days", "derived.ais_outcomes", "derived.ais_rejects", "derived.ais_identities"],
)
def ais_days(home: Home) -> Facts:
    """Splits new AIS deliveries by day, and works out the features and tracks of each day that changed."""
    from orchestration.steps.traffic.cluster import dask_client
    from orchestration.steps.traffic.tasks import LISTED_REJECTS

    store = day_store(home)
    if not store.reports:
        store.prune()
        raise Lacking("no AIS; add some with `highsea add ais`")
    with dask_client(store.settings.dask_scheduler) as client:
        built = store.build(client)
    store.prune()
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
    write_table(home, "derived.ais_outcomes", *outcomes)
    write_table(home, "derived.ais_rejects", *rejects)
    identities = """
        select mmsi, imo, name, arg_max(call_sign, day) as call_sign, arg_max(ship_type, day) as ship_type,
            min(day) as first_seen, max(day) as last_seen
        from rows where imo is not null or name is not null group by all order by all"""
    write_table(home, "derived.ais_identities", query_files(store.files("ships"), identities))
    return {"ais_days": {"days": len(store.days), "days worked out": len(built)}}


@step(
    group="traffic", reads=["ais_days", "deliveries.weather"], writes=["derived.ais_features", "derived.ais_coverage"]
)
def ais_features(home: Home) -> Facts:
    """Gathers the features of the latest days, and adds ERA5 wind and waves at the middle of each cell and period."""
    from orchestration.steps.accidents.weather import sample_delivered

    store, grid = day_store(home), _grid(home)
    days = store.latest("features", store.settings.max_rows)
    features = query_files(
        store.files("features", days), "select * exclude day from rows order by period_start, cell_y, cell_x"
    )
    if features.empty:
        raise Lacking("no ship's position is left in the AIS deliveries; see derived.ais_outcomes and traffic.region")
    features = features.assign(latitude=grid.centre(features["cell_y"]), longitude=grid.centre(features["cell_x"]))
    middles = features[["latitude", "longitude"]].assign(utc_time=features["period_start"] + grid.period / 2)
    weather = sample_delivered(home, middles)[["wind_speed", "wave_height"]]
    write_table(home, "derived.ais_features", features.join(weather).assign(**asdict(grid)))
    write_table(
        home, "derived.ais_coverage", query_files(store.files("coverage", days), "select * exclude day from rows")
    )
    return {"days": len(days), "earlier days left out": len(store.days) - len(days)}


@step(
    group="traffic",
    reads=["ais_days", "fct_traffic", "derived.ais_coverage", "derived.ais_outcomes", "landing.ports"],
    writes=["traffic_model"],
    check="report",
)
def traffic_model(home: Home) -> Facts:
    """Fits and publishes danger levels, the forecast, accident probability, usual routes and the traffic graph."""
    from modeling.traffic.study import TrafficData, study_traffic
    from orchestration.steps.accidents.places import port_list
    from orchestration.steps.publish import notes_on_data, publish

    features = query(home, "from fct_traffic")
    if features.empty:
        raise Lacking("no ship's position is left in the AIS deliveries")
    store = day_store(home)
    days = store.latest("tracks", 2 * store.settings.max_rows)
    names = "select mmsi, arg_max(name, day) as name from rows group by mmsi"
    data = TrafficData(
        features=features,
        coverage=query(home, "from derived.ais_coverage"),
        tracks=query_files(store.files("tracks", days), "select * exclude (day, slot_start) from rows"),
        names=query_files(store.files("ships", days), names).set_index("mmsi")["name"],
        ports=port_list(home),
        totals=_totals(home, store),
        description=" ".join(notes_on_data(home, KINDS_READ)),
    )
    bundle = study_traffic(data, _grid(home), store.settings.levels, store.settings.alert_percentile)
    facts = {name: bundle.documents["summary"][name] for name in ("ships", "positions", "cells")}
    return facts | publish(home, bundle, kinds=KINDS_READ)


def _grid(home: Home) -> "Grid":
    from modeling.traffic.grid import Grid

    return Grid(home.settings.traffic.cell_degrees, home.settings.traffic.period_hours)


def _totals(home: Home, store: "DayStore") -> Facts:
    seen = """select count(distinct mmsi) as ships, sum(positions)::bigint as positions, count(distinct day) as days,
                  min(day)::varchar as first_day, max(day)::varchar as last_day
              from rows where positions > 0"""
    outcomes = query(
        home, "select outcome, sum(records)::bigint as records from derived.ais_outcomes group by all order by all"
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
