"""Sea area, nearest port, UTC time and time of day of each accident."""

from typing import TYPE_CHECKING

from orchestration.home import Home
from orchestration.steps.step import Facts, step
from orchestration.warehouse.database import query, write_table

if TYPE_CHECKING:
    import pandas as pd


@step(group="places", reads=["int_accidents", "landing.ports"], writes=["derived.accident_places"])
def accident_places(home: Home) -> Facts:
    """Derives each accident's sea area, nearest port, UTC time and time of day, and whether it is on the open sea."""
    from orchestration.readers.geography.places import describe_places

    accidents = query(
        home,
        """select accident_id, latitude, longitude, occurred_on + local_time as local_time
           from int_accidents where latitude is not null order by accident_id""",
    )
    ports = port_list(home)
    places = describe_places(accidents.set_index("accident_id"), ports)
    write_table(home, "derived.accident_places", places.reset_index())
    return {"accidents placed": len(places), "positions far inland": len(accidents) - len(places), "ports": len(ports)}


def port_list(home: Home) -> "pd.DataFrame":
    """`name`, `latitude` and `longitude` of the ports of all editions in use, or else of the embedded list."""
    from orchestration.readers.ports import embedded_ports

    delivered = query(home, "select distinct name, latitude, longitude from landing.ports order by all")
    return embedded_ports() if delivered.empty else delivered
