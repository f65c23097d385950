"""The AIS tracks of the ships in accidents."""

from typing import TYPE_CHECKING, Any

from orchestration.steps.traffic.study import query_files
from orchestration.warehouse.database import Warehouse

if TYPE_CHECKING:
    from orchestration.steps.traffic.days import DayStore

TRACK_MILES = 100
"""An MMSI that was never this near the accident in those days is another ship's, or mistyped."""


def link_tracks(warehouse: Warehouse, store: "DayStore") -> dict[str, Any]:
    """Links the ships of each accident to their tracks: by MMSI, or by the MMSI that their IMO number had that day."""
    import numpy as np

    from modeling.traffic.grid import in_space

    wanted = warehouse.query(
        """select distinct accident_id, ship_no, coalesce(sent.mmsi, ships.mmsi) as mmsi,
               occurred_on + offsets.days as day,
               accidents.latitude as accident_latitude, accidents.longitude as accident_longitude
           from int_accident_ships as ships
           join fct_accidents as accidents using (accident_id)
           left join int_ship_links as links using (accident_id, ship_no)
           left join derived.ais_identities as sent on sent.imo = coalesce(links.imo, ships.imo)
               and occurred_on between sent.first_seen - 1 and sent.last_seen + 1
           cross join (values (-1), (0), (1)) as offsets(days)
           where coalesce(sent.mmsi, ships.mmsi) is not null and occurred_on is not null""",
    )
    names = set(wanted["day"].dt.strftime("%Y-%m-%d"))
    files = store.files("tracks", [day for day in store.days if day.name in names])
    tracks = query_files(files, "from rows where mmsi in (select unnest(?))", wanted["mmsi"].unique().tolist())
    if tracks.empty:
        warehouse.write("derived.accident_tracks")
        return {"accidents with a track": 0}
    tracks = wanted.merge(tracks, on=["mmsi", "day"]).sort_values(["accident_id", "ship_no", "mmsi", "reported_at"])
    offset = in_space(tracks["latitude"], tracks["longitude"]) - in_space(
        tracks["accident_latitude"], tracks["accident_longitude"]
    )
    ships = tracks.assign(miles=np.linalg.norm(offset, axis=1)).groupby(["accident_id", "ship_no", "mmsi"])
    tracks = tracks[~(ships["miles"].transform("min") > TRACK_MILES)]
    columns = ["accident_id", "ship_no", "mmsi", "reported_at", "latitude", "longitude", "speed", "course"]
    warehouse.write("derived.accident_tracks", tracks[columns])
    return {"accidents with a track": tracks["accident_id"].nunique()}
