"""From figures to accidents, on the demo's synthetic home and on the real exports, checked against plain SQL."""

import io
import shutil
import time

import duckdb
import pandas as pd
import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect

from orchestration.home import Home
from orchestration.home.files import visible
from orchestration.web.app import create_app
from orchestration.web.casebook import highlighted
from tests.analysed import SCRIPT


def client_of(home):
    return TestClient(
        create_app(home, lambda: home.registry("accidents").find("champion")), base_url="http://localhost"
    )


def sql(home, query):
    with duckdb.connect(home.warehouse.resolve(), read_only=True) as warehouse:
        return warehouse.sql(query).fetchall()


def eventually(look):
    for _ in range(600):
        if seen := look():
            return seen
        time.sleep(0.2)
    pytest.fail("It did not happen within two minutes.")


@pytest.fixture(scope="module")
def client(demo_home):
    return client_of(demo_home)


@pytest.fixture(scope="module")
def address(explorer, demo_home):
    with explorer("--home", demo_home.root) as url:
        yield url


def found(client, **asked):
    reply = client.get("/api/matches", params={"scope": "all", "limit": 1000, **asked}).raise_for_status().json()
    return [row["accident_id"] for row in reply["rows"]]


def test_a_flag_lists_its_own_ships_and_not_its_groups(client, demo_home):
    [(flag,)] = sql(
        demo_home,
        "select flag from fct_accident_ships where flag is not null group by all order by count(*), flag limit 1",
    )
    expected = sql(demo_home, f"select distinct accident_id from fct_accident_ships where flag = '{flag}'")
    assert sorted(found(client, given=f"flag={flag}")) == sorted(each for (each,) in expected)


def test_findings_about_a_ship_hold_for_one_ship(client, demo_home):
    states = client.get("/api/variable?name=gross_tonnage").json()
    expected = sql(
        demo_home,
        "select distinct accident_id from fct_accident_ships join fct_accidents as accidents using (accident_id) "
        f"where fct_accident_ships.ship_type = 'fishing' and fct_accident_ships.gross_tonnage < {states['edges'][0]} "
        "and accidents.severity = 'very_serious'",
    )
    given = ["ship_type=fishing", f"gross_tonnage={states['states'][0]['label']}", "severity=very_serious"]
    assert expected
    assert sorted(found(client, given=given)) == sorted(each for (each,) in expected)


def test_an_accident_is_found_by_name_number_reference_and_words(client, demo_home):
    [(accident, reference, name, imo, narrative)] = sql(
        demo_home,
        "select accident_id, reference, ship_name, imo, narrative from fct_accidents "
        "where imo is not null and ship_name is not null and narrative is not null order by all limit 1",
    )
    for words in (reference, name.lower(), f"IMO {imo}", f"{reference} {max(narrative.split(), key=len)}"):
        assert accident in found(client, words=words)
    assert found(client, words="'; drop table fct_accidents; -- (") == []
    download = pd.read_csv(io.BytesIO(client.get("/api/matches.csv", params={"words": reference}).content))
    assert narrative in set(download["narrative"])
    assert "Synthetic" in download["note"][0]


def test_every_kind_of_accident_has_a_page(client, demo_home):
    kinds = "narrative is null, latitude is null, accident_type is null, severity, ship_name is null, deaths > 0"
    for (accident,) in sql(demo_home, f"select min(accident_id) from fct_accidents group by {kinds}"):
        assert "Where each value came from" in client.get(f"/accident/{accident}").raise_for_status().text
    assert "No accident has the reference" in client.get("/accident/nothing").text


def test_a_narrative_is_marked_and_stays_text():
    marked = highlighted(f"{SCRIPT} The  master\nslept. All were saved.", ["The master slept."])
    assert "<mark>The  master\nslept.</mark> All" in marked
    assert "<img" not in marked


def test_rows_dots_and_similar_accidents_lead_to_an_accidents_page(page, address, demo_home):
    [(reference, sentence)] = sql(
        demo_home,
        "select known.reference, sentence from fct_text_evidence join fct_accidents as known using (accident_id) "
        "where role = 'cited' and latitude between -50 and 60 and contains(narrative, sentence) order by all limit 1",
    )
    page.goto(f"{address}?view=matches")
    page.get_by_role("searchbox").fill(reference)
    page.keyboard.press("Enter")
    expect(page.locator("#match-count")).to_contain_text("1 match")
    dot = page.locator('#map .dots:not([d=""])').evaluate(
        "path => DOMPoint.fromPoint(path.getPointAtLength(0)).matrixTransform(path.getScreenCTM()).toJSON()"
    )
    page.mouse.click(dot["x"] + 2, dot["y"])
    expect(page.locator(".narrative mark", has_text=sentence)).to_be_visible()
    page.go_back()
    page.locator("#match-rows td").first.click()
    expect(page.locator(".case")).to_contain_text(reference)
    here = page.url
    page.locator(".similar a").first.click()
    expect(page).not_to_have_url(here)
    expect(page.locator(".case h1")).to_be_visible()


