"""The traffic page in Chromium, on the demo's synthetic gulf."""

import re
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from modeling.bundles import read_bundle, write_bundle
from orchestration.home import Home
from orchestration.report.render import render


@pytest.fixture(scope="module")
def traffic_home(demo_home, tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("traffic"))
    shutil.copytree(demo_home.registry("traffic").folder, home.registry("traffic").folder)
    return home


@pytest.fixture(scope="module")
def bundle(traffic_home):
    return read_bundle(traffic_home.registry("traffic").find("champion"))


@pytest.fixture(scope="module")
def address(explorer, traffic_home):
    with explorer("--home", traffic_home.root, "--study", "traffic") as url:
        yield url.removesuffix("traffic").rstrip("/") + "/traffic"


def centre(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_click_survives_a_small_move_and_a_drag_is_no_click(page, address):
    page.goto(address)
    key = page.locator("#worst button").first.get_attribute("data-cell")

    def press_and_move(pixels):
        x, y = centre(page.locator(f'#map [data-cell="{key}"]'))
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + pixels, y, steps=3)
        page.mouse.up()

    press_and_move(40)
    expect(page).to_have_url(re.compile("map="))
    expect(page.locator("#chosen")).to_be_hidden()
    press_and_move(3)
    expect(page.locator("#chosen")).to_contain_text("Danger level")
    expect(page.locator("#worst button").first).to_have_attribute("aria-pressed", "true")


def test_the_most_dangerous_cells_are_listed_and_reached_by_keyboard(page, address, bundle):
    cells = bundle.tables["cells"]
    busy = cells["period_start"].value_counts().index[0]
    page.goto(f"{address}?period={busy.isoformat()}")
    expect(page.locator("#when")).to_contain_text(f"{busy.year}, {busy:%H}:00")
    listed = [int(re.search(r"level (\d)", text)[1]) for text in page.locator("#worst small").all_inner_texts()]
    assert listed == cells.loc[cells["period_start"] == busy, "level"].nlargest(8).tolist()
    page.locator("#alerts").focus()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    second = page.locator("#worst button").nth(1)
    expect(second).to_be_focused()
    expect(page.locator("#chosen h3")).to_contain_text(second.inner_text().splitlines()[0])
    assert centre(page.locator("#map .chosen")) == pytest.approx(centre(page.locator("#map")), abs=3)
    expect(page.locator("#legend")).to_contain_text("Danger level, 1 (least) to 6")
    expect(page.locator("#dates span").first).to_contain_text(str(busy.year))


@pytest.mark.parametrize("size", [(1280, 800), (390, 800)])
def test_an_alert_moves_the_map_to_its_ship_and_the_address_holds_the_view(size, page, address, bundle):
    alert = bundle.tables["alerts"].iloc[-1]
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    page.goto(address)
    page.locator("#ships button").first.click()
    expect(page).to_have_url(re.compile(f"alert={alert['mmsi']}.*map="))
    page.locator("#routes").dispatch_event("click")
    page.locator("#colour").evaluate("choice => { choice.value = 'ships'; choice.onchange(); }")
    for _ in range(2):
        expect(page.locator("#chosen")).to_contain_text(alert["reason"], ignore_case=True)
        expect(page.locator("#chosen")).to_contain_text(str(alert["mmsi"]))
        expect(page.locator("#chosen h3")).to_be_in_viewport()
        expect(page.locator("#legend")).to_contain_text("Ships in 2 hours")
        expect(page.locator("#routes")).not_to_be_checked()
        assert centre(page.locator(".ship.picked .here")) == pytest.approx(centre(page.locator("#map")), abs=3)
        assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
        page.reload()


def test_a_mangled_address_shows_the_usual_view(page, address):
    page.goto(f"{address}?period=x&colour=<b>&cell=a,b&alert=1&map=1,x")
    expect(page.locator("#worst button").first).to_be_visible()
    expect(page.locator("#chosen")).to_be_hidden()
    expect(page.locator("#error")).to_be_hidden()


@pytest.mark.parametrize("width", [1280, 390])
def test_a_second_report_says_what_is_new_and_where_when_and_why(width, page, bundle):
    places = bundle.tables["places"]
    before = replace(bundle, tables={**bundle.tables, "places": places[::-1]})
    page.set_viewport_size({"width": width, "height": 800})
    page.set_content(render(replace(bundle, version="v0002"), before))
    worst, least = places.iloc[0], places.iloc[-1]
    expect(page.locator("#news")).to_contain_text(f"is now {worst['place']}, not {least['place']}")
    for words in (f"The most dangerous water is {worst['place']}", worst["why"], "The worst time was on"):
        expect(page.locator("#findings")).to_contain_text(words)
    darkest = max(page.locator("#map rect").all(), key=lambda cell: float(cell.get_attribute("opacity")))
    assert centre(page.locator("#map text").first) == pytest.approx(centre(darkest), abs=3)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_an_open_page_follows_a_new_champion(page, address, traffic_home, bundle, cli):
    page.goto(address)
    expect(page.locator("#worst button").first).to_be_visible()
    registry = traffic_home.registry("traffic")
    version = registry.next_version()
    write_bundle(registry.folder / version, replace(bundle, version=version))
    assert cli("promote", version, "--study", "traffic", "--home", traffic_home.root).code == 0
    page.locator("#period").press("ArrowLeft")
    expect(page.locator("#version")).to_have_text(version)
