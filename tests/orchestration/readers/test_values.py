import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orchestration.errors import InputError
from orchestration.readers.dates import parse_dates, parse_days, parse_offsets, parse_times
from orchestration.readers.values import (
    parse_degrees,
    parse_imo_numbers,
    parse_mmsis,
    parse_numbers,
    parse_tonnages,
)

QUICK = settings(max_examples=40, derandomize=True, deadline=None, database=None)
NAN = np.nan


def column(*cells):
    return pd.Series(cells, index=range(2, len(cells) + 2), dtype="str", name="x")


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1", "2.5", "-3e2", None, "+4", ".5"], [1, 2.5, -300, NAN, 4, 0.5]),
        (["12,5", "1,234", "1.234,5", "1.234"], [12.5, 1.234, 1234.5, 1234]),
        (["12.5", "1,234", "1,234,567.5", "1.234"], [12.5, 1234, 1234567.5, 1.234]),
        (["0,125", "1,234"], [0.125, 1.234]),
        (["1 234,5", "1'234", "１２"], [1234.5, 1234, 12]),
        (["−5", "(6.5)", "7-"], [-5, -6.5, -7]),
        (["n/a", "NaN", "inf", "1e999", "about 5", "7-9", "1,2,3", "-", "1_0", "12 5"], [NAN] * 10),
        ([None], [NAN]),
    ],
)
def test_numbers(cells, numbers):
    np.testing.assert_array_equal(parse_numbers(column(*cells)), numbers)


def test_a_lone_comma_before_three_digits_is_asked_about_unless_numbers_are_whole():
    with pytest.raises(InputError, match=r"row 3, column x: '1,234' can be 1234 or 1\.234"):
        parse_numbers(column("850", "1,234"))
    assert parse_numbers(column("850", "1,234", "46.009"), whole=True).tolist() == [850, 1234, 46009]


