import numpy as np
import pandas as pd
import pytest

from orchestration.checks.training import HIGHEST, check_training_table

STATES = {"severity": ["serious", "very_serious"], "accident_type": ["fire"], "waters": ["port"]}


def table(**columns):
    keys = {"accident_id": range(10), "reference": list("abcdefghij"), "occurred_on": pd.Timestamp("2020-01-01")}
    values = {"severity": "serious", "accident_type": "fire", "waters": None}
    return pd.DataFrame(keys | dict.fromkeys(HIGHEST, np.nan) | values | columns)


@pytest.mark.parametrize(
    ("frame", "failed"),
    [
        (table(), {}),
        (table()[:0], {"not_empty": "error"}),
        (table().drop(columns="waters"), {"columns": "error"}),
        (table(severity=None), {"severity_known": "warning"}),
        (table(severity=None, accident_type=None), {"outcome_known": "error", "severity_known": "warning"}),
        (table(accident_id=[0, *range(9)]), {"one_row_an_accident": "error"}),
        (table(waters=["Port"] + ["port"] * 9), {"states_of_waters": "error"}),
        (table(wave_height=[80] + [2] * 9), {"range_of_wave_height": "warning"}),
        (table(ship_age=-3), {"range_of_ship_age": "error"}),
    ],
)
def test_findings(frame, failed, capfd):
    findings = check_training_table(frame, STATES)
    assert {finding.check: finding.level for finding in findings if not finding.passed} == failed
    assert capfd.readouterr() == ("", "")
