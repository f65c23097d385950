from datetime import date

import duckdb
import pandas as pd
import pytest

from orchestration.home.files import file_hash
from orchestration.home.raw import Delivery, ReadOptions
from orchestration.home.settings.traffic import Traffic
from orchestration.readers import ais
from orchestration.steps.traffic.days import DayStore

HEADER = "MMSI,BaseDateTime,LAT,LON,SOG,COG,VesselName,IMO,VesselType,Cargo"


class Store(DayStore):
    def table(self, output):
        rows = duckdb.read_parquet(self.files(output), hive_partitioning=False).df()
        return rows.sort_values(list(rows), ignore_index=True)

    def outcomes(self):
        counts = self.table("outcomes").groupby("outcome")["records"].sum().to_dict()
        unreadable = [pd.read_parquet(path) for each in self.reports for path in self.unreadable_files(each)]
        return counts | (pd.concat(unreadable)["reason"].value_counts().to_dict() if unreadable else {})


@pytest.fixture
def noaa(tmp_path):
    """Writes reports (mmsi, minutes from a midnight, latitude, longitude, then any further cells) as a NOAA file."""

    def write(reports, name="day.csv"):
        lines = [HEADER]
        for mmsi, minutes, *cells in reports:
            time = pd.Timestamp("2024-01-15") + pd.Timedelta(seconds=round(minutes * 60))
            lines.append(",".join(map(str, [mmsi, time.isoformat(), *cells, *[""] * (8 - len(cells))])))
        (tmp_path / name).write_text("\n".join(lines) + "\n")
        return tmp_path / name

    return write


@pytest.fixture
def store(tmp_path):
    """A day store of some files, built unless `build` is false."""

    def make(*paths, options=None, root="store", build=True, **settings):
        options = options or ReadOptions()
        deliveries = [Delivery(file_hash(path)[:12], "ais", path, "", date.min, "", "", options) for path in paths]
        made = Store(tmp_path / root, deliveries, Traffic(**settings))
        if build:
            made.build()
            assert sum(made.outcomes().values()) == sum(ais.read(path, options).records for path in paths)
        return made

    return make
