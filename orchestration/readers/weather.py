"""ERA5 deliveries: validating a file, and sampling wind and waves from a set of them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from orchestration.errors import InputError
from orchestration.readers.era5 import ADVICE, UNITS, fields, open_era5, refuse_means
from orchestration.readers.reading import Reading, ReadOptions

SUFFIXES = (".nc", ".nc4", ".netcdf", ".zip")
# The wave model never gives a flat sea. Tools that fill land or ice with zeros do.
LOWEST_WAVE = 0.01


def read(path: Path, options: ReadOptions) -> Reading:
    """Validates the file without loading its grids. A record is one hour; the columns are its variables."""
    with open_era5(path) as datasets:
        for field in (field for dataset in datasets for field in fields(dataset, path)):
            refuse_means(field, path)
            try:
                field.values[-1, -1, -1].load()
            except (OSError, RuntimeError) as error:
                raise InputError(f"{path.name} is damaged ({error}). {ADVICE}") from error
        hours = np.unique(np.concatenate([dataset["time"].to_numpy() for dataset in datasets]))
        variables = sorted({str(name) for dataset in datasets for name in dataset.data_vars})
    return Reading(layout="era5", source="era5", records=len(hours), columns=tuple(variables))


def sample_weather(paths: Sequence[Path], points: pd.DataFrame) -> pd.DataFrame:
    """`wind_speed`, `wind_source`, `wave_height` and `wave_source` at each `latitude`, `longitude` and `utc_time`.

    Where files overlap, the nearer hour wins, then final data over preliminary, then the later of `paths`.
    What no file gives is missing. The result has the index of `points`.
    """
    numbered = points[["latitude", "longitude", "utc_time"]].reset_index(drop=True)
    numbered["utc_time"] = pd.to_datetime(numbered["utc_time"], utc=True).dt.tz_localize(None)
    nothing = pd.DataFrame({"value": np.nan, "gap": np.inf, "preliminary": False}, numbered.index)
    best = {name: nothing.copy() for name in UNITS}
    for path in paths:
        with open_era5(path) as datasets:
            for field in (field for dataset in datasets for field in fields(dataset, path)):
                _keep_better(best[str(field.values.name)], field.at(numbered))
    east, north, waves = best["u10"], best["v10"], best["swh"]
    wind_speed = np.hypot(east["value"], north["value"].where(east["gap"] == north["gap"]))
    wave_height = waves["value"].where(waves["value"] >= LOWEST_WAVE)
    weather = {
        "wind_speed": wind_speed,
        "wind_source": _source(wind_speed, east["preliminary"] | north["preliminary"]),
        "wave_height": wave_height,
        "wave_source": _source(wave_height, waves["preliminary"]),
    }
    return pd.DataFrame(weather).set_axis(points.index)


def _keep_better(best: pd.DataFrame, found: pd.DataFrame) -> None:
    held = best.loc[found.index]
    as_final = held["preliminary"] | ~found["preliminary"]
    better = found[(found["gap"] < held["gap"]) | ((found["gap"] == held["gap"]) & as_final)]
    for column in best:
        best.loc[better.index, column] = better[column].to_numpy()


def _source(values: pd.Series, preliminary: pd.Series) -> pd.Series:
    return preliminary.map({False: "era5", True: "era5_preliminary"}).astype("str").where(values.notna())
