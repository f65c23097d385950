"""Each study, declared once: its name, its inputs, its settings and its gate."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Study:
    name: str
    """As in `--study`, the folder under `models/` and the tag of its dbt models."""
    asset: str
    """The asset that publishes it."""
    code: str
    """Its own package, a change to which makes no new version of any other study."""
    gate: str
    """`module:function`, which takes a new bundle and the champion, if any, and says why it must not replace that."""
    kinds: tuple[str, ...] = ()
    """The kinds of delivery that it is learnt from."""
    files: tuple[str, ...] = ()
    """The user's files that it reads."""
    data_files: tuple[str, ...] = ()
    """Those of them that are data, as deliveries are."""
    settings: tuple[str, ...] = ()
    """The sections of `highsea.toml`, or single keys, that shape it."""

    def data_of(self, inputs: Mapping[str, Any]) -> dict[str, Any]:
        """The part of a version's `inputs` whose change ends a rollback."""
        deliveries = [each for each in inputs["deliveries"] if each["kind"] in self.kinds]
        return {
            "deliveries": {each["id"]: [each["released"], each.get("arrival", 0)] for each in deliveries},
            "fetched": inputs["fetched"],
            "files": {name: sha256 for name, sha256 in inputs["user_files"].items() if name in self.data_files},
        }


_KINDS_BEHIND_MARTS = ("accidents", "ships", "ports", "weather", "reports")
_FILES_BEHIND_MARTS = ("variables.toml", "corrections.csv", "vocabularies", "lexicon.toml")

# Scenarios shape no model, but a version keeps them and its report answers them.
ACCIDENTS = Study(
    name="accidents",
    asset="accident_model",
    code="modeling/accidents",
    gate="orchestration.steps.accidents.model:gate",
    kinds=_KINDS_BEHIND_MARTS,
    files=(*_FILES_BEHIND_MARTS, "expert.toml", "scenarios.toml"),
    settings=("training",),
)
SHIP_RISK = Study(
    name="ship-risk",
    asset="ship_risk_model",
    code="modeling/ship_risk",
    gate="modeling.ship_risk.gate:refusal",
    kinds=(*_KINDS_BEHIND_MARTS, "inspections"),
    files=(*_FILES_BEHIND_MARTS, "scenarios.toml"),
    settings=("ship_risk", "training.since"),
)
HUMAN_ERROR = Study(
    name="human-error",
    asset="human_error_model",
    code="modeling/human_error",
    gate="modeling.human_error.gate:refusal",
    files=("human_error.xlsx", "scenarios.toml"),
    data_files=("human_error.xlsx",),
)
TRAFFIC = Study(
    name="traffic",
    asset="traffic_model",
    code="modeling/traffic",
    gate="modeling.traffic.gate:refusal",
    kinds=("ais", "accidents", "weather", "ports"),
    files=_FILES_BEHIND_MARTS,
    settings=("traffic",),
)
MEASURE_FILES = ("measures.toml", "measures.xlsx")
RISK = Study(
    name="risk",
    asset="risk_model",
    code="modeling/risk",
    gate="modeling.risk.study:refusal",
    kinds=(*_KINDS_BEHIND_MARTS, "exposure"),
    files=(*_FILES_BEHIND_MARTS, *MEASURE_FILES),
    settings=("training.since", "training.sources"),
)
STUDIES = {study.name: study for study in (ACCIDENTS, SHIP_RISK, HUMAN_ERROR, TRAFFIC, RISK)}
