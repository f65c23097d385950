import pandas as pd
import pytest

from orchestration.errors import InputError
from orchestration.home.variables import built_in
from orchestration.readers import accidents
from orchestration.readers.mapping import check_fields
from orchestration.readers.reading import ReadOptions

MAPPING = """
source = "harbour-office"
date_order = "dmy"
missing = ["n.k."]

[columns]
reference = "Case"
occurred_on = "When"
latitude = "Lat"
longitude = "Lon"
severity = "Grade"
event = { column = ["Kind", "Detail"], join = " - " }
wind_speed = { column = "Wind kn", scale = 0.5 }
location = { default = "port" }

[[ships]]
name = { column = "Vessel", pattern = '^([^(]+)' }
imo = { column = "Vessel", pattern = '(\\d{7})' }
gross_tonnage = "GT"

[values.severity]
A = "very_serious"
1 = "less_serious"
"""
TABLE = """CASE;When;Lat;Lon;Grade;Kind;Detail;Wind kn;Vessel;GT
H-1;02/03/2021 14:30;54° 30' N;10,125;a;Fire;galley;12,5;ALDER (9074729);1.200
H-2;04/03/2021;n.k.;3 15 W;1;N.K.;Grounding;;BRINE;0
;05/03/2021;54;10;Serious;Fire;;;COMET;5
"""


@pytest.fixture
def read(tmp_path):
    def call(table=TABLE, mapping=MAPPING):
        (tmp_path / "cases.csv").write_text(table, encoding="utf-8")
        (tmp_path / "map.toml").write_text(mapping or "", encoding="utf-8")
        reading = accidents.read(tmp_path / "cases.csv", ReadOptions(mapping and tmp_path / "map.toml"))
        if mapping:
            check_fields(tmp_path / "map.toml", reading, dict(built_in()))
        return reading

    return call


def filled(frame, *columns):
    return [row.dropna().tolist() for _, row in frame[list(columns)].iterrows()]


def test_a_mapping_gives_columns_dates_units_and_words(read):
    reading = read()
    records = reading.tables["accident_records"]
    assert (reading.source, reading.records) == ("harbour-office", 3)
    assert filled(records, "reference", "occurred_on", "local_time", "latitude", "longitude") == [
        ["H-1", pd.Timestamp("2021-03-02"), "14:30:00", 54.5, 10.125],
        ["H-2", pd.Timestamp("2021-03-04"), -3.25],
    ]
    assert filled(records, "severity", "event", "location", "wind_speed") == [
        ["very_serious", "Fire - galley", "port", 6.25],
        ["less_serious", "Grounding", "port"],
    ]
    ships = reading.tables["accident_record_ships"]
    assert filled(ships, "row", "name", "imo", "gross_tonnage") == [[2, "ALDER", 9074729, 1200], [3, "BRINE"]]
    assert [(reject.row, reject.reason) for reject in reading.rejects] == [(4, "no reference")]


def test_cells_that_give_no_value_are_listed_but_not_those_that_mean_unknown(read):
    assert read().tables["accident_corrections"].empty
    mapping = MAPPING.replace('"GT"', "{ column = 'GT', pattern = '^(\\d.*)' }").replace("[[", 'deaths = "Dead"\n[[')
    table = TABLE.replace("GT", "GT;Dead").replace("12,5", "gale").replace("1.200", "big;1.5")
    table = table.replace("BRINE;0", "BRINE;5 t;0").replace("COMET;5", "COMET;5;")
    lost = read(table, mapping).tables["accident_corrections"]
    assert sorted(filled(lost, "row", "field", "old")) == [
        [2, "deaths", "1.5"],
        [2, "gross_tonnage", "big"],
        [2, "wind_speed", "gale"],
        [3, "gross_tonnage", "5 t"],
    ]


def test_without_references_a_record_is_named_by_its_content(read):
    header, first, second, _ = TABLE.splitlines(keepends=True)
    mapping = MAPPING.replace('reference = "Case"', "")
    names = [
        read(table, mapping).tables["accident_records"]["reference"].tolist()
        for table in (header + first + second, header + second + first)
    ]
    assert names[0] == names[1][::-1] != names[1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"Grade"', '"Gravity"', "lacks the mapping's column 'Gravity'"),
        ("severity = ", "gravity = ", r"'gravity' under \[columns\], which takes: reference"),
        ("[values.severity]", "[values.light]", r"'light' under \[values\]"),
        ("gross_tonnage", "tons", r"'tons' under \[\[ships\]\]"),
        ('"dmy"', '"day first"', "date_order"),
        ('"dmy"', "dmy", "not valid TOML.*line 3"),
        ('date_order = "dmy"', "", "--date-order"),
        ("date_order", "dates", "dates: Extra"),
        ("^([^(]+)", "^([^(]+", "ships.0.name.pattern"),
        ("^([^(]+)", "^[^(]+", "one pair of brackets"),
        ('occurred_on = "When"', "", "needs occurred_on"),
    ],
)
def test_a_faulty_mapping_is_explained(read, old, new, message):
    with pytest.raises(InputError, match=message):
        read(mapping=MAPPING.replace(old, new))


