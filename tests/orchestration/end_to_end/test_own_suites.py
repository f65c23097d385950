import pytest

from orchestration.home.files import write_atomically, write_json
from orchestration.steps.deliveries.readings import reading_of

pytestmark = pytest.mark.slow


def test_own_suites_alert_as_ours_do_and_make_no_new_version(home, highsea, webhook):
    def expect(name, severity):
        few = {"type": "expect_table_row_count_to_be_between", "kwargs": {"max_value": 1}, "severity": severity}
        write_json(home.user_file("expectations") / name, {"name": "ours", "expectations": [few]})

    write_atomically(home.root / "highsea.toml", webhook.setting)
    expect("accidents.json", "warning")
    expect("training.json", "warning")
    assert highsea("run").code == 0
    titles = sorted(alert["title"] for alert in webhook.received)
    assert [title.startswith("Highsea: Warning on") for title in titles] == [True] * (len(home.deliveries) + 1)
    assert titles[-1].endswith("the training table")

    expect("training.json", "critical")
    assert highsea("run").code == 1
    [stopped] = webhook.received[len(titles) :]
    assert "expectations/training.json, number 1 (error)" in stopped["message"]
    assert home.registry("accidents").versions() == ["v0001"]


def test_a_champion_gives_way_when_a_delivery_that_a_suite_has_quarantined_is_withdrawn(home, cli):
    smallest = min(home.deliveries, key=lambda each: reading_of(home, each).records)
    more = {"min_value": reading_of(home, smallest).records + 1}
    suite = {"name": "ours", "expectations": [{"type": "expect_table_row_count_to_be_between", "kwargs": more}]}
    write_json(home.user_file("expectations") / "accidents.json", suite)
    assert smallest.name in cli("run").err
    cli("promote", "1")  # whatever the gate said of the model from fewer accidents

    cli("withdraw", smallest.id)
    champion = cli("run", "--json").json["studies"]["accidents"]["champion"]
    assert (champion["version"], champion["withdrawn"]) == ("v0003", None)
