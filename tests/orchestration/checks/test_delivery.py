from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchmarks.alerts import failures, outcome, release, up_to
from benchmarks.release_faults import EVENT, IN_NEW_RECORDS, IN_OLD_RECORDS, SEVERITY, WHEN, WHERE, cells
from orchestration.checks.delivery import check_delivery
from orchestration.home import Delivery
from orchestration.readers.gisis.layouts import CURRENT, LEGACY
from orchestration.readers.ports import embedded_ports
from orchestration.readers.reading import Reading, Reject

YEAR, MONTH = pd.Period("2020"), pd.Period("2020-01")
GRADES = {
    "Very serious marine casualty": "Very serious",
    "Marine casualty": "Serious",
    "Marine incident": "Less serious",
}

FOUND_BY = {
    "column added": "columns_added",
    "column lost": "columns_lost",
    "column renamed": "columns_lost",
    "two columns exchanged": "unreadable_severity",
    "half the severities empty": "empty_severity",
    "positions empty": "empty_position",
    "ship types empty": "empty_ship_types",
    "dates all 1900-01-01": "undated",
    "times all midnight": "empty_time",
    "severities reworded": "unknown_severity",
    "ship types as codes": "unknown_ship_types",
    "a fifth of the dates in the future": "future_dates",
    "a fifth of the rows twice": "repeated_references",
    "every row again under a new reference": "copied_records",
    "latitude and longitude swapped": "swapped_positions",
    "east and west exchanged": "mirrored_positions",
    "half the positions in the Sahara": "positions_on_land",
    "positions at 0° 0°": "positions_on_land",
    "only the first row": "record_count",
    "all graded as incidents": "mix_of_severity",
    "all graded very serious": "mix_of_severity",
    "all events collisions": "mix_of_event",
    "four in ten gone": "records_gone",
    "only very serious ones exported": "records_gone",
    "severities shuffled": "revised_records",
    "positions shuffled": "revised_records",
    "dates a year earlier": "revised_records",
    "events emptied": "revised_records",
    "references renumbered": "copied_records",
}


def angle(degrees, signs):
    return f"{int(abs(degrees))}° {int(abs(degrees) % 1 * 60)}.00' {signs[degrees < 0]}"


@pytest.fixture(scope="module")
def export():
    """Three synthetic years in the current GISIS layout."""
    random, size = np.random.default_rng(0), 1000
    ports = embedded_ports().sample(size, random_state=0)
    times = pd.Timestamp("2018-01-01") + pd.to_timedelta(np.sort(random.integers(0, 1096 * 1440, size))[::-1], "min")

    columns = {
        "Reference": [f"C{number:07}" for number in range(size)],
        "Ships involved": [f"SHIP {number}" for number in range(size)],
        "Flag Administrations": random.choice(["Malta", "Panama", "Norway"], size),
        "Ship types": random.choice(["Container", "Fish Catching", "Bulk Dry"], size),
        WHEN: times.strftime("%Y-%m-%d %H:%M"),
        EVENT: random.choice(["Collision - with other ship", "Grounding - under power", "Fire", "Flooding"], size),
        SEVERITY: random.choice(list(GRADES), size, p=[0.6, 0.3, 0.1]),
        WHERE: [f"{angle(port.latitude, 'NS')} {angle(port.longitude, 'EW')}" for port in ports.itertuples()],
        "Location": random.choice(["Port", "Coastal waters", ""], size),
    }
    return pd.DataFrame(columns).reindex(columns=list(CURRENT), fill_value="")


@pytest.fixture(scope="module")
def history(export):
    return [release(*up_to(export, YEAR - 1))]


def as_legacy(export):
    renamed = export.assign(**{SEVERITY: export[SEVERITY].map(GRADES), EVENT: "Other words", WHERE: ""})
    renamed = renamed.rename(columns=CURRENT).rename(columns={name: column for column, name in LEGACY.items() if name})
    return renamed.loc[:, renamed.columns.notna()].reindex(columns=list(LEGACY), fill_value="")


@pytest.mark.parametrize("fault", IN_NEW_RECORDS | IN_OLD_RECORDS)
def test_each_fault_is_found_and_explained(export, history, fault):
    sound, released = up_to(export, YEAR, since=YEAR if fault in IN_NEW_RECORDS else None)
    failed = failures(release((IN_NEW_RECORDS | IN_OLD_RECORDS)[fault](sound), released), history)
    finding = {finding.check: finding for finding in failed}[FOUND_BY[fault]]
    assert finding.expected != finding.observed
    assert finding.advice
    assert finding.examples or fault.startswith("column")
    assert outcome(failed) == ("warned" if fault == "column added" else "quarantined")


