import csv
import gzip
import io
import zipfile

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orchestration.errors import InputError, UnknownLayout
from orchestration.readers import accidents
from orchestration.readers.gisis.layouts import CURRENT, LEGACY
from orchestration.readers.gisis.positions import parse_positions
from orchestration.readers.gisis.quotes import escape_stray_quotes
from orchestration.readers.reading import ReadOptions

PLAIN = {
    "ship_count": "1",
    "ship_list": "ALBA (IMO 9074729)",
    "solas_list": "ALBA (IMO 9074729): Y",
    "flag_list": "Hong Kong, China",
    "ship_type_list": "Container",
    "date_text": "2023-03-14 23:50",
    "event": "Occupational accident - falling of person\r\noverboard",
    "severity": "Marine casualty",
    "position_text": "27° 57.30' N 82° 27.00' W",
    "location": "Port",
    None: "1",
}
STRAY = [
    {"ship_count": "2", "ship_list": 'TUG "ONE", MV "TWO"', "solas_list": 'TUG "ONE": Y, MV "TWO": Y'},
    {"ship_list": 'AUK"', "solas_list": 'AUK": '},
    {"ship_count": "2", "ship_list": '"Tern 6", BORA', "solas_list": '"Tern 6": , BORA: '},
    {"place": 'Pier "North", Harbour, Land'},
    {"place": "36°14'0\"N, 34°21'0\"E"},
]


def export(changes, layout=CURRENT):
    """As GISIS writes it: every cell quoted, nothing escaped, and no line end after the last."""
    records = [PLAIN | {"reference": f"C{number:07}"} | change for number, change in enumerate(changes)]
    lines = [",".join(f'"{record.get(name, "")}"' for name in layout.values()) for record in records]
    return "\r\n".join([",".join(layout), *lines])


@pytest.fixture
def read(tmp_path):
    def call(data, **options):
        path = tmp_path / "export.csv"
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return accidents.read(path, ReadOptions(**options))

    return call


def records(reading):
    assert reading.rejects == []
    return reading.tables["accident_records"]


def test_the_current_layout(read):
    reading = read(export([{}, {"date_text": "2023-03-15 00:00", "position_text": "somewhere"}]))
    first, second = records(reading).to_dict("records")
    assert (reading.layout, reading.source, reading.columns) == ("gisis", "gisis", tuple(CURRENT))
    assert (first["row"], first["occurred_on"], first["local_time"]) == (2, pd.Timestamp("2023-03-14"), "23:50")
    assert (first["latitude"], first["longitude"]) == (27.955, -82.45)
    assert pd.isna([second["local_time"], second["latitude"], second["longitude"]]).all()


def test_the_legacy_layout(read):
    change = {"deaths_of_crew": "2", "deaths_of_others": "1", "described_gross_tonnage": "99.5", "place": "Port"}
    empty = dict.fromkeys(["injuries_of_crew", "described_ship_type"], "[Primary Annex 2 not designated]")
    reading = read(export([change | empty | {"narrative": 'He said ""stop"".\r\n'}], LEGACY))
    (record,) = records(reading).to_dict("records")
    assert reading.layout == "gisis_legacy"
    assert (record["deaths"], record["described_gross_tonnage"], record["narrative"]) == (3, 99.5, 'He said "stop".')
    assert pd.isna([record["injuries"], record["described_ship_type"]]).all()
    assert "location" not in record  # this layout's Location is a place in free text


@pytest.mark.parametrize(
    ("text", "position"),
    [
        ("052850N 0095500W", (5.475, -9.916667)),
        ("5456S 00550E", (-54.933333, 5.833333)),
        ("5456N 0055030E", (54.933333, 5.838333)),
        ("1° 05,5' s 103° 06' e", (-1.091667, 103.1)),
        ("120° 00.00' N 10° 00.00' E", (120, 10)),
        ("10° 75.00' N 10° 00.00' E", None),
        ("10° 05.00' N", None),
        ("10° 05' 30\" N 10° 00' 00\" E", None),
    ],
)
def test_positions(text, position):
    latitude, longitude = parse_positions(pd.Series([text], dtype="str"))
    found = (latitude[0], longitude[0])
    assert found == position if position else pd.isna(list(found)).all()


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 90 * 6000), st.integers(0, 180 * 6000), st.sampled_from("NS"), st.sampled_from("EW"))
def test_both_layouts_give_one_position(north, east, up, side):
    (a, b), (c, d) = divmod(north, 6000), divmod(east, 6000)
    texts = [f"{a}° {b / 100:05.2f}' {up} {c}° {d / 100:05.2f}' {side}", f"{a:02}{b:04}{up} {c:03}{d:04}{side}"]
    latitude, longitude = parse_positions(pd.Series(texts, dtype="str"))
    assert latitude.tolist() == pytest.approx([north / (6000 if up == "N" else -6000)] * 2, abs=1e-6)
    assert longitude.tolist() == pytest.approx([east / (6000 if side == "E" else -6000)] * 2, abs=1e-6)


