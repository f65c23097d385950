"""Whose accidents each count of ships covers, through the real readers and dbt."""

from datetime import date

import pytest

from modeling.risk.rates import rates
from orchestration.definitions.execute import materialize
from orchestration.demo.accidents.world import imo_number
from orchestration.home import Home
from orchestration.operations.intake import add
from orchestration.readers.reading import ReadOptions
from orchestration.steps.risk import assess_risk
from orchestration.warehouse.database import Warehouse
from tests.building import query

pytestmark = pytest.mark.slow

IMO = [imo_number(800_000 + number) for number in range(9)]
MAPPING = """source = "office"
[columns]
reference = "id"
occurred_on = "day"
severity = "severity"
[[ships]]
imo = "imo"
flag = "flag"
ship_type = "type"
gross_tonnage = "tons"
"""
ACCIDENTS = {
    "tanker": f"2015-03-01,{IMO[0]},Malta,tanker,9000",
    "bulker": f"2016-03-01,{IMO[1]},Malta,bulk carrier,",
    "trawler": f"2015-04-01,{IMO[2]},Malta,fishing,400",
    "launch": f"2015-05-01,{IMO[3]},Malta,passenger,60",
    "coaster": "2015-06-01,,Malta,cargo,300",
    "lake ferry": "2015-07-01,,Malta,passenger,",
    "uncounted year": f"2016-08-01,{IMO[4]},Peru,cargo,900",
    "counted year": f"2015-08-01,{IMO[5]},Peru,cargo,900",
    "uncounted flag": f"2015-09-01,{IMO[6]},Chile,cargo,900",
}
UNCTAD = "Economy_Label,2015_Number_of_ships_Value,2016_Number_of_ships_Value\n"
EXPOSURE = [
    (1, UNCTAD + "World,900,900\nSouth America,50,\nMalta,100,100\nPeru,50,\n"),
    (2, UNCTAD + "Malta,100,300\n"),
    (3, "year,type,ships\n2015,Fishing,70\n2015,Oil tanker,10\n2015,Chemical tanker,20\n2015,Trireme,5\n"),
    (
        4,
        f"imo,flag,valid_from,valid_to\n{IMO[0]},NOR,2010-01-01,2015-03-01\n{IMO[1]},NOR,2016-02-01,\n{IMO[7]},NOR,2001-01-01,\n",
    ),
]


@pytest.fixture(scope="module")
def counted_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exposure")
    home = Home(folder / "home")
    (folder / "map.toml").write_text(MAPPING)
    rows = [f"{name},{cells},very serious" for name, cells in ACCIDENTS.items()]
    (folder / "cases.csv").write_text("\n".join(["id,day,imo,flag,type,tons,severity", *rows]))
    add(home, "accidents", [folder / "cases.csv"], date(2020, 1, 1), ReadOptions(folder / "map.toml"))
    for month, text in EXPOSURE:
        (folder / f"{month}.csv").write_text(text)
        add(home, "exposure", [folder / f"{month}.csv"], date(2020, month, 1))
    for delivery in home.raw.deliveries():
        home.raw.decide(delivery, "accept", "a test")
    materialize(home, "fct_exposure_ships", "fct_releases", "rejects")
    return home.refreshed()


@pytest.fixture(scope="module")
def bundle(counted_home):
    return assess_risk(Warehouse(counted_home), counted_home.settings.training, counted_home.variables, [])


def counts(result):
    return {row["group"]: (row["accidents"], row["ship_years"]) for row in result["rows"]}


def test_each_fleet_covers_its_own_ships(counted_home):
    covered = query(
        counted_home, "select fleet, reference from fct_exposure_ships join fct_accidents using (accident_id)"
    )
    assert covered["reference"].str.lower().groupby(covered["fleet"]).agg(set).to_dict() == {
        "unctad_by_flag": {"tanker", "bulker", "coaster", "counted year"},
        "table_by_type": {"tanker", "trawler"},
        "register": {"tanker"},
    }