def test_maib_scales_and_placeholders(read):
    table = (
        "Occurrence_Id;Local_Date_Main_Event;Occurrence_Severity;Main_Event_L1;Description;Wind_Force;Sea_State;Age\n"
        'a;2023-04-01;Serious;Contact;"Investigated by another state";"10 - Storm - knot (48-55)";"0 - Calm";55\n'
        'b;2023-05-01;Serious;Contact;"A ferry hit a pier.";"Beaufort scale: Unknown";"Unknown SS";\n'
    )
    records = read(table, None).tables["accident_records"]
    assert filled(records, "date_precision", "narrative", "wind_speed", "wave_height") == [
        ["month", 26.5, 0],
        ["month", "A ferry hit a pier."],
    ]
    assert not records["delivered"].str.contains("Age").any()


def test_helcom_ships_are_unpacked(read):
    table = (
        "Unique_ID,Year,Date,Time,Acc_Type,Sh1_Categ,Ship1_Name,Sh1Size_gt,Ship2_Name,Sh2Size_gt\n"
        '1,2005.0,2005-03-01,2:30:00 PM,Collision,Cargo,"ALDER, IMO 9074729, c/s OXYZ, Denmark","336,4",n.i.,0\n'
        '2,2012.0,,n.i.,Collision,n.i.,"BRINE, SFED, SE",2498 (BRT),",,FI",>500 GRT\n'
    )
    tables = read(table, None).tables
    assert filled(tables["accident_records"], "occurred_year", "local_time") == [[2005, "14:30:00"], [2012]]
    assert filled(tables["accident_record_ships"], "row", "ship_no", "name", "imo", "flag", "gross_tonnage") == [
        [2, 1, "ALDER", 9074729, "Denmark", 336.4],
        [3, 1, "BRINE", "SE", 2498],
        [3, 2, "FI"],
    ]


@pytest.mark.real_data
@pytest.mark.parametrize(
    ("name", "source", "records", "references"),
    [
        ("maib/occurrences_sample.csv", "maib", 49, 49),
        ("maib/vessels_sample.csv", "maib", 42, 40),
        ("maib/affected_persons.csv.gz", "maib", 2508, 2218),
        ("helcom/shipping_accidents.csv", "helcom", 4542, 4542),
    ],
)
def test_real_files(real_data, name, source, records, references):
    reading = accidents.read(real_data / name, ReadOptions())
    table = reading.tables["accident_records"]
    assert (reading.source, len(table), table["reference"].nunique()) == (source, records, references)
    assert table["latitude"].notna().all()
    assert table["occurred_on"].isna().sum() == (1348 if source == "helcom" else 0)


PLAIN = """source = "office"
[columns]
reference = "id"
occurred_on = "day"
latitude = "lat"
longitude = "lon"
event = "kind"
deaths = "dead"
[[ships]]
name = "ship"
"""
UNNUMBERED = PLAIN.replace('reference = "id"', "")


def plain(read, rows, mapping=PLAIN):
    return read("id,day,lat,lon,kind,dead,ship\n" + "\n".join(rows), mapping).tables["accident_records"]


def test_a_case_number_that_is_used_again_is_another_accident(read):
    days = {"1": ["2019-02-03", "2020-03-04"], "2": ["2019-12-31", "2020-01-01"], "3": ["2019-01-05", "2019-07-05"]}
    rows = [f"{number},{day},,,Fire,{dead},A" for number in days for dead, day in enumerate(days[number], 1)]
    assert filled(plain(read, rows), "reference", "deaths") == [
        *(["1@2019", 1], ["1@2020", 2]),
        *(["2", 3], ["2", 3]),
        *(["3@2019-01", 1], ["3@2019-07", 2]),
    ]


@pytest.mark.parametrize(
    "other",
    [
        "1,2020-01-05,58,2,Fire",
        "1,2020-06-05,56,4,Grounding",
        "1,2019-12-28,58,2,Grounding",
        "001,2019-03-01,58,2,Fire",
    ],
)
def test_a_number_on_another_day_with_another_place_or_event_is_another_accident(read, other):
    references = plain(read, ["1,2019-12-20,56,4,Fire,0,A", f"{other},0,B"])["reference"]
    assert references.str.lstrip("0").is_unique


def test_the_ships_of_a_collision_may_each_give_their_own_position(read):
    rows = [
        f",2021-12-01 08:30,{north},4.4,Collision,,{name}" for north, name in [(61.5, "A"), (61.501, "B"), (63, "C")]
    ]
    assert plain(read, rows, UNNUMBERED)["reference"].factorize()[0].tolist() == [0, 0, 1]


