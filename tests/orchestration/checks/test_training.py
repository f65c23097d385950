import numpy as np
import pandas as pd
import pytest

from orchestration.checks.training import check_training_table
from orchestration.home.variables import built_in
from orchestration.warehouse.states import describe

VARIABLES = describe(built_in())


def table(**columns):
    keys = {"accident_id": range(10), "reference": list("abcdefghij"), "occurred_on": pd.Timestamp("2020-01-01")}
    gaps = {name: np.nan if each["kind"] == "number" else None for name, each in VARIABLES.items()}
    return pd.DataFrame(keys | gaps | {"severity": "serious", "accident_type": "fire"} | columns)


@pytest.mark.parametrize(
    ("frame", "failed"),
    [
        (table(), {}),
        (table()[:0], {"not_empty": "error"}),
        (table().drop(columns="waters"), {"columns": "error"}),
        (table(severity=None), {"severity_known": "warning"}),
        (table(severity=None, accident_type=None), {"outcome_known": "error", "severity_known": "warning"}),
        (table(severity=None, accident_type=None, loss_of_life="no"), {}),
        (table(accident_id=[0, *range(9)]), {"one_row_an_accident": "error"}),
        (table(waters=["Port"] + ["port"] * 9), {"states_of_waters": "error"}),
        (table(wave_height=[80] + [2] * 9), {"range_of_wave_height": "warning"}),
        (table(ship_age=-3), {"range_of_ship_age": "error"}),
    ],
)
def test_findings(frame, failed, capfd):
    findings = check_training_table(frame, VARIABLES)
    assert {finding.check: finding.level for finding in findings if not finding.passed} == failed
    assert capfd.readouterr() == ("", "")
