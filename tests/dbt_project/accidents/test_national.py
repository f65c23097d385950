"""A national database with deaths, no grades and its own columns, from the file to the answers."""

import json

import numpy as np
import pandas as pd
import pytest

from orchestration.warehouse.database import published

pytestmark = pytest.mark.slow

VARIABLES = """
length = { group = "ship", unit = "m" }
temperature = { group = "environment", unit = "°C" }
order = { group = "environment", label = "Phase of the voyage" }
[accident_type]
"""
MAPPING = """source = "coast"
[columns]
reference = "Nr"
occurred_on = "Dato"
event = "Type"
temperature = "Lufttemp"
order = "Fase"
deaths = ["Omkomne", "Savnet"]
total_loss = "Forlis"
[[ships]]
length = "Lengde"
"""
KOREAN_VARIABLES = """
season = { group = "environment" }
area = { group = "environment" }
use = { group = "ship" }
tonnage_band = { group = "ship" }
[accident_type]
"""
KOREAN_MAPPING = """source = "korea"
missing = ["미상"]
[columns]
reference = "사건번호"
occurred_on = "해양사고발생시간"
event = "해양사고종류1"
latitude = "위도"
longitude = "경도"
season = "계절"
area = "해양사고발생지역(중)"
[[ships]]
use = "선박용도(통계용)"
tonnage_band = "톤수범위(통계용)"
deaths = ["사망합계(선원+여객+기타)", "실종합계(선원+여객+기타)"]
injuries = "부상합계(선원+여객+기타)"
"""


def chance_of_death(kind, length, temperature):
    return 1 / (1 + np.exp(3 - 2.5 * (kind == "Kantring") - 1.2 * (length < 12) - 1.2 * (temperature < 0)))


def synthetic_table(size=3000):
    """Case numbers start again each year, and the cells on harm are filled only where there was some."""
    random = np.random.default_rng(0)
    days = pd.Timestamp("2015-01-01") + pd.to_timedelta(np.sort(random.integers(0, 8 * 365, size)), "D")
    kinds = random.choice(["Grunnstøting", "Kantring", "Lekkasje, vann"], size, p=[0.6, 0.2, 0.2])
    lengths, temperatures = random.lognormal(3, 0.8, size).round(1), random.normal(4, 7, size).round(1)
    is_fatal, is_found = random.random(size) < chance_of_death(kinds, lengths, temperatures), random.random(size) < 0.7
    return pd.DataFrame(
        {
            "Nr": pd.Series(days.year).groupby(days.year).cumcount() + 1,
            "Dato": days.strftime("%d.%m.%Y"),
            "Type": kinds,
            "Lengde": lengths,
            "Lufttemp": temperatures,
            "Fase": random.choice(["Underveis", "Ved kai"], size),
            "Omkomne": np.where(is_fatal & is_found, "1", ""),
            "Savnet": np.where(is_fatal & ~is_found, "2", ""),
            "Forlis": np.where(random.random(size) < np.where(kinds == "Kantring", 0.6, 0.05), "Ja", ""),
        }
    )


@pytest.fixture
def run(cli, home, tmp_path):
    def call(table, variables, mapping):
        (home.made(home.root) / "variables.toml").write_text(variables, "utf-8")
        (tmp_path / "mapping.toml").write_text(mapping, "utf-8")
        for command in (["add", "accidents", table, "--mapping", tmp_path / "mapping.toml"], ["run"]):
            outcome = cli(*command)
            assert (outcome.code, "Warning" in outcome.err) == (0, False), outcome.err
        with published(home) as connection:
            return connection.execute("from fct_accidents").df()

    return call


def test_own_columns_reach_the_marts_the_model_and_the_pages(run, cli, tmp_path):
    table = synthetic_table()
    table.to_csv(tmp_path / "ulykker.csv", sep=";", decimal=",", encoding="cp1252", index=False)
    accidents = run(tmp_path / "ulykker.csv", VARIABLES, MAPPING)
    dead = (table["Omkomne"] == "1").sum() + 2 * (table["Savnet"] == "2").sum()
    assert (len(accidents), accidents["deaths"].sum(), accidents["severity"].count()) == (len(table), dead, 0)
    assert list(accidents["total_loss"].value_counts()) == list(table["Forlis"].value_counts())
    assert sorted(accidents["temperature"]) == sorted(table["Lufttemp"])

    notices = pd.DataFrame({"accident_type": ["Kantring", "Grunnstøting"], "length": [8, 80], "temperature": [-6, 12]})
    notices.to_csv(tmp_path / "notices.csv", index=False)
    assert cli("score", tmp_path / "notices.csv", "--out", tmp_path / "scored.csv").code == 0
    truth = chance_of_death(*(notices[name] for name in notices))
    assert list(pd.read_csv(tmp_path / "scored.csv")["p_yes"]) == pytest.approx(list(truth), abs=0.08)

    assert cli("report", "--out", tmp_path / "report.html").code == 0
    assert "phase of the voyage" in (tmp_path / "report.html").read_text("utf-8").lower()


@pytest.mark.real_data
def test_koreas_accidents_give_a_model_of_deaths_that_beats_the_shares(run, home, real_data):
    accidents = run(real_data / "korea/kmst_accidents.xlsx", KOREAN_VARIABLES, KOREAN_MAPPING)
    assert (len(accidents), accidents["deaths"].sum()) == (14_802, 537)
    assert list(accidents[["season", "area", "use", "tonnage_band", "accident_type"]].nunique()) == [4, 11, 7, 19, 21]

    metrics = json.loads((home.registry("accidents").find("champion") / "metrics.json").read_text("utf-8"))
    share = (accidents["deaths"] > 0).mean()
    assert metrics["headline"]["outcome"] == "loss_of_life"
    assert metrics["headline"]["log_loss"] < 0.8 * -(share * np.log(share) + (1 - share) * np.log(1 - share))