def test_overlaps_and_gaps_are_named_and_never_added_up(bundle):
    result = rates(bundle)
    assert (counts(result), result["left_out"]) == ({"MLT": (3, 400), "PER": (1, 50)}, 5)
    for said in ("Files overlap in 2016", "no count for Peru", "not added to it: register"):
        assert said in " ".join(result["notes"])


def test_types_are_summed_and_an_unknown_one_is_rejected(bundle, counted_home):
    assert counts(rates(bundle, "ship_type")) == {"fishing": (1, 70), "tanker": (1, 30)}
    assert query(counted_home, "select reason from rejects")["reason"].tolist() == ["an unknown ship type: Trireme"]


def test_a_register_counts_the_ships_listed_when_a_year_began(bundle):
    assert counts(rates(bundle, "year", fleet="register")) == {2015: (1, 2), 2016: (0, 1)}


def home_with_fleet(folder, text):
    home = Home(folder / "home")
    (folder / "fleet.csv").write_text(text, encoding="utf-8")
    add(home, "exposure", [folder / "fleet.csv"], date(2020, 1, 1))
    home.raw.decide(home.raw.deliveries()[0], "accept", "a test")
    materialize(home, "fct_exposure", "rejects")
    return home


def test_a_flag_under_two_names_is_not_added_up_but_its_second_register_is(tmp_path):
    home = home_with_fleet(
        tmp_path,
        "year,flag,ships\n"
        "2015,Turkey,1200\n2015,Türkiye,1200\n2016,Türkiye,1250\n"
        '2015,Hong Kong,2000\n2015,"China, Hong Kong SAR",2100\n'
        "2015,Morocco,90\n2015,MAR,90\n"
        "2015,Norway,500\n2015,Norway (NIS),500\n"
        "2015,Portugal,80\n2015,Madeira,300\n2015,Portugal (Madeira),300\n"
        "2015,New Zealand,40\n2015,NZL,40\n",
    )
    fleets = query(home, "select flag, year, ship_years from fct_exposure order by all")
    assert fleets.to_numpy().tolist() == [
        ["MAR", 2015, 90],
        ["NOR", 2015, 1000],
        ["NZL", 2015, 40],
        ["PRT", 2015, 380],
        ["TUR", 2015, 1200],
        ["TUR", 2016, 1250],
    ]
    assert query(home, 'select reason from rejects order by "row"')["reason"].tolist() == [
        "the same as an earlier row, for Turkey",
        *["different numbers of ships for one flag: China, Hong Kong SAR and Hong Kong"] * 2,
        "the same as an earlier row, for Morocco",
        "the same as an earlier row, for Madeira",
        "the same as an earlier row, for New Zealand",
    ]


def test_a_name_that_holds_another_flags_name_keeps_its_own_flag(tmp_path):
    flags = {
        "Congo [DRC]": "COD",
        "Congo, Dem. Rep. of the": "COD",
        "Dem. Rep. of the Congo": "COD",
        "Democratic Republic of Congo": "COD",
        "Congo-Kinshasa": "COD",
        "Congo [Republic]": "COG",
        "Korea, Dem. People's Rep. of": "PRK",
        "Dem. People's Rep. of Korea": "PRK",
        "Korea, North": "PRK",
        "Korea, Republic of": "KOR",
        "China, Taiwan Province of": "TWN",
        "China, Macao SAR": "MAC",
        "Republic of China": "TWN",
        "People's Republic of China": "CHN",
        "Virgin Islands of the United States": "VIR",
        "South Georgia and the South Sandwich Islands": "SGS",
    }
    rows = [f'{year},"{name}",10' for year, name in enumerate(flags, 2000)]
    home = home_with_fleet(tmp_path, "\n".join(["year,flag,ships", *rows]))
    assert query(home, "select flag from fct_exposure order by year")["flag"].tolist() == list(flags.values())
