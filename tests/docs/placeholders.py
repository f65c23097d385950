"""A synthetic file for each name that the pages use."""

import shutil
import zipfile

import numpy as np
import pandas as pd

from orchestration.demo import accidents
from orchestration.readers.tables import write_table
from tests.docs.pages import shown
from tests.orchestration.readers.test_reports import pdf
from tests.orchestration.readers.weather.era5_files import grid, write_new

STORY = "The officer of the watch fell asleep. The grounding was caused by fatigue."
_MAIB = "Occurrence_Id,Local_Date_Main_Event,Occurrence_Severity,Main_Event_L1"
_FLEET = "imo,name,flag,ship_type,gross_tonnage,year_built\n9074729,SYNTHETIC TERN,PAN,tanker,3200,1995\n"
_TEXTS = {
    "occurrences.csv": f"{_MAIB},Description\na,2023-04-01,Serious,Contact,{STORY}\n",
    "vessels.csv": f"{_MAIB},Vessel_Profile_Id,GT_Gross_Tonnage\na,2023-04-01,Serious,Contact,v,320\n",
    "equasis-list.csv": "imo,vessel_name,gross_tonnage,type,flag\n9074729,SYNTHETIC TERN,3200,Oil Tanker,Panama\n",
    "fleet.csv": _FLEET,
    "ours.csv": _FLEET,
    "ships-by-year.csv": "year,flag,ships\n2020,Panama,8000\n",
    "psc.csv": "imo,date,deficiency_codes,detained\n9074729,2022-05-01,07105,no\n",
    "UpdatedPub150.csv": "Main Port Name,Latitude,Longitude\nSynthetic Haven,55.5,3.5\n",
    "positions.csv": "Received,MMSI,Lat,Lon,Knots\n01/02/2024 13:45,219000001,55.5,3.5,9\n",
    "expert.toml": "[variables.speed]\nedges = [10, 20]\n",
}
_ZIPPED = {
    "AIS_2024_01_15": "MMSI,BaseDateTime,LAT,LON\n366000001,2024-01-15T10:00:00,40.5,-73.5\n",
    "aisdk-2024-01-15": "# Timestamp,MMSI,Latitude,Longitude\n15/01/2024 10:00:00,219000001,55.5,3.5\n",
}
_MAPPINGS = {"harbour-office.toml": "docs/sources/other-accidents.md", "positions.toml": "docs/sources/ais.md"}


def write_placeholders(folder):
    for name, text in (_TEXTS | {name: shown(page, "toml") for name, page in _MAPPINGS.items()}).items():
        (folder / name).write_text(text)
    for name, text in _ZIPPED.items():
        with zipfile.ZipFile(folder / f"{name}.zip", "w") as archive:
            archive.writestr(f"{name}.csv", text)
    exports = accidents.write(folder / "exports", seed=4, accidents=800)
    shutil.copy(max(exports, key=lambda file: file.released).path, folder / "export.csv")
    for name in ("reports", "downloads"):
        (folder / name).mkdir()
    for name in ("report.pdf", "reports/grounding.pdf"):
        (folder / name).write_bytes(pdf([[STORY]]))
    write_new(folder / "downloads/wind.nc", grid(u10=3, v10=4))
    write_table(pd.read_csv(folder / "fleet.csv"), folder / "our-fleet.xlsx")
    write_table(_cases(), folder / "cases.xlsx")


def _cases():
    """One table for the pages that learn from it, mine it and map it."""
    random = np.random.default_rng(0)
    speed = random.uniform(0, 25, 200).round(1)
    injury = np.where(speed + random.normal(0, 3, len(speed)) > 15, "serious", "minor")
    office = {"Case no": [f"H{number}" for number in range(len(speed))], "Date": "01/02/2022", "Lat": 55.5, "Lon": 3.5}
    office |= {"Grade": "B", "Kind": "Grounding", "Detail": "-", "Wind (kn)": 20, "Vessel": "TERN (9074729)", "GT": 320}
    office |= {"Dead": 0, "Missing": 0}
    return pd.DataFrame({"speed": speed, "injury": injury, "Description": STORY, **office})
