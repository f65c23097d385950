import pandas as pd
import pytest

from orchestration.demo import accidents as demo
from orchestration.demo.accidents.truth import ARCS, true_network
from orchestration.demo.accidents.world import draw_accidents
from orchestration.home.variables import built_in
from orchestration.readers import accidents, ships
from orchestration.readers.geography.sea_areas import sea_area
from orchestration.readers.reading import ReadOptions


@pytest.fixture(scope="module")
def drawn():
    return draw_accidents(600, seed=3).set_index("reference")


def test_the_network_uses_declared_states():
    network, declared = true_network(), {name: each.states for name, each in built_in().items() if each.states}
    assert sorted(network.arcs) == sorted(ARCS)
    for name in set(network.variables) & set(declared):
        assert set(network.states[name]) <= set(declared[name])


def test_positions_lie_in_their_sea_area(drawn):
    assert list(sea_area(drawn["latitude"].to_numpy(), drawn["longitude"].to_numpy())) == drawn["sea_area"].tolist()


def test_the_real_readers_get_the_drawn_accidents_back(drawn, tmp_path):
    *exports, register = demo.write(tmp_path, seed=3, accidents=600)
    readings = [accidents.read(file.path, ReadOptions()) for file in exports]
    assert [reading.layout for reading in readings] == ["gisis_legacy"] * 2 + ["gisis"] * 2
    assert not any(reading.rejects for reading in readings)

    records = pd.concat(reading.tables["accident_records"] for reading in readings)
    assert set(drawn.index) <= set(records["reference"])
    located = records.dropna(subset="latitude").merge(drawn, on="reference", suffixes=("", "_drawn"))
    for angle in ("latitude", "longitude"):
        assert (located[angle] - located[f"{angle}_drawn"]).abs().max() < 0.0001

    listed = ships.read(register.path, ReadOptions()).tables["ships"].set_index("imo")["year_built"]
    assert len(listed) > 400
    assert listed.to_dict().items() <= drawn.set_index("imo")["year_built"].to_dict().items()
