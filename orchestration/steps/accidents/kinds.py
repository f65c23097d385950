"""Whether AIS has shaped the accident marts, and so is an input of what is learnt from them."""

from orchestration.warehouse.database import Warehouse

_HEARD_SHIPS = "from int_accident_ships semi join derived.ais_identities using (mmsi) where imo is null limit 1"


def ais_if_heard(warehouse: Warehouse) -> tuple[str, ...]:
    """AIS counts only where it can name an accident's ship. Otherwise each day of it would make a new version."""
    return () if warehouse.query(_HEARD_SHIPS).empty else ("ais",)
