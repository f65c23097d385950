"""The mart of ship-years, through the real readers and dbt."""

from datetime import date

import pytest

from orchestration.definitions.execute import materialize
from orchestration.demo.accidents.world import imo_number
from orchestration.errors import MissingInput
from orchestration.home import Home
from orchestration.operations.intake import add
from orchestration.readers.gisis.layouts import LEGACY
from orchestration.steps.ship_risk import SAMPLE, learn_ship_risk
from orchestration.warehouse import database

REFLAGGED, QUIET, LOST, NEW, VISITOR, REPORTING, STRANGER, SCRAPPED = (imo_number(800_000 + n) for n in range(8))
BEACHED, LATE = imo_number(800_008), imo_number(800_009)
REGISTER = f"""imo,flag,ship_type,year_built,class_society,valid_from,valid_to
{REFLAGGED},NOR,tanker,2000,dnv,2000-01-01,2019-06-30
{REFLAGGED},PAN,tanker,2000,non_iacs,2019-07-01,
{REFLAGGED},NOR,tanker,2000,dnv,2020,
{QUIET},,cargo,1990,,,
{LOST},LBR,cargo,1985,,,
{NEW},NOR,cargo,2019,dnv,,
{SCRAPPED},COM,cargo,1980,non_iacs,,2019-12-31
{BEACHED},PLW,cargo,,Indian Register of Shipping,2000-01-01,
{LATE},KHM,cargo,,Türk Loydu,2000-01-01,
"""
DISMANTLED = f"IMO#,BUILT,BENEFICIAL OWNER,PLACE,ARRIVAL\n{BEACHED},1980,,,2020-03-01\n{STRANGER},1980,,,2021-06-01\n"
COUNTED = f"imo,date,deficiency_count,inspection_type\n{LATE},2018-03-01,4,\n{LATE},2018-03-05,0,follow-up\n"
EARLIER = f"imo,flag,year_built\n{NEW},PAN,2019\n"
STRUCK = f"imo,gross_tonnage\n{REFLAGGED},900\n{STRANGER},900\n"
MRV = f"IMO Number,Name,Ship type,Reporting Period\n{REPORTING},DUNE,Bulk carrier,2018\n"
FIRST = f"""imo,date,deficiency_codes,detained
{REFLAGGED},2017-12-31,01101,no
{REFLAGGED},2018-01-01,07115,yes
{REFLAGGED},2018-01-01,10111,no
{REFLAGGED},2019-01-01,11101,no
{QUIET},2018-05-01,13101,no
{VISITOR},2018-12-31,,no
"""
REVISED = (
    f"imo,date,deficiency_codes,detained\n{QUIET},2018-05-01,,no\n{QUIET},2021-03-31,,no\n{QUIET},2031-01-01,,no\n"
)
ACCIDENTS = [
    (REFLAGGED, "2019-02-01", "Less serious", "Collision", "Ship remains fit to proceed"),
    (REFLAGGED, "2019-09-01", "Serious", "Fire or explosion", "Pollution,Ship rendered unfit to proceed"),
    (LOST, "2019-04-01", "Very serious", "Sinking", "Loss of life,Total loss of the ship"),
    (STRANGER, "2020-04-01", "Serious", "Collision", ""),
    (REFLAGGED, "2020-08-01", "Serious", "Collision", ""),
    (QUIET, "2021-02-01", "Serious", "Collision", ""),
]


@pytest.fixture(scope="module")
def fleet_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ship-years")
    home, lines = Home(folder / "home"), [",".join(LEGACY)]
    for number, (imo, day, severity, event, consequences) in enumerate(ACCIDENTS):
        cells = {"reference": f"C{number}", "ship_count": 1, "ship_list": f"SHIP {imo} (IMO {imo})"}
        cells |= {"date_text": f"{day} 10:00", "severity": severity, "event": event, "consequences": consequences}
        lines.append(",".join(f'"{cells.get(name, "")}"' for name in LEGACY.values()))
    files = [("accidents", "\n".join(lines)), ("ships", REGISTER), ("ships", STRUCK), ("ships", MRV)]
    files += [("ships", DISMANTLED), ("inspections", COUNTED)]
    for number, (kind, text) in enumerate([*files, ("inspections", FIRST), ("inspections", REVISED)]):
        (folder / f"{number}.csv").write_text(text)
        add(home, kind, [folder / f"{number}.csv"], date(2021, 7, 1 + number))
    (folder / "earlier.csv").write_text(EARLIER)
    add(home, "ships", [folder / "earlier.csv"], date(2019, 12, 1))
    for delivery in home.raw.deliveries():
        home.raw.decide(delivery, "accept", "a test")
    materialize(home, "fct_ship_years", "fct_deliveries", "dim_ships")
    return home.refreshed()


@pytest.fixture(scope="module")
def rows(fleet_home):
    def run(sql):
        with database.Warehouse(fleet_home).connect() as connection:
            return connection.execute(sql).fetchall()

    return run


