"""The whole study, through the steps, the command and the page, on the demo's synthetic traffic."""

import json
import shutil

import dagster as dg
import pandas as pd
import pytest
from fastapi.testclient import TestClient

from modeling.bundles import read_bundle
from orchestration.definitions.execute import materialize
from orchestration.definitions.instance import open_instance
from orchestration.definitions.location import definitions
from orchestration.definitions.traffic import PARTITIONS
from orchestration.demo import traffic as demo
from orchestration.home import Home
from orchestration.operations.intake import add
from orchestration.operations.last_run import LastRun
from orchestration.readers.reading import ReadOptions
from orchestration.steps.traffic import tasks
from orchestration.web.app import create_app
from tests.building import query

pytestmark = pytest.mark.slow
SHIP = 211000001
MAPPING = """source = "office"
columns = {reference = "id", occurred_on = "day", latitude = "lat", longitude = "lon"}
ships = [{imo = "imo"}]
"""


@pytest.fixture(scope="module")
def gulf(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gulf")
    home = Home(folder / "home")
    for file in demo.write(folder, seed=0):
        add(home, file.kind, [file.path], file.released, synthetic=True)
    materialize(home, "traffic_model", "fct_deliveries")
    return home


def test_the_planted_effects_are_found(gulf, cli):
    summary = cli("traffic", "--home", gulf.root, "--json").json
    assert (summary["ships"], summary["positions"]) == (13, 13 * 6 * (demo.DAYS * 24 - 12))
    assert summary["set_aside"] == {"base station": 150, "buoy": 150, "impossible jump": 40, "repeat": 2000}
    assert summary["not_fitted"] == {} and "Synthetic" in summary["notes"][0]
    for row in summary["accident_probability"]["coefficients"]:
        assert abs(row["coefficient"] - demo.EFFECTS.get(row["predictor"], 0)) < 3 * row["standard_error"]
    bundle = read_bundle(gulf.registry("traffic").find("champion"))
    alerts = dict(bundle.tables["alerts"][["mmsi", "kind"]].itertuples(index=False))
    assert alerts == {demo.STRAY: "off_route", demo.STOPPED: "stopped_in_route"}
    assert bundle.tables["forecast"].filter(like="level").stack().dropna().between(1, 6).all()
    assert len(bundle.tables["periods"]) == demo.DAYS * 12 - 6
    counts = query(gulf, "from fct_deliveries where records > 100000").iloc[0]
    assert (counts["loaded"], counts["merged"], counts["rejected"]) == (summary["positions"], 2000, 340)
    assert len(query(gulf, "from derived.ais_rejects")) == 340


def test_the_command_prints_and_exports(gulf, cli, tmp_path):
    outcome = cli("traffic", "--home", gulf.root, "--out", tmp_path)
    assert "13 ships" in outcome.out and "Diebold-Mariano" in outcome.out
    assert all("Synthetic" in (tmp_path / name).read_text() for name in ("notes.txt", "traffic.gexf"))
    points = json.loads((tmp_path / "alerts.geojson").read_text())["features"]
    alerts = pd.read_csv(tmp_path / "alerts.csv")
    assert [point["geometry"]["coordinates"][0] for point in points] == pytest.approx(
        list(alerts["predicted_longitude"])
    )
    assert cli("traffic", "--home", tmp_path / "empty").code == 2


def test_the_page_serves_observed_and_simulated_periods(gulf, home):
    client = TestClient(create_app(gulf, None), base_url="http://127.0.0.1")
    periods = client.get("/api/traffic").json()["periods"]
    seen, ahead = (
        client.get("/api/traffic/cells", params={"period": periods[at]["period_start"]}).json() for at in (-13, -1)
    )
    assert sum(cell["ships"] for cell in seen["cells"]) == periods[-13]["ships"] and seen["forecast"]
    assert not ahead["cells"] and all(cell["ships_low"] <= cell["ships_high"] for cell in ahead["forecast"])
    for path in ("/traffic", "/api/traffic/files/traffic.gexf", "/api/traffic/files/alerts.geojson"):
        assert "Synthetic" in client.get(path).text
    assert client.get("/api/traffic/files/report.html").status_code == 400
    assert "no traffic study" in TestClient(create_app(home, None), base_url="http://127.0.0.1").get("/traffic").text


def test_a_little_ais_alone_is_published_with_what_was_not_fitted(home, noaa, cli):
    add(home, "ais", [noaa([(SHIP, 0, 55, 11)])])
    materialize(home, "traffic_model", "derived.accident_tracks")
    summary = cli("traffic", "--json").json
    assert (summary["ships"], summary["positions"], len(summary["not_fitted"])) == (1, 1, 5)
    assert "Too few accidents" in cli("traffic").out
    add(home, "ais", [noaa([(SHIP, 1440, 55, 11)], "next.csv")])
    materialize(home, "traffic_model")
    assert [cli("traffic", "--json").json[name] for name in ("version", "positions")] == ["v0002", 2]
    report = (home.registry("traffic").find("champion") / "report.html").read_text()
    assert "New data: an AIS file. There are 2 positions from 2024-01-15 to 2024-01-16; before, 1" in report

    home.raw.decide(next(each for each in home.raw.deliveries() if each.name == "day.csv"), "withdraw", "a test")
    assert "withdrawn" in TestClient(create_app(home, None), base_url="http://127.0.0.1").get("/traffic").text
    materialize(home.refreshed(), "traffic_model")
    assert [cli("traffic", "--json").json[name] for name in ("version", "first_day")] == ["v0003", "2024-01-16"]


def test_the_summary_says_when_routes_use_fewer_days_than_the_cells(home, noaa, cli):
    home.root.mkdir(parents=True, exist_ok=True)
    (home.root / "highsea.toml").write_text("[traffic]\nmax_rows = 1000\n")
    add(home, "ais", [noaa([(SHIP + ship, 1440 * day, 55, 11) for day in range(2) for ship in range(1500)])])
    materialize(home.refreshed(), "traffic_model")
    summary = cli("traffic", "--json").json
    assert (summary["modelled_from"], summary["tracks_from"]) == ("2024-01-15", "2024-01-16")
    assert "tracks from 2024-01-16" in " ".join(cli("traffic").out.split())


def test_an_accident_is_linked_to_the_mmsi_that_its_ship_had_then(home, noaa, tmp_path):
    year = -365 * 1440
    reports = [
        (mmsi, start + 10 * step, 55.5, 11.5, 0, 0, "ALPHA", "IMO9074729")
        for mmsi, start in [(SHIP, 0), (636000009, year)]
        for step in range(3)
    ]
    add(home, "ais", [noaa([*reports, (636000009, 0, 55.5, 11.5, 0, 0, "BETA")])])
    (tmp_path / "accidents.csv").write_text("id,day,lat,lon,imo\nX1,2024-01-15,55.5,11.5,9074729\n")
    (tmp_path / "map.toml").write_text(MAPPING)
    add(home, "accidents", [tmp_path / "accidents.csv"], options=ReadOptions(tmp_path / "map.toml"))
    materialize(home, "derived.accident_tracks")
    assert query(home, "from derived.accident_tracks")["mmsi"].tolist() == [SHIP] * 3


def test_static_reports_name_the_ship_of_an_accident_that_gives_only_an_mmsi(home, noaa, tmp_path):
    earlier = (SHIP, -730 * 1440, 55.5, 11.5, 0, 0, "OLD", "IMO9176187")
    add(home, "ais", [noaa([earlier, (SHIP, 0, 55.5, 11.5, 0, 0, "ALPHA", "IMO9074729")])])
    rows = "".join(f"{day},{day},55.5,11.5,{SHIP}\n" for day in ("2015-01-15", "2022-01-15", "2024-01-15"))
    (tmp_path / "accidents.csv").write_text("id,day,lat,lon,mmsi\n" + rows)
    (tmp_path / "map.toml").write_text(MAPPING.replace("imo", "mmsi"))
    add(home, "accidents", [tmp_path / "accidents.csv"], options=ReadOptions(tmp_path / "map.toml"))
    materialize(home, "int_ship_links")
    links = query(home, "from int_ship_links join int_accidents using (accident_id) where imo is not null")
    assert sorted(links[["reference", "imo", "link_method"]].itertuples(index=False)) == [
        ("2022-01-15", 9176187, "mmsi"),
        ("2024-01-15", 9074729, "mmsi"),
    ]


def test_a_failure_on_ais_leaves_the_accident_tables_standing(gulf, tmp_path, monkeypatch):
    home = Home(shutil.copytree(gulf.root, tmp_path / "copy", ignore=shutil.ignore_patterns("days")))
    monkeypatch.setattr(tasks, "read_legs", lambda *_: 1 / 0)
    home.build_file.unlink()
    with pytest.raises(ZeroDivisionError):
        materialize(home, "fct_accidents", "traffic_model")
    assert list(LastRun.read(home).failures) == ["ais_days"]
    assert query(home, "from derived.ais_identities").empty and len(query(home, "from fct_accidents")) > 100


def test_dagster_works_out_one_partition_at_a_time_and_forgets_withdrawn_days(home, noaa):
    add(home, "ais", [noaa([(SHIP, 0, 55, 11), (SHIP, 1440, 55, 11)])])
    materialize(home, "ais_reports")
    with open_instance(home) as instance:
        assert instance.get_dynamic_partitions(PARTITIONS) == ["2024-01-15", "2024-01-16"]
        backfill = definitions(home).resolve_job_def("ais_backfill")
        features = definitions(home).resolve_asset_graph().get(dg.AssetKey(["derived", "ais_features"]))
        assert dg.AssetKey("ais_day") in features.parent_keys
        backfill.execute_in_process(instance=instance, partition_key="2024-01-16")
        assert [path.name[:10] for path in home.cache("ais").glob("days/*")] == ["2024-01-16"]

        materialize(home, "ais_days")
        facts = instance.get_latest_materialization_event(dg.AssetKey("ais_days")).asset_materialization.metadata
        assert facts["days worked out"].value == 1
        assert instance.get_materialized_partitions(dg.AssetKey("ais_day")) == {"2024-01-15", "2024-01-16"}

        home.raw.decide(home.raw.deliveries()[0], "withdraw", "a test")
        materialize(home, "ais_days")
        assert instance.get_dynamic_partitions(PARTITIONS) == []
