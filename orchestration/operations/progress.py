"""What has been built from the home's present inputs, kept beside the build file."""

from dataclasses import asdict, dataclass, field

from orchestration.home import Home
from orchestration.home.files import read_json, write_json
from orchestration.steps.step import Facts


@dataclass
class Progress:
    fingerprint: str = ""
    thorough: bool = False
    done: dict[str, Facts] = field(default_factory=dict)
    lacking: dict[str, str] = field(default_factory=dict)
    """What a study would need in order to run, by study."""
    failures: dict[str, str] = field(default_factory=dict)
    """What stopped a step in the latest run, by step."""
    complete: bool = False
    """Everything is built and published, and the run has ended."""

    @classmethod
    def read(cls, home: Home) -> "Progress":
        path = home.build / "progress.json"
        return cls(**read_json(path)) if path.exists() else cls()

    def save(self, home: Home) -> None:
        write_json(home.build / "progress.json", asdict(self))
