import pytest

from orchestration.errors import InputError
from orchestration.home.variables import built_in
from orchestration.steps.accidents.user_files import read_corrections, read_vocabulary


def saved(folder, text, name="corrections.csv"):
    (folder / name).write_text(text)
    return folder / name


def test_values_get_the_warehouses_spelling(tmp_path):
    text = """Record;Field;Value
C1;Occurred on;31.01.2024
C1;local_time;2:30 PM
C1;latitude;-12,5
C1;gross_tonnage;46.009
C1;year_built;1999
C1;imo;IMO 9074729
C1;flag;pan
C1;waters;Open sea
C1;severity;
C2;exclude;no
"""
    lines = read_corrections(saved(tmp_path, text), built_in())
    assert lines["value"].fillna("").tolist() == [
        "2024-01-31", "14:30:00", "-12.5", "46009.0", "1999", "9074729", "PAN", "open_sea", "",
    ]  # fmt: skip
    assert lines.loc[lines["is_about_ship"], "line"].tolist() == [5, 6, 7, 8]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("C1,colour,red,", "row 2, column field: 'colour' must be one of occurred_on"),
        ("C1,severity,awful,", "row 2, column value: 'awful' must be one of less_serious, serious, very_serious"),
        ("C1,latitude,91,", "from -90 to 90"),
        ("C1,imo,9074720,", "check digit"),
        ("C1,occurred_on,2023-02-30,", "a date such as"),
        ("C1,same_as,,", "row 2: the value is empty"),
        (",severity,serious,", "row 2: the record is empty"),
        ("C1,severity,serious,one, two\nC2,exclude,,", "row 2: 5 cells"),
    ],
)
def test_a_wrong_line_is_named(tmp_path, line, message):
    with pytest.raises(InputError, match=f"corrections.csv.*{message}"):
        read_corrections(saved(tmp_path, f"record,field,value,reason\n{line}\n"), built_in())


@pytest.mark.parametrize("text", ["", "record,field,value,reason\n", "record,field,value,reason\n,,,\n"])
def test_a_file_whose_lines_were_all_deleted_corrects_nothing(tmp_path, text):
    assert read_corrections(saved(tmp_path, text), built_in()).empty


def test_a_vocabulary_must_name_a_field_and_a_declared_state(tmp_path):
    with pytest.raises(InputError, match="row 2: the field is empty"):
        read_vocabulary(saved(tmp_path, "words,state\nDhow,cargo\n", "mine.csv"), built_in())
    with pytest.raises(InputError, match="'dhow' must be one of cargo"):
        read_vocabulary(saved(tmp_path, "words,state\nDhow,dhow\n", "ship_type.csv"), built_in())
