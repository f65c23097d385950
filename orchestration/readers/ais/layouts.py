"""The layouts of AIS files: which column holds which field."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from orchestration.errors import InputError

REQUIRED = ("time", "mmsi", "latitude", "longitude")
FIELDS = (*REQUIRED, "speed", "course", "heading", "imo", "name", "call_sign", "ship_type", "cargo", "station")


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
        place = {_plain(name): position for position, name in enumerate(header)}
        found = {field: place[_plain(name)] for field, name in self.columns.items() if _plain(name) in place}
        needed = self.columns if self.name == "mapped" else REQUIRED
        return found if all(field in found for field in needed) else None


class Chunk(NamedTuple):
    """Some records of a file, all as text."""

    layout: Layout
    header: tuple[str, ...]
    records: pa.Table
    """`row`, and a column for each field that the file has."""
    rejects: list[tuple[int, str, str]]
    """Row, reason and text of each record that cannot be split into fields."""
    decimal_comma: bool = False


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


_MOTION = {"mmsi": "MMSI", "speed": "SOG", "course": "COG", "heading": "Heading", "imo": "IMO", "call_sign": "CallSign"}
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
    """A user's layout: a TOML table `[columns]` of header names by field; `ship_number` may stand in for `mmsi`."""
    try:
        mapping = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"The mapping {path} cannot be read: {error}.") from None
    columns = mapping.pop("columns", None)
    if mapping or not isinstance(columns, dict):
        raise InputError(f'The mapping {path} must hold one table, [columns], with lines such as time = "Timestamp".')
    numbered = "mmsi" not in columns and "ship_number" in columns
    if numbered:
        columns["mmsi"] = columns.pop("ship_number")
    if unknown := sorted(set(columns) - set(FIELDS)):
        raise InputError(f"{path}: '{unknown[0]}' is no AIS field. Choose from {', '.join(FIELDS)}.")
    if missing := [field for field in REQUIRED if field not in columns]:
        raise InputError(f"{path}: name the column of {', '.join(missing)} under [columns].")
    return Layout("mapped", {field: str(name) for field, name in columns.items()}, numbered=numbered)