@pytest.fixture(scope="module")
def ship(rows):
    return lambda imo, year, columns: rows(
        f"select {columns} from fct_ship_years where imo = {imo} and year(starts_on) = {year}"
    )[0]


def test_who_is_in_the_fleet(rows):
    assert dict(rows("select imo, list(year(starts_on) order by starts_on) from fct_ship_years group by imo")) == {
        REFLAGGED: [2019, 2020, 2021],
        QUIET: [2019, 2020, 2021],
        LOST: [2019],
        NEW: [2020, 2021],
        VISITOR: [2019, 2020, 2021],
        REPORTING: [2019],
        SCRAPPED: [2019],
        BEACHED: [2019, 2020],
        LATE: [2019, 2020, 2021],
    }


def test_only_the_twelve_months_before_count(ship):
    columns = "deficiency_certificates, deficiency_fire_safety, deficiency_navigation, deficiency_life_saving"
    assert ship(REFLAGGED, 2019, f"inspections, detained, {columns}") == (1, True, False, True, True, False)
    assert ship(REFLAGGED, 2020, f"inspections, detained, {columns}") == (1, False, False, False, False, True)


def test_not_inspected_is_not_clean(ship):
    assert ship(VISITOR, 2019, "inspections, deficiency_radio") == (1, False)
    assert ship(VISITOR, 2020, "inspections, deficiency_radio") == (0, None)


def test_particulars_are_those_at_the_start_and_never_from_a_list_of_accident_ships(ship):
    columns = "open_flag, iacs_class, ship_age, gross_tonnage"
    assert ship(REFLAGGED, 2019, columns) == (False, True, 19, None)
    assert ship(REFLAGGED, 2020, columns) == (True, False, 20, None)
    assert ship(QUIET, 2019, columns) == (None, None, 29, None)


def test_an_undated_flag_and_class_count_from_their_release_but_the_forecast_has_the_latest(ship):
    columns = "open_flag, iacs_class, ship_type"
    assert ship(LOST, 2019, columns) == ship(SCRAPPED, 2019, columns) == (None, None, "cargo")
    assert ship(NEW, 2020, columns) == (True, None, "cargo")
    assert ship(NEW, 2021, columns) == (False, True, "cargo")


def test_a_flag_and_class_dated_by_a_year_alone_count_from_the_next(ship):
    assert [ship(REFLAGGED, year, "open_flag, iacs_class") for year in (2020, 2021)] == [(True, False), (False, True)]


def test_open_registers_and_iacs_are_those_of_the_year(ship):
    assert [ship(BEACHED, year, "open_flag, iacs_class") for year in (2019, 2020)] == [(False, True), (True, True)]
    assert [ship(LATE, year, "open_flag, iacs_class") for year in (2019, 2020)] == [(True, False), (False, False)]


def test_a_list_of_dismantled_ships_gives_no_age(ship):
    assert ship(BEACHED, 2019, "ship_age") == (None,)


def test_counted_deficiencies_are_unknown_and_a_follow_up_is_no_clean_inspection(ship):
    assert ship(LATE, 2019, "inspections, deficiency_radio") == (1, None)


def test_a_year_shows_its_worst_accident(ship):
    columns = "accident, cause, severity, pollution, remains_fit, rendered_unfit, loss_of_life"
    assert ship(REFLAGGED, 2019, columns) == (True, "fire", "serious", True, False, True, False)
    assert ship(REFLAGGED, 2020, columns) == (True, "collision", "serious", None, None, None, None)
    assert ship(QUIET, 2020, "accident") == (False,)


def test_the_forecast_starts_after_the_last_inspection_and_has_no_outcome(ship):
    assert ship(QUIET, 2021, "starts_on, is_latest, inspections, accident") == (date(2021, 4, 1), True, 1, None)


def test_a_later_release_revises_an_inspection_and_all_rows_are_counted(ship, rows):
    assert ship(QUIET, 2019, "inspections, deficiency_machinery") == (1, False)
    counts = rows("select loaded, merged, rejected from fct_deliveries where kind = 'inspections' order by released")
    assert counts == [(1, 1, 0), (4, 2, 0), (2, 0, 1)]
    assert rows("select reason from rejects") == [("dated after the release",)]


def test_a_sample_keeps_every_accident_and_weighs_as_much_as_the_fleet(fleet_home):
    sample = database.Warehouse(fleet_home).query(SAMPLE, [2011, 2])
    assert (len(sample), sample["accident"].sum(), sample["weight"].sum()) == (5, 3, 14)


def test_so_few_accidents_are_lacking(fleet_home):
    with pytest.raises(MissingInput, match="the fleet has 3"):
        learn_ship_risk(database.Warehouse(fleet_home), fleet_home.settings.ship_risk, 2011, fleet_home.variables)
