"""Consequences, and what later releases do to earlier ones."""

from datetime import date

import pytest

from orchestration.home import Home
from orchestration.operations import intake
from orchestration.readers.reading import ReadOptions
from orchestration.warehouse import database
from tests.dbt_project.accidents import revised
from tests.dbt_project.accidents.conftest import export, fused, record

HARM = "loss_of_life, injury, total_loss, pollution, deaths, death_toll"


@pytest.fixture(scope="module")
def revised_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("revised")
    home = Home(folder / "home")
    files = {home.root / name: text for name, text in revised.USER_FILES.items()}
    files |= {folder / "maib" / name: text for name, text in revised.MAIB.items()}
    for path, text in (files | {folder / "own.csv": revised.COASTGUARD, folder / "own.toml": revised.MAPPING}).items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    for number, (year, layout, listed) in enumerate(revised.RELEASES):
        records = [record(reference, ships, **cells) for reference, ships, cells in listed]
        intake.add(home, "accidents", [export(folder / f"{number}.csv", layout, records)], date(year, 1, 1))
    intake.add(home, "accidents", [folder / "maib"])
    intake.add(home, "accidents", [folder / "own.csv"], options=ReadOptions(folder / "own.toml"))
    return fused(home)


@pytest.fixture(scope="module")
def rows(revised_home):
    with database.published(revised_home) as connection:
        yield lambda query: connection.execute(query).fetchall()


@pytest.fixture
def accident(rows):
    return lambda reference, columns: rows(f"select {columns} from fct_accidents where reference = '{reference}'")[0]


@pytest.fixture
def changes(rows):
    return lambda reference: rows(f"select field, old, new, rule from corrections where record = '{reference}'")


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        ("C1", ("yes", "no", "yes", "no", 7, "two_to_nine")),
        ("C2", ("no", "yes", "no", "yes", None, "zero")),
        ("C3", ("yes", None, None, None, 12, "ten_or_more")),  # a count without a list
        ("C4", ("yes", "no", "no", "no", None, None)),  # a list with a count of 0
        ("C10", (None,) * 6),
        ("K1", ("yes", "yes", "yes", "no", 3, "two_to_nine")),  # a row for each ship
        ("K2", ("yes", "no", "no", "no", 2, "two_to_nine")),
        ("K3", ("no", "no", "no", "yes", 0, "zero")),
        ("m1", ("yes", "yes", "yes", None, 2, "two_to_nine")),  # a row for each person
    ],
)
def test_consequences_come_from_lists_counts_and_columns(accident, reference, expected):
    assert accident(reference, HARM) == expected


def test_a_death_or_a_lost_ship_is_very_serious_whatever_the_grade(accident, changes):
    assert [accident(reference, "severity")[0] for reference in ("C1", "C2", "C3")] == [
        "very_serious", "serious", "very_serious",
    ]  # fmt: skip
    assert changes("C1") == [("severity", "serious", "very_serious", "a death makes an accident very serious")]


def test_a_source_without_grades_gets_none(rows):
    assert rows("select count(*), count(severity) from fct_accidents where source = 'coastguard'") == [(4, 0)]


def test_the_analysts_count_of_the_dead_reaches_the_severity(accident):
    assert accident("C14", "loss_of_life, death_toll, severity") == ("yes", "one", "very_serious")


def test_a_ship_that_vanished_is_no_accident_to_a_person(accident):
    found = [accident(reference, "accident_type, total_loss") for reference in ("C5", "C6", "C7")]
    assert found == [("sinking", "yes"), ("sinking", "yes"), ("occupational", "no")]
    assert accident("C5", "narrative") == ("The master reported flooding, and no more was heard.",)


def test_no_narrative_makes_a_lost_ship_an_accident_to_a_person(accident):
    assert accident("C16", "accident_type, total_loss") == (None, "yes")


def test_a_ship_is_lost_once_on_the_day_that_its_narrative_names(rows, changes):
    assert rows("select occurred_on::varchar, deaths from fct_accidents where ship_name = 'QUINCE'") == [
        ("2012-02-02", 4)
    ]
    assert ("occurred_on", "2012-01-01", "2012-02-02") in [change[:3] for change in changes("C17")]


