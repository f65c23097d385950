"""Stores a study's bundle as the next version, and makes it champion unless something speaks against that."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from modeling.bundles import Bundle, read_bundle, write_bundle
from modeling.errors import DamagedBundle, NoBundle
from modeling.manifest import checked_manifest
from orchestration.checks.finding import Finding
from orchestration.home import Home
from orchestration.home.files import digest, staged, write_atomically
from orchestration.home.raw import Delivery
from orchestration.home.registry import Registry
from orchestration.home.studies import ACCIDENTS, Study
from orchestration.steps import inputs
from orchestration.steps.deliveries.verdicts import in_use

SYNTHETIC = "Synthetic data: these figures describe no real ship or accident."


def publish(home: Home, study: Study, learn: Callable[[], Bundle], also: Iterable[str] = ()) -> Bundle:
    """Return the version that has the home's present inputs. It is learnt only if the latest had others.

    `also` names kinds of delivery beyond the study's own that have shaped its tables.
    """
    registry, used = home.registry(study.name), inputs.inputs_of(home, study, also)
    stored, champion = _latest_from(registry, study, used), benchmark(home, study)
    must_replace_champion = champion is None and registry.champion() is not None
    if stored is None or must_replace_champion:
        bundle = learn()
        refusal = resolve_name(study.gate)(bundle, champion)
        refusal = refusal or (_rollback_hold(registry, study, used) if champion else None)
        if stored is None or not refusal:
            bundle = replace(bundle, notes=(*notes_on_data(in_use(home), (*study.kinds, *also)), *bundle.notes))
            stored = _store(home, study, bundle, used, {"passed": refusal is None, "reason": refusal})
    # Asked of the history, so that a run killed between storing and promoting is finished by the next.
    has_been_champion = any(entry["version"] == stored.version for entry in registry.history.entries())
    if stored.documents["gate"]["passed"] and not has_been_champion:
        registry.promote(str(stored.version), "publish", holds_for=study.data_of(used))
    elif (version := registry.champion()) and not registry.alias.exists():
        write_atomically(registry.alias, f"{version}\n")
    return stored


def champion_of(home: Home, study: str) -> Bundle | None:
    """The champion, unless it is damaged."""
    registry = home.registry(study)
    return _whole_bundle(registry, registry.champion())


def benchmark(home: Home, study: Study) -> Bundle | None:
    """The champion that a new model must match. One that is damaged or holds withdrawn data gives way unmatched."""
    champion = champion_of(home, study.name)
    return None if champion is None or inputs.withdrawn(home, champion.documents["inputs"]) else champion


def gate_finding(home: Home, stored: Bundle) -> Finding:
    gate = stored.documents["gate"]
    return Finding(
        check="gate",
        passed=gate["passed"] or home.registry(stored.study).champion() == stored.version,
        level="error",
        expected="a model fit to be champion",
        observed=gate["reason"] or "one that is",
        advice=f"It is kept as a challenger. `highsea promote {stored.version} --study {stored.study}` overrules this.",
    )


def notes_on_data(deliveries: Iterable[Delivery], kinds: Iterable[str]) -> tuple[str, ...]:
    """What must be said of all that is made from these kinds of delivery. Publishing adds it to a bundle's notes."""
    return (SYNTHETIC,) if any(each.synthetic and each.kind in kinds for each in deliveries) else ()


def _latest_from(registry: Registry, study: Study, used: dict[str, Any]) -> Bundle | None:
    """The latest version, if it is whole and was made from these inputs."""
    if not (stored := _whole_bundle(registry, registry.latest())):
        return None
    had = stored.documents["inputs"]
    is_thorough_enough = study.name != ACCIDENTS.name or had["thorough"] >= used["thorough"]
    return stored if had["fingerprint"] == used["fingerprint"] and is_thorough_enough else None


def _rollback_hold(registry: Registry, study: Study, used: dict[str, Any]) -> str | None:
    last = next(reversed(registry.history.entries()), None)
    if last and last["action"] == "rollback" and last["holds_for"] == study.data_of(used):
        return f"the rollback to {last['version']} holds until there is new data (AIS counts only for traffic)"
    return None


def _store(home: Home, study: Study, bundle: Bundle, used: dict[str, Any], gate: dict[str, Any]) -> Bundle:
    from orchestration.report.render import render

    registry = home.registry(study.name)
    own = {f"home/{name}": content for name, content in inputs.own_files(home, study.files).items()}
    bundle = replace(
        bundle,
        version=registry.next_version(),
        documents={**bundle.documents, "inputs": used, "settings": home.settings.recorded(), "gate": gate},
        files={**bundle.files, **own},
    )
    report = render(bundle, champion_of(home, study.name))
    with staged(registry.folder / str(bundle.version)) as draft:
        write_bundle(draft, replace(bundle, files={**bundle.files, "report.html": report.encode()}))
    return bundle


def _whole_bundle(registry: Registry, version: str | None) -> Bundle | None:
    if version is None or version not in registry.versions():
        return None
    try:
        return _opened(registry.folder / version, digest(checked_manifest(registry.folder / version)))
    except (DamagedBundle, NoBundle):
        return None


@lru_cache(maxsize=1)
def _opened(folder: Path, content: str) -> Bundle:
    """Learning, the gate and the report each ask for the champion, whose network is slow to parse."""
    return read_bundle(folder)
