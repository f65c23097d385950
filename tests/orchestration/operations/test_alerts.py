import email
import email.policy
import shutil
import socket
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller
from apprise.plugins.custom_json import NotifyJSON

from orchestration.home import Home
from orchestration.home.files import write_atomically
from orchestration.operations import alerts, inbox

ALERT = alerts.Alert("key", "error", "Quarantined: x.csv", "Expected: rows")
LONG = alerts.Alert("a", "error", "Long", "\n".join(["The cause", *["Example: a row"] * 200, "Withdraw it."]))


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


@pytest.mark.parametrize("limit", [160, 1024, 2000])
def test_an_alert_is_cut_to_the_channels_limit_and_keeps_what_to_do(home, webhook, monkeypatch, limit):
    monkeypatch.setattr(NotifyJSON, "body_maxlen", limit)
    write_atomically(home.root / "highsea.toml", webhook.setting)
    alerts.record(home, [LONG])
    assert alerts.send(home) == []
    [sent] = webhook.received
    assert len(sent["title"] + sent["message"]) <= limit
    assert sent["message"].startswith("The cause")
    assert "`highsea alerts`" in sent["message"]
    assert limit == 160 or sent["message"].endswith(f"Withdraw it.\nCommands take --home {home.root}")


def test_an_alert_that_grows_as_html_still_keeps_what_to_do(home, webhook, monkeypatch):
    monkeypatch.setattr(NotifyJSON, "body_maxlen", 4096)
    write_atomically(home.root / "highsea.toml", webhook.setting.replace("s3cret", "s3cret?format=html"))
    alerts.record(home, [LONG])
    alerts.send(home)
    [sent] = webhook.received
    assert len(sent["message"]) <= 4096
    assert "Withdraw&nbsp;it." in sent["message"]


def test_refused_alerts_hold_up_no_other(home, webhook):
    write_atomically(home.root / "highsea.toml", webhook.setting)
    webhook.refuses = lambda message: "Spam" in message["title"]
    alerts.record(home, [*(alerts.Alert(f"a{number}", "error", "Spam", "No") for number in range(7)), ALERT])
    assert [len(alerts.send(home)) for _ in range(2)] == [1, 1]
    assert [each["title"] for each in webhook.received] == ["Highsea: Quarantined: x.csv"]


def test_a_channel_with_a_limit_of_its_own_gets_a_short_form_in_the_end(home, webhook):
    write_atomically(home.root / "highsea.toml", webhook.setting)
    webhook.refuses = lambda message: len(message["message"]) > 1000
    alerts.record(home, [LONG, ALERT])
    assert (len(alerts.send(home)), len(webhook.received)) == (1, 1)
    assert (alerts.send(home), webhook.received[1]["title"]) == ([], "Highsea: Long")


def test_a_restored_home_sends_only_what_never_arrived(home, webhook, tmp_path):
    write_atomically(home.root / "highsea.toml", webhook.setting)
    alerts.record(home, [ALERT])
    alerts.send(home)
    alerts.record(home, [LONG])
    restored = Home(shutil.copytree(home.root, tmp_path / "restored", ignore=shutil.ignore_patterns("cache")))
    shutil.rmtree(restored.alerts)
    assert alerts.record(restored, [ALERT, LONG]) == [LONG]
    alerts.send(restored)
    assert [each["title"] for each in webhook.received] == ["Highsea: Quarantined: x.csv", "Highsea: Long"]


def test_an_alert_comes_by_mail_once_the_server_is_up(home):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = f"mailto://127.0.0.1:{port}?smtp=127.0.0.1&from=highsea@example.org&to=safety@example.org"
    write_atomically(home.root / "highsea.toml", f"[alerts]\nchannels = ['{address}']")
    write_atomically(home.inbox("") / "går.csv", "a,b")
    inbox.take(home)
    assert len(alerts.send(home)) == 1

    received = []

    async def keep(server, session, envelope):
        received.append(envelope)
        return "250 OK"

    server = Controller(SimpleNamespace(handle_DATA=keep), "127.0.0.1", port, ready_timeout=60)
    server.start()
    try:
        assert alerts.send(home) + alerts.send(home) == []
    finally:
        server.stop()
    [envelope] = received
    mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
    assert (envelope.rcpt_tos, mail["Subject"]) == (["safety@example.org"], "Highsea: Not taken in: går.csv")
    assert "Move it into the folder" in mail.get_body(["plain"]).get_content()
