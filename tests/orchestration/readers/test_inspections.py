from random import Random

import pytest

from orchestration.errors import InputError, UnknownLayout
from orchestration.readers.inspections import CATEGORIES, categories_of, read
from orchestration.readers.reading import ReadOptions


@pytest.fixture
def reading(tmp_path):
    def of(text, mapping=None):
        (tmp_path / "psc.csv").write_text(text)
        (tmp_path / "psc.toml").write_text(mapping or "")
        return read(tmp_path / "psc.csv", ReadOptions(tmp_path / "psc.toml" if mapping else None))

    return of


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("07115;01101EU;07106", "01 07"),
        ("7115.0", "07"),
        ("7", "07"),
        ("07 - Fire Safety", "07"),
        ("07101 - FIRE SAFETY - 12 hoses, 1500 litres<br>10111 - SAFETY OF NAVIGATION - Charts", "07 10"),
        ("11101;<fo", "11"),
        ("None", ""),
        ("17101", None),
        ("0711507116", None),
        ("rusty", None),
    ],
)
def test_categories(cell, expected):
    assert categories_of(cell) == expected


def test_any_list_of_codes_gives_its_categories():
    random = Random(0)
    for _ in range(300):
        chosen = random.choices(sorted(CATEGORIES), k=random.randint(1, 6))
        codes = [f"{category}{random.randint(101, 999)}".lstrip(random.choice(["", "0"])) for category in chosen]
        assert categories_of(random.choice([";", ", ", " ", "|", "\n"]).join(codes)) == " ".join(sorted(set(chosen)))


def test_every_row_is_kept_or_rejected_and_no_company_is_shown(reading):
    result = reading(
        "IMO No.,Date,Deficiency codes,Detained,Company\n"
        "9074729,2020-01-02,07115,Yes,ACME\n9074729,2020-02-02,,,ACME\n9074728,2020-01-02,,no,ACME\n"
        "9074729,soon,,no,ACME\n9074729,2020-01-02,17101,no,ACME\n9074729,2020-01-02,,perhaps,ACME\n"
        "9074729,2020-01-02,,no,ACME,ACME,ACME\n"
    )
    kept = result.tables["inspections"]
    assert kept["categories"].tolist() == ["07", ""]
    assert kept["detained"].isna().tolist() == [False, True]
    assert [reject.row for reject in result.rejects] == [4, 5, 6, 7, 8]
    assert result.records == 7
    assert "ACME" not in f"{result.rejects} {kept}"


def test_a_mapping_reads_other_names_and_words(reading):
    mapping = """source = "coast_guard"
    date_order = "mdy"
    [columns]
    imo = "VIN"
    date = "Day"
    deficiency_codes = "System"
    detained = { column = "Action", pattern = '(detained)', default = "no" }
    """
    text = "VIN,Day,System,Action\n9074729,01/02/2020,07 - Fire Safety,30 - Ship detained\n"
    text += "9074729,01/02/2020,15 - ISM,10\n"
    kept = reading(text, mapping).tables["inspections"]
    assert kept["inspected_on"].dt.month.tolist() == [1, 1]
    assert kept[["categories", "detained"]].to_numpy().tolist() == [["07", True], ["15", False]]


def test_a_file_without_codes_is_not_taken_for_clean_inspections(reading):
    with pytest.raises(UnknownLayout, match="deficiency_codes"):
        reading("imo,date,detained\n9074729,2020-01-02,no\n")


def test_the_older_codes_are_refused(reading):
    with pytest.raises(InputError, match=r"row 3.*older list"):
        reading("imo,date,deficiency_codes\n9074729,2005-01-02,1560\n9074729,2005-03-02,0715\n")


def test_further_deficiencies_of_a_detention_belong_to_the_row_above_even_a_rejected_one(reading):
    result = reading(
        "IMO No.,Company,Date of detention,Nature of deficiencies\n"
        "9074729,ACME,01.06.2024,07114 - FIRE SAFETY - Pumps\n,,,11104 - LIFE SAVING APPLIANCES - Boats\n"
        ",ACME,02.06.2024,01101 - CERTIFICATES\n,,,10111 - SAFETY OF NAVIGATION\n"
        "9074729,ACME,03.06.2024,01101 - CERTIFICATES\n9343687,A,B,04.06.2024,01101\n,,,13101 - MACHINERY\n"
    )
    kept = result.tables["inspections"]
    assert kept["categories"].tolist() == ["07", "11", "01"]
    assert kept["inspected_on"].dt.day.tolist() == [1, 1, 3]
    assert kept["detained"].all()
    assert [reject.row for reject in result.rejects] == [4, 5, 7, 8]


def test_counted_deficiencies_are_of_no_known_category_and_are_not_clean(reading):
    kept = reading(
        "Type,Date,Place,IMO number,Deficiencies,Detention\ninitial inspection,01.08.2024,Kobe,9074729,0,no\n"
        "initial inspection,02.08.2024,Kobe,9343687,7,yes\nfollow-up inspection,03.08.2024,Kobe,9343687,,no\n"
    ).tables["inspections"]
    assert kept["categories"].fillna("unknown").tolist() == ["", "unknown", "unknown"]
    assert kept["is_follow_up"].tolist() == [False, False, True]


@pytest.mark.real_data
@pytest.mark.parametrize(
    ("name", "rows", "detentions"),
    [("tokyomou_detention_list_2026-06.csv", 584, 158), ("tokyomou_inspections_japan_2024-08.csv", 332, 11)],
)
def test_the_tokyo_mous_files(real_data, name, rows, detentions):
    result = read(real_data / "psc_with_imo" / name, ReadOptions())
    kept = result.tables["inspections"]
    assert (len(kept), len(result.rejects)) == (rows, result.records - rows)
    assert len(kept[kept["detained"]].drop_duplicates(["imo", "inspected_on"])) == detentions
