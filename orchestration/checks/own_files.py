"""Which of the user's files are suites, and for what. Apart from `own`, so that asking loads nothing heavy."""

import re
from collections.abc import Mapping

from orchestration.errors import InputError

FOLDER = "expectations"
TABLES = {"accidents": "accident_records"} | {kind: kind for kind in ("ships", "inspections", "ports", "exposure")}
"""For each kind of delivery, the landing table whose rows a suite judges."""
TRAINING = "training"


def suites_for(user_files: Mapping[str, bytes], subject: str) -> dict[str, bytes]:
    """A file's name begins with its subject: `accidents.json`, `accidents-dates.json`."""
    # YAML too, so that a suite saved so is refused and not passed over.
    suites = {name: user_files[name] for name in user_files if re.fullmatch(rf"{FOLDER}/.*\.(?i:json|ya?ml)", name)}
    subjects = {name: re.split(r"[^a-z]", name.lower().removeprefix(f"{FOLDER}/"))[0] for name in suites}
    if strays := [name for name in suites if subjects[name] not in (*TABLES, TRAINING)]:
        raise InputError(f"The name of {strays[0]} must begin with what it checks: {', '.join(TABLES)} or {TRAINING}.")
    return {name: content for name, content in suites.items() if subjects[name] == subject}
