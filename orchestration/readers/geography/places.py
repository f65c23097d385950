"""All that positions and local times tell, as one table."""

import pandas as pd

from orchestration.readers.geography.clock import time_of_day, to_utc
from orchestration.readers.geography.coast import kind_of_waters, on_land
from orchestration.readers.geography.sea_areas import sea_area
from orchestration.readers.geography.sphere import Places, on_globe


def describe_places(points: pd.DataFrame, ports: pd.DataFrame) -> pd.DataFrame:
    """Describes each `latitude`, `longitude` and `local_time`, keeping the index.

    Positions far inland are left out: most have a wrong sign or digit, so all that follows from them would be wrong.
    """
    points = points[on_globe(points["latitude"], points["longitude"])]
    points = points[~on_land(points["latitude"].to_numpy(float), points["longitude"].to_numpy(float))]
    latitude, longitude = points["latitude"].to_numpy(float), points["longitude"].to_numpy(float)
    miles, port = Places(ports["latitude"], ports["longitude"]).nearest(latitude, longitude)
    utc = to_utc(points["local_time"].to_numpy("datetime64[s]"), latitude, longitude)
    places = {
        "sea_area": sea_area(latitude, longitude),
        "port_distance": miles.round(2),
        "nearest_port": ports["name"].to_numpy()[port],
        "utc_time": utc,
        "time_of_day": time_of_day(utc, latitude, longitude),
        "waters": kind_of_waters(latitude, longitude, miles),
    }
    return pd.DataFrame(places, points.index)
