import pandas as pd
import pytest
from stdnum import imo

from orchestration.errors import InputError, UnknownLayout
from orchestration.readers import ships
from orchestration.readers.reading import ReadOptions
from orchestration.readers.values import parse_imo_numbers


@pytest.fixture
def read(tmp_path):
    def call(text, mapping=None):
        (tmp_path / "ships.csv").write_text(text)
        (tmp_path / "map.toml").write_text(mapping or "")
        return ships.read(tmp_path / "ships.csv", ReadOptions(mapping and tmp_path / "map.toml"))

    return call


def entries(reading):
    values = reading.tables["ships"].drop(columns=["row", "start_is_year"])
    return [row.dropna().to_dict() for _, row in values.iterrows()]


@pytest.mark.parametrize("built", ["1998", "1998-05-14", "14/05/1998", "14 May 1998", "May 14, 1998", "35929"])
def test_a_date_of_build_gives_its_year_and_a_far_end_is_none(read, built):
    (entry,) = entries(read(f'imo,year_built,valid_to\n9074729,"{built}",31.12.2100\n'))
    assert entry == {"imo": 9074729, "year_built": 1998}


def test_one_year_of_five_digits_is_a_slip_and_no_serial_date(read):
    found = entries(read("imo,year_built\n9074729,19991\n9343687,2005\n"))
    assert [entry.get("year_built") for entry in found] == [None, 2005]


def test_check_digits_agree_with_stdnum():
    numbers = pd.Series([str(number) for number in range(999_000, 10_001_000, 4_999)])
    assert parse_imo_numbers(numbers).notna().tolist() == [imo.is_valid(number) for number in numbers]


@pytest.mark.parametrize(
    ("text", "layout", "entry"),
    [
        (
            "imo,mmsi,name,flag,type\n9074729,219000001,ALDER,NA,Tug\n",
            "imo_mmsi",
            {"mmsi": 219000001, "name": "ALDER", "flag": "NA", "ship_type": "Tug"},
        ),
        (
            "imo,vessel_name,gross_tonnage,type,year_build,flag\n9074729,A,9610,Tug,2007,Portugal (MAR) (PMD)\n",
            "equasis",
            {"name": "A", "flag": "Portugal", "ship_type": "Tug", "gross_tonnage": 9610, "year_built": 2007},
        ),
        (
            "Ship,,,,Sum\n\nIMO Number,Name,Ship type,Reporting Period,Time spent at sea [hours]\n9074729,,,2020,41.5",
            "eu_mrv",
            {"reporting_year": 2020, "hours_at_sea": 41.5}
            | {"valid_from": pd.Timestamp("2020-01-01"), "valid_to": pd.Timestamp("2020-12-31")},
        ),
        (
            'IMO,Gross tonnage,Year built,Valid from,Valid to\nIMO 9074729,"46,009",2004-11-19,31/01/2015,2018\n',
            "plain",
            {"gross_tonnage": 46009, "year_built": 2004}
            | {"valid_from": pd.Timestamp("2015-01-31"), "valid_to": pd.Timestamp("2018-12-31")},
        ),
        (
            "IMO#,NAME,GT,BUILT,FLAG,BENEFICIAL OWNER,PLACE,ARRIVAL\n9074729.0,A,900.0,1981.0,Togo,,,2019-01-01\n",
            "dismantled",
            {"name": "A", "gross_tonnage": 900, "year_built": 1981, "valid_to": pd.Timestamp("2019-12-31")},
        ),
        *(
            (f"IMO#,BUILT,BENEFICIAL OWNER,PLACE,ARRIVAL\n9074729,,,,{arrival}\n", "dismantled", {"valid_to": end})
            for arrival, end in {
                "2018-12-31 19:00:00-05:00": pd.Timestamp("2019-12-31"),
                "01/01/2019": pd.Timestamp("2019-12-31"),
                "2019-01-02": pd.Timestamp("2019-01-02"),
            }.items()
        ),
        (
            "Name of ship,IMO  number,Destination yard,Built in (y)\nA,9074729,Alang,1981\n",
            "dismantled_2012",
            {"name": "A", "year_built": 1981},
        ),
        (
            "CFR;UVI;Event;Event Start Date;Event End Date;Tonnage GT\nX1;9074729;MOD;2017-03-02;2100-12-31;19.40\n",
            "eu_fleet",
            {"ship_type": "fishing", "gross_tonnage": 19.4, "valid_from": pd.Timestamp("2017-03-02")},
        ),
        (
            "CFR;UVI;Event;Event Start Date;Event End Date\nX1;9074729;DES;2017-03-02;2100-12-31\n",
            "eu_fleet",
            {"ship_type": "fishing", "valid_from": pd.Timestamp("2017-03-02"), "valid_to": pd.Timestamp("2017-03-02")},
        ),
        ("IMO Number,Name,Ship type\n9074729,A,Tug\n", "plain", {"name": "A", "ship_type": "Tug"}),
        ("imo,mmsi,name,flag,type,gross_tonnage\n9074729,,,,,5\n", "plain", {"gross_tonnage": 5}),
    ],
)
def test_layouts(read, text, layout, entry):
    reading = read(text)
    assert (reading.layout, entries(reading)) == (layout, [{"imo": 9074729, **entry}])