NORMAL = {
    "a month": lambda export: up_to(export, MONTH, since=MONTH)[0],
    "a year": lambda export: up_to(export, YEAR, since=YEAR)[0],
    "a later month, after a gap": lambda export: up_to(export, MONTH + 7, since=MONTH + 7)[0],
    "everything again": lambda export: export,
    "only some years again": lambda export: up_to(export, YEAR, since=YEAR - 1)[0],
    "nothing new": lambda export: up_to(export, YEAR - 1)[0],
    "gaps filled": cells("Location", lambda words: words.replace("", "Port")),
    "only corrections": lambda export: cells(SEVERITY, "Marine incident")(up_to(export, YEAR - 1)[0][::25]),
    "the header in capitals": lambda export: export.rename(columns=str.upper),
}


@pytest.mark.parametrize("case", NORMAL)
def test_normal_releases_raise_nothing(export, history, case):
    assert failures(release(NORMAL[case](export), date(2021, 1, 1)), history) == []


def test_a_first_load_and_old_accidents_added_late_raise_nothing(export):
    latest = release(*up_to(export, YEAR, since=YEAR))
    late = cells(EVENT, "")(up_to(export, YEAR - 1)[0])
    assert failures(latest, []) + failures(release(late, date(2021, 2, 1)), [latest]) == []


def test_a_new_layout_passes_but_its_severities_are_still_compared(export):
    legacy = [release(as_legacy(up_to(export, YEAR - 1)[0]), date(2020, 1, 1))]
    assert legacy[0][1].layout == "gisis_legacy"
    assert failures(release(export, date(2021, 1, 1)), legacy) == []
    shuffled = release(IN_OLD_RECORDS["severities shuffled"](export), date(2021, 1, 1))
    assert [finding.check for finding in failures(shuffled, legacy) if finding.blocks] == ["revised_records"]


def test_a_fault_in_the_newest_month_is_not_diluted_by_a_cumulative_export(export, history):
    month, released = up_to(export, MONTH, since=MONTH)
    spoilt = pd.concat([IN_NEW_RECORDS["latitude and longitude swapped"](month), up_to(export, MONTH - 1)[0]])
    assert outcome(failures(release(spoilt, released), history)) == "quarantined"


def test_too_many_accidents_for_a_month(export, history):
    squeezed = cells(WHEN, lambda text: "2020-01-1" + text.str[9:])(up_to(export, YEAR, since=YEAR)[0])
    failed = failures(release(squeezed, date(2020, 2, 1)), history)
    assert [finding.check for finding in failed if finding.blocks] == ["record_count"]


def test_one_odd_row_warns_once_and_never_quarantines(export, history):
    odd, released = up_to(export, MONTH)
    odd.loc[odd.index[0], [WHEN, SEVERITY, WHERE]] = "2031-01-05 10:00", "Grave", "23° 10.00' N 10° 20.00' E"
    first = release(odd, released)
    failed = {finding.check: finding for finding in failures(first, history)}
    assert (set(failed), outcome(failed.values())) == ({"future_dates", "unknown_severity"}, "warned")
    reference = odd["Reference"].iloc[0]
    assert failed["future_dates"].examples == [f"row: 2, reference: {reference}, occurred_on: 2031-01-05"]
    assert failures(release(odd, date(2020, 3, 1)), [*history, first]) == []


def placed(rows, north, east):
    """The rows, scattered over a box of latitudes and longitudes."""
    points = np.random.default_rng(0).uniform(*zip(north, east, strict=True), (len(rows), 2)).tolist()
    return rows.assign(
        **{WHERE: [f"{angle(latitude, 'NS')} {angle(longitude, 'EW')}" for latitude, longitude in points]}
    )


@pytest.mark.parametrize("box", [((56.4, 56.6), (3.1, 3.3)), ((54.5, 58), (1, 4))])
@pytest.mark.parametrize("share", [0.2, 1])
def test_true_positions_in_the_north_sea_raise_nothing(export, history, box, share):
    rows, released = up_to(export, YEAR, since=YEAR)
    offshore = int(share * len(rows))
    delivery = release(pd.concat([placed(rows[:offshore], *box), rows[offshore:]]), released)
    assert failures(delivery, []) + failures(delivery, history) == []


def test_one_stretch_of_ocean_whose_mirror_image_is_a_coast_is_not_quarantined(export):
    rows, released = up_to(export, YEAR, since=YEAR)
    off_somalia = release(placed(rows, (9.5, 12), (59, 59.9)), released)  # swapped, the Oslo fjord
    assert {finding.check: finding.level for finding in failures(off_somalia, [])} == {"swapped_positions": "warning"}


