"""Each day of AIS as a partition, for backfills and for a cluster.

These assets fill the same store as the step `ais_days`, which finds their work done. They take neither the home's
lock nor the warehouse, so any number of them can run beside each other and beside a retrain.
"""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from orchestration.definitions.assets import key_of
from orchestration.home import Home
from orchestration.steps.traffic.study import day_store

PARTITIONS = "ais_day"
DAYS = dg.DynamicPartitionsDefinition(name=PARTITIONS)


def definitions(home: Home) -> dg.Definitions:
    @dg.resource(description="A distributed.Client of traffic.dask_scheduler, or None to work in the run's process.")
    def dask() -> Iterator[Any]:
        from orchestration.steps.traffic.cluster import dask_client

        with dask_client(home.refreshed().settings.traffic.dask_scheduler) as client:
            yield client

    shared: dict[str, Any] = {
        "group_name": "traffic",
        "kinds": {"duckdb", "parquet"},
        "required_resource_keys": {"dask"},
    }

    @dg.asset(deps=[key_of("deliveries.ais")], **shared)
    def ais_reports(context: dg.AssetExecutionContext) -> dg.MaterializeResult:
        """The AIS deliveries as typed reports in Parquet by day. Adds a partition for each day."""
        store = day_store(home.refreshed())
        store.split(context.resources.dask)
        context.instance.add_dynamic_partitions(PARTITIONS, [day.name for day in store.days])
        return dg.MaterializeResult(metadata={"deliveries": len(store.reports), "days": len(store.days)})

    @dg.asset(deps=[ais_reports], partitions_def=DAYS, backfill_policy=dg.BackfillPolicy.single_run(), **shared)
    def ais_day(context: dg.AssetExecutionContext) -> dg.MaterializeResult:
        """One day's features, tracks, encounters and reports set aside, in Parquet."""
        built = day_store(home.refreshed()).build(context.resources.dask, only=context.partition_keys)
        return dg.MaterializeResult(metadata={"days worked out": len(built)})

    @dg.sensor(minimum_interval_seconds=60, default_status=dg.DefaultSensorStatus.RUNNING)
    def ais_partitions(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Shows as partitions the days that a retrain has worked out."""
        days = day_store(home.refreshed(), check_new=False).days
        new = {day.name for day in days} - set(context.instance.get_dynamic_partitions(PARTITIONS))
        shown = context.instance.get_materialized_partitions(ais_day.key)
        done = [day.name for day in days if day.folder.exists() and day.name not in shown]
        return dg.SensorResult(
            dynamic_partitions_requests=[DAYS.build_add_request(sorted(new))] if new else [],
            asset_events=[dg.AssetMaterialization(ais_day.key, partition=name) for name in done],
        )

    return dg.Definitions(assets=[ais_reports, ais_day], sensors=[ais_partitions], resources={"dask": dask})
