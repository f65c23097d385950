"""Which assets are stale, from the code and data versions in Dagster's own history: the rule that its UI shows."""

from collections.abc import Iterable, Mapping, Sequence
from graphlib import TopologicalSorter

import dagster as dg

DATA_VERSION = "dagster/data_version"
BUILD = "highsea/build"
"""The tag that names the build file. What was materialised into an earlier one is gone."""


def latest_events(
    instance: dg.DagsterInstance, keys: Iterable[dg.AssetKey]
) -> dict[dg.AssetKey, dg.AssetMaterialization]:
    entries = [record.asset_entry.last_materialization for record in instance.get_asset_records(list(keys))]
    events = [entry.asset_materialization for entry in entries if entry]
    return {event.asset_key: event for event in events if event}


class Lineage:
    def __init__(self, assets: Sequence[dg.AssetsDefinition]) -> None:
        # Partitions keep themselves up to date, in their own store.
        partitioned = {key for each in assets if each.partitions_def for key in each.keys}
        self.specs = {spec.key: spec for each in assets for spec in each.specs if spec.key not in partitioned}
        self.parents = {key: {dep.asset_key for dep in spec.deps} - partitioned for key, spec in self.specs.items()}
        self.order = [key for key in TopologicalSorter(self.parents).static_order() if key in self.specs]

    def upstream(self, keys: Iterable[dg.AssetKey]) -> set[dg.AssetKey]:
        """These assets and all that they are made from."""
        found = set(keys)
        for key in reversed(self.order):
            if key in found:
                found |= self.parents[key]
        return found & self.specs.keys()

    def stale(
        self, instance: dg.DagsterInstance, build: str, keys: Iterable[dg.AssetKey], due: Iterable[dg.AssetKey] = ()
    ) -> list[dg.AssetKey]:
        """Those of `keys` that are missing, stale or `due`, and those of them that lie downstream, in order."""
        keys, due = set(keys), set(due)
        events = latest_events(instance, keys.union(*(self.parents[key] for key in keys)))
        found: list[dg.AssetKey] = []
        for key in filter(keys.__contains__, self.order):
            if key in due or self.parents[key].intersection(found) or not self._is_current(key, events, build):
                found.append(key)
        return found

    def _is_current(self, key: dg.AssetKey, events: Mapping[dg.AssetKey, dg.AssetMaterialization], build: str) -> bool:
        tags = {each: event.tags or {} for each, event in events.items() if each == key or each in self.parents[key]}
        provenance = dg.DataProvenance.from_tags(tags.get(key, {}))
        if not provenance or (tags[key].get(BUILD), provenance.code_version) != (build, self.specs[key].code_version):
            return False
        return all(
            provenance.input_data_versions.get(parent) == dg.DataVersion(tags[parent].get(DATA_VERSION, ""))
            for parent in self.parents[key] & tags.keys()
        )
