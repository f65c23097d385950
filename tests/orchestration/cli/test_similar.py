import duckdb
from fastapi.testclient import TestClient

from orchestration.web.app import create_app


def test_a_notice_finds_accidents_like_it_in_the_terminal_and_the_page(cli, demo_home):
    findings = ["ship_type=fishing", "gross_tonnage=320", "flag=Panama"]
    asked = ["similar", *(f"--given={each}" for each in findings), "--text", "fire", "--home", demo_home.root]
    found = cli(*asked, "--json")
    with duckdb.connect(demo_home.warehouse, read_only=True) as warehouse:
        severity = dict(warehouse.sql("select accident_id, severity from fct_accidents").fetchall())
    assert [each["severity"] for each in found.json] == [severity[each["accident_id"]] for each in found.json]
    assert (len(found.json), found.json[0]["shared"]["ship_type"], found.json[0]["words"]) == (10, "fishing", ["fire"])
    assert "Synthetic" in found.err
    assert "Alike in: " in cli(*asked).out

    client = TestClient(
        create_app(demo_home, lambda: demo_home.registry("accidents").find("champion")), "http://localhost"
    )
    served = client.get("/api/similar", params={"given": findings, "text": "fire"}).json()
    assert [each["accident_id"] for each in served] == [each["accident_id"] for each in found.json]
    model = client.get("/api/model").json()
    for variable in model["variables"]:
        for state in variable["states"]:
            reply = client.get(
                "/api/similar", params={"given": f"{variable['name']}={state['state']}", "format": "html"}
            )
            assert "The 10 nearest" in reply.text, reply.text


def test_unknown_words_still_list_accidents(cli, demo_home):
    found = cli("similar", "--text", "qqqq", "--json", "--home", demo_home.root)
    assert (found.code, len(found.json), "simply the latest" in found.err) == (0, 10, True)
