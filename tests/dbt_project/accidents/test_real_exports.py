import re

import pandas as pd
import pytest

from orchestration.readers import accidents
from orchestration.readers.reading import ReadOptions
from orchestration.warehouse.database import published

pytestmark = pytest.mark.real_data

CURRENT = "gisis/export_2026-01_years_2011-2023.csv"
MISQUOTED = ["C1000613", "C0013751", "C0011073", "C0010882", "C0010827", "C0009539", "C0009479", "C0005827"]


@pytest.fixture(scope="module")
def real(real_home):
    with published(real_home) as connection:
        yield lambda query: connection.execute(query).fetchall()


def test_every_record_and_reference_is_accounted_for(real, real_data):
    assert real("from fct_deliveries where records != loaded + merged + rejected") == []
    assert real("select sum(loaded) from fct_deliveries") == real("select count(*) from fct_accidents")
    exported = set(re.findall(r'^"(C\d{7})",', (real_data / CURRENT).read_text("utf-8"), re.MULTILINE))
    kept = real(
        "select reference from fct_accidents union select reference from fct_accident_references where merge_rule > ''"
    )
    assert len(exported) == 4923
    assert exported <= {reference for (reference,) in kept}


def test_the_papers_cohort_before_merging_and_inference(real):
    ((count, fishing),) = real("""
        select count(*), avg((ship_type is not distinct from 'fishing')::int)
        from int_accident_records
        inner join int_record_values as given using (record_no)
        inner join int_record_ships using (record_no)
        where file_name like 'export_2026%' and given.field = 'waters' and given.value = 'open_sea'
            and year(occurred_on) between 2014 and 2022 and ship_no = 1
    """)
    assert count == pytest.approx(540, abs=10)
    assert fishing == pytest.approx(0.26, abs=0.02)


def test_the_type_is_known_without_the_narratives(real):
    ((known,),) = real(
        "select count(accident_type) / count(*) from int_accidents where occurred_year between 2011 and 2023"
    )
    assert known >= 0.85


def test_either_layout_alone_gives_the_position(real_data):
    def positions(paths):
        frames = [accidents.read(path, ReadOptions()).tables["accident_records"] for path in paths]
        return pd.concat(frames).groupby("reference")[["latitude", "longitude"]].last()

    apart = (positions([real_data / CURRENT]) - positions(sorted(real_data.glob("gisis_legacy/*.csv")))).dropna().abs()
    assert len(apart) > 2000
    assert (apart.max(axis="columns") <= 0.001).mean() >= 0.85


def test_misquoted_records_are_whole(real):
    found = real(f"""
        select occurred_on, ship_name
        from fct_accident_references as refs inner join fct_accidents using (accident_id)
        where refs.reference in {tuple(MISQUOTED)}
    """)
    assert [None in row for row in found] == [False] * len(MISQUOTED)


def test_biskras_four_references_are_one_accident(real):
    query = """select count(distinct refs.reference), count(distinct accident_id)
        from fct_accident_references as refs inner join fct_accident_ships using (accident_id) where name = 'BISKRA'"""
    assert real(query) == [(4, 1)]


def test_the_fishing_vessel_does_not_get_the_container_ships_tonnage(real):
    assert real("select ship_type, gross_tonnage from fct_accident_ships where accident_id = 'gisis:C0011068'") == [
        ("fishing", None),
        ("container", 46009),
    ]


def test_the_ships_lost_to_one_typhoon_stay_apart(real):
    day = "where occurred_on = '2017-11-04'"
    assert real(f"select count(*) from fct_accidents {day}") == real(
        f"select count(distinct ship_list) from int_accident_records {day} and file_name like 'export_2026%'"
    )


def test_the_current_layouts_words_are_all_known(real):
    unknown = """select * from fct_unknown_values where value in (
        select unnest([event, severity, location, flag_list, ship_type_list])
        from int_accident_records where layout = 'gisis')"""
    assert real(unknown) == []


def test_deaths_and_lost_ships_are_very_serious(real):
    graded = real("select distinct severity from fct_accidents where 'yes' in (loss_of_life, total_loss)")
    assert graded == [("very_serious",)]
    assert real("select deaths, total_loss from fct_accidents where reference = 'C0009779'") == [(7, "yes")]


def test_el_faro_and_butiraoi_were_lost_at_sea(real):
    found = real("select accident_type, total_loss from fct_accidents where reference in ('C0010070', 'C0010822')")
    assert found == [("sinking", "yes")] * 2
