import pandas as pd
import pytest

from orchestration.errors import InputError
from orchestration.readers.columns import typed

SPEEDS = [f"{number / 4}" for number in range(30)]


def read(cells, states=None):
    notes = []
    return typed(pd.Series(cells, dtype="str", name="x"), states, notes), " ".join(notes)


@pytest.mark.parametrize(
    ("numbers", "words"),
    [
        (SPEEDS, ["-3. 25"]),
        ([*SPEEDS, *SPEEDS], ["2,5x", "7 kn"]),
        (SPEEDS, ["calm", "gusty"] * 5),
        (SPEEDS, ["unknown"] * 90),
        (["1", "2"], ["Not known"]),
    ],
)
def test_words_among_numbers_are_gaps_and_are_counted(numbers, words):
    column, notes = read([*numbers, *words])
    assert column.dropna().tolist() == list(map(float, numbers))
    assert f"In x, {len(words)} cell" in notes


@pytest.mark.parametrize(
    "cells",
    [
        ["1.1", "1.2", "1.10", "2.1"],
        ["1.0", "1.1", "1.10"],
        ["1,1", "1,10"],
        ["1.1", "1.1.1", "1.1.2", *"2345678"],
        ["0", "1", "2", "many"],
        ["a", None],
        ["1,234", "a", "b"],
    ],
)
def test_codes_and_grades_stay_as_written(cells):
    column, notes = read(cells * 3)
    assert (column.fillna("").tolist(), notes) == ([cell or "" for cell in cells] * 3, "")


def test_an_ambiguous_number_is_a_gap_if_it_is_rare_and_else_refused():
    mixed = [*SPEEDS, *SPEEDS, "2,5"]
    assert "1 cell that says '1,234'" in read([*mixed, "1,234"])[1]
    with pytest.raises(InputError, match="can be 1234 or"):
        read([*mixed, *["1,234"] * 5])


def test_a_measurement_written_in_two_ways_is_one_number():
    assert read(["1.1", "1.10", "2.05", "3.0"])[0].tolist() == [1.1, 1.1, 2.05, 3]


def test_names_that_differ_in_case_get_the_commonest_spelling():
    column, notes = read(["TUG", "Tug", "tug", "Tug", "Ro  ro", "Ro ro", "Ro ro", "NA"])
    assert column.value_counts().to_dict() == {"Tug": 4, "Ro ro": 3}
    assert "3 cells were read in another case" in notes


def test_a_declared_state_is_no_gap():
    assert read(["NA", "1", "?"], ["NA", "1"])[0].fillna("").tolist() == ["NA", "1", ""]
