import csv
import io
import random

import numpy as np
import pandas as pd
import pytest

from orchestration.readers.ais.cells import split
from orchestration.readers.ais.layouts import NMEA, Chunk
from orchestration.readers.ais.values import typed


def cells_of(text, *fields, delimiter=","):
    data, rows = np.frombuffer(bytearray(text.encode()), "uint8"), np.arange(text.count("\n")) + 1
    return split(data, rows, delimiter, len(fields), {field: column for column, field in enumerate(fields)})


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_cells_are_what_the_csv_module_wrote(delimiter, quoting):
    chance, text = random.Random(0), io.StringIO()
    widths = chance.choices([3, 3, 3, 2, 4, 90], k=2000)
    records = [["".join(chance.choices('a1 ,;\t"Ø', k=chance.randrange(6))) for _ in range(width)] for width in widths]
    records = [record for record in records if "".join(record).strip(f" {delimiter}")]
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(records)
    cells, rejects = cells_of(text.getvalue(), "a", "b", "c", delimiter=delimiter)
    read = zip(*(cells.text(field).fill_null("").to_pylist() for field in "abc"), strict=True)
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
        texts = cells.text(field).fill_null("").to_pylist()
        assert all(len(text) < len(lines[row - 1]) for row, text in zip(cells.rows, texts, strict=True))


def test_numbers_are_exactly_those_of_python():
    chance = random.Random(2)
    written = [f"{chance.uniform(-200, 200):.{chance.randrange(18)}f}" for _ in range(5000)]
    written += ["5.", ".5", "-.5", "+3", " 7 ", "1e3", "3.67E+08", "0" * 30 + "1", "9" * 25]
    cells, _ = cells_of("".join(f'{text},"{text}"\n' for text in written), "plain", "quoted")
    assert cells.numbers("plain").tolist() == cells.numbers("quoted").tolist() == list(map(float, written))
    cells, _ = cells_of("-\n.\n1.2.3\n1-2\nx\n\n", "number")
    assert np.isnan(cells.numbers("number")).tolist() == [True] * 6


def test_times_in_runs_of_a_date_are_those_of_each_cell_alone():
    chance = random.Random(3)
    dates = ["2024-01-15T", "2024-01-16T", "2024-01-15 ", "2024-02-30T", "x"]
    ends = ["", "", "", "", "Z", "+02:00", ".250"]
    written = [
        f"{date}{chance.randrange(26):02}:{chance.randrange(62):02}:{chance.randrange(60):02}{chance.choice(ends)}"
        for date in chance.choices(dates, k=300)
        for _ in range(chance.randrange(8))
    ]
    cells, _ = cells_of("".join(f"{text},211000001\n" for text in written), "time", "mmsi")
    reports = typed(Chunk(NMEA, (), cells, []), None).reports
    expected = pd.to_datetime(pd.Series(written), format="ISO8601", errors="coerce", utc=True).dropna()
    assert (reports["row"] - 1).tolist() == expected.index.tolist()
    assert reports["second"].tolist() == [int(moment.timestamp()) for moment in expected]


def test_a_quote_that_was_not_doubled_costs_no_letter():
    cells, _ = cells_of('1,"MV "ANNA" II"\n', "mmsi", "name")
    assert cells.text("name").to_pylist() == ['MV "ANNA" II']
