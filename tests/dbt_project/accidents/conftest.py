"""One small home of made-up records, each there to meet one rule."""

from datetime import date

import pytest

from orchestration.definitions.execute import materialize
from orchestration.home import Home
from orchestration.operations import intake
from orchestration.readers.gisis.layouts import CURRENT, LEGACY
from orchestration.readers.reading import ReadOptions
from orchestration.warehouse import database

ALBA, BORA, CORA = "ALBA (IMO 9074729)", "BORA (IMO 9343687)", "CORA (IMO 9502972)"


def record(number, ships="", when=None, **cells):
    when = when or f"{1990 + number % 30}-{1 + number // 30:02}-15 10:30"
    return {
        "reference": f"C{number}",
        "ship_count": ships.count(",") + 1,
        "ship_list": ships,
        "date_text": when,
    } | cells


OLD = [
    record(1, ALBA, severity="Very serious", event="Sinking", position_text="401530N 0200000W", narrative="It sank.",
           described_ship_type="Products Tanker", described_gross_tonnage="11.662", flag_list="XDA",
           described_class_society="Germanischer Lloyd (GL)"),
    record(2, f"{BORA}, MAKO (-)", flag_list="AUS,DEU", described_ship_type="Container Ship",
           described_gross_tonnage="46009"),
    record(3, severity="Unspecified"),
    record(4, event="Missing: assumed lost", consequences="Loss of life", described_gross_tonnage="about 90",
           deaths_of_crew="several"),
    record(5, event="Missing: assumed lost", consequences="Loss of life,Total loss of the ship"),
    record(6, "SKIFF (-)", described_ship_type="Fishing", described_gross_tonnage="12.5"),
    record(7, "GIANT (-)", described_ship_type="Tanker", described_gross_tonnage="9000000"),
    record(8, f"{BORA}, {CORA}", described_ship_type="Tanker", described_gross_tonnage="5000"),
    record(9, "GALE (-)", narrative="The wind was force 8 with a 4 m swell. The vessel ran aground due to fatigue."),
    record(60, "RITA (-)", "2020-08-01 09:00", position_text="540000N 0050000E",
           narrative="The wind was force 8 with a 4 m swell."),
]  # fmt: skip
NEW = [
    record(1, ALBA, "1991-01-15 00:00", severity="Marine casualty", ship_type_list="Non-ship structures"),
    record(2, f"{BORA}, MAKO", flag_list="Hong Kong, China, Australia", ship_type_list="Container, Fish Catching"),
    record(3, severity="Marine incident"),
    record(10, "LATE (IMO 9074720)", "2031-01-01 10:00", position_text="95° 00.00' N 1° 00.00' E", event="Fire"),
    record(11, when="1900-01-01 00:00", position_text="0° 00.00' N 0° 00.00' E", severity="Marine incident"),
    record(12, "NOTHING", "soon"),
    record(13, "ODD", event="Kraken", ship_type_list="Trireme", flag_list="Atlantis"),
    record(14, "OWN", event="Gremlins in the pump room", ship_type_list="Dhow", location="Anchorage"),
    record(20, ALBA, "2020-01-01 23:00", severity="Marine incident", event="Collision - with other ship"),
    record(21, f"{ALBA}, {BORA}", "2020-01-02 01:00", severity="Very serious marine casualty"),
    record(22, BORA, "2020-01-03 01:00", severity="Marine casualty", location="Port"),
    record(23, "GULL", "2020-02-01 08:00", position_text="12° 00.00' N 109° 00.00' E"),
    record(24, "TERN", "2020-02-01 08:00", position_text="12° 00.00' N 109° 00.00' E"),
    record(25, "Unknown", "2020-03-01 08:00"),
    record(26, "Unknown", "2020-03-01 08:00"),
    record(27, "M/V Sea-Star", "2020-04-01 08:00"),
    record(28, "SEA STAR", "2020-04-01 09:00"),
    record(30, CORA, "2020-05-01 08:00", position_text="55° 00.00' N 15° 00.00' E", severity="Marine incident"),
    record(31, CORA, "2020-06-01 08:00", position_text="55° 00.00' N 15° 00.00' E"),
    *(record(number, name, f"2020-07-{day} 08:00", position_text=f"{north}° 00.00' N 3° 00.00' E",
             flag_list="Norway", ship_type_list="Fish Catching", event="Fire/explosion - fire")
      for number, name, day, north in [(32, "HAV", 10, 56), (33, "SILD", 20, 57)]),
    record(40, f"{ALBA}, WREN", severity="Marine incident", location="Port", position_text="40° 00.00' N 30° 00.00' E"),
    record(41, "DRILL"),
    record(42, "ONE", flag_list="Malta"),
    record(43, "TWO", ship_type_list="Yacht"),
    record(44, CORA, "2020-09-01 08:00"),
    record(45, CORA, "2020-09-01 20:00"),
    record(50, "FRESH (IMO 1025019)"),
    record(51, "EDGE (IMO 9250000)"),
    record(52, "BELOW (IMO 9249996)"),
    record(53, when="2020-10-01 08:00") | {"reference": ""},
]  # fmt: skip
OFFICE = """id,date,lat,lon,severity,event,wind,name,imo,flag,type,tonnage
same,2020-05-02,55.1,15.1,very_serious,grounding,,Cora,9502972,MT,tanker,8000
far,2020-06-01,60,20,,,gale,Cora,9502972,,,n/k
nameless,2020-07-10,56.01,3,,fire,,,,NO,fishing,120
rival1,2020-07-20,57.01,3,,fire,,,,NO,fishing,120
rival2,2020-07-20,57.02,3,,fire,,,,NO,fishing,900
windy,2020-08-01,54,5,,,7.5,Rita,,,,
"""
MAPPING = """source = "office"
[columns]
reference = "id"
occurred_on = "date"
latitude = "lat"
longitude = "lon"
severity = "severity"
event = "event"
wind_speed = "wind"
[[ships]]
name = "name"
imo = "imo"
flag = "flag"
ship_type = "type"
gross_tonnage = "tonnage"
"""
USER_FILES = {
    "corrections.csv": """record,ship,field,value,reason
C40,,severity,Very Serious,the report says so
c40,,longitude,-30,wrong sign
C40,,waters,,not known
C40,,gross_tonnage,15,measured
C40,9074729,gross_tonnage,3000,register
C40,,fatigue,cited,interview
gisis:C41,,exclude,,an exercise
C42,,same_as,C43,one collision
C44,,different_from,C45,two accidents
C999,,severity,serious,no such record
""",
    "vocabularies/ship_type.csv": "words,state\nDhow,cargo\n",
    "vocabularies/ours.csv": "field,words,state,match\naccident_type,gremlin*,damage,keyword\nwaters,Anchorage,port,\n",
}


