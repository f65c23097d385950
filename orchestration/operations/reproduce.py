"""Rebuilds a version from what it recorded, in a home of its own, and compares the two."""

import shutil
import tempfile
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
import tomlkit

from modeling.bundles import Bundle, read_bundle
from orchestration.errors import CheckFailed
from orchestration.home import SETTINGS_FILE, Home, product
from orchestration.home.files import write_atomically
from orchestration.home.raw import is_whole
from orchestration.home.studies import STUDIES
from orchestration.operations.last_run import LastRun

TOLERANCE = 1e-9


def reproduce(home: Home, study: str, name: str, materialize: Callable[[Home, str], None]) -> dict[str, Any]:
    stored = read_bundle(home.registry(study).find(name))
    recorded = stored.documents["inputs"]
    with tempfile.TemporaryDirectory(dir=home.cache("reproduce")) as folder:
        twin = Home(folder, thorough=recorded["thorough"], offline=True)
        _restore_inputs(home, stored, twin)
        materialize(twin, STUDIES[study].asset)
        registry = twin.registry(study)
        if not (rebuilt := registry.latest()):
            missing = LastRun.read(twin).missing_inputs.get(study)
            raise CheckFailed(f"The recorded inputs gave no {study} model: {missing}")
        differences = _differences(stored, read_bundle(registry.folder / rebuilt))
    return {
        "version": stored.version,
        "identical": not differences,
        "differences": differences,
        "made_by": recorded["product"]["version"],
        "same_product": recorded["product"]["code"] == product.code_hash(),
    }


def _restore_inputs(home: Home, stored: Bundle, twin: Home) -> None:
    recorded = stored.documents["inputs"]
    kept = {delivery.id: delivery for delivery in home.deliveries}
    for entry in recorded["deliveries"]:
        delivery = kept.get(entry["id"])
        if delivery is None or not is_whole(delivery):
            raise CheckFailed(f"{entry['file']} ({entry['id']}) is missing from raw/ or damaged. Add it again.")
        released = date.fromisoformat(entry["released"])
        twin.raw.keep(replace(delivery, released=released, arrival=entry.get("arrival", 0)))
        twin.raw.decide(delivery, "accept", f"{stored.version} used it")
    for name in recorded["fetched"]:
        (twin.fetched() / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(home.fetched() / name, twin.fetched() / name)
    for name in recorded["user_files"]:
        write_atomically(twin.root / Path(name), stored.files[f"home/{name}"])
    write_atomically(twin.root / SETTINGS_FILE, tomlkit.dumps(_without_unset(stored.documents["settings"])))


def _without_unset(settings: dict[str, Any]) -> dict[str, Any]:
    return {
        key: _without_unset(value) if isinstance(value, dict) else value
        for key, value in settings.items()
        if value is not None
    }


def _differences(stored: Bundle, rebuilt: Bundle) -> list[str]:
    found = [
        f"the table {name} differs"
        for name in stored.tables
        if name not in rebuilt.tables or not stored.tables[name].equals(rebuilt.tables[name])
    ]
    if stored.model is None or rebuilt.model is None:
        return found
    old, new = stored.model.network, rebuilt.model.network
    for name in dict.fromkeys([*old.variables, *new.variables]):
        if stored.model.variables.get(name) != rebuilt.model.variables.get(name):
            found.append(f"{name} has other states, cut points or data")
        elif old.parents[name] != new.parents[name] or old.tables[name].shape != new.tables[name].shape:
            found.append(f"{name} has other parents")
        elif (gap := np.abs(old.tables[name] - new.tables[name]).max()) > TOLERANCE:
            found.append(f"the probabilities of {name} differ by up to {gap:.1g}")
    return found
