"""The kinds of delivery that shape the accident marts, and so count as inputs of what is learnt from them."""

from orchestration.home import Home
from orchestration.warehouse.database import query

_ALWAYS = ("accidents", "ships", "ports", "weather", "reports")
_HEARD_SHIPS = "from int_accident_ships semi join derived.ais_identities using (mmsi) where imo is null limit 1"


def kinds_behind_accidents(home: Home) -> tuple[str, ...]:
    """AIS counts only where it can name an accident's ship. Otherwise each day of it would make a new version."""
    return _ALWAYS if query(home, _HEARD_SHIPS).empty else (*_ALWAYS, "ais")
