"""The explorer in Chromium, served by the real command."""

import socket
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from tests.analysed import SCRIPT, accident_bundle, accident_network, stored, training_rows

NETWORK = accident_network()


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return stored(tmp_path_factory.mktemp("model")).folder


@pytest.fixture(scope="module")
def address(explorer, model):
    with explorer("--model", model) as url:
        yield url


def state(page, name, value):
    return page.locator(f'.node[data-name="{name}"] .state[data-state="{value}"]')


def expect_belief(page, evidence, network=NETWORK):
    chance = network.query("severity", evidence)["very_serious"]
    expect(state(page, "severity", "very_serious").locator(".value")).to_have_text(f"{chance:.1%}")
    expect(page.locator("#answer")).to_contain_text(f"{chance:.1%}")


def test_clicks_update_the_beliefs_and_the_address_holds_them(page, address):
    page.goto(address)
    expect_belief(page, {})
    state(page, "ship_type", "fishing").click()
    expect_belief(page, {"ship_type": "fishing"})
    state(page, "ship_type", "tanker").click(modifiers=["Shift"])
    expect_belief(page, {"ship_type": ["fishing", "tanker"]})
    page.reload()
    expect_belief(page, {"ship_type": ["fishing", "tanker"]})
    expect(page.locator(".explanation")).to_contain_text("ship type: fishing or tanker")
    page.go_back()
    expect_belief(page, {"ship_type": "fishing"})
    state(page, "ship_type", "fishing").click()
    expect_belief(page, {})


def test_the_keyboard_reaches_states_and_arcs(page, address):
    page.goto(address)
    expect_belief(page, {})
    page.get_by_role("link", name="Report").focus()
    page.keyboard.press("Tab")
    expect(page.locator(".name").first).to_be_focused()
    page.locator('[data-name="ship_type"] .name').focus()
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect_belief(page, {"ship_type": "fishing"})
    expect(state(page, "ship_type", "fishing")).to_have_attribute("aria-pressed", "true")
    for key in ("ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#details")).to_be_focused()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#details")).to_contain_text("Ship type → gross tonnage")
    page.keyboard.press("Escape")
    expect(page.locator('[data-name="ship_type"] .name')).to_be_focused()


def test_two_scenarios_side_by_side_one_with_an_intervention(page, address):
    page.goto(f"{address}?given=waters=port")
    expect_belief(page, {"waters": "port"})
    page.get_by_label("Compare").check()
    page.get_by_label("Intervene").check()
    state(page, "accident_type", "sinking").click()
    expect(state(page, "severity", "very_serious").locator(".second")).to_have_text("60")
    expect(page.locator("#answer")).to_contain_text(f"{NETWORK.query('severity', {'waters': 'port'}).iloc[1]:.1%}")
    expect(page.locator(".card.b")).to_contain_text("read as an action")
    assert "b.do=accident_type=sinking" in page.url


def test_an_unsupported_number_shows_no_answer_until_it_is_removed(page, address):
    page.goto(address)
    expect_belief(page, {})
    page.get_by_label("Variable", exact=True).select_option("gross_tonnage")
    page.get_by_label("State or number").fill("50000")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("unsupported")
    expect(state(page, "severity", "serious").locator(".value")).to_be_hidden()
    page.locator(".chip").click()
    expect_belief(page, {})


def test_arcs_and_accidents_show_their_text_as_text(page, address):
    page.goto(address)
    expect_belief(page, {})
    spot = page.locator('.arc[data-parent="fatigue"] .reach').evaluate(
        "path => DOMPoint.fromPoint(path.getPointAtLength(12)).matrixTransform(path.getScreenCTM()).toJSON()"
    )
    page.mouse.click(spot["x"], spot["y"])
    for text in ("85%", "Tired crews miss things", SCRIPT):
        expect(page.locator("#details")).to_contain_text(text)
    page.get_by_role("button", name="Accidents").click()
    expect(page.locator("#match-rows")).to_contain_text(SCRIPT)
    page.locator("[data-setting=since]").fill("2022-01-01")
    expect(page.locator("#match-count")).to_contain_text(f"{(training_rows()['occurred_on'] >= '2022').sum()} match")
    expect(page.locator(".land")).to_be_visible()
    assert page.evaluate("window.hacked") is None