def test_every_row_is_loaded_or_rejected_and_every_dropped_value_is_listed(read):
    reading = read(
        "imo,mmsi,gross_tonnage,valid_from,valid_to\n"
        "9074729,1073727001,-5,,\n9074728,219000001,5,,\n0,219000001,5,,\n,992190001,5,,\n"
        "9074729,,5,soon,\n9074729,,5,2020-01-01,2019-01-01\n1234567,,5,,\n"
    )
    assert entries(reading) == [{"imo": 9074729}, {"mmsi": 219000001, "gross_tonnage": 5}]
    assert [reject.row for reject in reading.rejects] == [3, 5, 6, 7, 8]
    corrections = reading.tables["ship_corrections"][["row", "field", "old"]].to_numpy().tolist()
    assert corrections == [[2, "mmsi", "1073727001"], [2, "gross_tonnage", "-5"]]


def test_shortened_numbers_join_no_ships_and_the_cause_is_named(read):
    reading = read("imo,mmsi,name,flag,owner\n9.21E+06,2.57E+08,ELM,NOR,Ann\n1234567,,FIR,NOR,Bo\n9.21E+06,,,,Cy\n")
    assert entries(reading) == [{"name": name, "flag": "NOR"} for name in ("ELM", "FIR")]
    assert reading.tables["ship_corrections"]["rule"].str.contains("spreadsheet").tolist() == [True, False, True]
    assert "row 2, column imo: '9.21E+06' identifies nothing (2 such): a spreadsheet" in reading.notes[0]
    assert [reject.delivered for reject in reading.rejects] == ['{"imo": "9.21E+06"}']


def test_a_row_with_one_digit_for_its_imo_number_keeps_its_mmsi(read):
    assert entries(read("imo,mmsi\n9999999,219000001\n")) == [{"mmsi": 219000001}]


def test_a_start_that_is_only_a_year_is_marked(read):
    starts = {"2019": True, "2019.0": True, "2019-01-01": False, "": False}
    found = read("imo,valid_from\n" + "".join(f"9074729,{start}\n" for start in starts)).tables["ships"]
    assert found["start_is_year"].tolist() == list(starts.values())
    assert found["valid_from"].dropna().tolist() == [pd.Timestamp("2019-01-01")] * 3


def test_a_mapped_register(read):
    reading = read("Nr,BRZ\n9074729,499\n", 'source = "office"\n[columns]\nimo = "Nr"\ngross_tonnage = "BRZ"')
    assert (reading.source, entries(reading)) == ("office", [{"imo": 9074729, "gross_tonnage": 499}])


def test_refusals(read):
    with pytest.raises(UnknownLayout, match="Its columns are: Nr, BRZ"):
        read("Nr,BRZ\n9074729,499\n")
    with pytest.raises(InputError, match="no usable row"):
        read("imo,name\n17,ALDER\n")


@pytest.mark.real_data
@pytest.mark.parametrize(
    ("name", "layout", "loaded", "field"),
    [
        ("../more_ships/2012_2024_dismantled_ships.csv.gz", "dismantled", 10_060, "valid_to"),
        ("../more_ships/dismantled_2012_as_published.xlsx", "dismantled_2012", 1_253, "imo"),
        ("../more_ships/eu_fleet_register_sweden.csv", "eu_fleet", 955, "year_built"),
        ("../more_ships/equasis-container-vessels.csv", "equasis", 5_000, "year_built"),
        ("imo-vessel-codes.csv", "imo_mmsi", 62_701, "imo"),
        ("equasis-3-vessels.csv", "equasis", 4_456, "year_built"),
        ("equasis-5-vessels.csv", "equasis", 8_400, "year_built"),
        ("eu-mrv-2020.xlsx", "eu_mrv", 12_067, "hours_at_sea"),
    ],
)
def test_real_files(real_data, name, layout, loaded, field):
    reading = ships.read(real_data / "ships" / name, ReadOptions())
    assert (reading.layout, reading.tables["ships"][field].count()) == (layout, loaded)
    assert reading.records == len(reading.tables["ships"]) + len(reading.rejects)