def test_files_of_one_date_that_disagree_are_reported(export):
    rows, released = up_to(export, MONTH, since=MONTH)
    first = release(rows, released)
    assert failures(release(rows[:9], released), [first]) == []
    [finding] = failures(release(cells(EVENT, "Capsize")(rows[:1]), released), [first])
    assert (finding.check, finding.level) == ("conflicting_files", "warning")
    assert (
        f"field: event, here: Capsize, there: {rows[EVENT].iloc[0]}, other_file: {first[0].name}" in finding.examples[0]
    )


def test_registers_of_one_date_that_disagree_are_reported():
    def register(*tonnages):
        rows = {"row": [2, 3], "imo": [9074729, 9176187], "valid_from": pd.NaT, "gross_tonnage": tonnages}
        return other("ships", tables={"ships": pd.DataFrame(rows)})

    assert failures(register(500, None), [register(500, 900)]) == []
    [finding] = failures(register(500, 9000), [register(500, 900)])
    assert finding.examples == ["imo: 9176187, field: gross_tonnage, here: 9000, there: 900, other_file: file"]


def test_fleet_tables_of_one_date_that_disagree_are_reported():
    def fleet(*ships):
        rows = {"row": [2, 3], "year": 2020, "flag": ["Malta", "Panama"], "ship_type": None, "ships": ships}
        return other("exposure", tables={"exposure": pd.DataFrame(rows)})

    [finding] = failures(fleet(2000, 800), [fleet(2000, 8000)])
    assert finding.examples == ["year: 2020, flag: Panama, field: ships, here: 800, there: 8000, other_file: file"]


def other(kind, released=date(2020, 1, 1), **facts):
    reading = replace(Reading("layout", "source", 2000), **facts)
    return Delivery("id", kind, Path("file"), "", released, "layout", "source"), reading


@pytest.mark.parametrize("kind", ["accidents", "ships", "inspections", "ports", "weather", "reports", "ais"])
@pytest.mark.parametrize("rejects", [[], [Reject(2, "no key", "a,b")]])
def test_a_delivery_without_usable_records_never_passes(kind, rejects):
    failed = failures(other(kind, records=len(rejects), rejects=rejects), [])
    assert [finding.check for finding in failed if finding.blocks] == ["not_empty"]


@pytest.mark.parametrize(
    ("delivery", "check", "level"),
    [
        (other("ships", rejects=[Reject(2, "no key", "a,b")] * 200), "rejected_records", "warning"),
        (other("ships", rejects=[Reject(2, "no key", "a,b")] * 1200), "rejected_records", "error"),
        (other("ships", tables={"ships": pd.DataFrame()}, columns=("imo",)), "columns_lost", "warning"),
        (other("ports", records=50), "whole_world", "warning"),
        (other("weather", columns=("sst",)), "wind_or_waves", "warning"),
    ],
)
def test_other_kinds(delivery, check, level):
    earlier = [other("ships", date(2019, 1, 1), columns=("imo", "name"))]
    assert [(finding.check, finding.level) for finding in failures(delivery, earlier)] == [(check, level)]


def odd_table(random, year):
    """What a mapped source may give: few columns, free text, gaps, and values far out of range."""
    size = random.choice([1, 3, 60, 150])
    choices = {
        "occurred_on": pd.date_range("2018-01-01", periods=900).to_numpy(),
        "latitude": [54.0, 0, 1e9, -90],
        "longitude": [3.0, 180, -400],
        "severity": ["Serious", "Unknown", "?"],
        "event": [f"free text {number}" for number in random.integers(0, 10**6, 100)],
    }
    table = pd.DataFrame({"row": range(size), "reference": random.integers(0, 400, size).astype(str)})
    for column, values in choices.items():
        if random.random() < 0.8:
            table[column] = pd.Series(random.choice(values, size)).mask(
                random.random(size) < random.choice([0, 0.3, 1])
            )
    return other("accidents", date(year, 1, 1), records=size, tables={"accident_records": table})


def test_odd_tables_get_findings_not_a_crash():
    random = np.random.default_rng(0)
    for _ in range(12):
        findings = check_delivery(*odd_table(random, 2020), [odd_table(random, year) for year in (2018, 2019, 2020)])
        assert len({finding.check for finding in findings}) == len(findings)
        assert not [finding for finding in findings if "nan" in finding.expected + finding.observed]
        assert not [finding for finding in findings if "could not be checked" in finding.observed]
