"""What a result depends on. Equal inputs give equal results, so a hash of them says whether anything is new."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any

from orchestration.home import Home, product
from orchestration.home.files import digest
from orchestration.home.raw import Delivery
from orchestration.steps.step import Facts, step

_BEHIND_MARTS = ("variables.toml", "corrections.csv", "vocabularies", "lexicon.toml")
# Scenarios shape no model, but a version keeps them and its report answers them.
_FILES_READ = {
    "accidents": (*_BEHIND_MARTS, "expert.toml", "scenarios.toml"),
    "ship-risk": (*_BEHIND_MARTS, "scenarios.toml"),
    "human-error": ("human_error.xlsx", "scenarios.toml"),
    "traffic": _BEHIND_MARTS,
}


def own_files(home: Home, study: str) -> dict[str, bytes]:
    """Those of the user's files that a study reads."""
    return {name: content for name, content in home.user_files.items() if name.split("/")[0] in _FILES_READ[study]}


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
        "user_files": {name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
        "product": {"version": product.version(), "code": product.code_hash()},
    }


def fingerprint(home: Home) -> str:
    return digest([describe(home.deliveries, home.user_files), home.settings.recorded()])


@step(group="deliveries", reads=[], writes=["own_files"])
def list_own_files(home: Home) -> Facts:
    """The user's own files in the home: corrections, vocabularies, lexicon, expert file, scenarios and answers."""
    return {"files": ", ".join(home.user_files) or "none"}
