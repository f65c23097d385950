"""The page of rates and risk in Chromium, on the demo."""

import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def address(explorer, demo_home):
    with explorer("--home", demo_home.root) as url:
        yield url.rstrip("/") + "/risk"


def test_the_form_gives_the_commands_rates_and_their_download(page, address, cli, demo_home):
    page.goto(address)
    page.locator("select[name=by]").select_option("ship_type")
    page.get_by_label("From").fill("2015")
    page.get_by_role("button", name="Show").click()
    rows = cli("rates", "--by", "ship_type", "--since", 2015, "--json", "--home", demo_home.root).json["rows"]
    expect(page.locator("table td:first-child")).to_have_text([row["name"] for row in rows])
    expect(page.get_by_role("img", name="Who stands out").locator("circle")).to_have_count(len(rows))
    page.reload()
    with page.expect_download() as download:
        page.get_by_role("link", name="the table").click()
    assert pd.read_csv(download.value.path())["rate"].tolist() == pytest.approx([row["rate"] for row in rows])


def test_the_threshold_turns_the_verdicts(page, address):
    page.goto(f"{address}?view=measures")
    page.get_by_label("The most that averting a death may cost").fill("100000000000")
    page.keyboard.press("Enter")
    expect(page.get_by_role("row", name="Verdict", exact=False).locator("td")).to_have_text(
        ["Verdict", *["cost-effective"] * 4]
    )


def test_a_question_without_an_answer_keeps_the_form(page, address):
    page.goto(f"{address}?view=forecast&year=2099")
    expect(page.get_by_role("alert")).to_contain_text("2099 cannot be forecast")
    expect(page.get_by_label("Year")).to_have_value("2099")


@pytest.mark.parametrize("view", ["Rates", "Forecast", "Loss of life", "Measures"])
def test_each_view_has_a_chart_and_fits_a_phone(page, address, view):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(f"{address}?view={'forecast' if view == 'Rates' else 'rates'}")
    page.get_by_role("navigation", name="Questions").get_by_text(view).click()
    expect(page.locator("strong[aria-current]")).to_have_text(view)
    expect(page.locator("figure svg circle").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_a_home_without_the_study_says_what_to_add(page, explorer, demo_home, home):
    shutil.copytree(demo_home.registry("traffic").folder, home.registry("traffic").folder)
    with explorer("--home", home.root, "--study", "traffic") as url:
        page.goto(url.removesuffix("traffic").rstrip("/") + "/risk")
        expect(page.locator("main")).to_contain_text("highsea add exposure")
