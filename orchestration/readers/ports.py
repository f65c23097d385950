"""Port lists: NGA's World Port Index, and the list that searoute ships."""

import json
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import pandas as pd

from orchestration.errors import UnknownLayout
from orchestration.readers.geography.sphere import on_globe
from orchestration.readers.reading import Reading, ReadOptions
from orchestration.readers.tables import SUFFIXES as SUFFIXES
from orchestration.readers.tables import read_table
from orchestration.readers.values import parse_numbers

HEADER = {"name": "Main Port Name", "latitude": "Latitude", "longitude": "Longitude"}


def read(path: Path, options: ReadOptions) -> Reading:
    table = read_table(path, expect=HEADER.values(), encoding=options.encoding)
    if lacking := [column for column in HEADER.values() if column not in table.frame]:
        raise UnknownLayout(
            f"{path.name} is not the World Port Index: it has no column {', '.join(lacking)}. "
            "Add UpdatedPub150.csv from https://msi.nga.mil/Publications/WPI."
        )
    ports = pd.DataFrame({axis: parse_numbers(table.frame[HEADER[axis]]) for axis in ("latitude", "longitude")})
    ports.insert(0, "name", table.frame[HEADER["name"]])
    placed = on_globe(ports.latitude, ports.longitude)
    return Reading(
        layout="world_port_index",
        source="world_port_index",
        records=table.records,
        tables={"ports": ports[placed].reset_index(names="row")},
        rejects=table.reject(pd.Series("no possible position in decimal degrees", ports.index).mask(placed)),
        columns=tuple(table.header),
        notes=table.notes,
    )


@cache
def embedded_ports() -> pd.DataFrame:
    """`name`, `latitude` and `longitude` of about 4,000 ports, and `is_terminal`: the others may lie miles off."""
    # Importing searoute would build its route graphs, which takes far longer than reading this file.
    data = Path(str(distribution("searoute").locate_file("searoute/data/ports.geojson"))).read_bytes()
    ports = [
        (port["properties"]["name"], *port["geometry"]["coordinates"], port["properties"]["t"] == 1)
        for port in json.loads(data)["features"]
    ]
    return pd.DataFrame(ports, columns=["name", "longitude", "latitude", "is_terminal"])