def test_the_narratives_are_indexed_before_any_search_and_again_after_a_run(explorer, demo_home, tmp_path):
    home = Home(shutil.copytree(demo_home.root, tmp_path / "home", symlinks=True, ignore=lambda *_: ["cache"]))
    with explorer("--home", home.root):
        first = eventually(lambda: visible(home.cache("similar")))
        newer = shutil.copytree(home.warehouse.resolve().parent, home.warehouse.resolve().parent.with_name("9"))
        (link := tmp_path / "link").symlink_to(newer / home.warehouse.name)
        link.replace(home.warehouse)
        assert eventually(lambda: set(visible(home.cache("similar"))) - set(first))


def test_a_description_finds_similar_accidents(page, address):
    page.goto(f"{address}?view=similar&given=ship_type=fishing")
    page.locator("#similar textarea").fill("fire in the engine room")
    page.get_by_role("button", name="Find").click()
    expect(page.locator(".similar li").first).to_contain_text("engine")
    expect(page.locator(".similar li")).to_have_count(10)


@pytest.mark.parametrize("which", ["demo_home", pytest.param("real_home", marks=pytest.mark.real_data)])
def test_the_whole_network_is_readable_on_a_laptop(page, explorer, request, which):
    page.set_viewport_size({"width": 1280, "height": 800})
    with explorer("--home", request.getfixturevalue(which).root) as url:
        page.goto(url)
        expect(page.locator("#answer table")).to_be_visible()
    expect(page.locator(".network")).to_be_in_viewport(ratio=0.999)
    sizes = page.locator(".network text").evaluate_all(
        "texts => texts.map(text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a)"
    )
    assert min(sizes) >= 10.5
    gaps = page.locator(".state").evaluate_all(
        """states => states.map(state =>
            state.querySelector(".value").getBBox().x - state.querySelector(".label tspan").getComputedTextLength())"""
    )
    assert min(gaps) > 0  # no label runs into its figure


def test_each_arc_opens_itself(page, address):
    page.set_viewport_size({"width": 1280, "height": 2000})
    page.goto(address)
    expect(page.locator("#answer table")).to_be_visible()
    page.route("**/api/arc?*", lambda route: route.fulfill(body=""))
    arcs = page.locator(".arc").evaluate_all(
        """arcs => arcs.map(({dataset, lastElementChild: path}) => ({...dataset, spots: [0.3, 0.5, 0.7].map(along =>
            DOMPoint.fromPoint(path.getPointAtLength(along * path.getTotalLength()))
                .matrixTransform(path.getScreenCTM()).toJSON())}))"""
    )

    def opens(arc, spot):
        page.mouse.click(spot["x"], spot["y"])
        return page.locator(f'.arc.chosen[data-parent="{arc["parent"]}"][data-child="{arc["child"]}"]').count()

    # Where two arcs cross, a click may mean either.
    assert len(arcs) > 20
    assert [arc for arc in arcs if not any(opens(arc, spot) for spot in arc["spots"])] == []


@pytest.mark.real_data
def test_the_real_casebook_covers_the_years_that_are_not_learnt_from(real_home):
    client = client_of(real_home)
    [(early,)] = sql(real_home, "select count(*) from fct_accidents where occurred_year between 2005 and 2010")
    assert client.get("/api/matches?scope=all&since=2005-01-01&until=2010-12-31").json()["count"] == early > 2000
    assert found(client, words="El Faro")[0] == "gisis:C0010070"
    assert "Bahamas" in client.get("/accident/C0010070").text


@pytest.mark.real_data
def test_a_row_shows_the_ship_that_matches(real_home):
    """An Australian trawler collided with the Panamanian Beijing Bridge, which GISIS names first."""
    rows = client_of(real_home).get("/api/matches?scope=all&limit=1000&given=flag=AUS").json()["rows"]
    assert {row["flag"] for row in rows} == {"AUS"}
    assert ("C0012266", "SAXON ONWARD") in [(row["reference"], row["ship_name"]) for row in rows]
