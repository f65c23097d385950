"""How the last run ended, kept beside the build file so that `status` and an idle `run` need no Dagster."""

from dataclasses import asdict, dataclass, field

from orchestration.home import Home
from orchestration.home.files import read_json, write_json


@dataclass
class LastRun:
    run_id: str = ""
    build: str = ""
    """The run that began the present build file."""
    assets: str = ""
    """A hash of the names of all assets, which another Highsea may change."""
    has_ended: bool = False
    failures: dict[str, str] = field(default_factory=dict)
    """What stopped a step, by step."""
    missing_inputs: dict[str, str] = field(default_factory=dict)
    """What a study would need in order to run, by study."""
    fingerprint: str = ""
    """That of the home's inputs, if the run left nothing stale."""

    @classmethod
    def read(cls, home: Home) -> "LastRun":
        path = home.build / "last_run.json"
        return cls(**read_json(path)) if path.exists() else cls()

    def save(self, home: Home) -> None:
        write_json(home.build / "last_run.json", asdict(self))
