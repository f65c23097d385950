import pytest

from orchestration.errors import InputError
from orchestration.readers import exposure
from orchestration.readers.reading import ReadOptions


@pytest.fixture
def read(tmp_path):
    def call(text):
        (tmp_path / "fleet.csv").write_text(text, "utf-8")
        return exposure.read(tmp_path / "fleet.csv", ReadOptions())

    return call


def counted(reading):
    rows = reading.tables["exposure"].query("not is_total").fillna({"flag": "", "ship_type": ""})
    return sorted(rows[["year", "flag", "ship_type", "ships"]].itertuples(index=False, name=None))


def test_unctads_regions_are_no_flags_and_a_former_state_fills_its_years(read):
    header = ",".join(f"{year}_Number_of_ships_{part}" for year in (2011, 2012) for part in ("Value", "MissingValue"))
    sums = ["World", "Southern Africa", "Australia and New Zealand", "Developing economies excluding China"]
    rows = [f"{name},99,,99," for name in sums] + ["South Africa,5,,6,", "Sudan,,Not applicable,3,", "Sudan,4,,,"]
    reading = read("\n".join([f"Economy_Label,{header}", *rows]))
    assert counted(reading) == [
        (2011, "South Africa", "", 5),
        (2011, "Sudan", "", 4),
        (2012, "South Africa", "", 6),
        (2012, "Sudan", "", 3),
    ]
    assert (reading.records, reading.rejects) == (7, [])


def test_unctads_tankers_count_only_with_its_other_ships(read):
    types = {"Total fleet": 9, "Bulk carriers": 2, "Oil tankers": 3, "Other types of ships": 4}
    rows = [
        "Year,Economy Label,ShipType Label,Number of ships",
        *(f"2020,World,{name},{n}" for name, n in types.items()),
    ]
    assert [row[2:] for row in counted(read("\n".join(rows)))] == [
        ("bulk_carrier", 2),
        ("other_merchant", 3),
        ("other_merchant", 4),
    ]
    assert [reject.row for reject in read("\n".join(rows[:-1])).rejects] == [4]


def test_a_plain_table_by_rows_or_columns(read):
    long = read(
        'Year,Flag,Ships\n2020,Malta,"2,100"\n2021,Malta,2200\n2021,Malta,2200\n2021,Total,2200\n2021,Peru,-1\n,Peru,1'
    )
    assert counted(long) == counted(read("flag;2020;2021\nMalta;2.100;2200\nPeru;..;-"))
    assert counted(long) == [(2020, "Malta", "", 2_100), (2021, "Malta", "", 2_200)]
    assert [reject.row for reject in long.rejects] == [4, 6, 7]


def test_subtotals_and_their_parts_count_no_ship_twice(read):
    types = {"Oil tankers": 5, "of which crude oil tankers": 2, "Gas tankers": 3, "Tankers, total": 8, "All vessels": 8}
    reading = read("\n".join(["year;type;ships", *(f"2020;{name};{ships}" for name, ships in types.items())]))
    assert [row[2:] for row in counted(reading)] == [("Gas tankers", 3), ("Oil tankers", 5)]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("flag,2019,2020,2020\nMalta,4,5,6", "two columns for 2020"),
        ("flag,2020,2020 (est.)\nMalta,5,6", "two columns for 2020"),
        ("year,flag,ships\n2020,Malta,5\n2020,MALTA,6", "row 3: a second, different number"),
        ("Economy_Label,2020_Dead_weight_tons_in_thousands_Value\nMalta,5", "choose the measure 'Number of ships'"),
        ("Economy_Label,2020_Number_of_ships_Value\nAfrica,5", "no usable number"),
        ("imo,mmsi,flag\n9074729,,Malta\n,248000001,Malta", "row 3: no IMO number"),
    ],
)
def test_a_table_that_would_give_a_wrong_count_is_refused(read, text, said):
    with pytest.raises(InputError, match=said):
        read(text)


@pytest.mark.real_data
def test_the_real_flags_add_up_to_the_world(real_data):
    rows = exposure.read(next((real_data / "exposure").glob("*.csv")), ReadOptions()).tables["exposure"]
    world = rows[rows["flag"] == "World"].set_index("year")["ships"]
    unassigned = rows[rows["flag"] == "World n.e.s."].set_index("year")["ships"]
    assert (rows.query("not is_total").groupby("year")["ships"].sum() + unassigned).tolist() == world.tolist()
