"""The traffic study: AIS split into days, each day a partition, the tables gathered from them, and the model."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import dagster as dg

from orchestration.definitions.active_run import ActiveRun
from orchestration.definitions.history import DATA_VERSION
from orchestration.definitions.inputs import deliveries, settings
from orchestration.definitions.specs import code_version, keys_of, table_specs
from orchestration.definitions.studies import model_asset, publish_model
from orchestration.home import Home
from orchestration.home.files import digest
from orchestration.home.studies import TRAFFIC
from orchestration.steps.deliveries.verdicts import in_use
from orchestration.steps.publish import notes_on_data
from orchestration.steps.traffic import study
from orchestration.steps.traffic.accident_tracks import link_tracks
from orchestration.steps.traffic.cluster import dask_client

if TYPE_CHECKING:
    from orchestration.steps.traffic.days import DayStore
    from orchestration.steps.traffic.tasks import Day

PARTITIONS = "ais_day"
_CODE = (
    "orchestration/steps/traffic",
    "orchestration/readers/ais",
    "orchestration/readers/values.py",
    "modeling/traffic/grid.py",
    "dbt_project/seeds",
)
_DAY_SETTINGS = settings("traffic", but=["traffic.levels", "traffic.alert_percentile", "traffic.max_rows"])
_FILES: dict[str, Any] = {"group_name": "ais", "kinds": {"duckdb", "parquet"}, "code_version": code_version(*_CODE)}
_TABLES = ("derived.ais_outcomes", "derived.ais_rejects", "derived.ais_identities")
# Before the tables that are gathered from the days. Those do not wait for these two, so that they outlast a failure.
_FIRST = {"dagster/priority": 1}


def day_store(home: Home) -> "DayStore":
    from orchestration.steps.traffic.days import DayStore

    return DayStore(home.cache("ais"), in_use(home, "ais"), home.settings.traffic)


@dg.asset(deps=[deliveries("ais")], op_tags=_FIRST, **_FILES)
def ais_reports(context: dg.AssetExecutionContext, run: dg.ResourceParam[ActiveRun]) -> Any:
    """The AIS deliveries as typed reports in Parquet by day. Keeps a partition of `ais_day` for each day in use."""
    with run.working(context):
        store = day_store(run.home)
        with dask_client(store.settings.dask_scheduler if store.reports else None) as client:
            store.split(client)
    days = [day.name for day in store.days]
    context.instance.add_dynamic_partitions(PARTITIONS, days)
    for withdrawn in set(context.instance.get_dynamic_partitions(PARTITIONS)).difference(days):
        context.instance.delete_dynamic_partition(PARTITIONS, withdrawn)
    folders = sorted(folder.name for folder in store.reports.values())
    return run.result(context.asset_key, digest(folders), {"deliveries": len(folders), "days": len(days)})


@dg.asset(
    deps=[ais_reports, *_DAY_SETTINGS],
    partitions_def=dg.DynamicPartitionsDefinition(name=PARTITIONS),
    backfill_policy=dg.BackfillPolicy.single_run(),
    output_required=False,
    **_FILES,
)
def ais_day(context: dg.AssetExecutionContext, home: dg.ResourceParam[Home]) -> Iterator[Any]:
    """One day's features, tracks, encounters and reports set aside. A backfill can run beside a retrain."""
    store = day_store(home)
    with dask_client(store.settings.dask_scheduler) as client:
        store.build(client, only=context.partition_keys)
    yield from _partitions(day for day in store.days if day.name in context.partition_keys)


@dg.asset(deps=[ais_reports, *_DAY_SETTINGS], op_tags=_FIRST, **_FILES)
def ais_days(context: dg.AssetExecutionContext, run: dg.ResourceParam[ActiveRun]) -> Iterator[Any]:
    """All days of AIS. Works out, in one go, each partition of `ais_day` that no backfill has done."""
    with run.working(context):
        store = day_store(run.home)
        built = study.build_days(store)
    shown = context.instance.get_materialized_partitions(ais_day.key)
    yield from _partitions(day for day in store.days if day in built or day.name not in shown)
    facts = {"days": len(store.days), "days worked out": len(built)}
    yield run.result(context.asset_key, digest([day.folder.name for day in store.days]), facts)


@model_asset(
    TRAFFIC,
    reads=["ais_days", "fct_traffic", "derived.ais_coverage", "derived.ais_outcomes", "landing.ports"],
    code=["orchestration/steps/traffic", "orchestration/readers/geography/shoreline.py"],
    inputs=[deliveries("ais"), *settings("traffic")],  # most releases of accidents leave its tables as they were
)
def traffic_model(context: dg.AssetExecutionContext, run: dg.ResourceParam[ActiveRun]) -> Iterator[Any]:
    """Fits and publishes danger levels, the forecast, accident probability, usual routes and the traffic graph."""
    notes = notes_on_data(in_use(run.home), TRAFFIC.kinds)
    learn = partial(study.learn_traffic, run.warehouse, day_store(run.home), notes)
    yield from publish_model(context, run, TRAFFIC, learn, study.facts)


def assets(home: Home) -> list[dg.AssetsDefinition]:
    days = [ais_day.key, deliveries("ais"), *_DAY_SETTINGS]

    @dg.multi_asset(specs=table_specs(home, _TABLES, deps=days, code=_CODE, group="ais"))
    def ais_tables(context: dg.AssetExecutionContext, run: dg.ResourceParam[ActiveRun]) -> Iterator[Any]:
        """What became of the reports, and the ships' names. If AIS fails they are empty, and the accidents go on."""
        with suppress(dg.Failure):
            yield from run.write_tables(context, lambda: study.gather_days(run.warehouse, day_store(run.home)))
            return
        for name in _TABLES:
            run.warehouse.write(name)
        yield from (run.table_result(key, {"left empty": "AIS failed"}) for key in context.selected_asset_keys)

    @dg.multi_asset(
        specs=table_specs(
            home,
            ["derived.ais_features", "derived.ais_coverage"],
            deps=[ais_day.key, ais_days.key, deliveries("weather"), *settings("traffic.max_rows")],
            code=[*_CODE, "orchestration/readers"],
            group="traffic",
        )
    )
    def ais_features(context: dg.AssetExecutionContext, run: dg.ResourceParam[ActiveRun]) -> Iterator[Any]:
        """The features of the latest days, with ERA5 wind and waves at the middle of each cell and period."""
        era5 = [each.path for each in in_use(run.home, "weather")]
        yield from run.write_tables(context, lambda: study.gather_features(run.warehouse, day_store(run.home), era5))

    @dg.multi_asset(
        specs=table_specs(
            home,
            ["derived.accident_tracks"],
            deps=keys_of("ais_days", "derived.ais_identities", "fct_accidents", "int_accident_ships", "int_ship_links"),
            code=_CODE,
            group="traffic",
        )
    )
    def accident_tracks(context: dg.AssetExecutionContext, run: dg.ResourceParam[ActiveRun]) -> Iterator[Any]:
        """Links the ships of each accident to their tracks: by MMSI, or by the MMSI of their IMO number that day."""
        yield from run.write_tables(context, lambda: link_tracks(run.warehouse, day_store(run.home)))

    return [ais_reports, ais_day, ais_days, ais_tables, ais_features, accident_tracks, traffic_model]


def _partitions(days: Iterable["Day"]) -> Iterator[dg.AssetMaterialization]:
    for day in days:
        yield dg.AssetMaterialization(PARTITIONS, partition=day.name, tags={DATA_VERSION: day.folder.name})