def test_the_report_of_the_loss_gives_the_date_unless_its_narrative_names_the_other(accident):
    assert accident("C28", "occurred_on::varchar") == ("2009-08-18",)
    assert accident("C30", "occurred_on::varchar") == ("2011-05-26",)


def test_losses_that_may_be_of_two_ships_stay_apart(accident, rows):
    assert len({accident(f"C{number}", "accident_id") for number in range(22, 28)}) == 6
    assert rows("select reference, other_reference from fct_doubtful_pairs") == [("C22", "C23"), ("C26", "C27")]


def test_a_vaguer_word_replaces_no_exact_one(accident):
    assert accident("C8", "ship_type, accident_type") == ("recreational", "grounding")


def test_inland_gives_way_to_a_position_at_sea(accident, changes):
    assert changes("C10") == [("waters", "inland", "open_sea", "the position is on the open sea")]
    assert accident("C11", "waters") == ("inland",)


def test_a_replaced_ship_inherits_nothing_and_a_respelt_one_all(accident):
    assert accident("C12", "ship_name, imo, flag") == ("WILLOW", None, None)
    assert accident("C13", "ship_name, imo, flag") == ("MARIGOLD", 9502972, "MLT")
    assert [accident(f"C{number}", "flag")[0] for number in revised.RENAMED] == [None, None, None, None, "MLT"]


def test_a_deleted_duplicate_is_listed_and_decides_nothing(accident, rows):
    assert accident("C21", "severity, accident_type") == ("less_serious", None)
    assert rows("select reference, accident_id from fct_accident_references where is_deleted") == [("C20", "gisis:C21")]


def test_files_of_one_date_that_disagree_are_listed(changes):
    ((field, old, new, rule),) = changes("C15")
    assert (field, {old, new}, rule[:8]) == ("accident_type", {"fire", "grounding"}, "conflict")


def test_own_variables_become_columns(accident, changes):
    columns = "stage, length, hull, pilot, visibility"
    assert accident("K1", columns) == ("under_way", 31.5, "<5 mm", "yes", "very_poor")
    assert accident("K3", columns) == ("berthed", None, "Steel", None, None)
    assert changes("K3") == [("length", "9000", None, "outside the declared bounds")]
    assert accident("C1", columns) == (None,) * 5


def test_each_row_of_a_case_is_a_ship_with_its_own_values(rows):
    assert rows("select ship_type, length, hull from fct_accident_ships where accident_id like '%:K_'") == [
        ("Junk", 31.5, "<5 mm"),
        ("Ferry", 120, ">5 mm"),
        ("Junk", 12, "Steel"),
        ("Junk", 12, "Steel"),
        ("Junk", None, "Steel"),
        ("Sampan", 8, "Wood"),
    ]


def test_only_mapped_sources_keep_their_types_and_no_narrative_adds_ours(accident):
    types = [accident(reference, "accident_type")[0] for reference in ("K1", "K3", "K4", "C1")]
    assert types == ["Collision", "Fouled net", None, "grounding"]


def test_own_variables_take_vocabularies_corrections_and_coverage(accident, rows):
    assert accident("K2", "stage") + accident("K4", "stage, hull") == ("berthed", None, "Wood")
    assert rows("select field, value from fct_unknown_values") == [("stage", "Laid up")]
    ((known,),) = rows("select after * (select count(*) from fct_accidents) from fct_coverage where variable = 'stage'")
    assert known == pytest.approx(3)


def test_a_users_factor_is_read_from_text(accident):
    assert accident("C9", "snap_back, list_contains(from_narrative, 'snap_back')") == ("cited", True)


def test_maib_gives_the_visibility(accident):
    assert accident("m1", "visibility") == ("moderate",)


def test_trace_prints_no_terminal_escapes(cli, revised_home):
    traced = cli("trace", "K4", "--home", revised_home.root).out
    assert "aground" in traced
    assert set(traced) & set("\x1b\x07\x9b") == set()
