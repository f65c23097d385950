import pandas as pd
import pytest

from orchestration.demo.ship_risk import SHARES
from orchestration.steps.publish import SYNTHETIC, champion_of


def test_the_demo_recovers_its_planted_states(demo_home):
    metrics = champion_of(demo_home, "ship-risk").documents["metrics"]
    assert [state["share"] for state in metrics["hidden_states"]] == pytest.approx(SHARES, abs=0.03)
    assert metrics["better_than_chance"]


def test_rank_lists_each_ship_once_and_the_riskiest_first(cli, demo_home):
    outcome = cli("rank", "--json", "--home", demo_home.root)
    ships = pd.DataFrame(outcome.json)
    assert SYNTHETIC in outcome.err
    assert ships["imo"].is_unique
    assert ships["probability"].is_monotonic_decreasing
    assert ships["probability"].mean() == pytest.approx(0.033, abs=0.005)
    assert ships["reasons"][0][0].startswith("inspections: ")


def test_a_fleet_file_chooses_the_ships_and_an_unknown_one_is_named(cli, demo_home, tmp_path):
    imo = cli("rank", "--json", "--top", 5, "--home", demo_home.root).json[-1]["imo"]
    (tmp_path / "ours.csv").write_text(f"IMO number,owner\n{imo},us\n9074729,us\n")
    outcome = cli("rank", "--fleet", tmp_path / "ours.csv", "--out", tmp_path / "out.csv", "--home", demo_home.root)
    assert "first row 3" in outcome.err
    assert str(imo) in outcome.out
    assert pd.read_csv(tmp_path / "out.csv")[["imo", "notes"]].to_numpy().tolist() == [[imo, SYNTHETIC]]
