"""What a result depends on. Equal inputs give equal results, so a hash of them says whether anything is new."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any

from orchestration.home import Home, product
from orchestration.home.files import digest, file_hash
from orchestration.home.raw import Delivery
from orchestration.home.studies import STUDIES, Study
from orchestration.steps.deliveries.verdicts import in_use

# Commands, pages and Dagster shape no version.
_SHAPING_CODE = (
    "dbt_project",
    "modeling",
    "nlp",
    *(f"orchestration/{each}" for each in ("readers", "report", "steps")),
)


def own_files(home: Home, names: Iterable[str]) -> dict[str, bytes]:
    """These of the user's files and folders, by their path in the home."""
    return {name: content for name, content in home.user_files.items() if name.split("/")[0] in names}


def hashes(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}


def describe(deliveries: Iterable[Delivery], files: Mapping[str, bytes]) -> dict[str, Any]:
    return {
        "deliveries": [
            {
                "id": delivery.id,
                "kind": delivery.kind,
                "source": delivery.source,
                "file": delivery.name,
                "sha256": delivery.sha256,
                "released": delivery.released.isoformat(),
                "arrival": delivery.arrival,
                "decision": delivery.decision,
                "synthetic": delivery.synthetic,
            }
            for delivery in deliveries
        ],
        "user_files": hashes(files),
        "product": {"version": product.version(), "code": product.code_hash()},
    }


def fingerprint(home: Home) -> str:
    """Of all that the home has."""
    refused = sorted(path.parent.name for path in home.inbox("refused").glob("*/*"))
    return digest([describe(home.deliveries, home.user_files), home.settings.recorded(), refused])


def inputs_of(home: Home, study: Study, also: Iterable[str] = ()) -> dict[str, Any]:
    """What a version made now would record. `also` names further kinds of delivery that have shaped its tables."""
    kinds = {*study.kinds, *also}
    deliveries = [each for each in in_use(home) if each.kind in kinds]
    used = describe(deliveries, own_files(home, study.files))
    fetched = sorted(path for path in home.fetched().rglob("[!.]*") if path.is_file() and "weather" in kinds)
    used["fetched"] = {path.relative_to(home.fetched()).as_posix(): file_hash(path) for path in fetched}
    others = tuple(other.code for other in STUDIES.values() if other.name != study.name)
    shaping = [
        [(each.id, each.order) for each in deliveries],
        used["fetched"],
        used["user_files"],
        home.settings.values_of(*study.settings),
        product.code_hash(*_SHAPING_CODE, without=others),
    ]
    return {**used, "fingerprint": digest(shaping), "thorough": home.thorough}


def withdrawn(home: Home, inputs: Mapping[str, Any]) -> list[Delivery]:
    """The deliveries among a version's inputs that have been withdrawn since."""
    used = {each["id"] for each in inputs.get("deliveries", ())}
    return [each for each in (home.deliveries if used else ()) if each.id in used and each.decision == "withdraw"]
