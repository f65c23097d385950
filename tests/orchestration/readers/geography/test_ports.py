import pytest

from orchestration.errors import InputError
from orchestration.readers import ports
from orchestration.readers.reading import ReadOptions


def test_ports_without_a_possible_position_are_rejected(tmp_path):
    path = tmp_path / "index.csv"
    path.write_text("MAIN PORT NAME;Latitude;Longitude\nNorth;54,5;-3,25\nNowhere; ;1\nBeyond;95,0;1\n")
    reading = ports.read(path, ReadOptions())
    assert reading.tables["ports"].to_numpy().tolist() == [[2, "North", 54.5, -3.25]]
    assert ([reject.row for reject in reading.rejects], reading.records) == ([3, 4], 3)


def test_another_table_is_refused(tmp_path):
    path = tmp_path / "other.csv"
    path.write_text("Town,Latitude,Longitude\nNorth,54.5,-3.25\n")
    with pytest.raises(InputError, match=r"other\.csv.*Main Port Name"):
        ports.read(path, ReadOptions())


@pytest.mark.real_data
@pytest.mark.parametrize(
    ("name", "count"), [("UpdatedPub150.csv.gz", 3805), ("UpdatedPub150_older_layout_50rows.csv", 50)]
)
def test_both_editions_of_the_index(real_data, name, count):
    found = ports.read(real_data / "ports" / name, ReadOptions()).tables["ports"]
    assert len(found) == count
    assert found.iloc[0][["name", "latitude", "longitude"]].tolist() == pytest.approx(
        ["Maurer", 40.53, -74.25], abs=0.01
    )
