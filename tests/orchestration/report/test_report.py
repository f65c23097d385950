import re
from dataclasses import replace
from html.parser import HTMLParser
from itertools import combinations

import numpy as np
import pytest

from modeling.analysis.wording import percent, state_words
from modeling.bundles import Bundle, Model, read_bundle
from modeling.network import layout
from orchestration.report import maps
from orchestration.report.cohort import beside_the_paper
from orchestration.report.drawing import SCREEN
from orchestration.report.render import render
from tests.analysed import SCRIPT, accident_bundle, accident_network, training_rows
from tests.modeling.reference import random_network


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.sections, self.text = set(), set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= set(dict(attributes))
        if tag == "section":
            self.sections.append(dict(attributes).get("id"))

    def handle_data(self, data):
        self.text += data


def test_the_report_loads_nothing_and_text_stays_text():
    html = render(accident_bundle())
    page = Page(html)
    assert not page.tags & {"script", "img", "link", "iframe", "object"}
    assert not page.attributes & {"src", "onerror"}
    assert set(re.findall(r'href="#(.+?)"', html)) <= set(page.sections)
    assert set(re.findall(r'href="(.)', html)) == {"#"}
    assert set(re.findall(r"url\((.)", html)) == {"#"}
    assert SCRIPT in page.text
    assert "Synthetic data." in page.text


def test_the_findings_come_first_and_follow_the_model():
    old, new = accident_bundle(), accident_bundle(accident_network(0.05), version="v0002")
    page = Page(render(new, old))
    assert page.sections[:4] == ["news", "findings", "trust", "contents"]
    before, after = (bundle.model.query("severity")["very_serious"] for bundle in (old, new))
    assert f"“very serious” in {after:.0%}" in page.text
    assert (
        f"from {before:.1%} to {after:.1%} ({float(f'{100 * after:.1f}') - float(f'{100 * before:.1f}'):+.1f} points)"
        in page.text
    )
    assert "Accident type tells most" in page.text
    assert "Waters tells most" in Page(render(accident_bundle(accident_network(0.95)))).text
    assert "Nothing is known after 2013 about fatigue." in page.text
    assert "says nothing of wave height" in page.text


def test_what_is_new_names_kinds_of_data_and_no_files():
    def with_deliveries(*kinds):
        common = {"source": "any", "file": "secret.csv", "released": "2026-01-15", "synthetic": True}
        deliveries = [common | {"id": str(number), "kind": kind} for number, kind in enumerate(kinds)]
        bundle = accident_bundle()
        return replace(bundle, documents={**bundle.documents, "inputs": {"deliveries": deliveries}})

    html = render(with_deliveries("accidents", "ships", "reports", "reports"), with_deliveries("accidents"))
    assert Page(re.search(r'<section id="news">.+?</section>', html)[0]).text == (
        "What is newNew data: a ship register and 2 investigation reports. No new accidents to learn from. "
        "The conclusions are unchanged."
    )


@pytest.mark.parametrize("synthetic", [False, True])
def test_real_records_are_credited_and_synthetic_ones_are_not(synthetic):
    delivery = {"id": "1", "kind": "accidents", "source": "gisis", "file": "a.csv", "released": "2026-01-15"}
    bundle = accident_bundle()
    documents = {**bundle.documents, "inputs": {"deliveries": [delivery | {"synthetic": synthetic}]}}
    text = Page(render(replace(bundle, documents=documents))).text
    assert ("International Maritime Organization" in text) != synthetic


def test_a_command_in_a_message_is_set_as_code_and_stays_text():
    html = render(Bundle("traffic", None, {"report": {"findings": [f"Call `highsea run {SCRIPT}`."]}}))
    assert "<code>highsea run &lt;" in html
    assert "img" not in Page(html).tags


def test_a_state_that_no_row_has_gets_no_figure():
    text = Page(render(accident_bundle())).text
    assert "they get no figure: ship type: yacht." in text
    assert "fewer than 30 accidents: fatigue:" in text


def test_a_broken_scenarios_file_is_named_and_stops_nothing():
    broken = replace(accident_bundle(), files={"home/scenarios.toml": b"[["})
    assert "scenarios.toml is not TOML" in Page(render(broken, accident_bundle())).text


def test_a_bare_network_gets_the_sections_that_need_no_data():
    page = Page(render(Bundle("network", Model.of(random_network(1)))))
    assert page.sections == ["findings", "trust", "contents", "network", "sensitivity", "scenarios"]


