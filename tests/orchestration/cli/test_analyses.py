"""The analysis commands, on a stored bundle and on a network file."""

import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import pandas as pd
import pytest

from modeling.bundles import Bundle, write_bundle
from tests.analysed import FORMULA, SCENARIOS, accident_bundle, accident_network, stored, training_rows

NETWORK = accident_network()


@pytest.fixture(autouse=True)
def versions(home):
    registry = home.registry("accidents")
    stored(registry.folder / "v0001")
    stored(registry.folder / "v0002", accident_bundle(accident_network(0.9), edge=400.0, version="v0002"))
    registry.promote("v0001", "publish")


def test_query_takes_numbers_and_says_what_it_rests_on(cli):
    arguments = ["query", "severity", "--given", "gross_tonnage=320", "--given", "fatigue=cited"]
    expected = NETWORK.query("severity", {"gross_tonnage": "under_500", "fatigue": "cited"})
    assert cli(*arguments, "--json").json["posterior"] == pytest.approx(expected.to_dict())
    shown = cli(*arguments)
    assert f"{expected['very_serious']:.1%}" in shown.out
    assert "until 2013" in shown.out
    assert "Thin evidence" in shown.out
    assert "Synthetic" in shown.err


def test_names_may_be_written_as_they_read(cli):
    exact = cli("scenarios", "severity", "--given", "gross_tonnage=320", "--by", "ship_type", "--among", "waters")
    loose = cli("scenarios", "Severity", "--given", "Gross tonnage=320 gt", "--by", "Ship type", "--among", "WATERS")
    assert (loose.code, loose.out) == (0, exact.out)


@pytest.mark.parametrize("option", ["--given", "--do"])
def test_compare_changes_only_what_versus_names(cli, option):
    arguments = ["compare", "--given", "ship_type=tanker", option, "waters=port", "--versus", "waters=open_sea"]
    a, b = (
        NETWORK.do({"waters": waters}).query("severity", {"ship_type": "tanker"})
        if option == "--do"
        else NETWORK.query("severity", {"ship_type": "tanker", "waters": waters})
        for waters in ("port", "open_sea")
    )
    result = cli(*arguments, "--json").json
    assert result["difference"] == pytest.approx((b - a).to_dict())
    assert result["b"][option[2:]]["waters"] == "open_sea"
    assert f"{100 * (b - a)['very_serious']:+.1f}" in cli(*arguments).out


def test_variables_name_what_a_question_can_use(cli, tmp_path):
    assert "a number in GT, or under_500" in cli("variables").out
    assert "PAN" in cli("variables", "flag").out
    [waters] = cli("variables", "waters", "--json").json
    assert {each["state"]: each["rows"] for each in waters["states"]} == dict(training_rows()["waters"].value_counts())
    NETWORK.write(tmp_path / "network.bif")
    assert "very_serious" in cli("variables", "--model", tmp_path / "network.bif").out


def test_figures_on_few_rows_and_reporting_variables_are_marked(cli):
    shown = cli("sensitivity", "--given", "gross_tonnage=320", "--given", "accident_type=fire", "--states").out
    assert ("flag*" in shown, "waters*" in shown) == (True, False)
    assert "cannot tell whether severity depends on fatigue" in shown
    assert "†" in cli("sensitivity", "--given", "fatigue=cited").out
    assert "†" not in cli("sensitivity").out
    assert "† Under 30" in cli("scenarios", "--by", "fatigue").out
    assert "†" not in cli("scenarios", "--by", "waters").out


def test_score_names_unused_columns_and_spares_its_input(cli, tmp_path):
    (file := tmp_path / "own.csv").write_text(content := "Waters,GT\nport,320\n")
    assert "Copied but not used: GT." in cli("score", file, "--out", tmp_path / "scored.csv").out
    assert (cli("score", file, "--out", file).code, file.read_text()) == (2, content)


def test_synthetic_data_is_named_where_other_programs_look(cli, home, tmp_path):
    cli("export", tmp_path / "network.xdsl")
    assert "Synthetic" in ElementTree.parse(tmp_path / "network.xdsl").findtext("extensions/genie/comment")
    assert "Synthetic" in (home.registry("accidents").folder / "v0001/network.bif").read_text()
    cli("query", "--matches", tmp_path / "rows.xlsx")
    assert "Synthetic" in str(pd.read_excel(tmp_path / "rows.xlsx", 1, header=None, engine="openpyxl").to_numpy())


def test_help_shows_no_value_after_a_flag(cli):
    shown = cli("query", "--help").out + cli("--help").out
    assert ("--json" in shown, "bool" in shown) == (True, False)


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
        (["query", "severty"], "Did you mean 'severity'"),
        (["query", "waters=port"], "goes after --given"),
        (["query", "--given", "waters=port,fatigue=cited"], "a --given of its own"),
        (["query", "--given", "gross_tonnage=320 t"], "in GT"),
        (["query", "--given", "gross_tonnage=3.200"], "could be 3200"),
        (["query", "--given", "gross_tonnage=3,2 GT"], "without commas"),
        (["query", "--do", "fatigue=cited"], "highsea appraise"),
        (["report", "--out", "report.pdf"], "print it from a browser"),
        (["scenarios", "--by", "severity"], "is the target"),
        (["scenarios", "--history"], "scenarios.toml"),
        (["trends", "--by", "flag"], "Choose from waters, sea_area"),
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
        (["scenarios", "--worst", "3", "--do", "waters=port"], "read as an action"),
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


@pytest.mark.parametrize(("command", "study"), [("traffic", "traffic"), ("rank", "ship-risk"), ("rates", "risk")])
def test_a_studys_command_refuses_a_bundle_of_another(cli, home, command, study):
    outcome = cli(command, "--model", home.registry("accidents").find("1"))
    assert (outcome.code, f"is no version of the {study} study" in outcome.err) == (2, True)


def test_the_explorer_does_not_show_the_champion_in_place_of_the_version_named(cli, home):
    registry = home.registry("traffic")
    for version in ("v0001", "v0002"):
        write_bundle(registry.folder / version, Bundle("traffic", None, version=version))
    registry.promote("v0002", "publish")
    outcome = cli("explore", "--study", "traffic", "--model", "1")
    assert (outcome.code, "shows its champion" in outcome.err) == (2, True)


def test_a_network_file_has_no_history(cli, tmp_path):
    cli("export", network := tmp_path / "network.bif")
    (named := tmp_path / "scenarios.toml").write_text('[[scenario]]\nname = "any"\n')
    outcome = cli("scenarios", "--history", "--file", named, "--model", network)
    assert (outcome.code, "Leave out --model" in outcome.err) == (2, True)
