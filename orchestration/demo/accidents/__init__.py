"""Synthetic GISIS exports and a ship register, drawn from the known network in `truth`."""

from datetime import date
from pathlib import Path

from orchestration.demo.files import DemoFile

ACCIDENTS = 3_000
LEGACY_RELEASE, EARLIER_RELEASE, LATEST_RELEASE = date(2021, 7, 24), date(2023, 7, 3), date(2024, 7, 1)


def write(folder: Path, seed: int, accidents: int = ACCIDENTS) -> list[DemoFile]:
    """Two overlapping legacy downloads, two releases in the current layout, and a register of most of the ships."""
    from orchestration.demo.accidents.exports import SOCIETIES, records, write_export
    from orchestration.demo.accidents.world import draw_accidents, registered
    from orchestration.readers.tables import write_table

    folder.mkdir(parents=True, exist_ok=True)
    drawn = draw_accidents(accidents, seed)
    reports = records(drawn, seed)

    def export(layout: str, first: int, last: int, released: date, **changes: str) -> DemoFile:
        rows = reports.loc[reports["day"].dt.year.between(first, last), layout].tolist()
        rows[-5:] = [row | changes for row in rows[-5:]]
        path = folder / f"synthetic-gisis-{layout}-{first}-{last}.csv"
        return DemoFile("accidents", write_export(rows, path), released)

    ships = registered(drawn, seed)
    ships = ships.assign(
        class_society=ships["class_society"].map(SOCIETIES), valid_from=ships["year_built"].astype("str") + "-01-01"
    )
    register = folder / "synthetic-register.csv"
    columns = ["imo", "name", "flag", "ship_type", "gross_tonnage", "year_built", "class_society", "valid_from"]
    write_table(ships[columns], register)
    return [
        export("legacy", 2011, 2016, LEGACY_RELEASE),
        export("legacy", 2016, 2020, LEGACY_RELEASE),
        # Its newest records are first notices, which the next release grades and completes.
        export("current", 2019, 2022, EARLIER_RELEASE, **{"Casualty severity": "Marine casualty", "Location": ""}),
        export("current", 2011, 2023, LATEST_RELEASE),
        DemoFile("ships", register, LEGACY_RELEASE),
    ]
