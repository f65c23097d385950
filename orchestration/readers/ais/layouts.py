"""The layouts of AIS files: which column holds which field."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from orchestration.errors import InputError
from orchestration.readers.ais.cells import Cells
from orchestration.readers.mapping.mapping import Origin, load_mapping
from orchestration.readers.reading import Reject
from orchestration.readers.tables import header_key

REQUIRED = ("time", "mmsi", "latitude", "longitude")
FIELDS = (*REQUIRED, "speed", "course", "imo", "name", "call_sign", "ship_type", "cargo", "station")


@dataclass(frozen=True)
class Layout:
    name: str
    columns: dict[str, str]
    """Header names by field."""
    date_order: str | None = None
    numbered: bool = False
    """Whether ships have a serial number in place of an MMSI."""

    def positions(self, header: Sequence[str]) -> dict[str, int] | None:
        """Where each field is in this header, or None if the header is not of this layout."""
        place = {header_key(name): position for position, name in enumerate(header)}
        found = {field: place[header_key(name)] for field, name in self.columns.items() if header_key(name) in place}
        needed = self.columns if self.name == "mapped" else REQUIRED
        return found if all(field in found for field in needed) else None


class Chunk(NamedTuple):
    """Some records of a file."""

    layout: Layout
    header: tuple[str, ...]
    records: Cells
    rejects: list[Reject]
    """The records that cannot be split into fields."""


_MOTION = {"mmsi": "MMSI", "speed": "SOG", "course": "COG", "imo": "IMO", "call_sign": "CallSign"}
_NOAA = _MOTION | {"time": "BaseDateTime", "name": "VesselName", "ship_type": "VesselType", "cargo": "Cargo"}
_DANISH = _MOTION | {"time": "Timestamp", "name": "Name", "ship_type": "Ship type", "cargo": "Cargo type"}
_POSITION = {"latitude": "latitude", "longitude": "longitude"}

NMEA = Layout("nmea", {})
BUILT_IN = (
    Layout("noaa", _NOAA | {"latitude": "LAT", "longitude": "LON"}),
    Layout("noaa_2025", _NOAA | _POSITION),
    Layout("danish", _DANISH | _POSITION | {"station": "Type of mobile"}, date_order="dmy"),
    Layout("vesselsvalue", _POSITION | {"time": "ais_pos_timestamp", "mmsi": "ID"}, date_order="dmy", numbered=True),
)


def read_mapping(path: Path) -> Layout:
    """A user's layout. `ship_number` may stand in for `mmsi`."""
    mapping = load_mapping(path, (*FIELDS, "ship_number"))
    names_only = all(origin == Origin(column=origin.column[:1] or ["?"]) for origin in mapping.columns.values())
    if mapping.values or mapping.missing or not names_only:
        raise InputError(f"{path}: a mapping for AIS can only name one column for each field, and a date_order.")
    columns = {field: origin.column[0] for field, origin in mapping.columns.items()}
    number = columns.pop("ship_number", None)
    numbered = number is not None and columns.setdefault("mmsi", number) == number
    if missing := [field for field in REQUIRED if field not in columns]:
        raise InputError(f"{path}: name the column of {', '.join(missing)} under [columns].")
    return Layout("mapped", columns, mapping.date_order, numbered)
