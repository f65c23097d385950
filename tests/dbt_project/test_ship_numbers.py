"""SQL and Python must take the same numbers for identifiers."""

import duckdb
import jinja2
import pandas as pd
import pytest

from orchestration.home.product import DBT_PROJECT
from orchestration.readers.values import parse_imo_numbers, parse_mmsis

MACROS = jinja2.Template((DBT_PROJECT / "macros" / "ship_numbers.sql").read_text("utf-8")).module
REPEATED = [int(str(digit) * length) for digit in range(10) for length in (7, 9)]


@pytest.mark.parametrize(
    ("macro", "parse", "sound", "unsound"),
    [
        (MACROS.valid_imo, parse_imo_numbers, [9074729, 9343687], [9074728, 1234567, 1111117, 9999993, 907472]),
        (MACROS.valid_mmsi, parse_mmsis, [257123450, 367000001], [367000000, 123456789, 992351000, 2571234]),
    ],
)
def test_placeholders_and_shortened_numbers_are_no_identifiers(macro, parse, sound, unsound):
    numbers = [*sound, *unsound, *REPEATED]
    ((in_sql,),) = duckdb.execute(f"select list({macro('n')}) from unnest(?) as given (n)", [numbers]).fetchall()
    assert [number for number in in_sql if number] == sound
    assert list(parse(pd.Series(numbers).astype("str")).dropna()) == sound
