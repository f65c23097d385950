"""Stores a study's bundle as the next version, and makes it champion unless something speaks against that."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from modeling.bundles import Bundle, read_bundle, write_bundle
from modeling.errors import DamagedBundle, NoBundle
from orchestration.checks.finding import Finding
from orchestration.home import Home
from orchestration.home.files import digest, file_hash, staged, write_atomically
from orchestration.home.raw import KINDS
from orchestration.home.registry import Registry
from orchestration.steps import inputs
from orchestration.steps.deliveries.verdicts import in_use
from orchestration.steps.step import Facts

SYNTHETIC = "Synthetic data: these figures describe no real ship or accident."


def champion_of(home: Home, study: str) -> Bundle | None:
    """The champion to compare a new model with. A damaged one defends nothing, so that a run can replace it."""
    registry = home.registry(study)
    return _whole_bundle(registry, registry.champion())


def already_published(home: Home, study: str, kinds: Sequence[str]) -> Bundle | None:
    """The latest version if it had the inputs that the home has now, so that learning would only repeat it."""
    stored = _latest_from(home.registry(study), _inputs(home, study, kinds))
    return stored if stored and not _is_champion_lost(home, study) else None


def notes_on_data(home: Home, kinds: Sequence[str]) -> tuple[str, ...]:
    """What must be said of all that is made from these kinds of delivery. Publishing adds it to a bundle's notes."""
    return (SYNTHETIC,) if any(each.synthetic and each.kind in kinds for each in in_use(home)) else ()


def publish(home: Home, bundle: Bundle, refusal: str | None = None, kinds: Sequence[str] = KINDS) -> Facts:
    """`kinds` are the deliveries that the study reads. With the same inputs as last time, no version is added."""
    registry = home.registry(bundle.study)
    used = _inputs(home, bundle.study, kinds)
    stored = _latest_from(registry, used)
    is_champion_lost = _is_champion_lost(home, bundle.study)
    is_new = stored is None or (is_champion_lost and not refusal)
    if stored is None or is_new:
        refusal = refusal or (None if is_champion_lost else _rollback_hold(registry, bundle.study, used))
        bundle = replace(bundle, notes=(*notes_on_data(home, kinds), *bundle.notes))
        stored = _store(home, registry, bundle, used, {"passed": refusal is None, "reason": refusal})
    version, gate = str(stored.version), stored.documents["gate"]
    # Asked of the history, so that a run killed between storing and crowning is finished by the next.
    if gate["passed"] and not any(entry["version"] == version for entry in registry.history.entries()):
        registry.crown(version, "publish", data=used["data"])
    elif (champion := registry.champion()) and not registry.alias.exists():
        write_atomically(registry.alias, f"{champion}\n")
    finding = Finding(
        check="gate",
        passed=gate["passed"] or registry.champion() == version,
        level="error",
        expected="a model fit to be champion",
        observed=gate["reason"] or "one that is",
        advice=f"It is kept as a challenger. `highsea promote {version} --study {bundle.study}` overrules this.",
    )
    facts: Facts = {"study": bundle.study, "version": version, "new": is_new, "champion": registry.champion()}
    if not finding.passed:
        facts["refusal"] = f"{finding.observed}\n{finding.advice}"
    return {**facts, "findings": [finding]}


def _is_champion_lost(home: Home, study: str) -> bool:
    return home.registry(study).champion() is not None and champion_of(home, study) is None


def _inputs(home: Home, study: str, kinds: Sequence[str]) -> dict[str, Any]:
    used = inputs.describe([each for each in in_use(home) if each.kind in kinds], inputs.own_files(home, study))
    fetched = sorted(path for path in home.fetched().rglob("[!.]*") if path.is_file() and "weather" in kinds)
    used["fetched"] = {path.relative_to(home.fetched()).as_posix(): file_hash(path) for path in fetched}
    shaping = [_releases(used["deliveries"]), used["fetched"], used["user_files"], used["product"]]
    everything = digest([*shaping, home.settings.recorded()])
    return {**used, "data": digest(_data(study, used)), "fingerprint": everything, "thorough": home.thorough}


def _data(study: str, used: dict[str, Any]) -> Any:
    """The inputs whose change ends a rollback's hold. AIS comes daily, and outside its own study only names ships."""
    if study == "human-error":
        return {name: sha256 for name, sha256 in used["user_files"].items() if name == "human_error.xlsx"}
    counted = [each for each in used["deliveries"] if each["kind"] != "ais" or study == "traffic"]
    return [_releases(counted), used["fetched"]]


def _releases(deliveries: list[dict[str, Any]]) -> list[tuple[str, str]]:
    return [(each["id"], each["released"]) for each in deliveries]


def _latest_from(registry: Registry, used: dict[str, Any]) -> Bundle | None:
    """The latest version, if it is whole and was made from these inputs."""
    if not (stored := _whole_bundle(registry, registry.latest())):
        return None
    had = stored.documents["inputs"]
    return stored if had["fingerprint"] == used["fingerprint"] and had["thorough"] >= used["thorough"] else None


def _rollback_hold(registry: Registry, study: str, used: dict[str, Any]) -> str | None:
    last = next(reversed(registry.history.entries()), None)
    if last and last["action"] == "rollback" and used["data"] == _data_at_rollback(registry, study, last["data"]):
        return f"the rollback to {last['version']} holds until there is new data (AIS counts only for traffic)"
    return None


def _data_at_rollback(registry: Registry, study: str, recorded: str | None) -> str | None:
    """Hashed anew from a version that had this data, since the release that stored it may have counted other inputs."""
    for version in reversed(registry.versions()):
        if (stored := _whole_bundle(registry, version)) and stored.documents["inputs"]["data"] == recorded:
            return digest(_data(study, stored.documents["inputs"]))
    return recorded


def _store(home: Home, registry: Registry, bundle: Bundle, used: dict[str, Any], gate: dict[str, Any]) -> Bundle:
    from orchestration.report.render import render

    own = {f"home/{name}": content for name, content in inputs.own_files(home, bundle.study).items()}
    bundle = replace(
        bundle,
        version=registry.next_version(),
        documents={**bundle.documents, "inputs": used, "settings": home.settings.recorded(), "gate": gate},
        files={**bundle.files, **own},
    )
    report = render(bundle, champion_of(home, bundle.study))
    with staged(registry.folder / str(bundle.version)) as draft:
        write_bundle(draft, replace(bundle, files={**bundle.files, "report.html": report.encode()}))
    return bundle


def _whole_bundle(registry: Registry, version: str | None) -> Bundle | None:
    try:
        return read_bundle(registry.folder / version) if version in registry.versions() and version else None
    except (DamagedBundle, NoBundle):
        return None
