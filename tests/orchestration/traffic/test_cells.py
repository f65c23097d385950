import csv
import io
import random

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from orchestration.errors import InputError
from orchestration.readers.ais import delimited
from orchestration.readers.ais.layouts import NMEA
from orchestration.readers.ais.times import unix_seconds


def cells_of(text, *fields, delimiter=","):
    header = delimited.Header(NMEA, {field: column for column, field in enumerate(fields)}, fields, delimiter)
    chunk = delimited._parse(np.frombuffer(text.encode(), "uint8"), header, np.arange(text.count("\n")) + 1)
    return chunk.records, chunk.rejects


def texts(cells, field):
    return [(cell or b"").decode() for cell in cells.column(field).to_pylist()]


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_cells_are_what_the_csv_module_wrote(delimiter, quoting):
    chance, text = random.Random(0), io.StringIO()
    widths = chance.choices([3, 3, 3, 2, 4, 90], k=2000)
    records = [["".join(chance.choices('a1 ,;\t"Ø', k=chance.randrange(6))) for _ in range(width)] for width in widths]
    records = [record for record in records if "".join(record).strip(f" \t{delimiter}")]
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(records)
    cells, rejects = cells_of(text.getvalue(), "a", "b", "c", delimiter=delimiter)
    read = zip(*(texts(cells, field) for field in "abc"), strict=True)
    assert list(map(list, read)) == [record for record in records if len(record) == 3]
    assert [reject.row for reject in rejects] == [row for row, record in enumerate(records, 1) if len(record) != 3]


def test_any_bytes_are_split_without_losing_a_line():
    chance = random.Random(1)
    lines = [
        "x" * chance.randrange(2) + "".join(chance.choices('",,\r1-.:', k=chance.randrange(9))) for _ in range(9000)
    ]
    cells, rejects = cells_of("\n".join(lines) + "\n", "a", "b")
    rows = sorted([*cells.rows, *(reject.row for reject in rejects)])
    assert all(not lines[row - 1].strip(",\r") for row in set(range(1, 9001)) - set(rows)) and len(set(rows)) == len(
        rows
    )
    for field in "ab":
        assert all(len(text) < len(lines[row - 1]) for row, text in zip(cells.rows, texts(cells, field), strict=True))


def test_numbers_are_exactly_those_of_python():
    chance = random.Random(2)
    written = [f"{chance.uniform(-200, 200):.{chance.randrange(18)}f}" for _ in range(5000)]
    written += ["5.", ".5", "-.5", "+3", " 7 ", "1e3", "3.67E+08", "0" * 30 + "1", "9" * 25]
    cells, _ = cells_of("".join(f'{text},"{text}"\n' for text in written), "speed", "course")
    assert cells.numbers("speed").tolist() == cells.numbers("course").tolist() == list(map(float, written))
    cells, _ = cells_of("-\n.\n1.2.3\n1-2\nx\n", "number")
    assert np.isnan(cells.numbers("number")).tolist() == [True] * 5


def test_iso_times_are_those_of_pandas():
    chance = random.Random(3)
    dates = ["2024-01-15T", "2024-01-16T", "2024-01-15 ", "2024-02-30T", "x"]
    ends = ["", "", "", "", "Z", "+02:00", ".250"]
    written = [
        f"{date}{chance.randrange(26):02}:{chance.randrange(62):02}:{chance.randrange(60):02}{chance.choice(ends)}"
        for date in chance.choices(dates, k=300)
        for _ in range(chance.randrange(8))
    ]
    expected = pd.to_datetime(pd.Series(written), format="ISO8601", errors="coerce", utc=True)
    seconds = [np.nan if pd.isna(moment) else int(moment.timestamp()) for moment in expected]
    np.testing.assert_array_equal(unix_seconds(pa.array(written), None), seconds)


SPELLINGS = """20240305_181007|20240305T181007Z|20240305181007|20240305 18:10:07|2024/03/05 18:10:07|2024-03-05T181007
|2024-03-05 18:10:07 UTC|2024-03-05 18:10:07.318 +0000 UTC|2024-03-05 19:10:07 +0100 CET|2024-03-05T13:10:07-05
|2024-03-05T23:40:07,5+05:30|2024-03-05 06:10:07 PM|5-Mar-2024 18:10:07|Tue, 05 Mar 2024 18:10:07 GMT
|05.03.2024 18:10:07|05-MAR-24 06.10.07.000 PM|1709662207|1709662207.9|1709662207318|1709662207318000
|1709662207318000000|45356.7570255|2024-03-05 19:10:07 CET|2024-03-05 18:10:07 (UTC)|2024-03-05T18:10:07Z[UTC]
|Tue Mar 05 18:10:07 UTC 2024|Tue Mar  5 18:10:07 2024|2024-03-05 13:10:07 EST|2024-03-06 03:40:07 ACST"""


def test_the_usual_spellings_are_one_moment():
    written = SPELLINGS.split("|")
    read = dict(zip(written, unix_seconds(pa.array(written), None), strict=True))
    assert read == dict.fromkeys(written, pd.Timestamp("2024-03-05 18:10:07").timestamp())


def test_what_names_no_moment_for_certain_is_no_time():
    written = [
        "2024-03-05",
        "05.03.2024",
        "45356",
        "18:10:07",
        "05/03/2024 18:10",
        "2024-03-05 18:10 CST",
        "1.70966E+12",
    ]
    assert np.isnan(unix_seconds(pa.array([*written, "", None]), None)).all()
    with pytest.raises(InputError, match=r"13/03/2024.*--date-order"):
        unix_seconds(pa.array(["12/03/2024 18:10", "13/03/2024 18:10"]), "mdy")


@pytest.mark.parametrize("form", ["{day}/03/2024 18:10:{second:02}", "3/{day}/2024 6:10:{second:02} PM"])
def test_a_day_over_twelve_shows_the_date_order_unless_it_is_a_stray(form):
    def seconds(*days):
        return unix_seconds(pa.array([form.format(day=day, second=at) for at, day in enumerate(days)]), None).tolist()

    expected = ["2024-03-12 18:10:00", "2024-03-13 18:10:01", "2024-03-13 18:10:02"]
    assert seconds(12, 13, 13) == [pd.Timestamp(moment).timestamp() for moment in expected]
    with pytest.raises(InputError, match="--date-order"):
        seconds(12, 12, 13)


def test_a_quote_that_was_not_doubled_costs_no_letter():
    cells, _ = cells_of('1,"MV "ANNA" II"\n', "mmsi", "name")
    assert texts(cells, "name")[0].replace('"', "") == "MV ANNA II"
