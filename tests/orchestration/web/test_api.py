import re
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from orchestration.home import Home
from orchestration.web.app import create_app
from tests.analysed import FORMULA, SCENARIOS, SCRIPT, accident_network, stored, training_rows

NETWORK = accident_network()


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("home"))
    home.user_file("scenarios.toml").write_bytes(SCENARIOS)
    stored(home.root / "model")
    return home


@pytest.fixture(scope="module")
def client(home):
    return TestClient(create_app(home, lambda: home.root / "model"), base_url="http://127.0.0.1:8050")


@pytest.mark.parametrize("route", ["query", "sensitivity", "explain"])
def test_the_api_answers_as_the_commands_do(client, cli, home, route):
    reply = client.get(f"/api/{route}?given=gross_tonnage=320&given=ship_type=fishing,bulk&do=waters=port").json()
    options = ["--given", "gross_tonnage=320", "--given", "ship_type=fishing,bulk", "--do", "waters=port", "--json"]
    reply.pop("beliefs", None)
    assert reply == cli(route, *options, "--model", home.root / "model").json


def test_beliefs_cover_every_variable(client):
    beliefs = client.get("/api/query?given=severity=serious").json()["beliefs"]
    for name in NETWORK.variables:
        assert beliefs[name] == pytest.approx(list(NETWORK.query(name, {"severity": "serious"})))


def test_matches_by_date_in_pages_on_a_map_and_as_a_file(client):
    rows = training_rows().query("waters == 'port' and occurred_on >= '2020'")
    reply = client.get("/api/matches?given=waters=port&since=2020-01-01&offset=1&limit=2").json()
    assert reply["count"] == len(rows)
    assert [row["reference"] for row in reply["rows"]] == list(rows["reference"])[-2:-4:-1]
    assert reply["dots"]["marked"].count("M") == (rows["severity"] == "very_serious").sum()
    assert f"'{FORMULA}" in client.get("/api/matches.csv").text
    assert client.get("/api/matches?given=ship_type=yacht").json()["count"] == 0


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("arc?parent=fatigue&child=accident_type", "Tired crews miss things"),
        ("variable?name=gross_tonnage", "20 to 9000 GT"),
        ("table?by=waters", "open sea"),
        ("shift?shift=waters=port:10", "from 60.0% to 70.0%"),
        ("worst?size=3", "accident type: sinking"),
        ("tracked?", "Small fishing vessel"),
        ("trends?by=sea_area", "Baltic"),
    ],
)
def test_each_result_comes_as_json_and_as_a_fragment(client, address, expected):
    assert client.get(f"/api/{address}").json()
    fragment = client.get(f"/api/{address}&format=html").text
    assert expected in fragment
    assert SCRIPT not in fragment


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("query?given=gross_tonnage=1e9", "unsupported"),
        ("query?target=nothing", "no variable"),
        ("arc?parent=flag&child=waters", "no arc"),
        ("matches?since=yesterday", "since"),
        ("matches?limit=99999", "limit"),
        ("land?west=10&east=5", "window is empty"),
        ("land?west=nan", "west"),
    ],
)
def test_a_bad_request_gets_400_and_its_cause(client, address, message):
    reply = client.get(f"/api/{address}")
    assert reply.status_code == 400
    assert message in reply.json()["error"]


@pytest.mark.parametrize("path", ["/", "/api/matches", "/report", "/static/dom.js"])
@pytest.mark.parametrize(
    ("host", "status"), [("localhost:8050", 200), ("example.org", 400), ("localhost.example.org:8050", 400)]
)
def test_foreign_host_names_are_refused(client, path, host, status):
    assert client.get(path, headers={"Host": host}).status_code == status


def test_a_network_file_is_served_without_what_needs_data(home):
    NETWORK.write(file := home.root / "network.bif")
    client = TestClient(create_app(home, lambda: file), base_url="http://localhost")
    assert 'data-view="matches"' not in client.get("/").text
    assert client.get("/api/query").json()["support"] is None
    assert "no training rows" in client.get("/api/matches").json()["error"]


def test_the_manual_lists_every_route(client):
    manual = (Path(__file__).parents[3] / "docs/explorer.md").read_text()
    routes = {path for path in client.get("/api/openapi.json").json()["paths"] if "traffic" not in path}
    assert routes <= set(re.findall(r"`(/api/[\w./]+)`", manual))
