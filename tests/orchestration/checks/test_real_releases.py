from dataclasses import replace
from datetime import date

import pandas as pd
import pytest

from benchmarks.alerts import delivered, export_cells, failures, outcome, planted_in_period, real_files, replay

pytestmark = pytest.mark.real_data


@pytest.fixture(scope="module")
def export(real_data):
    return export_cells(real_data)


def test_the_real_downloads_raise_nothing(real_data):
    assert {name: failed for name, *case in real_files(real_data) if (failed := failures(*case))} == {}


@pytest.mark.slow
@pytest.mark.parametrize("step", ["M", "Y"])
def test_a_replay_quarantines_nothing_and_seldom_warns(export, step):
    outcomes = [outcome(failed) for _, failed in replay(export, pd.period_range("2015-01", "2023-12", freq=step))]
    assert "quarantined" not in outcomes
    assert outcomes.count("warned") <= len(outcomes) / 10


@pytest.mark.slow
@pytest.mark.parametrize("period", ["2022-03", "2017"])
def test_every_planted_fault_is_caught(export, period):
    found = planted_in_period(export, pd.Period(period))
    assert len(found) >= 15
    assert [fault for fault, failed in found.items() if not failed] == []


def test_the_tables_of_maib_are_not_taken_for_releases_of_each_other(real_data):
    names = ["affected_persons.csv.gz", "occurrences_sample.csv", "vessels_sample.csv"]
    tables = [delivered(real_data / "maib" / name, date(2026, 11, 1)) for name in names]
    later = [(replace(delivery, arrival=1), reading) for delivery, reading in tables]
    assert [failures(table, tables) for table in [*tables, *later]] == [[]] * 6
