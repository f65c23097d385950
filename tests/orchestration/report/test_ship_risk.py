"""Versions of the ship-risk study as they are published, from synthetic ship-years."""

from types import SimpleNamespace

import numpy as np
import pytest

from orchestration.home.files import write_atomically
from orchestration.home.studies import SHIP_RISK
from orchestration.steps.publish import publish
from orchestration.steps.ship_risk import FLEET, learn_ship_risk
from tests.modeling.ship_risk.fleet import FINDINGS, ship_years
from tests.orchestration.report.test_report import Page


def fleet(years=(2020, 2021, 2022), tanker_rate=0.09):
    """Others have 3% a year. Two accidents in three are in the North Sea. Half the quiet years are kept."""
    frame = ship_years(2_000, years).drop(columns=FINDINGS)
    random = np.random.default_rng(0)
    struck = random.random(len(frame)) < np.where(frame["ship_type"] == "tanker", tanker_rate, 0.03)
    is_north = random.random(len(frame)) < 2 / 3
    accidents = frame[["imo"]].assign(
        cause="fire",
        severity=np.where(is_north, "very_serious", "serious"),
        sea_area=np.where(is_north, "western_europe", "mediterranean"),
        latitude=np.where(is_north, 56.0, 35.0),
        longitude=np.where(is_north, 3.0, 18.0),
        time_of_day="night",
    )
    frame = frame.assign(**accidents.drop(columns="imo")[struck], accident=struck, total_loss=None, inspections=0)
    frame = frame.assign(name="<blink>TRADER " + frame["imo"].astype("str"), weight=np.where(struck, 1.0, 2.0))
    return frame[struck | (frame["imo"] % 2 == 0)]


@pytest.fixture
def release(home):
    """Publishes a version from these ship-years, and returns it."""

    def publish_from(frame):
        latest = frame[frame["starts_on"] == frame["starts_on"].max()]
        warehouse = SimpleNamespace(query=lambda sql, *_: latest if sql == FLEET else frame)
        write_atomically(home.user_file("corrections.csv"), str(frame["accident"].sum()))
        now = home.refreshed()
        return publish(now, SHIP_RISK, lambda: learn_ship_risk(warehouse, now.settings.ship_risk, 2011, now.variables))

    return publish_from


def page_of(bundle, home):
    return (home.registry("ship-risk").find(bundle.version) / "report.html").read_text("utf-8")


def test_the_report_says_where_when_and_why_with_a_map(release, home):
    frame = fleet()
    html = page_of(release(frame), home)
    page, accidents = Page(html), frame[frame["accident"]]
    north = (accidents["latitude"] == 56).mean()
    assert f"It rests on {frame['weight'].sum():,.0f} ship-years" in page.text
    assert f"sea areas were Western Europe ({north:.0%}) and Mediterranean ({1 - north:.0%})" in page.text
    assert "times of day were night (100%)" in page.text
    assert "clearly more common among ships of the type “tanker”" in page.text
    assert page.sections[:3] == ["news", "findings", "map"]
    assert 'class="dots up" d="M3,-56h0"' in html
    assert "blink" not in page.tags


def test_a_second_version_says_what_is_new(release, home):
    old, new = fleet(), fleet((2020, 2021, 2022, 2023))
    first, second = release(old), release(new)
    before, now = (each.tables["ranking"]["imo"].head(20).tolist() for each in (first, second))
    newcomer = next(imo for imo in now if imo not in before)
    text = Page(page_of(second, home)).text
    assert f"It learnt from {new['weight'].sum() - old['weight'].sum():,.0f} more ship-years" in text
    assert f"New among the 20 ships most at risk: <blink>TRADER {newcomer} (IMO {newcomer})" in text
    assert home.registry("ship-risk").champion() == "v0002"


def test_a_ranking_no_better_than_chance_names_no_ship_and_replaces_no_good_one(release, home, cli):
    release(fleet())
    text = Page(page_of(release(fleet(tanker_rate=0.03)), home)).text
    assert home.registry("ship-risk").champion() == "v0001"
    assert "ranks ships clearly worse than the champion" in text
    assert "It no longer ranks ships better than chance." in text
    assert "TRADER" not in text + cli("rank", "--model", 2).out
    assert {ship["rank"] for ship in cli("rank", "--model", 2, "--json").json} == {None}
    assert "TRADER" in cli("rank").out
