"""Delivered text must not steer the terminal, whichever command shows it."""

import pytest

from orchestration.operations import alerts
from orchestration.tools import trace

STEERING = "ELM\x1b[2J\x9b31m\x1b]0;title\x07\u202e Ø"
SHOWN = "ELM[2J31m]0;title Ø"


def test_trace(cli, monkeypatch):
    record = {"reference": "C1", "file_name": "a.csv", "row": 2, "released": "2024-01-01"}
    value = {"ship_no": 1, "field": "name", "value": STEERING} | dict.fromkeys(
        ["source", "reference", "method", "sentence"]
    )
    accident = {"accident_id": "C1", "references": [], "doubtful": [], "corrections": [], "values": [value]}
    accident["records"] = [record | {"delivered": {"Ship": STEERING}}]
    monkeypatch.setattr(trace, "trace", lambda *_: accident)
    assert cli("trace", "C1").out.count(SHOWN) == 2


def test_alerts(cli, home):
    alerts.record(home, [alerts.Alert("key", "error", STEERING, STEERING)])
    assert cli("alerts").out.count(SHOWN) == 2


@pytest.mark.parametrize("content", ["imo,name\n9074729,ELM\n", "a,b\n1,2\n"], ids=["added", "refused"])
def test_a_files_name(cli, tmp_path, content):
    (file := tmp_path / f"{STEERING}.csv").write_text(content)
    outcome = cli("add", "ships", file)
    assert SHOWN in outcome.out + outcome.err