def export(path, layout, records):
    rows = [",".join(f'"{cells.get(name, "")}"' for name in layout.values()) for cells in records]
    path.write_text("\n".join([",".join(layout), *rows]), "utf-8")
    return path


def fused(home):
    for delivery in home.raw.deliveries():  # they are made to be odd, which the checks would quarantine
        home.raw.decide(delivery, "accept", "a test")
    marts = ["fct_accidents", "fct_accident_references", "fct_doubtful_pairs", "corrections"]
    materialize(home, *marts, *database.SUMMARY_TABLES)
    database.Warehouse(home).publish()
    return home


@pytest.fixture(scope="package")
def fused_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fusion")
    home = Home(folder / "home")
    (folder / "office.csv").write_text(OFFICE)
    (folder / "office.toml").write_text(MAPPING)
    intake.add(home, "accidents", [export(folder / "new.csv", CURRENT, NEW)], date(2025, 1, 1))
    intake.add(home, "accidents", [export(folder / "old.csv", LEGACY, OLD)], date(2021, 1, 1))
    intake.add(home, "accidents", [folder / "office.csv"], date(2026, 1, 1), ReadOptions(folder / "office.toml"))
    for name, text in USER_FILES.items():
        (home.root / name).parent.mkdir(exist_ok=True)
        (home.root / name).write_text(text)
    return fused(home)


@pytest.fixture(scope="package")
def rows(fused_home):
    with database.published(fused_home) as connection:
        yield lambda query: connection.execute(query).fetchall()


@pytest.fixture(scope="package")
def accident(rows):
    """Columns of the accident that has this reference."""

    def look_up(reference, columns):
        chosen = f"select accident_id from fct_accident_references where reference = '{reference}'"
        (row,) = rows(f"select {columns} from fct_accidents where accident_id = ({chosen})")
        return row

    return look_up
