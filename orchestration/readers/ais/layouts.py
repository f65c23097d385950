"""The layouts of AIS files: which column holds which field."""

import dataclasses
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from orchestration.errors import InputError, UnknownLayout
from orchestration.readers.ais.cells import Cells
from orchestration.readers.mapping.mapping import Origin, load_mapping
from orchestration.readers.reading import Reject
from orchestration.readers.tables import header_key

REQUIRED = ("time", "mmsi", "latitude", "longitude")
FIELDS = (*REQUIRED, "speed", "course", "imo", "name", "call_sign", "ship_type", "cargo", "station")
MEASURES = ("latitude", "longitude", "speed", "course")


@dataclasses.dataclass(frozen=True)
class Layout:
    name: str
    columns: dict[str, str]
    """Header names by field."""
    date_order: str | None = None
    numbered: bool = False
    """Whether ships have a serial number in place of an MMSI."""
    scales: dict[str, float] = dataclasses.field(default_factory=dict)
    """What a measure is multiplied by, to give degrees or knots."""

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
SENTENCE = re.compile(rb"!\w\wVD[MO],[^*]{0,200}\*\w\w")
BUILT_IN = (
    Layout("noaa", _NOAA | {"latitude": "LAT", "longitude": "LON"}),
    Layout("noaa_2025", _NOAA | _POSITION),
    Layout("danish", _DANISH | _POSITION | {"station": "Type of mobile"}, date_order="dmy"),
    Layout("vesselsvalue", _POSITION | {"time": "ais_pos_timestamp", "mmsi": "ID"}, date_order="dmy", numbered=True),
)


def layout_of(header: Sequence[str], layouts: Sequence[Layout]) -> tuple[Layout, dict[str, int]] | None:
    """The first layout that fits, and where its fields are."""
    return next(((layout, found) for layout in layouts if (found := layout.positions(header))), None)


def unknown_layout(name: str, start: str, layouts: Sequence[Layout]) -> InputError:
    if layouts[0].name == "mapped":
        wanted = ", ".join(layouts[0].columns.values())
        return InputError(f"{name} has no header with all of the mapping's columns: {wanted}.")
    return UnknownLayout(
        f"{name} is no known AIS layout: it starts with {start[:100]!r}. Highsea reads NOAA's CSV and Parquet files, "
        "the Danish Maritime Authority's, and NMEA. For other columns, describe them with --mapping."
    )


def read_mapping(path: Path) -> Layout:
    """A user's layout. `ship_number` may stand in for `mmsi`."""
    mapping = load_mapping(path, (*FIELDS, "ship_number"))
    scales = {field: origin.scale for field, origin in mapping.columns.items() if origin.scale and field in MEASURES}
    is_plain = all(
        origin == Origin(column=origin.column[:1] or ["?"], scale=scales.get(field))
        for field, origin in mapping.columns.items()
    )
    if mapping.values or mapping.missing or not is_plain:
        raise InputError(
            f"{path}: a mapping for AIS can only name one column for each field, a date_order, "
            f"and a scale for {', '.join(MEASURES)}."
        )
    columns = {field: origin.column[0] for field, origin in mapping.columns.items()}
    number = columns.pop("ship_number", None)
    numbered = number is not None and columns.setdefault("mmsi", number) == number
    if missing := [field for field in REQUIRED if field not in columns]:
        raise InputError(f"{path}: name the column of {', '.join(missing)} under [columns].")
    return Layout("mapped", columns, mapping.date_order, numbered, scales)
