"""What the commands say when a home is run as people run it, slips included."""

import subprocess
import sys
from types import SimpleNamespace

import dagster as dg

from modeling.bundles import Bundle
from orchestration.definitions.automation import inbox_sensor
from orchestration.definitions.location import definitions
from orchestration.home.files import write_atomically
from orchestration.operations import inbox
from orchestration.steps import inputs
from tests.analysed import stored


def publish(home, version):
    """A champion that records the home's deliveries."""
    used = inputs.describe(home.raw.deliveries(), {}) | {"fetched": {}}
    documents = {"inputs": used, "gate": {"passed": True, "reason": None}}
    stored(home.registry("accidents").folder / version, Bundle("accidents", None, documents, version=version))
    home.registry("accidents").promote(version, "publish")


def test_a_forgotten_date_is_mended_by_the_command_that_add_prints(cli, home, exports):
    files = [export.path for export in exports[:2]]
    assert "Dated today" in cli("add", "accidents", *files).err
    advice = cli("add", "accidents", *files, "--released", "2021-07-24").err.partition("highsea ")[2]
    assert cli(*advice.split()).code == 0
    assert [str(each.released) for each in home.raw.deliveries()] == ["2021-07-24"] * 2
    assert cli("add", "accidents", *files, "--released", "2021-07-24").err == ""


def test_a_future_date_and_a_wrong_kind_are_pointed_out(cli, exports):
    assert "give its kind: accidents" in cli("add", "ships", exports[0].path).err
    assert "in the future" in cli("add", "accidents", exports[0].path, "--released", "2201-07-24").err


def test_a_rollback_names_the_deliveries_that_would_come_back(cli, home, exports):
    for version, export in zip(("v0001", "v0002"), exports, strict=False):
        [added] = cli("add", "accidents", export.path, "--json").json["added"]
        publish(home, version)
    assert cli("rollback", "--json").json["still_used"] == [{key: added[key] for key in ("delivery", "file")}]
    assert "Not champion: it was rolled back" in cli("status").out
    cli("promote", "2")
    assert "rolled back" not in cli("models").out
    cli("withdraw", added["delivery"])
    assert "withdraw" not in cli("rollback").out


def test_a_redated_delivery_is_not_called_new(cli, home, exports):
    cli("add", "accidents", exports[0].path, "--released", "2021-07-24")
    publish(home, "v0001")
    cli("redate", exports[0].path.name, "2021-07-01")
    publish(home, "v0002")
    assert cli("diff", "1").out == f"Deliveries redated: {exports[0].path.name} (2021-07-01).\n"


def test_status_of_a_folder_that_is_no_home_asks_for_data_not_for_a_run(cli, tmp_path):
    shown = cli("status", "--home", tmp_path).out
    assert ("highsea add" in shown, "highsea run" in shown) == (True, False)


def test_status_finds_damage_without_loading_a_network(cli, home):
    publish(home, "v0001")
    command = [sys.executable, "-X", "importtime", "-m", "orchestration.cli", "status", "--home", home.root]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert ("champion v0001" in done.stdout, "numpy" in done.stderr) == (True, False)
    (home.registry("accidents").folder / "v0001/gate.json").write_text("{}")
    assert "gate.json is damaged" in cli("status").out


def test_files_outside_a_kind_s_folder_are_left_alone_but_not_in_silence(cli, home):
    strays = [home.inbox("accident") / "a.csv", home.inbox("accident") / "b.csv", home.inbox("export.csv")]
    for path in [*strays, home.inbox("upload.part"), home.inbox("refused") / "key" / "old.csv"]:
        write_atomically(path, "a,b\n")
    assert [alert.title for alert in inbox.take(home)] == ["Not taken in: accident", "Not taken in: export.csv"]
    assert (inbox.take(home), all(path.exists() for path in strays)) == ([], True)
    shown = cli("status").out
    assert ("export.csv" in shown, "old.csv" in shown) == (True, True)


def test_a_faulty_schedule_stops_the_ui_from_starting(cli, home):
    write_atomically(home.root / "highsea.toml", "[schedule]\ncron = 'monthly'")
    outcome = cli("ui")
    assert (outcome.code, "schedule.cron is 'monthly'" in outcome.err) == (2, True)


def test_settings_broken_under_a_running_ui_are_alerted_once(home, webhook):
    write_atomically(home.root / "highsea.toml", f"{webhook.setting}[training]\nsinse = 2012")
    sensor = definitions(home).resolve_sensor_def("new_files")  # as the daemon does each minute
    with dg.instance_for_test() as instance:
        for _ in range(2):
            assert "training.sinse" in sensor(dg.build_sensor_context(instance=instance)).skip_message
    assert ["Nothing runs unattended" in each["message"] for each in webhook.received] == [True]


def test_an_impossible_schedule_is_named_in_an_alert_and_never_set(home, webhook):
    assert [each.name for each in definitions(home).schedules] == ["monthly_retrain"]
    write_atomically(home.root / "highsea.toml", f"{webhook.setting}[schedule]\ncron = '0 25 1 * *'")
    loaded = definitions(home.refreshed())
    assert not loaded.schedules
    with dg.instance_for_test() as instance:
        tick = loaded.resolve_sensor_def("new_files")(dg.build_sensor_context(instance=instance))
    assert "schedule.cron is '0 25 1 * *'" in tick.skip_message
    assert ["schedule.cron is '0 25 1 * *'" in each["message"] for each in webhook.received] == [True]


def test_a_retrain_waits_for_an_upload_and_says_when_it_goes_on_without(home, monkeypatch):
    upload = home.inbox("accidents") / "export.csv.part"
    write_atomically(upload, "a,b\n")
    clock = SimpleNamespace(slept=0)
    clock.sleep = lambda seconds: setattr(clock, "slept", clock.slept + seconds)
    clock.monotonic, clock.time = (lambda: clock.slept), (lambda: upload.stat().st_ctime + clock.slept)
    monkeypatch.setattr(inbox, "time", clock)
    inbox.wait_for_arrivals(home)
    assert inbox.QUIET_SECONDS <= clock.slept < inbox.PATIENCE_SECONDS

    clock.slept, clock.time = 0, lambda: upload.stat().st_ctime  # it keeps growing
    inbox.wait_for_arrivals(home)
    assert clock.slept >= inbox.PATIENCE_SECONDS
    assert [alert.title for alert in inbox.left_out(home)] == ["Left out: export.csv.part"]


def test_dagster_is_shown_the_champion_after_a_rollback(cli, home):
    publish(home, "v0001"), publish(home, "v0002")
    seen = []
    with dg.instance_for_test() as instance:
        for command in ("status", "rollback"):
            cli(command)
            inbox_sensor(home)(dg.build_sensor_context(instance=instance))
            event = instance.get_latest_materialization_event(dg.AssetKey(["champion", "accidents"]))
            seen.append([event.asset_materialization.metadata[name].value for name in ("version", "chosen by")])
    assert seen == [["v0002", "publish"], ["v0001", "rollback"]]
