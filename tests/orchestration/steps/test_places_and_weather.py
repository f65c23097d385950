from datetime import date

import pandas as pd
import pytest

from orchestration.definitions.execute import materialize
from orchestration.operations.intake import add
from orchestration.readers.gisis.layouts import CURRENT
from orchestration.readers.open_meteo.due import is_due
from tests.building import query
from tests.orchestration.readers.weather.era5_files import grid, write_new
from tests.orchestration.readers.weather.replay import serving, synthetic


@pytest.mark.slow
def test_from_deliveries_to_the_mart_through_an_outage(home, tmp_path):
    accidents = {
        "Reference": ["C1", "C2", "C3", "C4"],
        "Ships involved": ["IN THE FILE", "OUTSIDE IT", "NO HOUR", "NO POSITION"],
        "Occurrence date and time": ["2020-03-01 02:00", "2020-03-01 10:00", "2020-03-01 00:00", "2020-03-01 02:00"],
        "Coordinates": ["55° 0.00' N 0° 0.00' E", "45° 0.00' N 30° 0.00' W", "54° 45.00' N 0° 0.00' E", ""],
        "Casualty severity": "Marine casualty",
    }
    pd.DataFrame(accidents).reindex(columns=list(CURRENT)).to_csv(tmp_path / "accidents.csv", index=False)
    (tmp_path / "ports.csv").write_text("Main Port Name,Latitude,Longitude\nDue South,54,0\n")
    add(home, "accidents", [tmp_path / "accidents.csv"], date(2020, 4, 1))
    add(home, "ports", [tmp_path / "ports.csv"])
    add(home, "weather", [write_new(tmp_path / "era5.nc", grid(u10=3, v10=4, swh=2))])
    assert not is_due(home.refreshed())

    with serving(home) as server:
        home = home.refreshed()
        server.answer = lambda query: (503, b"")
        materialize(home, "fct_accidents")
        mart = query(home, "from fct_accidents order by reference")
        assert mart.loc[0, ["wind_speed", "wave_height", "port_distance"]].tolist() == pytest.approx([5, 2, 60.04])
        assert mart.loc[1:, ["wind_speed", "wave_height"]].isna().all(axis=None)
        assert mart[["sea_area", "time_of_day", "waters"]].fillna("").to_numpy().tolist() == [
            ["western_europe", "night", "open_sea"],
            ["north_atlantic", "day", "open_sea"],
            ["western_europe", "", "open_sea"],
            ["", "", ""],
        ]
        assert is_due(home)

        server.answer = synthetic
        materialize(home, "derived.accident_weather")
        assert not is_due(home)
    found = query(home, "select wind_speed, wind_source from derived.accident_weather order by all")
    assert found.to_numpy().tolist() == [[5, "era5"], [4.5 + 12, "open_meteo"]]
