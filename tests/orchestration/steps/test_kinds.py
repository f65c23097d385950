from datetime import date

from orchestration.definitions.execute import materialize
from orchestration.operations.intake import add
from orchestration.readers.reading import ReadOptions
from orchestration.steps.accidents.kinds import ais_if_heard
from orchestration.warehouse.database import Warehouse
from tests.building import query

MAPPING = """
source = "office"
[columns]
reference = "id"
occurred_on = "day"
severity = { default = "serious" }
event = { default = "fire" }
[[ships]]
mmsi = "mmsi"
"""
AIS = """MMSI,BaseDateTime,LAT,LON,SOG,COG,Heading,VesselName,IMO,CallSign,VesselType,Status,Length,Width,Draft,Cargo,TransceiverClass
{mmsi},2020-05-01T10:00:00,40.5,-73.9,9.0,90,90,ALDER,IMO9074729,OXAA2,70,0,120,20,7,70,A
"""  # noqa: E501


def test_ais_is_an_input_once_it_names_the_ship_of_an_accident(home, tmp_path):
    (mapping := tmp_path / "office.toml").write_text(MAPPING)
    (accidents := tmp_path / "office.csv").write_text("id,day,mmsi\na,2020-05-01,219000001\n")
    add(home, "accidents", [accidents], date(2021, 1, 1), ReadOptions(mapping=mapping))

    def hear(mmsi):
        (path := tmp_path / f"{mmsi}.csv").write_text(AIS.format(mmsi=mmsi))
        add(home, "ais", [path], date(2021, 1, 1))
        materialize(home, "int_ship_links")
        linked = query(home, "select count(imo) as ships from int_ship_links")["ships"][0]
        return linked, "ais" in ais_if_heard(Warehouse(home))

    assert hear(219000002) == (0, False)
    assert hear(219000001) == (1, True)
