from orchestration.home.files import write_atomically
from orchestration.operations import alerts

ALERT = alerts.Alert("key", "error", "Quarantined: x.csv", "Expected: rows")


def test_an_alert_is_sent_once_however_often_it_is_raised(home, webhook):
    write_atomically(home.root / "highsea.toml", webhook.setting)
    for expected_new in ([ALERT], []):
        assert alerts.record(home, [ALERT]) == expected_new
        assert alerts.send(home) == []
    assert [(each["title"], each["message"]) for each in webhook.received] == [
        ("Highsea: Quarantined: x.csv", f"Expected: rows\nCommands take --home {home.root}")
    ]


def test_channels_can_be_tried_before_anything_is_wrong(cli, home, webhook):
    assert cli("alerts", "--test").code == 2
    write_atomically(home.root / "highsea.toml", webhook.setting)
    assert (cli("alerts", "--test").code, len(webhook.received)) == (0, 1)
    webhook.status = 500
    refused = cli("alerts", "--test")
    assert (refused.code, "Channel 1 did not take" in refused.out, "s3cret" in refused.out) == (1, True, False)
    assert cli("alerts", "--json").json == []


def test_past_alerts_can_be_read_again(cli, home, webhook):
    write_atomically(home.root / "highsea.toml", webhook.setting)
    alerts.record(home, [ALERT])
    assert "Quarantined: x.csv (a channel has yet to take it)\nExpected: rows" in cli("alerts").out
    alerts.send(home)
    assert "Quarantined: x.csv\nExpected: rows" in cli("alerts").out


def test_an_outage_loses_no_alert_and_shows_no_secret(home, webhook, caplog):
    write_atomically(home.root / "highsea.toml", webhook.setting)
    caplog.set_level("INFO")
    webhook.status = 500
    alerts.record(home, [ALERT])
    [complaint] = alerts.send(home)
    webhook.status = 200
    assert (alerts.send(home), len(webhook.received)) == ([], 1)
    assert "s3cret" not in complaint + caplog.text + "".join(path.read_text() for path in home.alerts.iterdir())


def test_a_new_channel_does_not_get_old_alerts(home, webhook):
    alerts.record(home, [ALERT])
    write_atomically(home.root / "highsea.toml", webhook.setting)
    assert (alerts.send(home.refreshed()), webhook.received) == ([], [])


def test_an_alert_follows_a_mended_address(home, webhook):
    write_atomically(home.root / "highsea.toml", webhook.setting.replace("s3cret", "mistyped"))
    alerts.record(home, [ALERT])
    write_atomically(home.root / "highsea.toml", webhook.setting)
    assert (alerts.send(home), len(webhook.received)) == ([], 1)


def test_a_wrong_setting_elsewhere_is_itself_alerted(cli, home, exports, webhook):
    cli("add", "accidents", exports[0].path)
    write_atomically(home.root / "highsea.toml", f"{webhook.setting}[training]\nsinse = 2012")
    assert cli("run").code == 2
    assert "training.sinse" in webhook.received[0]["message"]
