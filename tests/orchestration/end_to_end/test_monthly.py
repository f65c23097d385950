import pandas as pd
import pytest

from orchestration.home import Home
from orchestration.home.files import write_atomically
from tests.orchestration.end_to_end.helpers import accidents_in, add, champion_network

pytestmark = pytest.mark.slow


def test_order_of_adding_and_hash_seed_change_nothing(cli, highsea, exports, this_month, tmp_path):
    other = Home(tmp_path / "other")
    for export in reversed(exports):
        cli(*add(export), "--home", other.root)
    assert highsea("run", "--home", other.root, PYTHONHASHSEED="4711").code == 0
    assert champion_network(other) == champion_network(this_month)
    assert accidents_in(other) == accidents_in(this_month)


def test_a_bad_release_is_quarantined_alerted_once_and_can_be_let_in(home, cli, exports, webhook, tmp_path):
    write_atomically(home.root / "highsea.toml", webhook.setting)
    lines = exports[3].path.read_text()
    (tmp_path / "bad.csv").write_text(lines.replace("Casualty severity", "Seriousness", 1))
    cli("add", "accidents", tmp_path / "bad.csv", "--released", exports[3].released)
    before = accidents_in(home)

    found = cli("run", "--json")
    assert found.code == 1
    assert [each["state"] for each in found.json["deliveries"]] == ["used", "used", "used", "quarantined"]
    assert (accidents_in(home), home.registry("accidents").versions()) == (before, ["v0001"])
    assert "Casualty severity" in cli("status").out

    assert cli("run").code == 0
    [alert] = webhook.received
    assert "bad.csv" in alert["title"]
    assert "highsea accept" in alert["message"]

    cli("accept", "bad.csv", "--reason", "the grades will follow")
    cli("run")
    assert len(accidents_in(home)) > len(before)
    holders = [path.name for path in home.root.rglob("*") if path.is_file() and b"s3cret" in path.read_bytes()]
    assert holders == ["highsea.toml"]


def test_a_worse_model_stays_a_challenger(home, cli, webhook):
    write_atomically(home.root / "highsea.toml", webhook.setting)
    with_grades = pd.read_parquet(home.registry("accidents").find("1") / "training.parquet").dropna(subset="severity")
    early = with_grades[pd.to_datetime(with_grades["occurred_on"]).dt.year < 2020]
    spoilt = pd.DataFrame({"record": early["reference"], "field": "severity", "value": "less_serious", "reason": "x"})
    spoilt.to_csv(home.user_file("corrections.csv"), index=False)

    refused = cli("run", "--json")
    accidents = refused.json["studies"]["accidents"]
    assert (refused.code, accidents["champion"]["version"], accidents["challenger"]["version"]) == (1, "v0001", "v0002")
    assert accidents["challenger"]["reason"] in webhook.received[0]["message"]


def test_a_broken_expert_file_is_named_and_alerted(home, cli, webhook):
    write_atomically(home.root / "highsea.toml", webhook.setting)
    write_atomically(home.user_file("expert.toml"), "[[arcs")
    stopped = cli("run")
    assert (stopped.code, "expert.toml" in stopped.err, "Traceback" in stopped.err) == (2, True, False)
    assert "expert.toml" in webhook.received[0]["message"]


def test_an_old_version_is_reproduced_after_the_home_has_moved_on(home, cli, exports):
    cli(*add(exports[3]))
    cli("withdraw", exports[0].path.name)
    write_atomically(home.root / "highsea.toml", "[training]\nsince = 2015")
    reproduced = cli("reproduce", "1", "--json")
    assert (reproduced.code, reproduced.json["differences"]) == (0, [])
