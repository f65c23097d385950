"""Linking ships to registers, through the real readers and dbt."""

from datetime import date

import pandas as pd
import pytest

from orchestration.definitions.execute import materialize
from orchestration.demo.accidents.world import imo_number
from orchestration.home import Home
from orchestration.operations.intake import add
from orchestration.readers.reading import ReadOptions
from orchestration.readers.tables import read_table, write_table
from orchestration.warehouse import database

REBUILT, REUSER, LISTED, TWIN, OTHER_TWIN, OLD = (imo_number(800_000 + stem) for stem in range(6))
JOINER, LATER, BEACHED = (imo_number(700_000 + stem) for stem in range(3))
# Forty ships in each of three blocks of numbers: sound, too low, and refuted by an accident.
FLEET = {imo_number(block + 100 * n): 2008 + n // 10 for block in (940_000, 870_000, 960_000) for n in range(40)}

MAPPING = """
source = "office"
[columns]
reference = "id"
occurred_on = "day"
severity = { default = "serious" }
event = { default = "fire" }
[[ships]]
imo = "imo"
mmsi = "mmsi"
name = "name"
flag = "flag"
gross_tonnage = "tons"
"""
ACCIDENTS = f"""id,day,imo,mmsi,name,flag,tons
before_rebuild,2012-05-01,{REBUILT},,ALDER,,
after_rebuild,2016-05-01,{REBUILT},,ALDER,,
after_validity,2021-05-01,{REBUILT},,ALDER,,
first_holder,2013-05-01,,219000001,,,
second_holder,2018-05-01,,219000001,,,
no_holder,2009-05-01,,219000001,,,
undated_mmsi,2014-05-01,,219000002,Comet,,
undated_mmsi_other_name,2015-05-01,,219000002,DUNE,,
named,2016-06-01,,,M/V Comet,Malta,5050
named_other_flag,2016-07-01,,,COMET,Cyprus,5000
named_other_size,2016-08-01,,,COMET,Malta,5500
named_no_size,2016-09-01,,,COMET,Malta,
named_before_built,1995-09-01,,,COMET,Malta,5000
named_twins,2016-10-01,,,GULL,Malta,700
after_register,2022-05-01,{LISTED},,COMET,,
registered,2015-01-01,{imo_number(940_000)},,,,
estimated,2015-02-01,{imo_number(942_510)},,,,
too_low,2015-03-01,{imo_number(872_510)},,,,
refuting,2001-04-01,{imo_number(962_510)},,,,
refuted,2015-04-01,{imo_number(962_520)},,,,
beyond_register,2015-05-01,{imo_number(980_000)},,,,
unlisted,2015-06-01,{OLD},,=KELP,Spain,
boat,2015-07-01,,,LARK,Spain,
namesake,2019-07-01,,,LARK,Spain,
before_joining,2010-05-01,{JOINER},,,,
after_joining,2012-05-01,{JOINER},,,,
before_entry,2012-06-01,{LATER},,,,
beached,2012-07-01,{BEACHED},,,,
old_beached,2012-08-01,{imo_number(821_000)},,,,
old_afloat,2012-09-01,{imo_number(821_001)},,,,
"""
OLD_FLEET = [imo_number(821_000 + 20 * n) for n in range(25)]
DISMANTLED = "IMO#,GT,BUILT,BENEFICIAL OWNER,PLACE,ARRIVAL\n"
DISMANTLED += "".join(f"{imo},900,1983,,,2013-02-01\n" for imo in [BEACHED, *OLD_FLEET])
DATED = f"""imo,mmsi,gross_tonnage,year_built,valid_from,valid_to,class_society
{REBUILT},219000001,1000,1990,2010-01-01,2014-12-31,dnv
{REBUILT},,1500,,2016,2019-12-31,non_iacs
{REUSER},219000001,300,,2017,,dnv
{JOINER},,,,2000-01-01,,Croatian Register of Shipping
{LATER},,,1970,2019-01-01,,
"""
SNAPSHOT = f"""imo,mmsi,name,flag,gross_tonnage,year_built,class_society
{LISTED},219000002,COMET,MLT,,,
{LISTED},,,,5000,2000,non_iacs
{TWIN},,GULL,MLT,700,,
{OTHER_TWIN},,GULL,MLT,705,,
""" + "".join(f"{imo},,,,9000,{year},\n" for imo, year in FLEET.items())


def links(home):
    materialize(home, "dim_ships")
    sql = "select reference, links.* from int_ship_links as links join int_accidents using (accident_id)"
    return database.Warehouse(home).query(sql).set_index("reference")


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ships")
    for name, text in {"map.toml": MAPPING, "a.csv": ACCIDENTS, "dated.csv": DATED, "all.csv": SNAPSHOT}.items():
        (folder / name).write_text(text)
    home = Home(folder / "home")
    add(home, "accidents", [folder / "a.csv"], date(2023, 1, 1), ReadOptions(folder / "map.toml"))
    (folder / "dismantled.csv").write_text(DISMANTLED)
    add(home, "ships", [folder / name for name in ("dated.csv", "all.csv", "dismantled.csv")], date(2020, 1, 1))
    return home


@pytest.fixture(scope="module")
def linked(office):
    return links(office)


def known(column, prefix=""):
    return column[column.index.str.startswith(prefix)].dropna().to_dict()


def test_dated_values_hold_only_in_their_period_but_the_year_built_always(linked):
    rebuilt = linked.loc[["before_rebuild", "after_rebuild", "after_validity"]]
    assert known(rebuilt["gross_tonnage"]) == {"before_rebuild": 1000, "after_rebuild": 1500}
    assert set(rebuilt["year_built"]) == {1990}
    assert set(rebuilt["link_method"]) == {"imo"}


def test_a_class_is_lent_neither_before_an_undated_release_nor_within_the_year_in_which_it_began(linked):
    classes = {"before_rebuild": "dnv", "first_holder": "dnv", "second_holder": "dnv", "after_register": "non_iacs"}
    classes |= {"before_joining": "non_iacs", "after_joining": "other_iacs"}  # IACS, in 2011
    assert known(linked["class_society"]) == classes


def test_an_mmsi_links_to_the_ship_that_held_it_on_the_day(linked):
    by_mmsi = linked.loc[linked["link_method"] == "mmsi", "imo"]
    assert known(by_mmsi) == {"first_holder": REBUILT, "second_holder": REUSER, "undated_mmsi": LISTED}


def test_a_name_links_only_with_flag_and_tonnage_and_one_candidate(linked):
    assert known(linked["imo"], "named") == {"named": LISTED}
    assert linked.loc["named", "link_method"] == "name"


def test_years_are_estimated_only_in_sound_ranges(linked):
    assert known(linked.loc[linked["year_built_estimated"], "year_built"]) == {"estimated": 2010, "old_afloat": 1983}
    assert linked.loc[["too_low", "refuting", "refuted", "beyond_register"], "year_built"].isna().all()


def test_values_known_only_because_the_ship_lasted_are_marked(linked):
    hindsight = linked["hindsight"].map(list)
    assert hindsight["named"] == ["gross_tonnage", "ship_age"]
    assert hindsight["registered"] == ["gross_tonnage"]
    assert hindsight["after_register"] == hindsight["after_rebuild"] == hindsight["estimated"] == []


def test_an_age_from_a_list_of_dismantled_ships_is_marked_unless_the_number_would_have_told_it(linked):
    ships = linked.loc[["beached", "old_beached", "old_afloat", "before_entry"]]
    assert ships["year_built"].tolist() == [1983, 1983, 1983, 1970]
    assert ships["hindsight"].map(list).tolist() == [["ship_age"], [], [], ["ship_age"]]
    assert ships["gross_tonnage"].isna().all()


def test_dim_ships_has_registered_and_reported_ships_once(office, linked):
    ships = database.Warehouse(office).query("from dim_ships").set_index("imo")
    assert len(ships) == len(FLEET) + len(OLD_FLEET) + 9 + 6
    assert ships.loc[REBUILT, ["gross_tonnage", "accidents"]].tolist() == [1500, 4]
    assert ships.loc[OLD, ["flag", "flag_source"]].tolist() == ["ESP", "office"]


@pytest.mark.slow
def test_missing_ships_can_be_filled_in_and_added_back(office, linked, cli, tmp_path):
    out = tmp_path / "missing.csv"
    materialize(office, *database.SUMMARY_TABLES)
    database.Warehouse(office).publish()
    assert cli("missing", "--out", out, "--home", office.root).code == 0
    assert '"\'=KELP"' in out.read_text()
    assert cli("missing", "--out", out, "--home", office.root).code == 2

    ships = read_table(out).frame.set_index("accidents")
    assert {"unlisted", "estimated", "boat"} <= set(ships.index)
    assert not {"registered", "named"} & set(ships.index)
    assert pd.isna(ships.loc["estimated", "year_built"])
    ships.loc[["unlisted", "boat"], ["gross_tonnage", "year_built"]] = [["850", "1981"], ["40", "1999"]]
    write_table(ships, out)
    add(office, "ships", [out], date(2023, 2, 1))

    after = links(office).loc[linked.index]
    changed = after["gross_tonnage"].notna() & linked["gross_tonnage"].isna() & ~after.index.str.startswith("named")
    assert known(after.loc[changed, "gross_tonnage"]) == {"unlisted": 850, "boat": 40}
    assert known(after.loc[changed, "year_built"]) == {"unlisted": 1981, "boat": 1999}


def test_a_ship_known_only_from_inspections_has_an_estimated_year_like_one_from_an_accident(home, tmp_path):
    inspected = imo_number(942_511)
    files = {"ships": SNAPSHOT, "inspections": f"imo,date,deficiency_codes,detained\n{inspected},2018-05-01,,no\n"}
    (mapping := tmp_path / "office.toml").write_text(MAPPING)
    for kind, text in {"accidents": ACCIDENTS, **files}.items():
        (path := tmp_path / f"{kind}.csv").write_text(text)
        add(home, kind, [path], date(2023, 1, 1), ReadOptions(mapping=mapping if kind == "accidents" else None))
    materialize(home, "int_ship_year_estimates")
    years = database.Warehouse(home).query("from int_ship_year_estimates").set_index("imo")["year_built"]
    assert years[inspected] == years[imo_number(942_510)]
