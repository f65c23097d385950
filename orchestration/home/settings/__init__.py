"""`highsea.toml`: one module a section. Every key is optional, and an unknown one is an error."""

import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from orchestration.errors import InputError
from orchestration.home.settings.operations import Alerts, Schedule
from orchestration.home.settings.section import Section
from orchestration.home.settings.ship_risk import ShipRisk
from orchestration.home.settings.traffic import Traffic
from orchestration.home.settings.training import Training
from orchestration.home.settings.weather import Weather


class Settings(Section):
    training: Training = Training()
    weather: Weather = Weather()
    ship_risk: ShipRisk = ShipRisk()
    traffic: Traffic = Traffic()
    alerts: Alerts = Alerts()
    schedule: Schedule = Schedule()

    def recorded(self) -> dict[str, Any]:
        """What a bundle keeps: all that can change a model, and no secret."""
        left_out: dict[str, Any] = {
            "alerts": True,
            "schedule": True,
            "traffic": {"dask_scheduler"},
            "weather": {"api_key", "archive_url", "marine_url", "fetch_minutes"},  # an address may hold a key too
        }
        return self.model_dump(mode="json", exclude=left_out)

    def values_of(self, *names: str) -> dict[str, Any]:
        """The recorded values of these sections and keys, by names such as `training.since`."""
        values = {f"{name}.{key}": value for name, keys in self.recorded().items() for key, value in keys.items()}
        return {key: value for key, value in values.items() if key in names or key.partition(".")[0] in names}


def read_settings(path: Path, only: str | None = None) -> Settings:
    if not path.exists():
        return Settings()
    try:
        sections = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return Settings.model_validate({name: keys for name, keys in sections.items() if only in (None, name)})
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None
    except ValidationError as error:
        # Values are left out: one of them may be a channel's secret.
        problems = "; ".join(_describe(problem) for problem in error.errors(include_input=False))
        raise InputError(f"{path}: {problems}.") from None


def _describe(problem: Any) -> str:
    key = ".".join(str(part) for part in problem["loc"])
    if problem["type"] != "extra_forbidden":
        said = "write a list in square brackets" if problem["type"] == "tuple_type" else problem["msg"]
        return f"{key}: {said.removeprefix('Value error, ')}"
    section: Any = Settings()
    for name in problem["loc"][:-1]:
        section = getattr(section, name)
    return f"'{key}' is not a setting (known here: {', '.join(type(section).model_fields)})"