def test_a_study_without_a_network_brings_its_own_sections():
    own = {"findings": ["Ships moved."], "sections": [{"title": "Cells", "rows": [{"Name": SCRIPT, "Ships": 1234}]}]}
    bundle = Bundle("traffic", None, {"report": own})
    page = Page(render(bundle, bundle))
    assert all(text in page.text for text in ("Ships moved.", SCRIPT, "1,234"))


def test_the_cohort_is_open_sea_in_the_papers_years():
    rows = training_rows().query("waters == 'open_sea' and '2014' <= occurred_on < '2023'")
    cohort = beside_the_paper(accident_bundle())
    shares = {row["label"]: row["ours"] for row in cohort["shares"]}
    assert cohort["accidents"] == len(rows)
    assert shares["Fishing vessel"] == pytest.approx(rows["ship_type"].value_counts(normalize=True)["fishing"])
    assert shares["500 to 25,000 gross tons"] == pytest.approx((rows["gross_tonnage"] >= 500).mean())
    assert shares["Ship aged 5 to 14"] is None


@pytest.mark.slow
def test_a_published_report_has_every_section(demo_home):
    bundle = read_bundle(demo_home.registry("accidents").alias)
    page = Page(bundle.files["report.html"].decode())
    expected = "news findings trust contents network data validation sensitivity scenarios trends map cohort limits"
    assert page.sections == expected.split()
    assert f"{bundle.documents['metrics']['headline']['log_loss']:.3f}" in page.text
    assert "Synthetic" in page.text


@pytest.mark.parametrize("seed", range(8))
def test_boxes_neither_overlap_nor_leave_the_drawing(seed):
    network = random_network(seed, variables=1 + 9 * seed, most_states=3 + seed)
    boxes = [layout.Box(name, "", 20 + 13 * len(network.states[name])) for name in network.parents_first]
    drawing = layout.lay_out(boxes, network.arcs, SCREEN)
    assert sorted(box.name for box in drawing.boxes) == sorted(network.variables)
    assert list(drawing.arcs) == network.arcs
    for box in drawing.boxes:
        assert 0 <= box.y <= drawing.height - box.height
        assert box.x + SCREEN.box_width <= drawing.width
    for one, other in combinations(drawing.boxes, 2):
        assert one.x != other.x or one.y + one.height < other.y


def is_land(path, longitude, latitude):
    """By the even-odd rule: a ray from a point on land crosses the outline an odd number of times."""
    crossings = 0
    for ring in path.strip("MZ").split("ZM") if path else []:
        x, y = np.array([point.split(",") for point in ring.split()], float).T
        x2, y2 = np.roll(x, 1), np.roll(y, 1)
        cut = (y > -latitude) != (y2 > -latitude)
        crossings += (x[cut] + (-latitude - y[cut]) / (y2 - y)[cut] * (x2 - x)[cut] > longitude).sum()
    return crossings % 2 == 1


@pytest.mark.parametrize("reach", [0.3, 15, 180])
@pytest.mark.parametrize(
    ("longitude", "latitude", "expected"),
    [(2.35, 48.85, True), (3, 56, False), (-104.9, 39.7, True), (-87.2, 47.6, False), (133.9, -23.7, True)],
    ids=["Paris", "North Sea", "Denver", "Lake Superior", "Alice Springs"],
)
def test_the_coastline_at_every_zoom(longitude, latitude, expected, reach):
    path = maps.land_path(longitude - reach, latitude - reach / 2, longitude + reach, latitude + reach / 2)
    assert is_land(path, longitude, latitude) == expected


def test_what_is_uncertain_never_reads_as_certain():
    assert [percent(share) for share in (0, 1e-5, 0.1234, 0.99999, 1)] == ["0.0%", "<0.1%", "12.3%", ">99.9%", "100.0%"]


@pytest.mark.parametrize(
    ("state", "variable", "expected"),
    [
        ("from_minus_2_to_0p5", "heat", "-2 to 0.5"),
        ("from_2000_to_10000", "gross_tonnage", "2,000 to 10,000"),
        ("under_1990", "year", "under 1990"),
        ("from_200", "port_distance", "200 or more"),
        ("pan_atg_etc", "flag", "PAN ATG etc"),
        ("from_abroad", "crew", "from abroad"),
    ],
)
def test_states_read_as_people_write_them(state, variable, expected):
    assert state_words(state, variable) == expected