@QUICK
@given(st.lists(st.integers(-(10**11), 10**11), min_size=1), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_grouping_gives_the_number_back(cents, marks):
    cells = [f"{value / 100:,.2f}".translate(str.maketrans(",.", marks)) for value in cents]
    assert parse_numbers(column(*cells)).tolist() == [value / 100 for value in cents]


@QUICK
@given(st.text("0123456789.,-+e( )/:Tjan٣²", max_size=12))
def test_any_text_is_a_value_empty_or_a_message(text):
    for parse in (parse_numbers, parse_dates, parse_times, parse_degrees):
        try:
            assert len(parse(column(text))) == 1
        except InputError as error:
            assert "row 2" in str(error)


@QUICK
@given(
    st.lists(st.datetimes(pd.Timestamp("1960-01-01"), pd.Timestamp("2040-01-01")), max_size=5),
    st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%Y/%m/%d", "%d %b %Y", "%B %d, %Y", "%d-%b-%y"]),
    st.sampled_from([" %H:%M", "T%H:%M:00Z", " %I:%M:00 %p", " %-H:%-M", " %H:%M:00.000+02:00"]),
)
def test_any_spelling_gives_the_moment_back(moments, date, time):
    moments = [pd.Timestamp(moment).floor("min") for moment in [*moments, "2020-01-31"]]
    assert parse_dates(column(*(moment.strftime(date + time) for moment in moments))).tolist() == moments


def test_serial_numbers_and_impossible_dates():
    parsed = parse_dates(column("45322.5", "20240131", "2023-02-30", "soon", None, "2024-01-31 25:00", "2024"))
    assert parsed.dropna().to_dict() == {
        2: pd.Timestamp("2024-01-31 12:00"),
        3: pd.Timestamp("2024-01-31"),
        7: pd.Timestamp("2024-01-31"),
    }


def test_day_and_month_order_is_settled_for_the_column_or_asked_for():
    assert parse_dates(column("01/02/2024", "01/13/2024"))[2] == pd.Timestamp("2024-01-02")
    assert parse_dates(column("01/02/2024"), "dmy")[2] == pd.Timestamp("2024-02-01")
    with pytest.raises(InputError, match="--date-order dmy"):
        parse_dates(column("01/02/2024", "03/04/2024"))
    with pytest.raises(InputError, match="one way"):
        parse_dates(column("13/02/2024", "02/13/2024"))
    with pytest.raises(InputError, match="does not fit"):
        parse_dates(column("13/02/2024"), "mdy")


def test_times_of_day():
    parsed = parse_times(column("2:30:00 PM", "14.30", "1430", "1899-12-30 14:30:00", "12:05 AM", "noon", "25:00"))
    assert (parsed.dropna().dt.total_seconds() / 60).tolist() == [870, 870, 870, 870, 5]


def test_degrees():
    cells = ["54.125", "-3,250", "(3.5)", "54.5 S", "W 3 15", "54°30.6'N", "54° 30' 36\" N", "54-30.6N", "54 75 N", "x"]
    expected = [54.125, -3.25, -3.5, -54.5, -3.25, 54.51, 54.51, 54.51, NAN, NAN, NAN]
    np.testing.assert_allclose(parse_degrees(column(*cells, None)), expected)


def test_an_identifier_that_lost_digits_or_is_a_placeholder_is_none():
    imos = parse_imo_numbers(column("IMO 9074729", "9.074729E+06", "9074729.0", "9.21E+06", "1234567", "9074728", None))
    assert imos.fillna(0).tolist() == [9074729] * 3 + [0] * 4
    mmsis = parse_mmsis(column("257123450", "2.57123450e8", "2,57123E+08", "3E+08", "367000000", "222222222", "12"))
    assert mmsis.fillna(0).tolist() == [257123450] * 2 + [0] * 5


@pytest.mark.parametrize(
    ("neighbours", "tons"),
    [
        ([], 320.125),
        (["850"], 320.125),
        (["9610", "11.662"], 320.125),
        (["7.5"], 320.125),
        (["850", "11.662"], 320.125),
        (["1.500,5"], 320_125),
    ],
)
def test_three_decimals_make_no_ship_larger_than_any_afloat(neighbours, tons):
    assert parse_tonnages(column("320.125", *neighbours))[2] == tons


def test_three_decimals_are_thousands_where_the_column_writes_all_its_thousands_so():
    assert parse_tonnages(column("159.187", "850", "11.662")).tolist() == [159_187, 850, 11_662]
    assert parse_tonnages(column("159.187", "9610", "11.662")).tolist() == [159.187, 9_610, 11_662]


@pytest.mark.parametrize(
    ("cell", "hours"), [("2020-06-01 0300Z", 0), ("1 Jun 2020 03:00 AEST", 10), ("1.6.2020 0300 CST", None)]
)
def test_a_date_is_read_whatever_zone_follows_it(cell, hours):
    assert parse_dates(column(cell)).tolist() == [pd.Timestamp("2020-06-01 03:00")]
    assert parse_offsets(column(cell)).dropna().tolist() == ([] if hours is None else [pd.Timedelta(hours=hours)])


def test_a_time_tells_its_zone():
    cells = [
        "2022-06-01T03:00:00Z",
        "0300 UTC",
        "03:00-0330",
        "1.6.2022 03:00 (UTC+8)",
        "2022-06-01T03:00+02:00[Europe/Oslo]",
        "03:00 CEST",
        "03:00 LT",
        "3:00",
    ]
    np.testing.assert_array_equal(
        parse_offsets(column(*cells)).dt.total_seconds() / 3600, [0, 0, -3.5, 8, 2, 2, NAN, NAN]
    )
    assert set(parse_times(column(*cells))) == {pd.Timedelta(hours=3)}


def test_whole_numbers_other_than_tonnages_may_be_of_any_size():
    assert parse_numbers(column("500.000"), whole=True).tolist() == [500_000]


def test_a_day_keeps_its_date_in_any_zone():
    cells = ["2014-06-20T20:00:00-04:00", "2014-06-21T00:00:00+02:00", "2014-06-21T07:30:00+09:00", "2014-06-21 23:00"]
    assert set(parse_days(column(*cells))) == {pd.Timestamp("2014-06-21")}
