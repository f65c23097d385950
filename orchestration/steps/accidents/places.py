"""Sea area, nearest port, UTC time and time of day of each accident."""

from typing import TYPE_CHECKING, Any

from orchestration.warehouse.database import Warehouse

if TYPE_CHECKING:
    import pandas as pd


def locate_accidents(warehouse: Warehouse) -> dict[str, Any]:
    """Derives each accident's sea area, nearest port, UTC time, time of day and kind of waters."""
    from orchestration.readers.geography.places import describe_places

    accidents = warehouse.query(
        """select accident_id, latitude, longitude, occurred_on + local_time as local_time
           from int_accidents where latitude is not null order by accident_id""",
    )
    ports = port_list(warehouse)
    places = describe_places(accidents.set_index("accident_id"), ports)
    warehouse.write("derived.accident_places", places.reset_index())
    return {"accidents placed": len(places), "positions far inland": len(accidents) - len(places), "ports": len(ports)}


def port_list(warehouse: Warehouse) -> "pd.DataFrame":
    """`name`, `latitude` and `longitude` of the ports of all editions in use, or else of the embedded list."""
    from orchestration.readers.ports import embedded_ports

    delivered = warehouse.query("select distinct name, latitude, longitude from landing.ports order by all")
    return embedded_ports() if delivered.empty else delivered
