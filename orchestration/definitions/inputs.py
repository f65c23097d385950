"""What people put into a home, as external assets: deliveries, their own files, settings and the choice of champion.

Each has a data version from its content. `observe` tells Dagster of a change, so that the UI shows what is stale.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import dagster as dg

from orchestration.definitions.history import DATA_VERSION, latest_events
from orchestration.definitions.metadata import plain_metadata, table
from orchestration.home import USER_FILES, Home
from orchestration.home.files import digest
from orchestration.home.raw import KINDS
from orchestration.home.settings import Settings
from orchestration.home.studies import STUDIES, Study
from orchestration.operations import inbox, versions
from orchestration.steps.inputs import hashes, own_files

REFUSED = dg.AssetKey(["raw", "refused"])
_SECTIONS = tuple(Settings().recorded())


def raw(kind: str) -> dg.AssetKey:
    return dg.AssetKey(["raw", kind])


def deliveries(kind: str) -> dg.AssetKey:
    return dg.AssetKey(["deliveries", kind])


def own_file(name: str) -> dg.AssetKey:
    return dg.AssetKey(["own_files", name.replace(".", "_")])


def settings(*names: str, but: Iterable[str] = ()) -> list[dg.AssetKey]:
    """The keys of these sections of `highsea.toml`, or these single keys."""
    return [_setting(key) for key in Settings().values_of(*names) if key not in but]


def inputs_of(study: Study) -> list[dg.AssetKey]:
    """All that a version of the study records."""
    return [*map(deliveries, study.kinds), *map(own_file, study.files), *settings(*study.settings)]


def group_of(study: Study) -> str:
    return study.name.replace("-", "_")  # Dagster allows no hyphen here


def specs() -> Iterator[dg.AssetSpec]:
    for kind in KINDS:
        yield dg.AssetSpec(raw(kind), description=f"The files of `highsea add {kind}`, as stored.", group_name="raw")
    yield dg.AssetSpec(REFUSED, description="Files from the inbox that could not be read.", group_name="raw")
    for name in USER_FILES:
        yield dg.AssetSpec(own_file(name), description=f"`{name}` in the home.", group_name="own_files")
    for key in Settings().values_of(*_SECTIONS):
        yield dg.AssetSpec(_setting(key), description=f"`{key}` in `highsea.toml`.", group_name="settings")
    for study in STUDIES.values():
        description = "The version that answers. The gate, `highsea promote` and `highsea rollback` choose it."
        yield dg.AssetSpec(_champion(study), deps=[study.asset], description=description, group_name=group_of(study))


def observe(instance: dg.DagsterInstance, home: Home) -> None:
    """Call it under the home's lock, or a run in progress would credit its results to inputs that it never read."""
    found = dict(_contents(home))
    known = latest_events(instance, found)
    for key, content in found.items():
        if key not in known or (known[key].tags or {}).get(DATA_VERSION) != digest(content):
            shown = {"files": table(content)} if isinstance(content, list) else plain_metadata(content)
            event = dg.AssetMaterialization(key, metadata=shown, tags={DATA_VERSION: digest(content)})
            instance.report_runless_asset_event(event)


def _contents(home: Home) -> Iterator[tuple[dg.AssetKey, Any]]:
    for kind in KINDS:
        yield (
            raw(kind),
            [
                {
                    "id": each.id,
                    "file": each.name,
                    "released": each.released,
                    "no": each.arrival,
                    "decision": each.decision,
                }
                for each in home.deliveries
                if each.kind == kind
            ],
        )
    yield REFUSED, [{"file": path.relative_to(home.root)} for path in inbox.refused(home)]
    for name in USER_FILES:
        yield own_file(name), [{"file": path, "sha256": each} for path, each in hashes(own_files(home, [name])).items()]
    for key, value in home.settings.values_of(*_SECTIONS).items():
        yield _setting(key), {"value": value}
    for study in STUDIES.values():
        if version := home.registry(study.name).champion():
            summary = versions.summary(home, study.name, version)
            chosen = [
                {"chosen by": each["action"], "at": each["at"]} for each in home.registry(study.name).history.entries()
            ]
            shown = ("version", "problem", "withdrawn", "latest_release", "rows", "log_loss", "auc")
            yield _champion(study), {name: summary.get(name) for name in shown} | (chosen[-1] if chosen else {})


def _setting(key: str) -> dg.AssetKey:
    return dg.AssetKey(["settings", *key.split(".")])


def _champion(study: Study) -> dg.AssetKey:
    return dg.AssetKey(["champion", group_of(study)])
