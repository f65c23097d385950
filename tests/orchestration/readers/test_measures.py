from dataclasses import replace

import pytest

from orchestration.errors import InputError
from orchestration.readers.measures import read_measures, write_example

TOML = """[[measure]]
name = "Rafts"
reduction = 0.2
initial_cost = 1200
lifetime = 10
discount_rate = 0.05
"""


def unplaced(path):
    measures, threshold = read_measures(path)
    return [replace(measure, place="", lines=()) for measure in measures], threshold


@pytest.mark.parametrize("suffix", [".xlsx", ".csv"])
def test_the_example_is_the_same_as_a_table(tmp_path, suffix):
    for name in ("example.toml", f"example{suffix}"):
        write_example(tmp_path / name)
    assert unplaced(tmp_path / f"example{suffix}") == unplaced(tmp_path / "example.toml")
    with pytest.raises(InputError, match="not overwritten"):
        write_example(tmp_path / "example.toml")


def test_cells_as_people_type_them(tmp_path):
    path = tmp_path / "m.csv"
    path.write_text(
        "Name;Reduction;Initial cost;Lifetime;Discount rate;Flags;Remarks\n"
        "Rafts;10-30 %;$1.200 to 1 500 €;10;0,035;PAN, MLT;from a quote"
    )
    ((measure,), _) = read_measures(path)
    assert (measure.reduction, measure.initial_cost) == ((0.1, 0.3), (1_200, 1_500))
    assert (measure.discount_rate, measure.flags, measure.place) == ((0.035, 0.035), ("PAN", "MLT"), "m.csv, row 2")


def test_hong_kong_china_is_one_flag(tmp_path):
    (tmp_path / "m.toml").write_text(TOML + 'flags = "Panama, Hong Kong, China"')
    assert read_measures(tmp_path / "m.toml")[0][0].flags == ("Panama", "Hong Kong")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("0.2", "20", "line 9: reduction = 20 is over 100%"),
        ("0.2", "[0.3, 0.1]", "line 9: .* high end first"),
        ("0.2", "nan", "line 9: .* not a number"),
        ("1200", "-5", "line 10: .* negative"),
        pytest.param("1200", "9" * 400, "line 10: .* not a number", id="huge"),
        ("= 10", "= 0", "line 11: .* whole number from 1 to 100"),
        ("0.05", "5", "line 12: .* over 50%"),
        ("lifetime", "life", "line 11: life = 10 is not an entry"),
        ("lifetime = 10", "", "line 7: the measure lacks lifetime"),
        ("initial_cost = 1200", "", "line 7: the measure lacks initial_cost"),
        ("Other", " ", "line 8: .* is empty"),
        ("Other", "Rafts", "line 8: another measure"),
        ("[[measure]]", "[[measures]]", "line 7: 'measures' is out of place"),
        ("= 10", "= ten", "line 11"),
    ],
)
def test_a_bad_entry_is_named_with_its_line(tmp_path, old, new, said):
    (tmp_path / "m.toml").write_text(TOML + TOML.replace("Rafts", "Other").replace(old, new))
    with pytest.raises(InputError, match=said):
        read_measures(tmp_path / "m.toml")
