"""Looking at stored versions, and choosing the champion by hand."""

from typing import Any

from modeling.errors import ModelError
from modeling.manifest import checked_manifest
from orchestration.errors import InputError
from orchestration.home import Home
from orchestration.home.files import read_json
from orchestration.home.raw import Delivery
from orchestration.home.registry import Registry


def summary(registry: Registry, version: str) -> dict[str, Any]:
    known = {"version": version, "champion": version == registry.champion(), "folder": registry.folder / version}
    try:
        documents = _documents(registry, version)
    except ModelError as error:
        return {**known, "problem": str(error)}
    metrics, deliveries = documents.get("metrics", {}), documents["inputs"]["deliveries"]
    headline = metrics.get("headline") or {}
    return {
        **known,
        "passed": documents["gate"]["passed"],
        "reason": documents["gate"]["reason"],
        "rolled_back": any(
            each["action"] == "rollback" and each["previous"] == version for each in registry.history.entries()
        )
        and not known["champion"],
        "synthetic": any(delivery["synthetic"] for delivery in deliveries),
        "deliveries": len(deliveries),
        "latest_release": max((delivery["released"] for delivery in deliveries), default=None),
        "rows": metrics.get("rows"),
        **{name: headline.get(name) for name in ("log_loss", "auc")},
    }


def promote(home: Home, study: str, name: str) -> str:
    registry = home.registry(study)
    version = registry.find(name).name
    with home.locked():
        checked_manifest(registry.folder / version)  # a damaged bundle must not become champion
        registry.crown(version, "promote")
    return version


def roll_back(home: Home, study: str) -> str:
    """Return to the champion before this one. Runs leave it in place until the data changes."""
    registry = home.registry(study)
    registry.find("champion")
    with home.locked():
        reigns = _reigns(registry)
        if len(reigns) < 2:
            raise InputError(f"{registry.champion()} is the first champion of the {study} study: none came before it.")
        checked_manifest(registry.folder / reigns[-2])
        registry.crown(reigns[-2], "rollback", data=_latest_data(registry))
    return reigns[-2]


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


def _documents(registry: Registry, version: str) -> dict[str, Any]:
    folder = registry.folder / version
    stored = checked_manifest(folder)["documents"]
    return {name: read_json(folder / f"{name}.json") for name in ("inputs", "gate", "metrics") if name in stored}


def _reigns(registry: Registry) -> list[str]:
    """The champions so far, without those that were rolled back."""
    reigns: list[str] = []
    for entry in registry.history.entries():
        if entry["action"] == "rollback":
            reigns.pop()
        elif reigns[-1:] != [entry["version"]]:
            reigns.append(entry["version"])
    return reigns


def _latest_data(registry: Registry) -> str | None:
    try:
        return _documents(registry, str(registry.latest()))["inputs"]["data"]
    except ModelError:
        return next((entry["data"] for entry in reversed(registry.history.entries()) if "data" in entry), None)
