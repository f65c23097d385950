"""A correction that is added on the day of the file that it corrects."""

from itertools import count

import pytest

from orchestration.definitions.execute import materialize
from orchestration.home.files import file_hash
from orchestration.home.raw import ReadOptions, delivery_id
from orchestration.operations.intake import add
from orchestration.readers.gisis.layouts import CURRENT
from orchestration.warehouse.database import Warehouse

pytestmark = pytest.mark.slow


def gisis(severity):
    cells = {"reference": "C1", "ship_list": "ELM", "date_text": "2020-03-01 10:00", "severity": severity}
    return "\n".join([",".join(CURRENT), ",".join(f'"{cells.get(name, "")}"' for name in CURRENT.values())])


FILES = {
    "accidents": (gisis("Marine casualty"), gisis("Marine incident")),
    "ships": ("imo,gross_tonnage\n9074729,900", "imo,gross_tonnage\n9074729,9000"),
    "inspections": tuple(f"imo,date,deficiency_codes,detained\n9074729,2020-05-01,,{held}" for held in ("yes", "no")),
}


def test_the_later_file_wins_though_its_hash_comes_first(home, tmp_path):
    for kind, (wrong, right) in FILES.items():
        (file := tmp_path / f"{kind}.csv").write_text(f"{wrong}\n")
        [(first, _)] = add(home, kind, [file]).added
        for lines in count(1):
            file.write_text(right + "\n" * lines)
            if delivery_id(kind, file_hash(file), ReadOptions()) < first.id:
                break
        add(home, kind, [file])
    materialize(home, "fct_accidents", "dim_ships", "stg_inspections__records")
    queries = [
        "select severity from fct_accidents",
        "select gross_tonnage from dim_ships where imo = 9074729",
        "select detained from stg_inspections__records where is_current",
    ]
    assert [Warehouse(home).query(sql).iloc[:, 0].tolist() for sql in queries] == [["less_serious"], [9000], [False]]
