"""Looking at stored versions, and choosing the champion by hand."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from modeling.errors import ModelError
from modeling.manifest import checked_manifest
from orchestration.errors import InputError
from orchestration.home import Home
from orchestration.home.files import read_json
from orchestration.home.raw import Delivery
from orchestration.home.registry import Registry
from orchestration.home.studies import ACCIDENTS, STUDIES, Study
from orchestration.steps.inputs import withdrawn

if TYPE_CHECKING:
    from modeling.bundles import Bundle

_NAMED_FILES = 3


def open_bundle(home: Home, path: Path) -> "Bundle":
    """A bundle, with a note if it was learnt from deliveries that this home has withdrawn since."""
    from modeling.bundles import read_bundle

    bundle = read_bundle(path)
    note = _withdrawn_note(home, str(bundle.version), bundle.documents.get("inputs", {}))
    return replace(bundle, notes=(note, *bundle.notes)) if note else bundle


def risk_beside(home: Home, bundle: "Bundle") -> "Bundle | None":
    """The risk champion, if `bundle` is the home's accident champion: the monthly report holds both."""
    accidents, risk = home.registry("accidents"), home.registry("risk")
    if bundle.folder and accidents.champion() and risk.champion() in risk.versions():
        is_champion = bundle.folder.resolve() == (accidents.folder / str(accidents.champion())).resolve()
        return open_bundle(home, risk.find("champion")) if is_champion else None
    return None


def summary(home: Home, study: str, version: str) -> dict[str, Any]:
    registry = home.registry(study)
    known = {"version": version, "champion": version == registry.champion(), "folder": registry.folder / version}
    try:
        documents = _documents(registry, version)
    except ModelError as error:
        return {**known, "problem": str(error)}
    metrics, deliveries = documents.get("metrics", {}), documents["inputs"]["deliveries"]
    headline = metrics.get("headline") or {}
    rolled_back = [each["previous"] for each in registry.history.entries() if each["action"] == "rollback"]
    return {
        **known,
        "passed": documents["gate"]["passed"],
        "reason": documents["gate"]["reason"],
        "rolled_back": version in rolled_back and not known["champion"],
        "withdrawn": _withdrawn_note(home, version, documents["inputs"]),
        "synthetic": any(delivery["synthetic"] for delivery in deliveries),
        "deliveries": len(deliveries),
        "latest_release": max((delivery["released"] for delivery in deliveries), default=None),
        "rows": metrics.get("rows"),
        **{name: headline.get(name) for name in ("log_loss", "auc")},
    }


def is_due(home: Home, study: Study) -> bool:
    """Whether a study needs a new version even from unchanged tables: none is whole, or the latest will not do."""
    registry = home.registry(study.name)
    try:
        checked_manifest(registry.folder / str(registry.champion() or registry.latest()))
        inputs = _documents(registry, str(registry.latest()))["inputs"]
    except ModelError:
        return True
    return bool(withdrawn(home, inputs)) or (study is ACCIDENTS and home.thorough > inputs["thorough"])


def promote(home: Home, study: str, name: str) -> str:
    registry = home.registry(study)
    version = registry.find(name).name
    with home.locked():
        checked_manifest(registry.folder / version)  # a damaged bundle must not become champion
        registry.promote(version, "promote")
    return version


def roll_back(home: Home, study: str) -> str:
    """Return to the champion before this one. Runs leave it in place until the data changes."""
    registry = home.registry(study)
    registry.find("champion")
    with home.locked():
        champions = _champions(registry)
        if len(champions) < 2:
            raise InputError(f"{registry.champion()} is the first champion of the {study} study: none came before it.")
        checked_manifest(registry.folder / champions[-2])
        registry.promote(champions[-2], "rollback", holds_for=_latest_data(registry, STUDIES[study]))
    return champions[-2]


def left_behind(home: Home, study: str) -> list[Delivery]:
    """Deliveries that the latest version used and the champion did not. The next version will use them again."""
    registry = home.registry(study)
    try:
        kept, latest = (
            {delivery["id"] for delivery in _documents(registry, str(version))["inputs"]["deliveries"]}
            for version in (registry.champion(), registry.latest())
        )
    except ModelError:
        return []
    return [each for each in home.deliveries if each.id in latest - kept and each.decision != "withdraw"]


def _withdrawn_note(home: Home, version: str, inputs: dict[str, Any]) -> str | None:
    if not (names := [delivery.name for delivery in withdrawn(home, inputs)]):
        return None
    more = f" and {len(names) - _NAMED_FILES} more" if len(names) > _NAMED_FILES else ""
    return (
        f"Model {version} was learnt from data that has since been withdrawn: {', '.join(names[:_NAMED_FILES])}{more}. "
        "`highsea run` replaces a champion like this once the data left gives a model that passes the gate."
    )


def _documents(registry: Registry, version: str) -> dict[str, Any]:
    folder = registry.folder / version
    stored = checked_manifest(folder)["documents"]
    return {name: read_json(folder / f"{name}.json") for name in ("inputs", "gate", "metrics") if name in stored}


def _champions(registry: Registry) -> list[str]:
    """The champions so far, without those that were rolled back."""
    champions: list[str] = []
    for entry in registry.history.entries():
        if entry["action"] == "rollback":
            champions.pop()
        elif champions[-1:] != [entry["version"]]:
            champions.append(entry["version"])
    return champions


def _latest_data(registry: Registry, study: Study) -> dict[str, Any] | None:
    try:
        return study.data_of(_documents(registry, str(registry.latest()))["inputs"])
    except ModelError:  # damage may be the very reason for the rollback
        return next((each["holds_for"] for each in reversed(registry.history.entries()) if "holds_for" in each), None)
