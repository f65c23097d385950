"""Both sides of the release checks: alarms on real GISIS releases, and faults planted in them."""

import argparse
import csv
import os
import time
from collections import Counter
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.release_faults import IN_NEW_RECORDS, IN_OLD_RECORDS, WHEN
from orchestration.checks.delivery import check_delivery
from orchestration.home import Delivery
from orchestration.readers import accidents
from orchestration.readers.reading import ReadOptions

EXPORT = "gisis/export_2026-01_years_2011-2023.csv"


def export_cells(data):
    """The export's text cells. Every field is quoted, which splits even the records with stray quotes."""
    header, _, body = (data / EXPORT).read_text("utf-8-sig").partition("\n")
    records = body.strip()[1:-1].split('"\n"')
    return pd.DataFrame([record.split('","') for record in records], columns=header.split(",")).replace('""', '"', regex=True)


def delivered(path, released):
    reading = accidents.read(path, ReadOptions())
    return Delivery(path.name, "accidents", path, "", released, reading.layout, reading.source), reading


def release(export, released):
    """The cells as a file, read by the real reader."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / f"{released}.csv"
        export.to_csv(path, index=False, quoting=csv.QUOTE_ALL)
        return delivered(path, released)


def failures(candidate, earlier):
    return [finding for finding in check_delivery(*candidate, earlier) if not finding.passed]


def outcome(failed):
    return "quarantined" if any(finding.blocks for finding in failed) else "warned" if failed else "passed"


def up_to(export, period, since=None):
    """The accidents from `since` to the end of a period, and the day after it."""
    released = (period + 1).start_time.date()
    return export[export[WHEN].between(str(since.start_time.date()) if since else "", str(released))], released


def replay(export, periods, cumulative=False):
    """A bulk load of all before the first period, then a release a period. Yields what failed in each."""
    earlier = [release(*up_to(export, periods[0] - 1))]
    for period in periods:
        candidate = release(*up_to(export, period, None if cumulative else period))
        failed = failures(candidate, earlier)
        yield period, failed
        if outcome(failed) != "quarantined":
            earlier = [candidate] if cumulative else [*earlier, candidate]


def real_files(data):
    """The downloads as they came: the legacy ones on one day, then the two current exports."""
    legacy = [delivered(path, date(2021, 7, 24)) for path in sorted((data / "gisis_legacy").glob("*.csv"))]
    first = delivered(data / "gisis/export_2025-05_years_2020-2023.csv", date(2025, 5, 8))
    second = delivered(data / EXPORT, date(2026, 1, 15))
    cases = [*((each, []) for each in legacy), (first, legacy), (second, [*legacy, first]), (second, legacy), (second, [])]
    return [(candidate[0].name, candidate, earlier) for candidate, earlier in cases]


def planted(export, fault, period, old=False):
    """What fails, beyond what does anyway, when the fault is in a period's release or in a whole new export."""
    earlier = [release(*up_to(export, period - 1))]
    cells, released = up_to(export, period, None if old else period)
    anyway = {finding.check for finding in failures(release(cells, released), earlier)}
    return [finding for finding in failures(release(fault(cells), released), earlier) if finding.check not in anyway]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=os.environ.get("HIGHSEA_REAL_DATA"))
    data = parser.parse_args().data
    export = export_cells(data)
    months, years = (pd.period_range("2015-01", "2023-12", freq=freq) for freq in "MY")
    files = real_files(data)
    started = time.process_time()
    series = {"The real downloads": [(name, failures(*case)) for name, *case in files]}
    seconds = time.process_time() - started
    series |= {
        "Monthly, 2015-23": list(replay(export, months)),
        "Monthly and cumulative": list(replay(export, months, cumulative=True)),
        "Yearly": list(replay(export, years)),
        "Yearly and cumulative": list(replay(export, years, cumulative=True)),
    }
    print("| Releases | Count | Warned | Quarantined | By |\n| --- | --- | --- | --- | --- |")
    for name, results in series.items():
        outcomes = Counter(outcome(failed) for _, failed in results)
        checks = Counter(finding.check for _, failed in results for finding in failed)
        by = ", ".join(f"`{check}` {count}" for check, count in checks.most_common())
        print(f"| {name} | {len(results)} | {outcomes['warned']} | {outcomes['quarantined']} | {by} |")
    print(f"\nChecking the {len(files)} real downloads took {seconds:.1f} s of CPU time.\n")

    print("| Fault | Months caught | quarantined | Years caught | quarantined |\n| --- | --- | --- | --- | --- |")
    for name, fault in (IN_NEW_RECORDS | IN_OLD_RECORDS).items():
        row = []
        for periods in (months[5::12], years):
            results = [outcome(planted(export, fault, period, name in IN_OLD_RECORDS)) for period in periods]
            row += [f"{len(results) - results.count('passed')} of {len(results)}", str(results.count("quarantined"))]
        print(f"| {name} | {' | '.join(row)} |")


if __name__ == "__main__":
    main()