def test_the_other_views_follow_the_scenario(page, address):
    page.goto(f"{address}?given=accident_type=fire&view=sensitivity")
    expect(page.locator(".tornado tr").nth(1)).to_contain_text("Waters")
    page.get_by_role("button", name="Scenarios").click()
    page.get_by_label("Tabulate by").select_option("waters")
    expect(page.locator(".shaded tr").nth(1)).to_contain_text("70%")
    expect(page.locator("[data-shows=shift]")).to_contain_text("50.0%")
    page.get_by_role("button", name="Trends").click()
    expect(page.locator("#trends figure")).to_have_count(3)


def test_a_busy_port_is_named(cli, model):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        outcome = cli("explore", "--model", model, "--port", taken.getsockname()[1])
    assert outcome.code == 2
    assert "--port" in outcome.err


def test_a_phone_shows_every_tab_and_both_ends_of_the_tornado(page, address):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{address}?view=sensitivity")
    expect(page.locator(".bar nav > :last-child")).to_be_in_viewport(ratio=1)
    expect(page.locator(".tornado td:last-child").first).to_be_in_viewport(ratio=0.99)
    page.goto(page.locator(".bar nav > :last-child").evaluate("link => link.href"))
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_an_open_page_follows_a_new_champion(page, explorer, home):
    registry = home.registry("accidents")
    stored(registry.folder / "v0001")
    registry.promote("v0001", "publish")
    newer = accident_network(0.9)
    stored(registry.folder / "v0002", accident_bundle(newer, version="v0002"))
    with explorer("--home", home.root) as url:
        page.goto(url)
        expect_belief(page, {})
        registry.promote("v0002", "publish")
        state(page, "waters", "open_sea").click()
        expect(page.locator(".about")).to_contain_text("v0002")
        expect_belief(page, {"waters": "open_sea"}, newer)
        registry.promote("v0001", "rollback")  # and without any click
        expect(page.locator(".about")).to_contain_text("v0001")
        expect_belief(page, {"waters": "open_sea"})


def test_quick_clicks_keep_every_state_while_replies_are_slow(page, address):
    page.goto(address)
    expect_belief(page, {})
    state(page, "ship_type", "fishing").click()
    expect_belief(page, {"ship_type": "fishing"})
    held = []
    page.route("**/api/query?*", lambda route: held.append(route))
    for ship_type in ("tanker", "bulk"):
        state(page, "ship_type", ship_type).click(modifiers=["Shift"])
    assert "fishing,tanker,bulk" in unquote(page.url)


def test_captions_name_the_scenario_and_a_reload_keeps_intervening(page, address):
    page.goto(f"{address}?view=sensitivity&compare=1&edit=b&b.do=waters=port")
    page.get_by_label("Intervene").check()
    page.reload()
    expect(page.get_by_label("Intervene")).to_be_checked()
    expect(page.locator(".tornado caption")).to_contain_text("scenario B: setting waters: port")


def test_the_field_takes_labels_and_thousands(page, address):
    page.goto(address)
    page.get_by_label("Variable", exact=True).select_option("gross_tonnage")
    for typed, chip, tonnage in [("1,200", "1,200 (500 or more)", "from_500"), ("under 500", "under 500", "under_500")]:
        page.get_by_label("State or number").fill(typed)
        page.keyboard.press("Enter")
        expect(page.locator(".chip")).to_contain_text(chip)
        expect_belief(page, {"gross_tonnage": tonnage})


def test_scenarios_open_on_a_variable_that_is_not_observed(page, address):
    page.goto(f"{address}?view=scenarios&given=accident_type=fire")
    expect(page.locator("[data-shows=shift]")).to_contain_text("would go from")
    expect(page.locator("#scenarios .error")).to_have_count(0)


def test_details_open_on_a_phones_screen(page, address):
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto(address)
    expect_belief(page, {})
    page.locator('[data-name="ship_type"] .name').click()
    expect(page.locator("#details h3")).to_be_in_viewport(ratio=1)


def test_a_study_without_a_model_is_named(cli, home):
    home.registry("traffic").promote("v0001", "publish")
    outcome = cli("explore", "--study", "human-error")
    assert (outcome.code, "no human-error model" in outcome.err) == (2, True)
