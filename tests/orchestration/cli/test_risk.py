"""`rates`, `forecast`, `risk` and `appraise`, beside plain SQL."""

import shutil

import duckdb
import pandas as pd
import pytest

from orchestration.home import Home


def sql(home, text):
    with duckdb.connect(home.warehouse, read_only=True) as warehouse:
        return warehouse.sql(text).fetchall()


@pytest.fixture
def ask(cli, demo_home):
    return lambda *arguments: cli(*arguments, "--home", demo_home.root)


def test_rates_by_flag_are_the_warehouses(ask, demo_home):
    answer = ask("rates", "--since", 2015, "--until", 2018, "--json")
    expected = sql(
        demo_home,
        f"""
        select flag, count(distinct accident_id) from fct_exposure_ships as ships
        join (select accident_id, severity, occurred_year from fct_accidents) using (accident_id)
        where severity = 'very_serious' and occurred_year between 2015 and 2018 and fleet = '{answer.json["fleet"]}'
        group by flag
        """,
    )
    assert {row["group"]: row["accidents"] for row in answer.json["rows"] if row["accidents"]} == dict(expected)
    assert all(row["interval"][0] < row["rate"] < row["interval"][1] for row in answer.json["rows"])
    assert "Synthetic" in answer.err


@pytest.mark.parametrize(
    ("command", "said", "column"),
    [
        ("rates --by ship_type --outcome total_loss", "Total losses per 1,000 ship-years", "interval_low"),
        ("forecast --by sea_area", "How past forecasts did", "interval_high"),
        ("risk --flag Panama", "potential loss of life of Panama", "accident_type"),
    ],
)
def test_an_answer_is_printed_and_saved(ask, tmp_path, command, said, column):
    assert said in ask(*command.split(), "--out", tmp_path / "table.xlsx").out
    saved = pd.read_excel(tmp_path / "table.xlsx", engine="openpyxl")
    assert saved[column].notna().all()
    assert "Synthetic" in saved["notes"][0]


def test_the_example_is_appraised_and_a_slip_in_it_is_named(ask, tmp_path):
    file = tmp_path / "ideas.toml"
    assert "--example" in ask("appraise", file).err
    ask("appraise", file, "--example")
    assert {row["verdict"] for row in ask("appraise", file, "--threshold", 1e11, "--json").json["measures"]} == {
        "cost-effective"
    }
    assert "The proposer's effect" in ask("appraise", file, "--out", tmp_path / "out.csv").out
    assert pd.read_csv(tmp_path / "out.csv")["name"].iloc[-1] == "All together"
    file.write_text(file.read_text().replace('["fire"]', '["fier"]'))
    line = file.read_text().splitlines().index('accident_types = ["fier"]') + 1
    assert f"line {line}: 'fier' is no accident type" in " ".join(ask("appraise", file).err.split())


def test_the_monthly_report_has_the_study(ask, tmp_path):
    ask("report", "--out", tmp_path / "report.html")
    expected = ask("forecast", "--json").json["very_serious"]
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "{:,.0f} ({} to {}) very serious".format(expected["mean"], *expected["interval"]) in report
    assert all(title in report for title in ("Who stands out", "F-N curve", "Net cost of averting a fatality"))


@pytest.mark.real_data
@pytest.mark.slow
def test_the_real_forecasts_need_no_exposure_and_hold(cli, real_home):
    scores = pd.DataFrame(cli("forecast", "--json", "--home", real_home.root).json["backtest"])
    pooled = scores[["held", "error", "last_year", "three_year_mean"]].mul(scores["forecasts"], axis=0).sum()
    assert 0.7 <= pooled["held"] / scores["forecasts"].sum() <= 0.9
    assert pooled["error"] <= min(pooled["last_year"], pooled["three_year_mean"])
    assert "add exposure" in cli("rates", "--home", real_home.root).err


@pytest.mark.real_data
@pytest.mark.slow
def test_a_real_flags_rate(highsea, real_home, real_data, tmp_path):
    home = Home(shutil.copytree(real_home.root, tmp_path / "copy", symlinks=True))
    fleet = next((real_data / "exposure").glob("*.csv"))
    for command in (["add", "exposure", fleet], ["run"], ["rates", "--since", 2015, "--until", 2023, "--json"]):
        answer = highsea(*command, "--home", home.root)
    (row,) = (row for row in answer.json["rows"] if row["group"] == "LBR")
    ((accidents,),) = sql(
        home,
        """
        select count(distinct accident_id) from fct_accident_ships
        semi join (from fct_accidents where severity = 'very_serious' and occurred_year >= 2015) using (accident_id)
        where flag = 'LBR'
        """,
    )
    ships = pd.read_csv(fleet, index_col=0).loc["Liberia"]
    assert row["ship_years"] == sum(ships[f"{year}_Number_of_ships_Value"] for year in range(2015, 2024))
    assert accidents - 3 <= row["accidents"] <= accidents  # few of Liberia's ships are small or fish