def test_records_with_stray_quotes_are_recovered(read):
    found = records(read(export(STRAY))).to_dict("records")
    for record, change in zip(found, STRAY, strict=True):
        assert all(str(record[name]) == cell.strip() for name, cell in change.items())
        assert record["severity"] == "Marine casualty"


words = st.lists(st.sampled_from(["a", '"b"', 'c"', '"d', "e,", "f\nf"]), max_size=4).map(" ".join)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(st.fixed_dictionaries({"ship_list": words, "solas_list": words, "place": words}), min_size=1, max_size=3)
)
def test_any_cells_come_back_from_an_unescaped_export(changes):
    rows = list(csv.DictReader(io.StringIO(escape_stray_quotes(export(changes)), newline=""), strict=True))
    assert [(row["Ships involved"], row["SOLAS status"], row["Place"]) for row in rows] == [
        (change["ship_list"], change["solas_list"], change["place"]) for change in changes
    ]


def as_a_spreadsheet_opens(text):
    """Split where a CSV reader splits, wrongly at stray quotes, and padded to the widest row."""
    return pd.DataFrame(dict(enumerate(cells)) for cells in csv.reader(io.StringIO(text, newline="")))


def workbook(grid):
    grid.to_excel(data := io.BytesIO(), header=False, index=False)
    return data.getvalue()


def zipped(text):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("export.csv", text)
    return data.getvalue()


SAVED = {
    "gzip": lambda text: gzip.compress(text.encode()),
    "zip": zipped,
    "utf-16": lambda text: text.encode("utf-16"),
    "titled": lambda text: f"Marine casualties\r\n\r\n{text}\r\n\r\n",
    "xlsx": lambda text: workbook(as_a_spreadsheet_opens(text)),
    "semicolons": lambda text: as_a_spreadsheet_opens(text).to_csv(sep=";", header=False, index=False).encode("cp1252"),
    "short dates": lambda text: text.replace("2023-03-14 23:50", "3/14/23 23:50"),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_an_export_reads_the_same_however_it_was_saved(read, save):
    def facts(reading):
        frame = records(reading).drop(columns=["row", "delivered", "date_text"])
        return frame.replace(r'"| (?=,)', "", regex=True)  # a spreadsheet loses some of the stray quotes

    text = export([{}, *STRAY])
    saved = read(save(text))
    pd.testing.assert_frame_equal(facts(saved), facts(read(text)))
    assert saved.columns == tuple(CURRENT)


def test_a_shortened_unknown_date_is_not_the_year_2000(read):
    found = records(read(export([{"date_text": "1/1/00 0:00"}, {"date_text": "1/13/00 0:00"}])))
    assert found["occurred_on"].dt.year.tolist() == [1900, 2000]


def test_dates_that_can_be_read_two_ways_ask_for_the_order(read):
    text = export([{"date_text": "3/4/23 10:00"}])
    with pytest.raises(InputError, match="--date-order"):
        read(text)
    assert records(read(text, date_order="dmy"))["occurred_on"][0] == pd.Timestamp("2023-04-03")


def test_a_file_cut_anywhere_in_its_last_record_is_refused(read):
    text = export([{}, STRAY[0]])
    for end in range(text.index('"C0000001') + 1, len(text), 3):
        with pytest.raises(InputError, match="cut off"):
            read(text[:end])
    with pytest.raises(InputError, match="cut off"):
        read(text.removesuffix('"1"'))


@pytest.mark.parametrize(("text", "cause"), [("", "empty"), (",".join(CURRENT), "no rows")])
def test_a_file_without_records_is_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_another_table_is_no_known_layout(read):
    with pytest.raises(UnknownLayout, match=r"Reference, Price.*--mapping"):
        read("Reference,Price\n1,2\n")


def test_a_lost_column_is_empty_and_a_record_without_a_reference_is_rejected(read):
    layout = {column: name for column, name in CURRENT.items() if name != "severity"}
    reading = read(export([STRAY[0], {"reference": ""}, {}], layout))
    assert reading.tables["accident_records"]["severity"].isna().tolist() == [True, True]
    assert (reading.records, [reject[:2] for reject in reading.rejects]) == (3, [(3, "no reference")])
