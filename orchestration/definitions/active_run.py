"""What an asset is handed: the home under its lock, the build file, and the means to report a result."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import dagster as dg

from modeling.errors import ModelError
from orchestration.definitions import inputs, interruptions
from orchestration.definitions.history import BUILD, DATA_VERSION, Lineage, latest_events
from orchestration.definitions.metadata import plain_metadata
from orchestration.errors import CheckFailed, InputError
from orchestration.home.files import digest
from orchestration.operations import alerts
from orchestration.operations.last_run import LastRun
from orchestration.operations.run import Run, outstanding
from orchestration.steps.inputs import fingerprint
from orchestration.warehouse.database import Warehouse

RETRAIN = "retrain"
EXPECTED_ERRORS = (InputError, ModelError, CheckFailed, OSError)

Facts = Mapping[str, Any]


class ActiveRun:
    """A run of Dagster in a home whose lock is held."""

    def __init__(self, run: Run, instance: dg.DagsterInstance, run_id: str, lineage: Lineage) -> None:
        self.outcome, self.home, self.warehouse = run, run.home, Warehouse(run.home)
        self.instance, self.lineage = instance, lineage
        self.announce: Callable[[str], None] = lambda work: None
        self.waiting: set[dg.AssetKey] = set()
        """The assets that were not materialised because they wait for the user, so that another run would not help."""
        self._is_in_step = False
        last = LastRun.read(self.home)
        # After a kill or a failure, or a run that another instance recorded, history does not say what the tables hold.
        is_known = last.has_ended and not last.failures and instance.get_run_by_id(last.run_id) is not None
        assets = digest(sorted(key.path for key in lineage.specs))
        is_known = is_known and last.assets == assets and self.home.build_file.exists()
        self.record = LastRun(run_id, last.build if is_known else run_id, assets, missing_inputs=last.missing_inputs)
        self.record.save(self.home)
        if not is_known:
            self.warehouse.start_over()
        inputs.observe(instance, self.home)

    def stale(self, keys: Iterable[dg.AssetKey]) -> list[dg.AssetKey]:
        return self.lineage.stale(self.instance, self.record.build, keys, self._due)

    def to_compute(self, context: dg.AssetExecutionContext) -> list[dg.AssetKey]:
        """A retrain computes only what is stale. What is materialised by hand is computed anyway."""
        selected = [key for key in self.lineage.order if key in context.selected_asset_keys]
        return self.stale(selected) if context.job_name == RETRAIN else selected

    def require_current_inputs(self, context: dg.AssetExecutionContext) -> None:
        """What is published must come from the inputs that the home has now."""
        upstream = self.lineage.upstream([context.asset_key]) - {context.asset_key}
        if stale := self.lineage.stale(self.instance, self.record.build, upstream):
            raise dg.Failure(
                f"{stale[0].to_user_string()} and {len(stale) - 1} more upstream are stale or missing. "
                f"Select them too, or launch the job {RETRAIN}."
            )

    def write_tables(
        self, context: dg.AssetExecutionContext, step: Callable[[], Facts]
    ) -> Iterator[dg.MaterializeResult]:
        """Call a step that writes the selected tables, unless they are current."""
        if not self.to_compute(context):
            yield from self.unchanged(context.selected_asset_keys).values()
            return
        with self.working(context):
            facts = step()
        yield from (self.table_result(key, facts) for key in context.selected_asset_keys)

    def result(self, key: dg.AssetKey, data_version: str, metadata: Mapping[str, Any]) -> dg.MaterializeResult:
        return dg.MaterializeResult(
            asset_key=key, data_version=dg.DataVersion(data_version), metadata=metadata, tags={BUILD: self.record.build}
        )

    def table_result(self, key: dg.AssetKey, facts: Facts) -> dg.MaterializeResult:
        """Its data version is a hash of its rows, so a table that comes out the same makes nothing stale."""
        rows, types, content = self.warehouse.describe(".".join(key.path))
        declared = self.lineage.specs[key].metadata.get("dagster/column_schema")
        described = {column.name: column.description for column in declared.columns} if declared else {}
        schema = dg.TableSchema([dg.TableColumn(name, kind, described.get(name)) for name, kind in types.items()])
        shown = {**plain_metadata(facts), "dagster/row_count": rows, "dagster/column_schema": schema}
        return self.result(key, content, shown)

    def unchanged(self, keys: Iterable[dg.AssetKey]) -> dict[dg.AssetKey, dg.MaterializeResult]:
        """The last results again. Without one, Dagster would skip all that follows, stale or not."""
        return {
            key: self.result(key, (last.tags or {})[DATA_VERSION], {**last.metadata, "unchanged": True})
            for key, last in latest_events(self.instance, keys).items()
        }

    @contextmanager
    def working(self, context: dg.AssetExecutionContext, work: str | None = None) -> Iterator[None]:
        """Announces a step, and records and alerts its failure."""
        self._require_built_parents(context)
        name = context.op_def.name
        self.announce(work or name.replace("_", " "))
        self._is_in_step = True
        try:
            yield
            self._is_in_step = False
        except Exception as error:
            interruptions.reraise_from(error)
            self._is_in_step = False
            is_expected = isinstance(error, EXPECTED_ERRORS)
            message = str(error) if is_expected else f"{type(error).__name__}: {error}"
            if message not in self.record.failures.values():
                self.record.failures[name] = message
                self.outcome.errors.append(error)
                self.outcome.alert(alerts.failure_alert(self.home, name, message))
            raise dg.Failure(message) from (None if is_expected else error)

    def finish(self) -> None:
        if self._is_in_step:  # it was interrupted
            return
        inputs.observe(self.instance, self.home)  # the champions may be others now
        stale = self.lineage.stale(self.instance, self.record.build, self.lineage.specs)
        if not self.record.failures and all(self.waiting & self.lineage.upstream([key]) for key in stale):
            self.record.fingerprint = fingerprint(self.home)
        self.record.has_ended = True
        self.record.save(self.home)

    def _require_built_parents(self, context: dg.AssetExecutionContext) -> None:
        """A new build file has empty tables, and what was made from those would pass for current."""
        selected = context.selected_asset_keys
        parents = {parent for key in selected for parent in self.lineage.parents[key] if parent in self.lineage.specs}
        events = latest_events(self.instance, parents - selected)
        for key in sorted(parents - selected):
            if key not in events or (events[key].tags or {}).get(BUILD) != self.record.build:
                raise dg.Failure(f"{key.to_user_string()} must be built first. Launch the job {RETRAIN}.")

    @cached_property
    def _due(self) -> set[dg.AssetKey]:
        return set(map(dg.AssetKey.from_user_string, outstanding(self.home)))