def test_one_case_at_one_position_is_one_accident_whatever_its_dates(read):
    rows = ["1,2021-12-10,33.6,126.4,Fire,0,A", "1,2022-01-18,33.6,126.4,Fire,0,B"]
    rows += ["2,2021-12-10,0,0,Fire,0,A", "2,2022-01-18,0,0,Fire,0,B"]
    assert list(plain(read, rows)["reference"]) == ["1", "1", "2@2021", "2@2022"]


@pytest.mark.parametrize(
    ("cells", "deaths"),
    [
        (["1,2", "0,3", "0,0", ",", "-1,1", "0,some", "-1,0"], [3, 3, 0, None, 1, None, None]),
        (["1,", ",2", "n.k.,", *[","] * 4], [1, 2, None, 0, 0, 0, 0]),  # filled only where someone died
        (["1,", "0,", ",", ",", ","], [1, 0, None, None, None]),
        (["1,", "2,", ","], [1, 2, None]),  # a list of fatal accidents
    ],
)
def test_the_dead_and_the_missing_are_added_up(read, cells, deaths):
    mapping = 'source = "s"\nmissing = ["n.k."]\n[columns]\noccurred_on = "day"\ndeaths = ["dead", "missing"]'
    table = "day,dead,missing\n" + "\n".join(f"2020-01-01,{each}" for each in cells)
    found = read(table, mapping).tables["accident_records"]["deaths"]
    assert [None if pd.isna(count) else count for count in found] == deaths


def test_a_column_of_ticks_says_no_where_it_is_empty(read):
    mapping = 'source = "s"\n[columns]\noccurred_on = "day"\ntotal_loss = "lost"'
    reading = read("day,lost\n2020-01-01,X\n2020-01-02,\n2020-01-03,", mapping)
    assert list(reading.tables["accident_record_values"]["words"]) == ["X", "no", "no"]
    assert "an empty cell counts as none" in reading.notes[0]


@pytest.mark.parametrize("mapping", [PLAIN, UNNUMBERED])
def test_rows_for_the_ships_of_one_accident_need_no_case_number(read, mapping):
    rows = [
        *("1,2021-12-01 08:30,61.5,4.4,Grounding,,TUG", ",2021-12-01 08:30,61.5,4.4,Grounding,,TOW"),
        *("2,2021-12-02,61.5,4.4,Kollisjon,,ELM", ",2021-12-02,61.5,4.4,Kollisjon,,FIR"),
        *("3,2021-12-03,,,Collision,,OAK", ",,,,,,YEW"),
        *("4,2021-12-04,61.5,4.4,Fire,,ASH", "5,2021-12-04,61.5,4.4,Fire,,BOX"),
    ]
    assert plain(read, rows, mapping)["reference"].factorize()[0].tolist() == [0, 0, 1, 1, 2, 2, 3, 4]


def test_equal_rows_without_a_number_are_one_accident_only_if_they_say_enough(read):
    rows = [",2021-12-01,,,Fire,,"] * 2 + [",2021-12-02,61.5,4.4,Fire,,ASH"] * 2
    assert plain(read, rows, UNNUMBERED)["reference"].factorize()[0].tolist() == [0, 1, 2, 2]


def test_a_shortened_case_number_is_rejected_and_shows_only_mapped_columns(read):
    reading = read("id,day,lat,lon,kind,dead,ship,master\n2.02E+11,2021-12-01,,,,,,Ann\n7,2021-12-01,,,,,,Bo\n", PLAIN)
    ((_, reason, delivered),) = reading.rejects
    assert "a spreadsheet shortened" in reason
    assert "Ann" not in delivered


@pytest.mark.parametrize(
    ("written", "zone", "local"),
    [
        ("2022-06-01T20:00:00Z,1.28,103.85", "", "2022-06-02 04:00:00"),
        ("2022-06-01T11:00:00+08:00,1.28,103.85", "UTC", "2022-06-01 11:00:00"),
        ("2022-06-01 22:30,59.9,10.7", "UTC", "2022-06-02 00:30:00"),
        ("2022-01-01 12:00,51.5,0.1", "Europe/Oslo", "2022-01-01 11:00:00"),
        ("2022-06-01T11:00:00+08:00,,", "", "2022-06-01 11:00:00"),
    ],
)
def test_a_time_in_a_zone_becomes_that_of_its_place(read, written, zone, local):
    mapping = f'time_zone = "{zone}"\n{PLAIN}' if zone else PLAIN
    ((day, time),) = filled(plain(read, [f"1,{written},Fire,,A"], mapping), "occurred_on", "local_time")
    assert f"{day:%Y-%m-%d} {time}" == local
