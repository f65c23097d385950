"""Tables without case numbers, and GISIS's tonnages with three decimals, through the real readers and dbt."""

from datetime import date

import pytest

from orchestration.definitions.execute import materialize
from orchestration.home import Home
from orchestration.operations import intake
from orchestration.readers.gisis.layouts import LEGACY
from orchestration.readers.reading import ReadOptions
from tests.building import query

MAPPING = """source = "harbour"
[columns]
occurred_on = "day"
latitude = "lat"
longitude = "lon"
event = "kind"
[[ships]]
name = "ship"
"""
ROWS = [
    # "Paatti" is in no vocabulary.
    *(f"2021-0{month}-03 12:00,59.4,4.0,Grounding,Paatti" for month in range(1, 6)),
    *("2021-07-05 09:00,60.2,4.9,Fire,Paatti", "2021-07-06 15:00,60.3,4.8,Fire,Paatti"),
    *("2021-08-05 09:00,60.2,4.9,Fire,Snekke", "2021-08-06 15:00,60.3,4.8,Capsizing,Snekke"),
    *("2021-09-05 23:00,60.2,4.9,Fire,ASH", "2021-09-06 01:00,60.3,4.8,Fire,ASH"),
    *("2021-10-01 08:30,61.5,4.4,Collision,ELM", "2021-10-01 08:30,61.5,4.4,Collision,FIR"),
]
YEARLY = {
    2019: ["1,2019-02-20,56,4,Fire,", "2,2019-12-28,57,4,Fire,"],
    2020: ["1,2020-02-20,56,4,Grounding,", "2,2020-01-09,59,2,Fire,"],
}
TONNAGES = [("Tanker", "320.125"), ("Tanker", "159.187"), ("Tanker", "11.662")]
TONNAGES += [("General Cargo", "159.187"), ("Fishing", "12.345")]


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mapped")
    home = Home(folder / "home")
    (folder / "map.toml").write_text(MAPPING)
    (folder / "cases.csv").write_text("\n".join(["day,lat,lon,kind,ship", *ROWS]))
    intake.add(home, "accidents", [folder / "cases.csv"], date(2022, 1, 1), ReadOptions(folder / "map.toml"))
    (folder / "yearly.toml").write_text(
        MAPPING.replace("harbour", "yearly").replace("[columns]", '[columns]\nreference = "no"')
    )
    for year, cases in YEARLY.items():
        (path := folder / f"{year}.csv").write_text("\n".join(["no,day,lat,lon,kind,ship", *cases]))
        intake.add(home, "accidents", [path], date(year + 1, 1, 1), ReadOptions(folder / "yearly.toml"))
    lines = [",".join(LEGACY)]
    for number, (kind, tons) in enumerate(TONNAGES):
        cells = {"reference": f"C{number}", "ship_count": 1, "ship_list": f"{number}TH (-)", "date_text": "2020-01-01"}
        cells |= {"described_ship_type": kind, "described_gross_tonnage": tons}
        lines.append(",".join(f'"{cells.get(name, "")}"' for name in LEGACY.values()))
    (folder / "gisis.csv").write_text("\n".join(lines))
    intake.add(home, "accidents", [folder / "gisis.csv"], date(2022, 1, 1))
    for delivery in home.raw.deliveries():
        home.raw.decide(delivery, "accept", "a test")
    materialize(home, "int_accident_ships")
    return lambda sql: query(home, sql).to_numpy().tolist()


def test_a_word_for_a_boat_joins_no_accidents_but_a_name_does(rows):
    counts = rows("select name, count(distinct accident_id) from int_accident_ships where name > 'A' group by 1")
    assert dict(counts) == {"Paatti": 7, "Snekke": 2, "ASH": 1, "ELM": 1, "FIR": 1}
    assert rows("select count(distinct accident_id) from int_accident_ships where name in ('ELM', 'FIR')") == [[1]]


def test_numbers_that_start_again_in_a_new_file_are_new_accidents_whatever_their_days(rows):
    references = rows("select reference from int_accident_references where source = 'yearly' order by 1")
    assert references == [["1@2019"], ["1@2020"], ["2@2019"], ["2@2020"]]


def test_three_decimals_are_thousands_only_where_such_a_ship_can_be_so_large(rows):
    tonnages = rows("select gross_tonnage from int_accident_ships where name < 'A' order by name")
    assert tonnages == [[320.125], [159_187], [11_662], [159.187], [12.345]]
