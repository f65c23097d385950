"""The analysis commands, on a stored bundle and on a network file."""

import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest

from tests.analysed import FORMULA, SCENARIOS, accident_bundle, accident_network, stored, training_rows

NETWORK = accident_network()


@pytest.fixture(autouse=True)
def versions(home):
    registry = home.registry("accidents")
    stored(registry.folder / "v0001")
    stored(registry.folder / "v0002", accident_bundle(accident_network(0.9), edge=400.0, version="v0002"))
    registry.crown("v0001", "publish")


def test_query_takes_numbers_and_says_what_it_rests_on(cli):
    arguments = ["query", "severity", "--given", "gross_tonnage=320", "--given", "fatigue=cited"]
    expected = NETWORK.query("severity", {"gross_tonnage": "under_500", "fatigue": "cited"})
    assert cli(*arguments, "--json").json["posterior"] == pytest.approx(expected.to_dict())
    shown = cli(*arguments)
    assert f"{expected['very_serious']:.1%}" in shown.out
    assert "until 2013" in shown.out
    assert "Thin evidence" in shown.out
    assert "Synthetic" in shown.err


def test_query_lists_its_matches_with_text_as_text(cli, tmp_path):
    assert cli("query", "--matches", tmp_path / "all.csv").code == 0
    assert f"'{FORMULA}" in set(pd.read_csv(tmp_path / "all.csv")["ship_name"])
    cli("query", "--given", "waters=port", "--matches", tmp_path / "port.parquet")
    assert len(pd.read_parquet(tmp_path / "port.parquet")) == (training_rows()["waters"] == "port").sum()


def test_query_loads_no_heavy_library(home):
    command = [sys.executable, "-X", "importtime", "-m", "orchestration.cli", "query", "--home", home.root]
    done = subprocess.run([*command, "--given", "gross_tonnage=320"], capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "modeling.analysis.answer" in loaded
    assert not loaded & {"pandas", "pgmpy", "dagster", "spacy", "jinja2", "fastapi"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["query", "--given", "gross_tonnage=50000"], "unsupported"),
        (["query", "--do", "flag=PAN"], "how a case was recorded"),
        (["sensitivity", "weather"], "no variable 'weather'"),
        (["scenarios", "--by", "severity"], "is the target"),
        (["scenarios", "--history"], "scenarios.toml"),
        (["trends", "--by", "flag"], "waters or sea_area"),
        (["trends", "--since", "2090"], "no accidents since 2090"),
        (["export", "network.doc"], ".bif"),
    ],
)
def test_bad_usage_exits_2_with_its_cause(cli, arguments, message):
    outcome = cli(*arguments)
    assert outcome.code == 2
    assert message in outcome.err


@pytest.mark.parametrize("suffix", ["bif", "xdsl", "net", "xml"])
def test_an_export_answers_as_its_bundle_does(cli, tmp_path, suffix):
    file = tmp_path / f"network.{suffix}"
    assert cli("export", file).code == 0
    assert "Synthetic data." in file.read_text()
    question = ["query", "severity", "--given", "ship_type=tanker,bulk", "--do", "waters=port", "--json"]
    assert cli(*question, "--model", file).json["posterior"] == pytest.approx(cli(*question).json["posterior"])


@pytest.mark.parametrize("source", ["champion", "file"])
@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["sensitivity", "--states"], "#|#"),
        (["explain", "--given", "waters=port", "--given", "fatigue=cited"], "waters=port"),
        (["scenarios"], "accident_type=sinking"),
        (["scenarios", "--by", "waters"], "open_sea"),
        (["scenarios", "--shift", "waters=open_sea:+10"], "50.0%"),
        (["scenarios", "--worst", "3", "--do", "fatigue=cited"], "read as an action"),
    ],
)
def test_every_analysis_prints_for_people_and_as_json(cli, tmp_path, source, arguments, expected):
    if source == "file":
        NETWORK.write(source := tmp_path / "network.bif")
    arguments = [*arguments, "severity", "--state", "very_serious", "--model", source]
    assert expected in cli(*arguments).out
    assert cli(*arguments, "--json").json


def test_named_scenarios_are_followed_through_the_versions(cli, home):
    home.user_file("scenarios.toml").write_bytes(SCENARIOS)
    tracked = cli("scenarios", "--history", "--json").json["tracked"]
    first, second = (item for item in tracked if item["answer"])
    assert (first["version"], second["version"]) == ("v0001", "v0002")
    assert second["answer"]["probability"] > first["answer"]["probability"]
    assert "Small fishing vessel" in cli("scenarios").out


def test_trends_mark_the_latest_years(cli):
    shown = cli("trends").out
    assert "2023*" in shown
    assert "2021*" not in shown
    assert cli("trends", "--by", "sea_area", "--json").json["series"][1]["accidents"] == 600


def test_diff_tells_cut_points_and_scenarios(cli):
    shown = cli("diff", "1", "2").out
    assert "gross_tonnage is now cut at 400, not 500." in shown
    assert "+2.3 points" in shown
    assert "are the same" in cli("diff", "v1").out


def test_report_opens_the_stored_file_or_saves_a_copy(cli, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    folder = stored(tmp_path / "with report", replace(accident_bundle(), files={"report.html": b"stored"})).folder
    cli("report", "--model", folder)
    assert opened == [(folder / "report.html").as_uri()]
    cli("report", "--model", folder, "--out", tmp_path / "copy.html")
    assert (tmp_path / "copy.html").read_text() == "stored"
