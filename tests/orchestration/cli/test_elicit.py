import pytest
from openpyxl import load_workbook

from modeling.human_error.example import NOTE
from orchestration.errors import InputError, MissingInput
from orchestration.readers.elicitation import read_panel
from orchestration.steps.human_error import pool_answers


@pytest.fixture
def filled(cli, tmp_path):
    """Writes a workbook in which two of three experts answer 0.01 throughout, but for the cells given."""

    def write(name="answers.xlsx", **cells):
        path = tmp_path / name
        assert cli("elicit", "--out", path).code == 0
        workbook = load_workbook(path)
        for row in workbook["Answers"]["C3:D40"]:
            for cell in row:
                cell.value = 0.01
        for place, value in cells.items():
            workbook["Answers"][place] = value
        workbook.save(path)
        return path

    return write


def test_answers_become_a_model_that_other_commands_read(cli, filled):
    outcome = cli("elicit", filled(C3="High", D3="20%", C2=3), "--json")
    assert (outcome.code, outcome.json["notes"]) == (0, [])
    answer = cli("query", "fatigue", "--study", "human-error", "--json").json
    assert answer["posterior"]["yes"] == pytest.approx(0.75 * (0.7 + 0.9 + 1) / 3 + 0.25 * 0.2)


def test_answers_that_the_gate_refused_can_be_mended(cli, filled, home):
    certain = {f"{column}{row}": 1 for column in "CD" for row in range(3, 41)}
    refused = cli("elicit", filled("slip.xlsx", **certain))
    assert (refused.code, "1 was typed for 1%" in refused.err) == (1, True)
    assert home.registry("human-error").champion() is None
    assert cli("elicit", filled()).code == 0
    assert home.registry("human-error").champion() == "v0002"


def test_each_faulty_cell_is_named(cli, filled, home):
    outcome = cli("elicit", filled(C5=None, D7="so-so", D9=30, C2="senior"))
    assert outcome.code == 2
    for fault in ("C5 (Expert 1, A5): blank", "D7 (Expert 2, A7): 'so-so'", "D9 (", "C2 ("):
        assert fault in outcome.err
    assert not home.user_files


def test_cells_are_named_rightly_after_rows_and_columns_are_put_in_front(filled):
    path = filled(C5=None)
    workbook = load_workbook(path)
    workbook["Answers"].insert_rows(1, 2)
    workbook["Answers"].insert_cols(1)
    workbook.save(path)
    with pytest.raises(InputError, match=r"D7 \(Expert 1, A5\): blank"):
        read_panel(path.read_bytes(), path)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"A4": "A3"}, "rows 3 and 4"),
        ({"A4": None}, "code A4"),
        ({"C2": 0, "D2": 0}, "above 0"),
        ({"D1": "Expert 1"}, "D1:"),
    ],
)
def test_a_broken_layout_is_refused(filled, cells, message):
    path = filled(**cells)
    with pytest.raises(InputError, match=message):
        read_panel(path.read_bytes(), path)


def test_a_file_that_is_no_workbook_is_refused(cli, filled):
    path = filled()
    path.write_bytes(path.read_bytes()[:2_000])
    assert "cannot be read as a workbook" in cli("elicit", path).err


def test_an_unanswered_workbook_is_lacking_and_no_failure(cli, home):
    assert cli("elicit").code == 0
    with pytest.raises(MissingInput, match="no answers"):
        pool_answers(home.user_files["human_error.xlsx"], home.user_file("human_error.xlsx"))


def test_answers_are_never_overwritten(cli, filled, home):
    own = filled("home/human_error.xlsx")
    before = own.read_bytes()
    assert cli("elicit", "--example").code == cli("elicit", filled(C3="low")).code == 2
    assert own.read_bytes() == before


def test_every_output_of_the_example_says_that_it_is_illustrative(cli, home, tmp_path):
    study = ("--study", "human-error")
    assert NOTE in cli("elicit", "--example").out
    assert cli("elicit", "--json").json["notes"] == [NOTE]
    assert cli("sensitivity", *study, "--json").json["notes"] == [NOTE]
    assert NOTE in cli("query", "human_error", *study).err
    assert NOTE in (home.registry("human-error").find("champion") / "report.html").read_text()
