"""A home as a notebook sees it. Nothing here changes it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from highsea.frames import frame_of
from highsea.model import Model
from modeling.bundles import Bundle
from orchestration import home as homes
from orchestration.errors import InputError
from orchestration.operations.versions import open_bundle
from orchestration.warehouse.database import published


class Home:
    def __init__(self, path: Path | str | None = None) -> None:
        self.path = homes.Home(path).root
        if not (self.path / "raw").is_dir():
            raise InputError(f"{self.path} is no Highsea home. `highsea add` or `highsea demo` makes one.")

    def champion(self, study: str = "accidents") -> Model:
        return self.model("champion", study)

    def model(self, version: str | int, study: str = "accidents") -> Model:
        return Model(self.bundle(version, study))

    def bundle(self, version: str | int = "champion", study: str = "accidents") -> Bundle:
        """All that a version stores: its `tables`, `documents` and `files`."""
        home = homes.Home(self.path)
        return open_bundle(home, home.registry(study).find(str(version)))

    def tables(self) -> list[str]:
        """The warehouse's tables for analysts."""
        return [name for name in self.sql("show tables")["name"] if not name.startswith(("int_", "stg_"))]

    def table(self, name: str) -> pd.DataFrame:
        if name not in (known := self.tables()):
            raise InputError(f"There is no table '{name}'. Choose from {', '.join(known)}.")
        return self.sql("from query_table(?)", [name])

    def sql(self, query: str, parameters: Sequence[Any] = ()) -> pd.DataFrame:
        with published(homes.Home(self.path)) as connection:
            return connection.execute(query, parameters).df()

    def similar(
        self, given: Mapping[str, Any] | None = None, text: str = "", accident: str | None = None, top: int = 10
    ) -> pd.DataFrame:
        from orchestration.tools.similar import notes_on, similar_accidents

        home = homes.Home(self.path)
        found = similar_accidents(home).nearest(given, text, accident, top)
        return frame_of(found, {"notes": notes_on(home, found)})

    def rates(
        self,
        by: str = "flag",
        outcome: str = "very_serious",
        since: int | None = None,
        until: int | None = None,
        fleet: str | None = None,
    ) -> pd.DataFrame:
        """Per 1,000 ship-years."""
        from modeling.risk.rates import rates

        result = rates(self.bundle(study="risk"), by, outcome, since, until, fleet)
        return frame_of(result["rows"], result)

    def forecast(self, year: int | None = None, by: str | None = None) -> pd.DataFrame:
        from modeling.risk.forecast import forecast
        from orchestration.report.risk import forecast_rows

        result = forecast(self.bundle(study="risk"), year, by)
        return frame_of(forecast_rows(result), result)

    def loss_of_life(self, flags: Sequence[str] = (), ship_types: Sequence[str] = ()) -> pd.DataFrame:
        """Deaths a ship-year, by accident type."""
        from modeling.risk.loss_of_life import loss_of_life

        result = loss_of_life(self.bundle(study="risk"), flags, ship_types)
        return frame_of(result["by_type"], result)

    def appraise(self, file: Path | str, threshold: float | None = None) -> pd.DataFrame:
        from orchestration.report.risk import measure_rows
        from orchestration.tools.appraise import appraise_file

        result = appraise_file(self.bundle(study="risk"), Path(file), threshold)
        return frame_of(measure_rows(result), result)

    def __repr__(self) -> str:
        return f"<Highsea home at {self.path}>"


def open_home(path: Path | str | None = None) -> Home:
    """By default HIGHSEA_HOME, or else ./highsea-home."""
    return Home(path)
